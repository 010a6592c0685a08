"""What the calls return: the command's JSON, whose members are also attributes."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from . import _native


class Record(dict[str, Any]):
    """A dict whose keys are also attributes."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Finding(Record):
    """A fault that a check found. `start` and `end` index the text of its `side`."""

    check: str
    severity: Literal["error", "warning"]
    message: str
    side: Literal["src", "mt"]
    start: int
    end: int


class Word(Record):
    """A word's place in its text, and the probability that it is edited."""

    start: int
    end: int
    p_bad: float


class Summary(Record):
    """The counts of a finished job. `held` segments have an error."""

    scored: int
    to_ship: int
    to_edit: int
    approved: int
    held: int
    work: int
    locked: int
    skipped: dict[str, int]
    findings: dict[str, dict[str, int]]
    pairs: dict[str, int]


class Evaluation(Record):
    """A model's accuracy, as `mtqe evaluate --format json` gives it."""

    rows: int
    pearson: float | None
    spearman: float | None
    mae: float
    rmse: float
    bias: float
    coverage: float
    thresholds: list[Record]


_DECODERS = {kind: json.JSONDecoder(object_hook=kind) for kind in (Record, Finding, Word)}
_MEMBER_KINDS: dict[str, type[Record]] = {"findings": Finding, "words": Word, "src_words": Word}
# The command leaves these out of some rows, and Arrow takes its columns from the first.
_OPTIONAL = ("verdict", "words", "src_words", "risk")


def decode(text: str, kind: type[Record] = Record) -> Any:
    """Parses JSON, with a `kind` for each object."""
    return _DECODERS[kind].raw_decode(text)[0]


class Row(Mapping[str, Any]):
    """One segment's result, with the fields of the command's `jsonl` row as attributes and keys.

    The input's other keys come along. A segment that was skipped has the reason in `status`, and
    `None` for its scores. `dict(row)` is a plain copy.
    """

    __slots__ = ("_json",)

    id: Any
    status: str
    src: str
    mt: str
    hter: float | None
    low: float | None
    high: float | None
    verdict: Literal["ship", "edit", "approved"] | None
    risk: float | None
    findings: list[Finding]
    words: list[Word] | None
    src_words: list[Word] | None
    word_count: int

    def __init__(self, json: bytes) -> None:
        # Parsed on demand: as objects, a row's words take ten times the memory.
        self._json = json

    def __getitem__(self, name: str) -> Any:
        member = _native.member(self._json, name) if isinstance(name, str) else None
        if member is not None:
            return decode(member, _MEMBER_KINDS.get(name, Record))
        if name in _OPTIONAL:
            return None
        raise KeyError(name)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*_native.member_names(self._json), *_OPTIONAL]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __reduce__(self) -> tuple[type["Row"], tuple[bytes]]:
        return Row, (self._json,)

    def __repr__(self) -> str:
        shown = (name for name in self if name not in ("words", "src_words"))
        return f"Row({', '.join(f'{name}={self[name]!r}' for name in shown)})"
