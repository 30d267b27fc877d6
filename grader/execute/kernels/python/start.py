"""Becoming a Python kernel, in a fork or in a fresh process."""

# mypy: disable-error-code="no-untyped-call"
import importlib
import io
import os
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.modules["debugpy"] = None  # type: ignore[assignment]  # The debugger is slow to load.

from ipykernel import kernelapp  # noqa: E402
from ipykernel.iostream import IOPubThread  # noqa: E402
from traitlets.config import Config  # noqa: E402

from grader.execute.kernels.python.agent import Agent  # noqa: E402
from grader.execute.kernels.python.figures import render_figures_quickly  # noqa: E402
from grader.execute.kernels.python.habits import tolerate_habits  # noqa: E402
from grader.execute.kernels.python.shell import CappedStream, Kernel  # noqa: E402
from grader.execute.launch.folder import Folder  # noqa: E402
from grader.execute.launch.installation import PYTHON_SITE  # noqa: E402


class _App(kernelapp.IPKernelApp):
    def init_iopub(self, context: Any) -> None:
        """Without the TCP socket on which child processes would send what they print."""
        vars(kernelapp)["IOPubThread"] = lambda socket, pipe, **rest: IOPubThread(socket, **rest)
        super().init_iopub(context)

    def init_heartbeat(self) -> None:
        """The grader watches the process itself."""

    def write_connection_file(self, **kwargs: Any) -> None:
        """The grader wrote it."""

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """A grade must not depend on this machine's IPython settings."""


def preload(module: str) -> None:
    """Import a library in the warm process, with whatever it would load on first use."""
    importlib.import_module(module)
    if module == "matplotlib.pyplot":
        from matplotlib.figure import Figure

        figure = Figure(figsize=(1, 1))
        figure.subplots().plot([0, 1])
        figure.savefig(io.BytesIO(), format="png")


def serve(folder: Folder) -> None:
    tempfile.tempdir = None
    if sys.platform == "linux":
        os.environ["PYTHONPATH"] = os.pathsep.join([str(PYTHON_SITE), *sys.path])
        runpy.run_path(str(PYTHON_SITE / "sitecustomize.py"))
    sys.argv = ["ipykernel_launcher.py"]
    config = Config()
    config.HistoryManager.enabled = False
    app = _App.instance(
        config=config,
        connection_file=str(folder.connection_file),
        kernel_class=Kernel,
        outstream_class=f"{CappedStream.__module__}.CappedStream",
        capture_fd_output=False,
    )
    app.initialize([])
    shell: Any = app.shell
    shell.attach(Agent(folder, shell.user_ns, ignored=set(shell.user_ns)))
    render_figures_quickly()
    tolerate_habits()
    os.dup2(1, 2)  # The log is only for a failure to start.
    app.start()


def main() -> None:
    serve(Folder(Path(sys.argv[1])))
