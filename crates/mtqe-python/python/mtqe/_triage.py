"""The calls that take a job."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar, Unpack

from . import _native
from ._errors import InputError
from ._job import Job, Records, StrPath, classify, corpus
from ._model import Model, choose, encoder_folder
from ._options import Checking, Evaluating, Labelled, Scoring
from ._progress import Watcher
from ._results import Evaluation, Finding, Record, Row, Summary, decode

T = TypeVar("T")


def score(job: Job, *, threshold: float | None = None, **options: Unpack[Scoring]) -> list[Row]:
    """Predicts each segment's HTER and checks it for errors. Returns one `Row` for each, in order.

    `job` is a list of dicts with `src` and `mt`, a pandas or Arrow table, `Files`, or the paths of
    any files or folders that `mtqe score` reads. With a `threshold`, a row's verdict is `ship` if
    its HTER is at most that and no finding is an error.

    `model` is a `Model` or its file, and by default the built-in one. `pair`, as in `en-fr`, is
    by default what the files declare, else the model's, else told from the text as a whole.
    """
    return [Row(line) for line in score_as_json_lines(job, threshold, options).split(b"\n")[:-1]]


def score_as_json_lines(job: Job, threshold: float | None, options: Scoring) -> bytes:
    classified = classify(job)
    if isinstance(classified, Records) and not classified.records:
        return b""
    return _with_model(_native.score, classified, **options, threshold=threshold)


def score_to_file(
    job: Job,
    output: StrPath,
    *,
    threshold: float | None = None,
    format: str | None = None,
    lock: bool = False,
    only: Literal["edit"] | None = None,
    verbatim: bool = False,
    **options: Unpack[Scoring],
) -> Summary:
    """As `score`, but writes what `mtqe score -o` does, without holding a file's rows in memory.

    The extension of `output` chooses the same document with comments, a table or a review page.
    `lock` locks the segments that ship, and `only="edit"` writes just the work for a translator.
    """
    own = {"format": format, "lock": lock, "only": only, "verbatim": verbatim, "output": output}
    text = _with_model(_native.score_to_file, classify(job), **options, **own, threshold=threshold)
    return Summary(decode(text))


def train(
    post_edits: Job,
    *,
    kind: Literal["neural", "fast", "paper"] = "neural",
    from_scratch: bool = False,
    pretrained: str | None = None,
    encoder: StrPath | None = None,
    seed: int | None = None,
    keep_rare_text: bool = False,
    **options: Unpack[Labelled],
) -> Model:
    """Trains a model on segments that also have a post-edit (`pe`) or an HTER label (`hter`).

    `neural` adapts the built-in model, from 50 post-edits. `fast` is for any language, downloads
    nothing and needs thousands.
    """
    folder = encoder_folder(encoder)
    native = _call(
        _native.train,
        classify(post_edits),
        **options,
        kind=kind,
        from_scratch=from_scratch,
        pretrained=pretrained,
        encoder=folder,
        seed=seed,
        keep_rare_text=keep_rare_text,
    )
    return Model(native, folder, is_built_in=False)


def evaluate(
    post_edits: Job,
    *,
    light: float | None = None,
    max_heavy: float | None = None,
    **options: Unpack[Evaluating],
) -> Evaluation:
    """Measures a model on post-edits that it was not trained on, and what each threshold ships.

    A segment is heavy if its true HTER is over `light`, which is 20 by default. With `max_heavy`,
    a percentage, `guarantee.found` has the highest threshold at which, with 90% confidence, no
    more of the shipped segments are heavy, or is `None`.
    """
    job = classify(post_edits)
    text = _with_model(_native.evaluate, job, **options, light=light, max_heavy=max_heavy)
    return Evaluation(decode(text))


def quote(job: Job, **options: Unpack[Scoring]) -> Record:
    """Counts segments and words by band of effort, as `mtqe quote --format json` does."""
    return Record(decode(_with_model(_native.quote, classify(job), **options)))


def compare(
    engines: Mapping[str, Job], *, threshold: float | None = None, **options: Unpack[Scoring]
) -> Record:
    """Compares named engines' translations of one job, as `mtqe compare --format json` does."""
    jobs = [(name, classify(job)) for name, job in engines.items()]
    return Record(decode(_with_model(_native.compare, jobs, **options, threshold=threshold)))


def sentence_check(src: str, mt: str, *, pair: str, **options: Unpack[Checking]) -> list[Finding]:
    """Runs the rule checks on one translation. They need no model, so `meaning` is not run."""
    return corpus_check([src], [mt], pair=pair, **options)[0]


def corpus_check(
    srcs: Iterable[str], mts: Iterable[str], *, pair: str, **options: Unpack[Checking]
) -> list[list[Finding]]:
    """As `sentence_check` for each, and warns where equal sources are translated differently."""
    srcs, mts = corpus(srcs), corpus(mts)
    if len(srcs) != len(mts):
        raise InputError(f"{len(srcs)} sources and {len(mts)} translations; give as many of each")
    text = _call(_native.check, list(zip(srcs, mts, strict=True)), **options, pair=pair)
    findings: list[list[Finding]] = decode(text, Finding)
    return findings


def _with_model(native: Callable[[Any, dict[str, Any]], T], job: object, /, **keywords: Any) -> T:
    keywords["model"] = choose(keywords.get("model"))._native
    return _call(native, job, **keywords)


def _call(native: Callable[[Any, dict[str, Any]], T], job: object, /, **keywords: Any) -> T:
    with Watcher(keywords.pop("progress", None)) as watcher:
        return native(job, {**keywords, "watcher": watcher})
