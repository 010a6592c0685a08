"""A forward pass of XLM-R on source and MT: the least that an estimator on it costs."""

from functools import partial
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from exchange import Request, best_seconds, serve

NAME = "FacebookAI/xlm-roberta-base"
REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
BATCH_SIZES = (8, 32)
LARGE = {
    "hidden_size": 1024,
    "intermediate_size": 4096,
    "num_attention_heads": 16,
    "num_hidden_layers": 24,
}


def race(request: Request) -> dict[str, Any]:
    """The shortest time over the batch sizes, with rows sorted by length to spare padding."""
    torch.set_num_threads(request["threads"])
    tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
    # Random weights take as long as trained ones.
    sizes = LARGE if request["is_large"] else {}
    config = AutoConfig.from_pretrained(NAME, revision=REVISION, **sizes)
    model = AutoModel.from_config(config, dtype=torch.float32).eval()
    pairs = zip(request["sources"], request["targets"], strict=True)
    rows = sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))

    def run(size: int) -> None:
        for start in range(0, len(rows), size):
            batch = tokenizer(rows[start : start + size], padding=True, return_tensors="pt")
            with torch.inference_mode():
                model(**batch)

    seconds, size = min((best_seconds(1, partial(run, size)), size) for size in BATCH_SIZES)
    return {"seconds": seconds, "setting": f"batches of {size}"}


if __name__ == "__main__":
    serve(race)
