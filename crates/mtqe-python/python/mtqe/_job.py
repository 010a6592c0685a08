"""The forms that a job can take."""

import datetime
import decimal
import json
import math
import os
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ._errors import InputError

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Files:
    """Files that go side by side, as the command's `--src`, `--mt`, `--pe` and `--hter` take them.

    They have one segment on each line, or `src` and `mt` are JSON message files. Without `src`,
    `mt` and `pe` are CAT files or folders from before and after editing.
    """

    src: StrPath | None = None
    mt: StrPath
    pe: StrPath | None = None
    hter: StrPath | None = None


class _Frame(Protocol):
    @property
    def columns(self) -> Any: ...


Job = Iterable[Mapping[str, Any]] | StrPath | Iterable[StrPath] | Files | _Frame


@dataclass
class Paths:
    paths: list[StrPath]


@dataclass
class Records:
    records: list[dict[str, Any]]

    @staticmethod
    def to_json(value: Any) -> str:
        if hasattr(value, "tolist"):
            value = value.tolist()
        # pandas marks a missing cell with NaN or NaT, which equal nothing. JSON has no infinity.
        if isinstance(value, float | datetime.date) and (value != value or value in _INFINITE):
            return "null"
        return _ENCODER.encode(value)


def classify(job: Any) -> Files | Paths | Records:
    """Gives a `Job` in one of the three forms that the native module takes."""
    if isinstance(job, Files):
        return job
    if isinstance(job, str | os.PathLike):
        return Paths([job])
    if isinstance(job, Mapping):
        raise TypeError('a job is a list of dicts, as in [{"src": ..., "mt": ...}]; got one dict')
    if hasattr(job, "to_pylist"):
        job = job.to_pylist()
    elif hasattr(job, "to_dict") and hasattr(job, "itertuples"):
        job = job.to_dict("records")
    items = list(job)
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        if not any(map(os.path.exists, items)):
            raise InputError(
                f"no file is called {os.fspath(items[0])!r}; give a list of files, or of "
                'segments as in [{"src": ..., "mt": ...}]'
            )
        return Paths(items)
    return Records([item if type(item) is dict else _as_dict(item) for item in items])


def corpus(texts: Iterable[Any]) -> list[Any]:
    # A string would be read letter by letter.
    if isinstance(texts, str):
        raise TypeError("a corpus is a list of texts; for one text, use the sentence_ function")
    return list(texts)


def _as_dict(item: Any) -> dict[str, Any]:
    if not isinstance(item, Mapping):
        kind = type(item).__name__
        raise TypeError(f'a segment is a dict, as in {{"src": ..., "mt": ...}}; got a {kind}')
    return dict(item)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, decimal.Decimal | uuid.UUID | os.PathLike):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is neither text nor JSON; convert it to a str")


_INFINITE = (math.inf, -math.inf)
_ENCODER = json.JSONEncoder(allow_nan=False, default=_plain)
