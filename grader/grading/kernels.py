"""Where a class's notebooks run: on this machine or on a cluster, and not before one has to."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from grader.execute.job import Job
from grader.execute.run import Run
from grader.execute.runner import Runner

CLUSTER_JOBS = 256
"""Submissions in flight on a cluster, whose size we cannot know while it is still growing."""


class Kernels:
    def __init__(self, make_runner: partial[Runner], scheduler: str | None) -> None:
        self._make_runner, self._scheduler = make_runner, scheduler
        self._stack = ExitStack()
        self._changing = threading.Lock()
        self._run: Callable[[Job], Run] | None = None

    def start(self) -> Callable[[Job], Run]:
        with self._changing:
            if self._run:
                return self._run
            if self._scheduler:
                from grader.grading.cluster import on_cluster

                self._run = self._stack.enter_context(
                    on_cluster(self._scheduler, self._make_runner)
                )
            else:
                self._run = self._stack.enter_context(self._make_runner()).run
            return self._run

    def run(self, job: Job) -> Run:
        return self.start()(job)

    def close(self) -> None:
        with self._changing:
            # A straggling thread must not start kernels that nobody will end.
            self._run = lambda job: Run("not_graded")
            self._stack.close()
