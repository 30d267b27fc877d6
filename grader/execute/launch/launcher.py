"""The grader's handle on the process that starts kernels (see `server`)."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.execute import installation
from grader.execute.folder import Folder, remove_tree

SCRATCH_PREFIX = "grader-kernels-"
_MAX_TEMP_PATH = 55
"""Longer, and the sockets below it could not be named."""


class LaunchError(Exception):
    """A kernel could not be had, through no fault of the notebook."""


def python_command(module: str, *arguments: str) -> list[str]:
    """Return the command that runs a module's `main()` with this installation, not the cwd's."""
    path = [str(Path(__file__).parents[3]), *installation.python_libraries()]
    code = f"import sys; sys.path[:] = {path!a}; import grader; del sys.path[0]; "
    code += f"from {module} import main; main()"
    return [sys.executable, "-c", code, *arguments]


class Launcher:
    def __init__(
        self, *, confined: bool, fork: bool, hidden: Sequence[Path], warm: list[str]
    ) -> None:
        temp = str(Path(tempfile.gettempdir()).resolve())
        if len(os.fsencode(temp)) > _MAX_TEMP_PATH and sys.platform != "win32":
            temp = "/tmp"
        self.scratch = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=temp)).resolve()
        self.forks = fork
        self._lock = threading.Lock()
        try:
            # Its own session keeps the terminal's signals off: it must outlive us to clean up.
            self._process = subprocess.Popen(
                python_command("grader.execute.launch.server"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.scratch.anchor,
                env=installation.environment() | installation.home_variables(self.scratch),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError:
            remove_tree(self.scratch)
            raise
        secrets = [str(path.resolve()) for path in hidden]
        self._send(scratch=str(self.scratch), confined=confined, fork=fork, hidden=secrets)
        self.warm(warm)

    def warm(self, modules: list[str]) -> None:
        """Have these imported for the kernels to come. It does not wait for that."""
        with self._lock, contextlib.suppress(OSError):  # The next start reports a dead server.
            self._send(do="warm", modules=modules)

    @property
    def lives(self) -> bool:
        return self._process.poll() is None

    def new_folder(self) -> Folder:
        return Folder(Path(tempfile.mkdtemp(prefix="", dir=self.scratch)))

    def start(self, folder: Folder, **how: object) -> int:
        """Start a kernel and return its process id. `how` is for `Server.start`."""
        return int(self._ask(do="start", folder=str(folder.path), **how))

    def reap(self, pid: int) -> int:
        """Return the exit status of a kernel that has been killed: negative for a signal."""
        return int(self._ask(do="reap", pid=pid))

    def close(self) -> None:
        """End every kernel. Closing the pipe asks for that, and so does our own death."""
        assert self._process.stdin and self._process.stdout and self._process.stderr
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
        self._process.stdout.close()
        self._process.stderr.close()
        remove_tree(self.scratch)

    def _last_words(self) -> str:
        assert self._process.stderr
        with contextlib.suppress(ValueError, IndexError):
            return self._process.stderr.read().decode(errors="replace").splitlines()[-1]
        return "the process that starts kernels has ended"

    def _send(self, **request: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()

    def _ask(self, **request: object) -> Any:
        assert self._process.stdout
        with self._lock:
            try:
                self._send(**request)
                reply = json.loads(self._process.stdout.readline())
            except (OSError, ValueError) as error:
                raise LaunchError(self._last_words()) from error
        if "error" in reply:
            raise LaunchError(reply["error"])
        return reply["result"]
