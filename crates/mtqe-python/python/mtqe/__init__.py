"""Predicts how much post-editing a machine translation needs, and whether it is safe to ship.

    rows = mtqe.score([{"src": "Take 2 mg.", "mt": "Prenez 20 mg."}], pair="en-fr", threshold=15)
    print(rows[0].hter, rows[0].verdict, rows[0].findings)

Long calls release the GIL and stop on Ctrl-C. `mtqe.spark` scores PySpark DataFrames.
"""

from . import _native
from ._errors import Error, InputError, NetworkError, StorageError
from ._job import Files
from ._metrics import (
    CorpusScore,
    corpus_bleu,
    corpus_chrf,
    corpus_ter,
    sentence_bleu,
    sentence_chrf,
    sentence_ter,
)
from ._model import Model
from ._results import Evaluation, Finding, Record, Row, Summary, Word
from ._triage import (
    compare,
    corpus_check,
    evaluate,
    quote,
    score,
    score_to_file,
    sentence_check,
    train,
)

__version__ = _native.VERSION
__all__ = [
    "CorpusScore",
    "Error",
    "Evaluation",
    "Files",
    "Finding",
    "InputError",
    "Model",
    "NetworkError",
    "Record",
    "Row",
    "StorageError",
    "Summary",
    "Word",
    "compare",
    "corpus_bleu",
    "corpus_check",
    "corpus_chrf",
    "corpus_ter",
    "evaluate",
    "quote",
    "score",
    "score_to_file",
    "sentence_bleu",
    "sentence_check",
    "sentence_chrf",
    "sentence_ter",
    "train",
]
