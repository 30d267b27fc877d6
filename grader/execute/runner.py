"""The way in: `with Runner(confined=True) as runner: run = runner.run(job)`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grader.errors import GraderError
from grader.execute import installation
from grader.execute.confine.support import WAYS_FORWARD, confinement_problem
from grader.execute.launch.launcher import Launcher, LaunchError
from grader.execute.launch.recipes import warm_libraries
from grader.i18n import Message, say

if TYPE_CHECKING:
    from grader.execute.job import Job
    from grader.execute.run import Run
    from grader.notebook.cells import Notebook

_ATTEMPTS = 2
_MAX_AT_ONCE = 1024


class Runner:
    """Runs notebooks, from any number of threads. Leaving it ends every kernel.

    `hidden` are paths that stay unreadable even if they lie among the libraries. `expected` are
    the notebooks to come, whose libraries then load in the background. `portable` starts kernels
    as on macOS and Windows, which rules out confinement.
    """

    def __init__(
        self,
        confined: bool,
        *,
        hidden: Iterable[Path] = (),
        expected: Iterable[Notebook] | None = None,
        portable: bool = False,
    ) -> None:
        if confined and portable:
            raise ValueError("portable kernels cannot be confined")
        self._confined = confined
        self._fork = sys.platform == "linux" and not portable
        self._hidden = [Path(path) for path in hidden]
        self._warm = ["numpy.random"] if expected is None else _libraries(expected)
        self._lock = threading.Lock()
        self._launcher: Launcher | None = None

    def __enter__(self) -> Self:
        if self._confined and (problem := confinement_problem()):
            raise GraderError(f"Submissions cannot be confined here. {problem} {WAYS_FORWARD}")
        try:
            self._launcher = self._new_launcher()
        except OSError as error:
            raise GraderError(f"Kernels cannot be started: {error}. Check TMPDIR.") from error
        # Each run has an event loop, which cannot share a thread with one of the caller's.
        self._threads = ThreadPoolExecutor(_MAX_AT_ONCE, "kernel")
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()
        self._threads.shutdown()

    def expect(self, notebooks: Iterable[Notebook]) -> None:
        """Name the notebooks to come, where they were not known on entering."""
        self._warm = _libraries(notebooks)
        self._live_launcher().warm(self._warm)

    def run(self, job: Job) -> Run:
        """Return the job's run, whatever the notebook does. A machine's fault is `not_graded`."""
        if job.notebook.language == "r" and not installation.has_r_kernel():
            return _not_graded(
                say(
                    "This notebook is in R, and the grading machine has no R kernel. Install R "
                    "and its package IRkernel (on Debian or Ubuntu: `{command}`) and grade again.",
                    command=installation.R_INSTALL,
                )
            )
        for _ in range(_ATTEMPTS):
            try:
                launcher = self._live_launcher()
                return self._threads.submit(self._run, launcher, job).result()
            except (LaunchError, OSError) as error:
                reason = str(error)
        return _not_graded(
            say(
                "The grading machine could not run this notebook ({reason}). The notebook is not "
                "at fault: `grader doctor` checks the machine.",
                reason=reason,
            )
        )

    def _run(self, launcher: Launcher, job: Job) -> Run:
        # These load here, while the launcher warms up.
        import asyncio

        import psutil
        import zmq

        from grader.execute.execution import Execution

        try:
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
                return loop.run(Execution(launcher, job).run())
        except (psutil.Error, zmq.ZMQError) as error:
            raise LaunchError(str(error)) from error

    def _new_launcher(self) -> Launcher:
        return Launcher(
            confined=self._confined, fork=self._fork, hidden=self._hidden, warm=self._warm
        )

    def _live_launcher(self) -> Launcher:
        with self._lock:
            if not self._launcher:
                raise LaunchError("grading was stopped")
            if not self._launcher.lives:
                self._launcher.close()
                self._launcher = self._new_launcher()
            return self._launcher


def _libraries(notebooks: Iterable[Notebook]) -> list[str]:
    return list(dict.fromkeys(module for one in notebooks for module in warm_libraries(one)))


def _not_graded(problem: Message) -> Run:
    from grader.execute.run import Run

    return Run("not_graded", problem=problem)
