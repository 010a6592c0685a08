"""TER, BLEU and chrF, from 0 to 100, with sacrebleu's default settings and results."""

from collections.abc import Iterable
from typing import NamedTuple

from . import _native
from ._job import corpus

References = Iterable[str] | Iterable[Iterable[str]]


class CorpusScore(NamedTuple):
    """A corpus's score, with sacrebleu's name and signature for the settings."""

    name: str
    score: float
    signature: str


def sentence_ter(
    mt: str, references: str | Iterable[str], *, case_sensitive: bool = False
) -> float:
    """The edits that turn `mt` into a reference, for each 100 words. Words end at white space."""
    return _native.ter([mt], _of_sentence(references), case_sensitive)[1]


def sentence_bleu(mt: str, references: str | Iterable[str]) -> float:
    """Smoothed BLEU of raw text, against one reference or several."""
    return _native.bleu([mt], _of_sentence(references), True)[1]


def sentence_chrf(mt: str, references: str | Iterable[str], *, words: bool = False) -> float:
    """chrF against one reference or several, or with `words` chrF++."""
    return _native.chrf([mt], _of_sentence(references), words)[1]


def corpus_ter(
    mts: Iterable[str], references: References, *, case_sensitive: bool = False
) -> CorpusScore:
    """TER of a corpus. `references` has a text for each of `mts`, or is several such lists."""
    return CorpusScore(*_native.ter(corpus(mts), _of_corpus(references), case_sensitive))


def corpus_bleu(mts: Iterable[str], references: References) -> CorpusScore:
    """BLEU of a corpus. `references` has a text for each of `mts`, or is several such lists."""
    return CorpusScore(*_native.bleu(corpus(mts), _of_corpus(references), False))


def corpus_chrf(mts: Iterable[str], references: References, *, words: bool = False) -> CorpusScore:
    """chrF of a corpus. `references` has a text for each of `mts`, or is several such lists."""
    return CorpusScore(*_native.chrf(corpus(mts), _of_corpus(references), words))


def _of_sentence(references: str | Iterable[str]) -> list[list[str]]:
    return [[references]] if isinstance(references, str) else [[text] for text in references]


def _of_corpus(references: References) -> list[list[str]]:
    items = corpus(references)
    return [items] if items and isinstance(items[0], str) else [corpus(one) for one in items]
