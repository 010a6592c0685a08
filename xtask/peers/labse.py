"""LaBSE's first layers in transformers (f32, the oracle), CTranslate2 and ONNX Runtime (int8)."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoTokenizer, BertModel

from exchange import Request, best_seconds, serve

LAYERS = 6
BATCH_SIZES = (8, 32)

Batch = list[list[int]]


def load(request: Request, **settings: str) -> tuple[Any, Any]:
    where = {"revision": request["revision"]}
    model = BertModel.from_pretrained(
        request["name"], num_hidden_layers=LAYERS, dtype=torch.float32, **where, **settings
    )
    return AutoTokenizer.from_pretrained(request["name"], **where), model.eval()


def oracle(request: Request) -> list[dict[str, Any]]:
    """Each text's subwords and their states, end to end."""
    tokenizer, model = load(request)

    def encode(ids: list[int]) -> dict[str, Any]:
        with torch.inference_mode():
            states = model(torch.tensor([ids])).last_hidden_state
        return {"ids": ids, "states": [round(value, 4) for value in states.flatten().tolist()]}

    return [encode(ids) for ids in tokenizer(request["texts"]).input_ids]


def ctranslate(model: Any, folder: Path, threads: int) -> Callable[[Batch], object]:
    loader = ctranslate2.converters.transformers.BertLoader()
    spec = loader.get_model_spec(model)
    loader.set_config(spec.config, model, type("Tokenizer", (), {"unk_token": "0"}))
    spec.register_vocabulary([str(row) for row in range(model.config.vocab_size)])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    encoder = ctranslate2.Encoder(
        str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
    )
    return lambda batch: encoder.forward_batch(batch)


class States(torch.nn.Module):  # type: ignore[misc]
    """The model with only the inputs and the output that are exported."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


def onnx(model: Any, folder: Path, _threads: int) -> Callable[[Batch], object]:
    plain, fused, small = (str(folder / f"{name}.onnx") for name in ("plain", "fused", "small"))
    ones = torch.ones((2, 5), dtype=torch.int64)
    names = ["ids", "mask"]
    axes = {name: {0: "batch", 1: "length"} for name in names}
    torch.onnx.export(
        States(model).eval(),
        (ones, ones.tril(3)),
        plain,
        input_names=names,
        dynamic_axes=axes,
        dynamo=False,
    )
    optimize_model(plain, "bert").save_model_to_file(fused)
    floats = {"DefaultTensorType": 1}
    quantize_dynamic(
        fused, small, weight_type=QuantType.QInt8, reduce_range=True, extra_options=floats
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(small, options)

    def run(batch: Batch) -> object:
        ids, mask = np.zeros((2, len(batch), max(map(len, batch))), dtype=np.int64)
        for row, own in enumerate(batch):
            ids[row, : len(own)], mask[row, : len(own)] = own, 1
        return session.run(None, {"ids": ids, "mask": mask})

    return run


def rival(request: Request) -> list[dict[str, Any]]:
    """Each engine's shortest time from text to states, with rows sorted to spare padding."""
    tokenizer, model = load(request, attn_implementation="eager")
    texts, threads = request["texts"], request["threads"]
    # The rows of the table that the texts use, since ONNX files are limited to 2 GB.
    used = sorted({subword for ids in tokenizer(texts).input_ids for subword in ids})
    place = {subword: row for row, subword in enumerate(used)}
    table = model.get_input_embeddings().weight[used]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    model.config.vocab_size = len(used)

    def run(engine: Callable[[Batch], object], size: int) -> None:
        rows = sorted(([place[one] for one in ids] for ids in tokenizer(texts).input_ids), key=len)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(engine, (rows[at : at + size] for at in range(0, len(rows), size))))

    results = []
    for name, prepare in (("ONNX Runtime int8", onnx), ("CTranslate2 int8", ctranslate)):
        with tempfile.TemporaryDirectory() as folder:
            engine = prepare(model, Path(folder), threads)
            timings = ((best_seconds(1, partial(run, engine, size)), size) for size in BATCH_SIZES)
            first, size = min(timings)
            seconds = min(first, best_seconds(1, partial(run, engine, size)))
        results.append({"name": name, "seconds": seconds, "batch": size})
    return results


if __name__ == "__main__":
    serve(lambda request: {"oracle": oracle, "rival": rival}[request["task"]](request))
