"""Running one notebook to its end, around the cells that hang, crash or take too much."""

import time
from functools import partial

import numpy as np

from grader.answers.values import Function, Opaque, Value
from grader.execute import problems
from grader.execute.job import PROBE_SECONDS, Job, Probe
from grader.execute.kernel import Fault, Kernel, Reply
from grader.execute.launch.launcher import Launcher
from grader.execute.replay import Replay
from grader.execute.run import Answer, CellError, Run
from grader.execute.run_builder import RunBuilder

MAX_LOST_KERNELS = 3
"""After that many, the remaining cells are left out."""
OVERTIME = 0.5
"""The share of the time limit that the cells after a stopped one get."""
_FINISH_SECONDS = 30.0
_STOPPED = {"time": "TimeoutError", "memory": "MemoryError"}
_NO_VALUES = np.empty((0, 1))


class Execution:
    def __init__(self, launcher: Launcher, job: Job) -> None:
        self._job = job
        self._builder = RunBuilder(job, launcher.scratch)
        self._replay = Replay(launcher, job)
        self._allowances = [job.limits.seconds, OVERTIME * job.limits.seconds]

    async def run(self) -> Run:
        started = time.monotonic()
        try:
            for index, cell in enumerate(self._job.notebook.cells):
                if not self._allowances or self._replay.lost_kernels >= MAX_LOST_KERNELS:
                    break
                if cell.kind == "code" and cell.source.strip():
                    await self._run_cell(index)
            await self._finish()
            # Functions are called last: they see their final globals, and can disturb no cell.
            for name, answer in self._unprobed():
                value: Value = Opaque("function")
                if probe := self._job.wanted[name]:
                    value = await self._probed(name, probe)
                self._builder.answers[name] = Answer(value, answer.cell)
        finally:
            self._replay.close()
        return self._builder.as_run(time.monotonic() - started)

    async def _run_cell(self, index: int) -> None:
        if not (kernel := await self._replay.kernel()):
            return
        before = kernel.watch.seconds
        show = partial(self._builder.outputs.add, index)
        reply = await self._replay.execute(index, self._allowances[0], show)
        seconds = kernel.watch.seconds - before
        if not (fault := self._take_in(reply, kernel, index)):
            self._replay.sound[index] = seconds
        else:
            status = await self._recover(kernel, fault, responsive=reply.report is not None)
            ended = fault == "death" and status in problems.FROM_OUTSIDE
            if ended and self._replay.lost_kernels == 1:
                self._builder.outputs.clear(index)  # The machine may have done it: try once more.
                await self._run_cell(index)
                return
            self._builder.add_problem(problems.in_cell(fault, index, self._job.limits, status))
        self._allowances[0] -= seconds
        if fault == "time":
            self._allowances.pop(0)

    def _take_in(self, reply: Reply, kernel: Kernel, index: int) -> Fault | None:
        """Keep what a cell gave, and return its fault."""
        if reply.report is None:  # Native code often aborts when it is refused memory.
            starved = kernel.watch.memory > 0.9 * self._job.limits.memory
            return "memory" if starved and reply.fault == "death" else reply.fault
        error = self._builder.add_error(reply.report, index, self._replay.turns)
        if error and "No space left on device" in error.text:
            self._replay.check_disk()
        fault = reply.fault or _fault_behind(error)
        self._builder.add_answers(reply.report, kernel.folder, index, fault == "memory")
        return fault

    async def _recover(self, kernel: Kernel, fault: Fault, responsive: bool) -> int | None:
        """Give up the kernel unless it is fit to go on, and return its exit status if so."""
        roomy = kernel.watch.memory < self._job.limits.memory / 2
        if responsive and (fault == "time" or (fault == "memory" and roomy)):
            return None
        # The next kernel will not have the functions that a faulty cell defined.
        for name, answer in self._unprobed():
            probe = self._job.wanted[name]
            if responsive and probe and answer.cell not in self._replay.sound:
                value, reply = await self._call(kernel, name, probe)
                self._builder.answers[name] = Answer(value, answer.cell)
                responsive = reply.report is not None
        return self._replay.lose_kernel()

    async def _finish(self) -> None:
        if kernel := await self._replay.kernel():
            report = (await kernel.request(_FINISH_SECONDS, do="finish")).report
            if report is None:
                self._replay.lose_kernel()
            else:
                self._builder.add_answers(report, kernel.folder, max(self._replay.turns, default=0))
                self._builder.add_variables(report)

    def _unprobed(self) -> list[tuple[str, Answer]]:
        return [
            (name, answer)
            for name, answer in self._builder.answers.items()
            if isinstance(answer.value, Function) and not len(answer.value.values)
        ]

    async def _probed(self, name: str, probe: Probe) -> Value:
        """Return a function's values, and deal with what calling it does to the kernel."""
        if not (kernel := await self._replay.kernel()):
            return Function(_NO_VALUES, "The kernel crashed.")
        value, reply = await self._call(kernel, name, probe)
        if not (fault := reply.fault):
            return value
        if reply.report is None or fault != "time":
            self._replay.lose_kernel()
        cell = self._builder.answers[name].cell
        self._builder.add_problem(problems.in_function(fault, name, cell, self._allowed(probe)))
        reached = value.values if isinstance(value, Function) else _NO_VALUES
        return Function(reached, _STOPPED.get(fault, "The kernel crashed."))

    async def _call(self, kernel: Kernel, name: str, probe: Probe) -> tuple[Value, Reply]:
        reply = await kernel.request(self._allowed(probe), **probe.request(name, kernel.folder))
        if reply.report is None:
            return Function(_NO_VALUES), reply
        value = self._builder.read_value(kernel.folder, "probed", name)
        if isinstance(value, Function):
            value = Function(value.values[: len(probe.points)], value.error)
        return value, reply

    def _allowed(self, probe: Probe) -> float:
        """Return the seconds for one function. A long limit stretches them, for slow models."""
        limit = self._job.limits.seconds
        return max(min(PROBE_SECONDS, limit), limit / 60) + (probe.seconds or 0)


def _fault_behind(error: CellError | None) -> Fault | None:
    """Return the limit of the system that shows as this ordinary error, if one does."""
    if error and (error.name == "MemoryError" or "Cannot allocate memory" in error.text):
        return "memory"
    return "disk" if error and "File too large" in error.text else None
