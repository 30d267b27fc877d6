"""Measuring what a kernel uses against its limits."""

import contextlib
import sys
import time
from pathlib import Path
from typing import Literal

import psutil

from grader.execute.folder import Folder
from grader.execute.job import Limits
from grader.execute.launch.family import Family

Excess = Literal["time", "memory", "disk", "processes"]

_LEAST_SHARE = 0.05
"""The clock never runs slower than this, so that every run ends."""
TICK = 0.05
"""Seconds between two looks. When one comes much later, the machine was busy or suspended."""


class Watch:
    def __init__(self, family: Family, folder: Folder, limits: Limits) -> None:
        self.seconds = 0.0
        """The notebook's clock. It stands still while the notebook waits for a processor."""
        self.memory = 0
        self._family, self._folder, self._limits = family, folder, limits
        family.refresh()
        self._idle_memory = sum(family.each(lambda member: member.memory_info().rss))
        self._wall, self._cpu = time.monotonic(), self._cpu_seconds()
        self._next_disk_check = 0.0
        self._set_hard_limits()

    def _set_hard_limits(self) -> None:
        """Set the limits that refuse one huge request at once, where polling would be late."""
        if sys.platform == "linux":
            kernel = self._family.kernel
            data = kernel.memory_info().data + self._limits.memory + self._limits.slack
            for which, limit in (
                (psutil.RLIMIT_DATA, data),
                (psutil.RLIMIT_FSIZE, self._limits.disk),
            ):
                with contextlib.suppress(psutil.AccessDenied, OSError):  # A lower one is in force.
                    kernel.rlimit(which, (limit, limit))

    def resume(self) -> None:
        """Restart the clock: the time since the last look was the grader's."""
        self._wall = time.monotonic()

    def excess(self, idle: bool = False) -> Excess | None:
        """Advance the clock, and return any limit other than time that is passed."""
        self._family.refresh()
        if len(self._family) > self._limits.processes:
            return "processes"
        self._advance_clock(idle)
        self.memory = self._memory()
        if self.memory > self._limits.memory:
            return "memory"
        if idle or self._wall > self._next_disk_check:
            if self._folder.exceeds(self._limits.disk):
                return "disk"
            self._next_disk_check = self._wall + 0.1 + 10 * (time.monotonic() - self._wall)
        return None

    def _advance_clock(self, idle: bool) -> None:
        wall, cpu = time.monotonic(), self._cpu_seconds()
        passed, computed = wall - self._wall, max(cpu - self._cpu, 0)
        self._wall, self._cpu = wall, cpu
        if computed < passed:
            waiting = idle or passed > 3 * TICK or self._wants_processor()
            passed = max(computed, _LEAST_SHARE * min(passed, 1)) if waiting else passed
        self.seconds += passed

    def _cpu_seconds(self) -> float:
        return sum(self._family.each(lambda member: sum(member.cpu_times()[:4])))

    def _wants_processor(self) -> bool:
        if sys.platform == "linux":
            return any(self._family.each(_has_runnable_thread))
        return psutil.cpu_percent() > 90  # Other systems do not say which processes are waiting.

    def _memory(self) -> int:
        used = sum(self._family.each(lambda member: member.memory_info().rss)) - self._idle_memory
        if used > self._limits.memory and len(self._family) > 1:  # Forks share most pages.
            shares = self._family.each(psutil.Process.memory_full_info)
            used = sum(getattr(share, "pss", share.uss) for share in shares) - self._idle_memory
        return used


def _has_runnable_thread(process: psutil.Process) -> bool:
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return any((t / "stat").read_bytes().rpartition(b") ")[2][:1] in b"RD" for t in threads)
