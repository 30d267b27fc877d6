"""The student's own Python session, in the part of a kernel under grading."""

import gc
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from grader.execute.folder import Folder
from grader.execute.kernels.python.agent import Agent

_IPYTHONS_OWN = {"In", "Out", "get_ipython", "exit", "quit", "open"}


class OwnKernel(Agent):
    def __init__(self, folder: Folder, namespace: dict[str, Any]) -> None:
        super().__init__(folder, namespace, _IPYTHONS_OWN)

    def request(self, do: str, **arguments: Any) -> None:
        getattr(self, do)(**arguments)

    def watch(self, wanted: list[str]) -> None:
        """Name the answers to take, without seeding the session or moving it as `start` does."""
        self._wanted = wanted


@contextmanager
def untouched(namespace: dict[str, Any]) -> Iterator[None]:
    """Undo what calling the student's functions does to globals and to random generators."""
    before, rewinds = dict(namespace), list(_rewinds())
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)
        for rewind in rewinds:
            rewind()


def _rewinds() -> Iterator[Callable[[], None]]:
    """Yield an undo for every generator in the process: a function may hide its own."""
    kinds = [random.Random, np.random.RandomState, *np.random.BitGenerator.__subclasses__()]
    ids = set(map(id, kinds))  # Some library's class may not be hashable.
    for generator in [obj for obj in gc.get_objects() if id(type(obj)) in ids]:
        if isinstance(generator, random.Random):
            yield partial(generator.setstate, generator.getstate())
        elif isinstance(generator, np.random.RandomState):
            yield partial(generator.set_state, generator.get_state(legacy=False))
        else:
            yield partial(setattr, generator, "state", generator.state)
