"""Shows what the work reports."""

import logging
import sys
import time
from collections.abc import Callable
from typing import Self

Progress = bool | Callable[[str, int, int], object]

_LOG = logging.getLogger("mtqe")
_QUIET_SECONDS = 1.0
_WIDTH = 50


class Watcher:
    """Sends notices to the `mtqe` logger, and progress to a callback or to standard error."""

    def __init__(self, progress: Progress | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._progress = progress
        self._start = time.monotonic()
        self._is_drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def notice(self, message: str) -> None:
        self._clear()
        # The only level that shows by default, and a notice can say that a check did not run.
        _LOG.warning("%s", message)

    def report(self, stage: str, done: int, total: int) -> None:
        if callable(self._progress):
            self._progress(stage, done, total)
        elif self._progress and time.monotonic() - self._start > _QUIET_SECONDS:
            self._draw(f"{stage} {done / total:.0%}" if total else f"{stage} {done:,}")

    def _clear(self) -> None:
        if self._is_drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"\r{line:{_WIDTH}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._is_drawn = bool(line)
