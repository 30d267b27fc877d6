"""IPython's kernel and shell, with the few changes that grading needs."""

# mypy: disable-error-code="no-untyped-call"
import builtins
import contextlib
import json
import os
import subprocess
import sys
from typing import Any

from ipykernel.compiler import XCachingCompiler
from ipykernel.iostream import OutStream
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.events import EventManager, available_events

from grader.execute.kernels.protocol import KEEP_FIGURE, MAX_CELL_TEXT, MAX_DISPLAY, REQUEST
from grader.execute.kernels.python.agent import Agent
from grader.execute.kernels.python.habits import INSTALLERS, SKIPPED
from grader.execute.kernels.python.seeds import seed_numba


class CappedStream(OutStream):
    """Drops what the grader would drop anyway, before it costs time and memory.

    What child processes print is dropped too, since they have no socket to send it on.
    """

    _room = MAX_CELL_TEXT + 1
    _unsent = False

    def write(self, string: str) -> int:
        if self._room > 0 and os.getpid() == self._master_pid:
            super().write(string[: self._room])
            self._room -= len(string)
            self._unsent = True
        return len(string)

    def flush(self) -> None:
        if self._unsent and os.getpid() == self._master_pid:
            self._unsent = False
            super().flush()

    def close(self) -> None:
        """Stay open, since later cells print too."""

    def end_cell(self) -> None:
        self.flush()
        self._room = MAX_CELL_TEXT + 1


class _Events(EventManager):
    keep_figure = False

    def trigger(self, event: str, *args: Any, **kwargs: Any) -> None:
        """Fire the event, unless it would make Matplotlib close a figure that is to be kept."""
        if not (self.keep_figure and event == "post_execute"):
            super().trigger(event, *args, **kwargs)


class Shell(ZMQInteractiveShell):
    agent: Agent
    original_builtins: dict[str, Any]

    def init_events(self) -> None:
        self.events = _Events(self, available_events)

    def attach(self, kernel: Any, agent: Agent) -> None:
        self.kernel, self.agent = kernel, agent
        self.original_builtins = {k: v for k, v in vars(builtins).items() if k[0] != "_"}
        del self.original_builtins["input"]  # The kernel swaps it for each cell.
        self.db = {}  # On disk it would be shared by all forks.
        self.user_ns.update(exit=sys.exit, quit=sys.exit)
        for name in INSTALLERS:
            self.register_magic_function(lambda line: print(SKIPPED), "line", name)
        # The grader would hang up on a message that is too large, so it is sent empty.
        pack = kernel.session.pack
        kernel.session.pack = lambda part: data if len(data := pack(part)) <= MAX_DISPLAY else b"{}"

    async def run_code(self, *args: Any, **kwargs: Any) -> Any:
        """Move a replaced builtin into the student's globals, where it harms only their code."""
        seed_numba()
        current, originals = vars(builtins), self.original_builtins
        try:
            return await super().run_code(*args, **kwargs)
        finally:
            for name, original in originals.items():
                if (replacement := current.get(name, original)) is not original:
                    self.user_ns.setdefault(name, replacement)
            current.update(originals)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self.agent.note_error(error)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def show_usage_error(self, exc: Any) -> None:
        self.agent.note_error(exc)

    def _format_exception_for_storage(self, exception: Any, *args: Any, **kwargs: Any) -> Any:
        """Return only the error's name: nobody reads the history that keeps its traceback."""
        return {"ename": type(exception).__name__, "evalue": "", "traceback": []}

    def _tee(self, channel: str) -> Any:
        """Return a context that does nothing, where IPython's would keep all that is printed."""
        return contextlib.nullcontext()

    def system(self, cmd: str) -> None:
        """Run a `!command`, without the terminal that IPython would open for it."""
        command = self.var_expand(cmd, depth=1)
        with subprocess.Popen(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            assert process.stdout
            while chunk := process.stdout.read(2**16):
                sys.stdout.write(chunk.decode(errors="replace"))
        self.user_ns["_exit_code"] = process.returncode

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing: there is no screen."""


class Compiler(XCachingCompiler):
    def get_code_name(self, raw_code: str, code: str, number: int) -> str:
        name: str = super().get_code_name(raw_code, code, number)
        kernel = GradingKernel.instance()
        kernel.shell.agent.cell_of_file[name] = kernel.cells_run
        return name


class GradingKernel(IPythonKernel):
    shell_class: Any = Shell
    shell: Any
    cells_run = 0

    def _publish_execute_input(self, *args: Any) -> None:
        """Send nothing: nobody reads it, and messages are the main cost of a short cell."""

    def _publish_status(self, status: str, *args: Any, **kwargs: Any) -> None:
        if status == "idle":
            super()._publish_status(status, *args, **kwargs)

    async def do_execute(self, code: str, *args: Any, **kwargs: Any) -> Any:
        """Run a cell or a request, and always reply: one with no report says that we are lost."""
        with contextlib.suppress(BaseException):
            if code.startswith(REQUEST):
                request = json.loads(code.removeprefix(REQUEST))
                getattr(self.shell.agent, request.pop("do"))(**request)
            else:
                await self._run_cell(code, *args, **kwargs)
        return {"status": "ok", "execution_count": 0, "user_expressions": {}, "payload": []}

    async def _run_cell(self, code: str, *args: Any, **kwargs: Any) -> None:
        self.cells_run += 1
        self.shell.events.keep_figure = code.endswith(KEEP_FIGURE)
        streams: Any = sys.stdout, sys.stderr
        kernel = os.getpid()
        try:
            await super().do_execute(code.removesuffix(KEEP_FIGURE), *args, **kwargs)
        finally:
            if os.getpid() != kernel:  # A fork that ran off the cell's end must not report.
                os._exit(0)
            sys.stdout, sys.stderr = streams
            for stream in streams:
                stream.end_cell()
        self.shell.agent.after_cell()
