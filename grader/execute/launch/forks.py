"""Kernels on Linux: forks of a process that has already imported the heavy libraries."""

import contextlib
import ctypes
import gc
import importlib
import os
import resource
import select
import signal
import socket
import traceback
from pathlib import Path
from typing import NoReturn

from grader.execute.confine import signals
from grader.execute.folder import Folder

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_PYTHON_KERNEL = "grader.execute.kernels.python.start"
"""Imported late, so that a class in R never pays for IPython."""
_libc = ctypes.CDLL(None, use_errno=True)


class Forks:
    def __init__(self, confined: bool, hidden: list[Path]) -> None:
        self._sandbox = None
        if confined:
            from grader.execute.confine.sandbox import Sandbox

            self._sandbox = Sandbox(hidden)
        self._warm: set[str] = set()
        self._kernels: set[int] = set()
        self._signal_requests: dict[int, int] = {}
        """The kernel behind each descriptor on which it asks for leave to send a signal."""
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # A container's init may not reap.
        gc.disable()

    def warm(self, modules: list[str]) -> None:
        for module in modules:
            if module not in self._warm:
                self._warm.add(module)
                # A broken library fails again in the kernel, where the error is reported.
                with contextlib.suppress(Exception):
                    importlib.import_module(_PYTHON_KERNEL).preload(module)
        gc.freeze()  # Or each fork's collector would touch, and so copy, every page.

    def start(
        self, folder: Folder, command: list[str], variables: dict[str, str], readable: list[str]
    ) -> int:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            if (pid := os.fork()) == 0:
                self._become_kernel(folder, command, variables, readable, theirs)
            theirs.close()
            self._kernels.add(pid)
            for descriptor in socket.recv_fds(ours, 1, 1)[1]:
                self._signal_requests[descriptor] = pid
        return pid

    def _become_kernel(
        self,
        folder: Folder,
        command: list[str],
        variables: dict[str, str],
        readable: list[str],
        parent: socket.socket,
    ) -> NoReturn:
        try:
            os.setsid()
            _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.dup2(os.open(folder.outbox / "log", os.O_WRONLY | os.O_CREAT), 2)
            os.chdir(folder.home)
            os.environ.update(variables)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            with contextlib.suppress(OSError):  # If memory runs out, the grader is not the one.
                Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")
            if self._sandbox and (listener := self._sandbox.enter(folder, readable)):
                socket.send_fds(parent, [b"."], [listener])
            _close_inherited_descriptors()
            if command:
                os.execv(command[0], command)
            gc.enable()
            importlib.import_module(_PYTHON_KERNEL).serve(folder)
        except BaseException:
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(1)

    def reap(self, pid: int) -> int:
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        self._kernels.remove(pid)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        self._reap_orphans()
        return status

    def _reap_orphans(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                if ended.si_pid in self._kernels:
                    return
                os.waitpid(ended.si_pid, 0)

    def wait_for(self, descriptor: int) -> None:
        """Answer the kernels that want to send a signal, until `descriptor` can be read."""
        while self._signal_requests:
            poll = select.poll()
            for watched in (descriptor, *self._signal_requests):
                poll.register(watched, select.POLLIN)
            for ready, events in poll.poll():
                if ready == descriptor:
                    return
                if events & select.POLLIN:
                    signals.answer(ready, group=self._signal_requests[ready])
                else:
                    del self._signal_requests[ready]
                    os.close(ready)


def _close_inherited_descriptors() -> None:
    """Point them at the null device: objects still own the numbers, and may close them later."""
    for name in os.listdir("/proc/self/fd"):  # noqa: PTH208
        if int(name) > 2:
            os.dup2(0, int(name), inheritable=False)
