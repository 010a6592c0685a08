"""Writes fixtures/tiny-bert: a BERT with seeded random weights, and its states for some texts."""

import json
import string
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import BertConfig, BertModel

LETTERS = string.ascii_letters + string.digits + "äöüß"
WORDS = ["not", "red", "blue", "big", "small", "cat", "dog", "bird", "fish", "tea", "water", "book"]
SIGNS = ".,!?'-。红蓝大小猫狗鸟鱼茶水书门错误乱的不"
TEXTS = ["", "Grüß the big cat!", "大猫 €"]


def main(folder: Path) -> None:
    pieces = ["[UNK]", "[CLS]", "[SEP]", *WORDS, *SIGNS, *LETTERS, *(f"##{c}" for c in LETTERS)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        intermediate_size=96,
        num_attention_heads=1,
        num_hidden_layers=2,
        max_position_embeddings=40,
    )
    config.to_json_file(folder / "config.json")
    torch.manual_seed(1)
    config.num_hidden_layers = 1
    model = BertModel(config, add_pooling_layer=False).eval().requires_grad_(False)
    for name, weights in model.named_parameters():
        spread = 0.5 if "word_embeddings" in name else 0.1
        weights.copy_((weights + spread * torch.randn_like(weights)).half())
    save_file(
        {name: weights.half() for name, weights in model.named_parameters()},
        folder / "model.safetensors",
    )

    def encode(text: str) -> tuple[str, list[int], list[float]]:
        ids = [vocabulary["[CLS]"], *tokenizer.encode(text).ids, vocabulary["[SEP]"]]
        states = model(torch.tensor([ids])).last_hidden_state.flatten().tolist()
        return text, ids, [round(value, 2) for value in states]

    expected = json.dumps([encode(text) for text in TEXTS], ensure_ascii=False)
    (folder / "expected.json").write_text(expected + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
