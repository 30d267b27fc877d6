"""Spreading work over forks of this process. Threads would take turns at one interpreter."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

_FEWEST_ITEMS = 8
"""For each fork, to repay its start."""
_work: Callable[[str], Any]


def in_forks(work: Callable[[str], T], items: Sequence[str], most: int) -> Iterator[tuple[str, T]]:
    """Yield items with their results, as many as forks can do. The caller does the rest."""
    count = min(most, os.cpu_count() or 1, len(items) // _FEWEST_ITEMS)
    if count < 2 or sys.platform != "linux" or threading.active_count() > 1:
        return
    yield items[0], work(items[0])  # Fills the caches that every fork then inherits.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, (work,))
    try:
        with suppress(BrokenProcessPool):
            yield from zip(items[1:], pool.map(_do, items[1:]), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(work: Callable[[str], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit when the parent does, or this orphan would hold the folder's lock for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do(item: str) -> Any:
    return _work(item)
