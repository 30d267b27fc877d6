"""The process that starts kernels, and cleans up after them however the grader ends.

On Linux every kernel is a fork of it and can read its memory, so it is given no notebook, no
data and no secret. It must start no thread. Requests are lines of JSON on its standard input.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Protocol

import psutil

from grader.execute.folder import Folder, remove_tree
from grader.execute.installation import home_variables
from grader.execute.launch.family import Family
from grader.execute.launch.launcher import SCRATCH_PREFIX

if sys.platform == "linux":
    from grader.execute.launch.forks import Forks


class Starter(Protocol):
    def warm(self, modules: list[str]) -> None: ...

    def start(
        self, folder: Folder, command: list[str], variables: dict[str, str], readable: list[str]
    ) -> int: ...

    def reap(self, pid: int) -> int: ...

    def wait_for(self, descriptor: int) -> None: ...


class FreshProcesses:
    """The way that works everywhere, without confinement."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def warm(self, modules: list[str]) -> None:
        """Do nothing: a fresh process inherits no modules."""

    def start(
        self, folder: Folder, command: list[str], variables: dict[str, str], readable: list[str]
    ) -> int:
        with (folder.outbox / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=folder.home,
                env=os.environ | variables,
                start_new_session=True,
            )
        self._processes[process.pid] = process
        return process.pid

    def reap(self, pid: int) -> int:
        return self._processes.pop(pid).wait()

    def wait_for(self, descriptor: int) -> None:
        """Return at once: there is nothing to do between requests."""


class Server:
    def __init__(self, scratch: str, confined: bool, fork: bool, hidden: list[str]) -> None:
        self._scratch = Path(scratch)
        self._families: dict[int, Family] = {}
        self._starter: Starter = FreshProcesses()
        if sys.platform == "linux" and fork:
            self._starter = Forks(confined, [self._scratch, *map(Path, hidden)])

    def serve(self, requests: Any, replies: int) -> None:
        while line := requests.readline():
            request = json.loads(line)
            action = request.pop("do")
            if action == "warm":
                self._starter.warm(request["modules"])
                continue
            try:
                reply: dict[str, object] = {"result": getattr(self, action)(**request)}
            except (OSError, psutil.Error) as error:
                reply = {"error": str(error)}
            os.write(replies, json.dumps(reply).encode() + b"\n")
            self._starter.wait_for(requests.fileno())

    def start(
        self,
        folder: str,
        command: list[str],
        variables: dict[str, str],
        readable: list[str],
        warm: list[str],
    ) -> int:
        """Run `command`, or become a Python kernel if it is empty, and return the process id."""
        place = Folder(Path(folder))
        self._starter.warm(warm)
        earlier_pids = set(psutil.pids())
        pid = self._starter.start(place, command, variables | home_variables(place.home), readable)
        self._families[pid] = Family(pid, place.path, earlier_pids)
        return pid

    def reap(self, pid: int) -> int:
        del self._families[pid]
        return self._starter.reap(pid)

    def close(self) -> None:
        for pid, family in self._families.items():
            family.kill()
            self._starter.reap(pid)
        remove_tree(self._scratch)


def _sweep(scratch: Path) -> None:
    """Remove what earlier servers left when they were killed too, as in a power cut."""
    (scratch / "owner").write_text(str(os.getpid()), encoding="ascii")
    for marker in scratch.parent.glob(f"{SCRATCH_PREFIX}*/owner"):
        with contextlib.suppress(OSError, ValueError):
            folder = marker.parent.lstat()
            ours = folder.st_uid == scratch.stat().st_uid and not marker.parent.is_symlink()
            # Age matters too, since a server in another container has an id that we cannot see.
            stale = ours and time.time() - folder.st_mtime > 24 * 3600
            if stale and not psutil.pid_exists(int(marker.read_text(encoding="ascii"))):
                remove_tree(marker.parent)


def main() -> None:
    # The pipes move off the standard streams, where a library that prints would corrupt them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settings = json.loads(requests.readline())
    server = Server(**settings)
    os.dup2(null, 2)  # The grader reads it only for a failure to get this far.
    try:
        _sweep(Path(settings["scratch"]))
        server.serve(requests, replies)
    finally:
        server.close()
        os._exit(0)  # Unloading the scientific libraries would only keep the grader waiting.
