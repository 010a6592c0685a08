"""T5 in the transformers library (f32, the oracle) and in CTranslate2 (int8, the rival)."""

import tempfile
from typing import Any

import ctranslate2
import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from exchange import Request, best_seconds, serve

ORACLE_BATCH = 16
MAX_TOKENS = 200


def load_tokenizer(request: Request) -> Any:
    return AutoTokenizer.from_pretrained(request["name"], revision=request["revision"])


def oracle(request: Request) -> dict[str, Any]:
    """Greedy translations of the sources, and the log-probability of each word of the targets."""
    tokenizer = load_tokenizer(request)
    model = T5ForConditionalGeneration.from_pretrained(
        request["name"], revision=request["revision"], dtype=torch.float32
    ).eval()
    sources, targets = request["sources"], request["targets"]
    order = sorted(range(len(sources)), key=lambda row: len(sources[row]))
    translations: dict[int, str] = {}
    words: dict[int, list[float] | None] = {}
    for start in range(0, len(order), ORACLE_BATCH):
        rows = order[start : start + ORACLE_BATCH]
        prompted = [request["prompt"] + sources[row] for row in rows]
        source = tokenizer(prompted, padding=True, return_tensors="pt")
        target = tokenizer([targets[row] for row in rows], padding=True, return_tensors="pt")
        limit = min(MAX_TOKENS, 3 * source.input_ids.shape[1])
        with torch.inference_mode():
            output = model.generate(**source, max_new_tokens=limit, num_beams=1, do_sample=False)
            logits = model(**source, labels=target.input_ids).logits
        scores = logits.log_softmax(-1).gather(-1, target.input_ids[..., None])[..., 0]
        for at, row in enumerate(rows):
            translations[row] = tokenizer.decode(output[at], skip_special_tokens=True)
            ids = target.input_ids[at].tolist()
            # The crate respells what the vocabulary lacks, so it scores other subwords there.
            is_known = tokenizer.unk_token_id not in ids + source.input_ids[at].tolist()
            pieces = tokenizer.convert_ids_to_tokens(ids[: ids.index(tokenizer.eos_token_id)])
            words[row] = sum_by_word(pieces, scores[at].tolist()) if is_known else None
    return {
        "translations": [translations[row] for row in range(len(sources))],
        "words": [words[row] for row in range(len(sources))],
    }


def sum_by_word(pieces: list[str], scores: list[float]) -> list[float]:
    sums: list[float] = []
    for piece, score in zip(pieces, scores, strict=False):
        if piece.startswith("▁"):
            sums.append(0.0)
        sums[-1] += score
    return sums


def rival(request: Request) -> dict[str, Any]:
    """CTranslate2's shortest time from text to result, over ways to batch and to use threads."""
    tokenizer, threads = load_tokenizer(request), request["threads"]

    def pieces(texts: list[str]) -> list[list[str]]:
        return [tokenizer.convert_ids_to_tokens(ids) for ids in tokenizer(texts).input_ids]

    def run(translator: Any, batch: int) -> object:
        sources = pieces([request["prompt"] + source for source in request["sources"]])
        if "targets" in request:
            # CTranslate2 adds the end token itself.
            targets = [target[:-1] for target in pieces(request["targets"])]
            return translator.score_batch(sources, targets, max_batch_size=batch)
        results = translator.translate_batch(
            sources, beam_size=1, max_batch_size=batch, max_decoding_length=MAX_TOKENS
        )
        ids = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return tokenizer.batch_decode(ids, skip_special_tokens=True)

    def timed(folder: str, workers: int, batch: int, runs: int) -> float:
        translator = ctranslate2.Translator(
            folder, compute_type="int8", inter_threads=workers, intra_threads=threads // workers
        )
        return best_seconds(runs, lambda: run(translator, batch))

    with tempfile.TemporaryDirectory() as folder:
        converter = ctranslate2.converters.TransformersConverter(
            request["name"], revision=request["revision"]
        )
        converter.convert(folder, quantization="int8", force=True)
        settings = sorted({(threads, 8), (threads, 32), (threads, 64), (1, 32)})
        first, (workers, batch) = min((timed(folder, w, b, 1), (w, b)) for w, b in settings)
        seconds = min(first, timed(folder, workers, batch, request["runs"] - 1))
    return {"seconds": seconds, "setting": f"inter_threads {workers}, batches of {batch}"}


if __name__ == "__main__":
    serve(lambda request: {"oracle": oracle, "rival": rival}[request["task"]](request))
