"""A kernel and every process that it started."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import psutil

T = TypeVar("T")


class Family:
    """Confined processes cannot leave the kernel's process group.

    Unconfined ones can, and are then known by their parent, their directory or their `HOME`.
    """

    def __init__(self, pid: int, folder: Path, earlier_pids: set[int]) -> None:
        """Track a kernel's processes. `earlier_pids` are those from before it started."""
        self.kernel = psutil.Process(pid)
        self._folder = folder
        self._members = {pid: self.kernel}
        self._seen = earlier_pids | {pid}

    def __len__(self) -> int:
        return len(self._members)

    def refresh(self) -> None:
        """Look only at the processes that are new, which keeps this cheap on a crowded machine."""
        pids = set(psutil.pids())
        for pid in sorted(pids - self._seen):
            with contextlib.suppress(psutil.Error, OSError):
                if self._is_relative(process := psutil.Process(pid)):
                    self._members[pid] = process
        self._seen = pids
        self._members = {pid: member for pid, member in self._members.items() if pid in pids}

    def _is_relative(self, process: psutil.Process) -> bool:
        if sys.platform != "win32" and os.getpgid(process.pid) == self.kernel.pid:
            return True
        return (
            process.ppid() in self._members
            or Path(process.cwd()).is_relative_to(self._folder)
            or Path(process.environ().get("HOME", "")).is_relative_to(self._folder)
        )

    def each(self, measure: Callable[[psutil.Process], T]) -> Iterator[T]:
        """Yield the measure of each member that is still there."""
        for member in list(self._members.values()):
            with contextlib.suppress(psutil.Error, OSError):
                yield measure(member)

    def kernel_lives(self) -> bool:
        return _lives(self.kernel)

    def interrupt(self) -> None:
        """Interrupt the kernel. Windows has no such signal, so there it is always replaced."""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.kernel.pid, signal.SIGINT)

    def kill(self) -> None:
        """Return once no member runs, so that none can write to the folder any more."""
        deadline = time.monotonic() + 10
        while time.monotonic() < deadline:
            self.refresh()
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self.kernel.pid, signal.SIGKILL)
            self.refresh()
            if not any(self.each(_lives)):
                return
            list(self.each(psutil.Process.kill))
            time.sleep(0.003)


def _lives(process: psutil.Process) -> bool:
    try:
        return process.status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.NoSuchProcess:
        return False
