"""Running one notebook to its end, around the cells that hang, crash or take too much.

A kernel that is lost is replaced, and the sound cells so far are run again to rebuild its state.
The seed is the same, so they give the same values.
"""

import shutil
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from grader.answers.values import Floats, Function, Opaque, Value
from grader.execute import problems
from grader.execute.findings import Findings
from grader.execute.job import Job, Probe
from grader.execute.kernel import Fault, Kernel, Outcome
from grader.execute.launch.launcher import Launcher, LaunchError
from grader.execute.run import Answer, CellError, Run

MAX_LOST_KERNELS = 3
"""After that many, the remaining cells are left out."""
OVERTIME = 0.5
"""The share of the time limit that the cells after a stopped one get."""
PROBE_SECONDS = 10.0
FOLLOW_UP_SECONDS = 5.0
_LOW_DISK = 16 * 2**20


class Session:
    def __init__(self, launcher: Launcher, job: Job, fork: bool) -> None:
        self._job = job
        self._new_kernel: Callable[[], Kernel] = partial(Kernel, launcher, job, fork)
        self._scratch = launcher.scratch
        self._findings = Findings(job, launcher.scratch)
        self._kernel: Kernel | None = None
        self._sound: dict[int, float] = {}
        """The cells that ran to their end, and the time that each took."""
        self._turns: list[int] = []
        """The cells that the present kernel has run."""
        self._lost_kernels = 0

    async def run(self) -> Run:
        started = time.monotonic()
        try:
            await self._run_cells()
            await self._finish()
            for name, probe in self._job.wanted.items():
                answer = self._findings.answers.get(name)
                if answer and isinstance(answer.value, Function):
                    value = await self._probe(name, probe) if probe else Opaque("function")
                    self._findings.answers[name] = Answer(value, answer.cell)
        finally:
            self._drop_kernel()
        return self._findings.as_run(time.monotonic() - started)

    async def _run_cells(self) -> None:
        allowances = [self._job.limits.seconds, OVERTIME * self._job.limits.seconds]
        for index, cell in enumerate(self._job.notebook.cells):
            if cell.kind != "code" or not cell.source.strip():
                continue
            if not allowances or self._lost_kernels >= MAX_LOST_KERNELS:
                return
            if not (kernel := await self._live_kernel()):
                return
            fault, seconds = await self._run_cell(kernel, index, allowances[0])
            if fault == "time":
                allowances.pop(0)
            else:
                allowances[0] -= seconds

    async def _run_cell(
        self, kernel: Kernel, index: int, allowed: float
    ) -> tuple[Fault | None, float]:
        before = kernel.watch.seconds
        outcome = await self._execute(kernel, index, allowed, shown=True)
        seconds, fault = kernel.watch.seconds - before, outcome.fault
        if outcome.report is not None:
            self._findings.add_answers(outcome.report, kernel.folder, index)
            error = self._findings.add_error(outcome.report, index, self._turns)
            fault = fault or _fault_behind(error)
            if error and "No space left on device" in error.text:
                self._check_disk()
        if not fault:
            self._sound[index] = seconds
            return None, seconds
        crowded = kernel.watch.memory > self._job.limits.memory / 2
        if fault == "death" and kernel.watch.memory > 0.9 * self._job.limits.memory:
            fault = "memory"  # Native code often aborts when it is refused memory.
        usable = outcome.report is not None and (
            fault == "time" or (fault == "memory" and not crowded)
        )
        status = None if usable else self._lose_kernel()
        self._findings.problems.append(problems.in_cell(fault, index, self._job.limits, status))
        return fault, seconds

    async def _execute(self, kernel: Kernel, index: int, seconds: float, shown: bool) -> Outcome:
        self._turns.append(index)
        show = partial(self._findings.outputs.add, index) if shown else None
        return await kernel.execute(self._job.notebook.cells[index].source, seconds, show)

    async def _live_kernel(self) -> Kernel | None:
        """The present kernel, or a new one in the state that the sound cells leave."""
        while not self._kernel and self._lost_kernels <= 2 * MAX_LOST_KERNELS:
            kernel = self._kernel = self._new_kernel()
            self._turns = []
            await kernel.start()
            for index, seconds in list(self._sound.items()):
                if (await self._execute(kernel, index, 3 * seconds + 5, shown=False)).fault:
                    del self._sound[index]
                    self._lose_kernel()
                    break
        return self._kernel

    async def _finish(self) -> None:
        if not self._sound and not self._kernel:
            return
        if kernel := await self._live_kernel():
            outcome = await kernel.request(PROBE_SECONDS, do="finish")
            if outcome.report is None:
                self._lose_kernel()
            else:
                self._findings.add_answers(
                    outcome.report, kernel.folder, max(self._turns, default=0)
                )
                self._findings.add_variables(outcome.report)

    async def _probe(self, name: str, probe: Probe) -> Value:
        first, complete = await self._call(name, probe, probe.points, None)
        if not (complete and isinstance(first, Function) and probe.follow_up):
            return first
        if (points := probe.follow_up(first)) is None:
            return first
        more, _ = await self._call(name, probe, points, FOLLOW_UP_SECONDS)
        if not isinstance(more, Function) or more.values.shape[1] != first.values.shape[1]:
            return first
        return Function(np.concatenate([first.values, more.values]), first.error or more.error)

    async def _call(
        self, name: str, probe: Probe, points: Floats, enough: float | None
    ) -> tuple[Value, bool]:
        """The function's values, and whether it was left to finish. `enough` is a soft limit."""
        value: Value = Function(np.empty((0, 1)))
        if not (kernel := await self._live_kernel()):
            return value, False
        rows = np.asarray(points, "<f8").reshape(len(points), -1)
        rows.tofile(kernel.folder.inbox / "points")
        allowed = min(PROBE_SECONDS, self._job.limits.seconds) + (enough or 0)
        outcome = await kernel.request(
            allowed,
            do="probe",
            name=name,
            width=rows.shape[1],
            whole_rows=probe.whole_rows,
            seconds=enough,
        )
        if outcome.report is not None:
            value = self._findings.read_value(kernel.folder, "probed", name)
        if outcome.report is None or outcome.fault not in (None, "time"):
            self._lose_kernel()
        if isinstance(value, Function):
            value = Function(value.values[: len(rows)], value.error)
        if outcome.fault:
            cell = self._findings.answers[name].cell
            problem = problems.in_function(outcome.fault, name, cell, allowed)
            self._findings.problems.append(problem)
            if isinstance(value, Function):
                value = Function(value.values, _STOPPED.get(outcome.fault, "The kernel crashed."))
        return value, not outcome.fault

    def _lose_kernel(self) -> int | None:
        self._lost_kernels += 1
        status = self._drop_kernel()
        self._check_disk()
        return status

    def _drop_kernel(self) -> int | None:
        kernel, self._kernel = self._kernel, None
        return kernel.stop() if kernel else None

    def _check_disk(self) -> None:
        """A full disk is the machine's fault, as long as the notebook keeps to its quota."""
        if shutil.disk_usage(self._scratch).free < _LOW_DISK:
            raise LaunchError(f"the disk that holds {self._scratch.parent} is full")


_STOPPED = {"time": "TimeoutError", "memory": "MemoryError"}


def _fault_behind(error: CellError | None) -> Fault | None:
    """The system's own limits show as ordinary errors."""
    if error and (error.name == "MemoryError" or "Cannot allocate memory" in error.text):
        return "memory"
    return "disk" if error and "File too large" in error.text else None
