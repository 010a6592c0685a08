"""Scores a PySpark DataFrame. It needs `mtqe[spark]` on the driver and on every worker."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import compress

import pyarrow as pa
import pyarrow.json
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import (
    ArrayType,
    DoubleType,
    IntegerType,
    StringType,
    StructField,
    StructType,
)

from . import _native
from ._errors import InputError
from ._job import StrPath
from ._model import Model, choose
from ._options import Scoring
from ._triage import score_as_json_lines

__all__ = ["score"]

_PLACE = [StructField("start", IntegerType()), StructField("end", IntegerType())]
_FINDING = [StructField(name, StringType()) for name in ("check", "severity", "message", "side")]
_SCORES = [
    StructField("status", StringType()),
    *(StructField(name, DoubleType()) for name in ("hter", "low", "high")),
    StructField("verdict", StringType()),
    StructField("findings", ArrayType(StructType(_FINDING + _PLACE))),
    StructField("risk", DoubleType()),
    StructField("word_count", IntegerType()),
]
_WORDS = [
    StructField(name, ArrayType(StructType([*_PLACE, StructField("p_bad", DoubleType())])))
    for name in ("words", "src_words")
]
_TOO_LONG = b'{"status":"too-long","findings":[]}\n'


def score(
    frame: DataFrame,
    *,
    pair: str | None = None,
    model: Model | StrPath | None = None,
    threshold: float | None = None,
    src_column: str = "src",
    mt_column: str = "mt",
    glossary: StrPath | Iterable[StrPath] = (),
    skip_check: str | Iterable[str] = (),
    tokenized: bool = False,
    words: bool = False,
) -> DataFrame:
    """Adds the fields of an `mtqe.Row` to each row of `frame`, and with `words` its word scores.

    The model goes to the workers with the job, and a `glossary` must be at its path on each. A
    column that has one of the new names gets the prefix `input_`. A text of over 20,000
    characters has the status `too-long`, and no score.

    No row depends on its partition: the built-in model must be told the `pair`, and the
    `consistency` check does not run.
    """
    model = choose(model)
    if pair is None and model.info.is_multilingual:
        raise InputError("the built-in model needs the languages; add pair, as in pair='en-fr'")
    sides = [_text_column(frame, name) for name in (src_column, mt_column)]
    options = Scoring(
        model=model,
        pair=pair,
        glossary=[glossary] if isinstance(glossary, str | os.PathLike) else list(glossary),
        skip_check=["consistency", *([skip_check] if isinstance(skip_check, str) else skip_check)],
        tokenized=tokenized,
        progress=False,
    )
    # So that a bad option shows here, and not as every task's failure.
    _score_texts([(None, None)], threshold, options)
    added = StructType(_SCORES + _WORDS if words else _SCORES)
    frame = frame.toDF(*_names_beside(frame.columns, added.names))
    parsing = pyarrow.json.ParseOptions(
        explicit_schema=to_arrow_schema(added), unexpected_field_behavior="ignore"
    )

    def score_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        settings: Scoring = {**options, "threads": task.cpus() if task else None}
        for batch in batches:
            if batch.num_rows:
                texts = zip(*(batch.column(side).to_pylist() for side in sides), strict=True)
                scores = _parse(_score_texts(texts, threshold, settings), parsing)
                yield pa.RecordBatch.from_arrays(
                    batch.columns + scores, batch.schema.names + added.names
                )

    return frame.mapInArrow(score_batches, StructType(frame.schema.fields + added.fields))


def _score_texts(
    texts: Iterable[tuple[str | None, str | None]], threshold: float | None, settings: Scoring
) -> list[bytes]:
    """One line of JSON for each. A long text must not cost a whole corpus its run."""
    segments = [{"src": src or "", "mt": mt or ""} for src, mt in texts]
    fits = [max(len(one["src"]), len(one["mt"])) <= _native.MAX_CHARS for one in segments]
    lines = io.BytesIO(score_as_json_lines(compress(segments, fits), threshold, settings))
    return [next(lines) if fit else _TOO_LONG for fit in fits]


def _parse(lines: list[bytes], parsing: pyarrow.json.ParseOptions) -> list[pa.Array]:
    # A block must hold the longest line.
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=max(1 << 20, *map(len, lines)))
    table = pyarrow.json.read_json(io.BytesIO(b"".join(lines)), reading, parsing)
    return [column.combine_chunks() for column in table.columns]


def _text_column(frame: DataFrame, name: str) -> int:
    for index, field in enumerate(frame.schema.fields):
        if field.name.lower() == name.lower() and isinstance(field.dataType, StringType):
            return index
    raise InputError(
        f"no string column is called `{name}`, among {', '.join(frame.columns)}; "
        "name the columns with src_column and mt_column"
    )


def _names_beside(names: list[str], added: list[str]) -> Iterator[str]:
    taken = {name.lower() for name in names + added}
    for name in names:
        if name.lower() in added:
            while name.lower() in taken:
                name = f"input_{name}"
        yield name
