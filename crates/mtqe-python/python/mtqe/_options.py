"""The keyword arguments, named as the command's options are: `--src-column` is `src_column`."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from ._job import StrPath
from ._model import Model
from ._progress import Progress


class Running(TypedDict, total=False):
    """`progress` is whether to show it, or a function of the stage, the steps done and their total.

    It is shown by default on a terminal and in a notebook. `threads` is one a core by default.
    """

    progress: Progress | None
    threads: int | None


class Checking(Running, total=False):
    glossary: StrPath | Iterable[StrPath] | None
    skip_check: str | Iterable[str] | None


class Reading(Running, total=False):
    pair: str | None
    tokenized: bool
    src_column: str | int | None
    mt_column: str | int | None
    id_column: str | int | None
    header: bool
    sheet: str | None
    encoding: str | None


class Scoring(Reading, Checking, total=False):
    model: Model | StrPath | None


class Labelled(Reading, total=False):
    pe_column: str | int | None
    hter_column: str | int | None
    blank_pe: Literal["accepted", "skip"] | None
    hter_scale: Literal[1, 100] | None


class Evaluating(Scoring, Labelled, total=False):
    pass
