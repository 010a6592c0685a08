"""Models: loading, saving and pickling."""

import functools
import os
from collections.abc import Callable
from typing import Any

from . import _native
from ._job import StrPath
from ._results import Record, decode


class Model:
    """A quality estimator, from `Model.built_in`, `Model.load` or `mtqe.train`.

    Any number of threads can share one. It pickles, for `multiprocessing` and Spark.
    """

    def __init__(self, native: _native.Model, encoder: str | None, is_built_in: bool) -> None:
        self._native = native
        self._encoder = encoder
        self._is_built_in = is_built_in

    @staticmethod
    def built_in(*, encoder: StrPath | None = None) -> "Model":
        """The model for any pair of LaBSE's 109 languages. It is loaded once for the process.

        `encoder`, or else `MTQE_ENCODER`, is a folder that holds LaBSE. With neither, the first
        scoring fetches it (1.9 GB) into the Hugging Face cache.
        """
        return _built_in(encoder_folder(encoder))

    @staticmethod
    def load(path: StrPath, *, encoder: StrPath | None = None) -> "Model":
        """A file from `save` or from `mtqe train`. `encoder` is as for `built_in`."""
        folder = encoder_folder(encoder)
        return Model(_native.Model.open(path, folder), folder, is_built_in=False)

    def save(self, path: StrPath) -> None:
        """Writes the model, whole or not at all. It replaces no file but another such model."""
        self._native.save(path)

    @property
    def info(self) -> Record:
        """How it was trained and how good it is, as `mtqe info --format json` gives it."""
        info: Record = decode(self._native.info())
        return info

    def __reduce__(self) -> tuple[Callable[..., "Model"], tuple[Any, ...]]:
        if self._is_built_in:
            return _unpickle, (None, self._encoder)
        return _unpickle, (self._native.to_bytes(), self._encoder)

    def __repr__(self) -> str:
        return f"<mtqe.Model: {self._native}>"


def encoder_folder(encoder: StrPath | None) -> str | None:
    return os.fspath(encoder or os.environ.get("MTQE_ENCODER", "")) or None


def choose(model: Model | StrPath | None) -> Model:
    if model is None:
        return Model.built_in()
    return model if isinstance(model, Model) else Model.load(model)


def _unpickle(content: bytes | None, encoder: str | None) -> Model:
    # A worker on another machine may say where its own encoder is.
    encoder = encoder_folder(encoder)
    return _built_in(encoder) if content is None else _from_bytes(content, encoder)


@functools.cache
def _built_in(encoder: str | None) -> Model:
    return Model(_native.Model.open(None, encoder), encoder, is_built_in=True)


# A worker is sent the model with every task, and loads it once.
@functools.lru_cache(maxsize=4)
def _from_bytes(content: bytes, encoder: str | None) -> Model:
    return Model(_native.Model.from_bytes(content, encoder), encoder, is_built_in=False)
