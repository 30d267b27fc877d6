"""Where a class's notebooks run: on this machine or on a cluster, and not before one has to."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.runner import Runner
from grader.grading.settings import Settings
from grader.notebook.cells import Notebook

if TYPE_CHECKING:
    from grader.execute.run import Run

CLUSTER_JOBS = 256
"""Submissions in flight on a cluster, whose size we cannot know while it is still growing."""


class Kernels:
    def __init__(self, settings: Settings, out: Path, scheduler: str | None) -> None:
        hidden = [out.resolve(), settings.folder, *settings.private]
        hidden += filter(None, [settings.secret_file])
        self._make_runner = partial(Runner, settings.confined, hidden=hidden)
        self._scheduler = scheduler
        self._stack = ExitStack()
        self._changing = threading.Lock()
        self._run: Callable[[Job], Run] | None = None
        self._runner: Runner | None = None
        self._closed = False

    def start(self) -> Callable[[Job], Run]:
        with self._changing:
            if self._closed:  # A straggling thread must not start kernels that nobody will end.
                raise GraderError("Grading was stopped.")
            if self._run:
                return self._run
            if self._scheduler:
                from grader.grading.cluster import on_cluster

                cluster = on_cluster(self._scheduler, self._make_runner)
                self._run = self._stack.enter_context(cluster)
            else:
                self._runner = self._stack.enter_context(self._make_runner())
                self._run = self._runner.run
            return self._run

    def expect(self, notebooks: Sequence[Notebook]) -> None:
        if self._runner:
            self._runner.expect(notebooks)

    def run(self, job: Job) -> Run:
        return self.start()(job)

    def close(self) -> None:
        with self._changing:
            self._closed = True
            self._stack.close()
