"""Becoming a Python kernel, in a fork or in a fresh process."""

# mypy: disable-error-code="no-untyped-call"
import functools
import importlib
import multiprocessing.context
import os
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any

from ipykernel import kernelapp
from ipykernel.iostream import IOPubThread
from traitlets.config import Config

from grader.execute.folder import Folder
from grader.execute.installation import PYTHON_SITE
from grader.execute.kernels.python import figures
from grader.execute.kernels.python.agent import Agent
from grader.execute.kernels.python.habits import tolerate_habits
from grader.execute.kernels.python.shell import CappedStream, Compiler, GradingKernel, Shell

_LOADED_ON_FIRST_USE = ("ipykernel.debugger", "pdb", "faulthandler", "tornado.platform.asyncio")


class _App(kernelapp.IPKernelApp):
    def init_iopub(self, context: Any) -> None:
        """Open the channel, without the TCP socket on which child processes would print."""
        vars(kernelapp)["IOPubThread"] = lambda socket, pipe, **rest: IOPubThread(socket, **rest)
        super().init_iopub(context)

    def _skip(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing: the grader watches and connects to the process, and settings would vary."""

    init_heartbeat = write_connection_file = log_connection_info = _skip
    parse_command_line = load_config_file = init_extensions = init_code = _skip


@functools.cache
def _shell() -> Any:
    """Return the shell, set up as far as needs no thread or socket, so that forks share it."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # It is slow to load.
    for module in _LOADED_ON_FIRST_USE:
        importlib.import_module(module)
    if sys.platform == "linux":
        os.environ["PYTHONPATH"] = os.pathsep.join([str(PYTHON_SITE), *sys.path])
        runpy.run_path(str(PYTHON_SITE / "sitecustomize.py"))
        # Python 3.14 changed the default to one whose workers lack a notebook's functions.
        default: Any = multiprocessing.context._default_context
        default._default_context = multiprocessing.get_context("fork")
    figures.render_quickly()
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = Shell.instance(config=config, compiler_class=Compiler)
    shell.display_formatter.format([0.0])
    shell.transform_cell("x = 0")
    return shell


def preload(module: str) -> None:
    """Import a library in the warm process, with whatever it would load on first use."""
    _shell()
    importlib.import_module(module)
    if module == "matplotlib.pyplot":
        figures.rehearse()


def serve(folder: Folder) -> None:
    tempfile.tempdir = None
    sys.argv = ["ipykernel_launcher.py"]
    shell = _shell()
    app = _App.instance(
        connection_file=str(folder.connection_file),
        kernel_class=GradingKernel,
        outstream_class=f"{CappedStream.__module__}.CappedStream",
        capture_fd_output=False,
    )
    app.initialize([])
    shell.attach(app.kernel, Agent(folder, shell.user_ns, ignored=set(shell.user_ns)))
    tolerate_habits()
    os.dup2(1, 2)  # The log is only for a failure to start.
    app.start()


def main() -> None:
    serve(Folder(Path(sys.argv[1])))
