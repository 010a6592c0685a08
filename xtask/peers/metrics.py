"""sacrebleu's TER, BLEU and chrF: its scores, and its speed."""

from collections.abc import Callable
from typing import Any

from sacrebleu.metrics import BLEU, CHRF, TER

from exchange import Request, best_seconds, serve

Segments = list[tuple[str, list[str]]]


def ter(request: Request) -> list[float]:
    """Each segment's score."""
    return sentence_scores(TER(case_sensitive=request["case_sensitive"]), request["segments"])


def bleu(request: Request) -> list[float]:
    """Each segment's score, then the corpus's."""
    metric = BLEU(
        smooth_method=request["smoothing"], effective_order=request["effective_order"], force=True
    )
    segments = request["segments"]
    return [*sentence_scores(metric, segments), corpus_score(metric, segments).score]


def chrf(request: Request) -> list[float]:
    """Each segment's score, then the corpus's."""
    metric = CHRF(
        word_order=request["word_order"], lowercase=request["lowercase"], beta=request["beta"]
    )
    segments = request["segments"]
    return [*sentence_scores(metric, segments), corpus_score(metric, segments).score]


def corpus(request: Request) -> list[str]:
    """The corpus's BLEU, TER, chrF and chrF++, each as its name, signature and score."""

    def line(metric: Any) -> str:
        score = corpus_score(metric, request["segments"])
        return f"{score.name}|{metric.get_signature()} = {score.score:.6f}"

    return [line(metric) for metric in (BLEU(force=True), TER(), CHRF(), CHRF(word_order=2))]


def tokens(request: Request) -> list[list[str]]:
    """Each text's tokens, as BLEU sees them."""
    tokenizer = BLEU().tokenizer
    return [tokenizer(text.rstrip()).split() for text in request["texts"]]


def seconds(request: Request) -> float:
    """Each run makes a new metric, whose tokeniser has cached nothing."""

    def work() -> list[float]:
        metrics = {"ter": TER(), "bleu": BLEU(effective_order=True), "chrf": CHRF()}
        return sentence_scores(metrics[request["metric"]], request["segments"])

    return best_seconds(request["runs"], work)


def sentence_scores(metric: Any, segments: Segments) -> list[float]:
    return [metric.sentence_score(text, references).score for text, references in segments]


def corpus_score(metric: Any, segments: Segments) -> Any:
    hypotheses, references = zip(*segments, strict=True)
    return metric.corpus_score(hypotheses, list(zip(*references, strict=True)))


TASKS: dict[str, Callable[[Request], object]] = {
    "ter": ter,
    "bleu": bleu,
    "chrf": chrf,
    "corpus": corpus,
    "tokens": tokens,
    "seconds": seconds,
}

if __name__ == "__main__":
    serve(lambda request: TASKS[request["task"]](request))
