"""One live kernel: nbclient runs its cells while we watch its limits."""

# mypy: disable-error-code="no-untyped-call"
import asyncio
import contextlib
import json
import logging
import secrets
import socket
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import Empty
from typing import Any, Literal

import psutil
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.session import Session
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionComplete
from nbformat import NotebookNode

from grader.execute.folder import remove_tree
from grader.execute.job import Job
from grader.execute.kernels.protocol import MAX_DISPLAY, REQUEST
from grader.execute.launch.family import Family
from grader.execute.launch.launcher import Launcher, LaunchError
from grader.execute.launch.recipes import recipe
from grader.execute.watch import TICK, Excess, Watch
from grader.execute.wire import MALFORMED

Fault = Excess | Literal["death"]
Show = Callable[[str, dict[str, Any]], None]
"""Takes the type and the content of each message that a cell publishes."""

_START_SECONDS = 300
_INTERRUPT_SECONDS = 2.0
"""On the notebook's clock, for a cell to stop and its answers to be written."""
_MAX_REPORT = 2**20
_CHANNELS = ("shell", "iopub", "stdin", "control", "hb")
_QUIET = logging.Logger(__name__, logging.CRITICAL)


@dataclass(frozen=True)
class Reply:
    fault: Fault | None
    report: dict[str, Any] | None = field(default=None, repr=False)
    """None if the kernel is no longer of use."""


class _Client(NotebookClient):
    """Hands messages on instead of keeping them, since there may be no end to them."""

    show: Show | None = None

    async def _async_poll_kernel_alive(self) -> None:
        """Do nothing: we watch the process ourselves, and more often."""

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> None:
        if msg["msg_type"] == "status" and msg["content"]["execution_state"] == "idle":
            raise CellExecutionComplete
        if self.show:
            with contextlib.suppress(*MALFORMED):
                self.show(msg["msg_type"], msg["content"])


class _Messages(Session):
    def deserialize(self, msg_list: Any, content: bool = True, copy: bool = True) -> dict[str, Any]:
        """Return the message, skipping its dates and its signature, whose key the notebook has."""
        header, parent, _, body = (
            json.loads(part.decode(errors="replace")) for part in msg_list[1:5]
        )
        return {"msg_type": header["msg_type"], "parent_header": parent, "content": body}


class Kernel:
    watch: Watch

    def __init__(self, launcher: Launcher, job: Job) -> None:
        self.folder = launcher.new_folder()
        self._launcher, self._job = launcher, job
        self._family: Family | None = None
        self._client = _Client(
            NotebookNode(cells=[None]), allow_errors=True, record_timing=False, log=_QUIET
        )

    async def start(self) -> None:
        self.folder.create(self._job.files)
        connection = self._connection()
        self.folder.connection_file.write_text(json.dumps(connection), encoding="ascii")
        how = recipe(self._job.notebook, self.folder, self._launcher.forks)
        earlier_pids = set(psutil.pids())
        pid = self._launcher.start(self.folder, **vars(how))
        self._family = Family(pid, self.folder.path, earlier_pids)
        await self._connect(connection, self._family)
        self.watch = Watch(self._family, self.folder, self._job.limits)
        seed, wanted = self._job.seed % (2**31 - 1), list(self._job.wanted)
        if (await self.request(_START_SECONDS, do="start", seed=seed, wanted=wanted)).fault:
            raise LaunchError(self._last_words())

    def stop(self) -> int | None:
        """End all of its processes, delete its folder, and return its exit status."""
        try:
            if client := self._client.kc:
                self._client.kc = None
                client.context.destroy(linger=0)
            if family := self._family:
                self._family = None
                family.kill()
                return self._launcher.reap(family.kernel.pid)
            return None
        finally:
            remove_tree(self.folder.path)

    async def request(self, seconds: float, /, **request: object) -> Reply:
        return await self.execute(REQUEST + json.dumps(request), seconds)

    async def execute(self, code: str, seconds: float, show: Show | None = None) -> Reply:
        self._client.show = show
        cell = NotebookNode(cell_type="code", source=code, metadata=NotebookNode())
        self.watch.resume()
        running = asyncio.ensure_future(self._client.async_execute_cell(cell, 0))
        fault = await self._supervise(running, self.watch.seconds + seconds)
        if not running.done() or running.exception():
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
            return Reply(fault or "death")
        try:
            report = dict(json.loads(self.folder.take("report", _MAX_REPORT)))
        except MALFORMED:
            return Reply(fault or self.watch.excess(idle=True) or "death")
        return Reply(fault or self.watch.excess(idle=True), report)

    async def _supervise(self, running: asyncio.Future[Any], deadline: float) -> Fault | None:
        """Wait for a cell and return its fault. Past a limit it is interrupted, then given up."""
        assert self._family is not None
        fault: Fault | None = None
        while not (await asyncio.wait([running], timeout=TICK))[0]:
            if not self._family.kernel_lives():
                return fault or "death"
            excess, late = self.watch.excess(), self.watch.seconds > deadline
            runaway = self.watch.memory > self._job.limits.memory + self._job.limits.slack
            if excess == "processes" or runaway or (fault and late):
                return fault or excess
            if not fault and (excess or late):
                fault, deadline = excess or "time", self.watch.seconds + _INTERRUPT_SECONDS
                self._family.interrupt()
        return fault

    def _connection(self) -> dict[str, Any]:
        key = {"key": secrets.token_hex(16), "signature_scheme": "hmac-sha256"}
        if sys.platform != "win32":
            ports = {f"{name}_port": number for number, name in enumerate(_CHANNELS, 1)}
            return {"transport": "ipc", "ip": str(self.folder.sockets / "k"), **ports, **key}
        with contextlib.ExitStack() as stack:
            free = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in _CHANNELS]
            ports = {f"{n}_port": s.getsockname()[1] for n, s in zip(_CHANNELS, free, strict=True)}
        return {"transport": "tcp", "ip": "127.0.0.1", **ports, **key}

    async def _connect(self, connection: Any, family: Family) -> None:
        """Shake hands with the kernel, without the fixed waits of jupyter_client."""
        context = zmq.asyncio.Context()
        context.setsockopt(zmq.RECONNECT_IVL, 5)
        context.setsockopt(zmq.MAXMSGSIZE, 2 * MAX_DISPLAY)
        context.setsockopt(zmq.RCVHWM, 8)
        client = self._client.kc = AsyncKernelClient(
            context=context, session=_Messages(), log=_QUIET
        )
        client.load_connection_info(connection)
        client.allow_stdin = False
        shell, published = client.shell_channel, client.iopub_channel
        deadline = time.monotonic() + _START_SECONDS
        client.kernel_info()
        while family.kernel_lives() and time.monotonic() < deadline:
            with contextlib.suppress(Empty):
                await shell.get_msg(timeout=TICK)
                # What is published before our subscription arrives is lost.
                if published.socket and await published.socket.poll(10):
                    return
                client.kernel_info()
        raise LaunchError(self._last_words())

    def _last_words(self) -> str:
        with contextlib.suppress(ValueError):
            if log := self.folder.take("log", _MAX_REPORT).decode(errors="replace").strip():
                return " ".join(log.splitlines()[-2:])[-500:]
        return "the kernel did not answer"
