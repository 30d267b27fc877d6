"""Confining the calling process and all that it starts, for good."""

import contextlib
import ctypes
import os
import resource
from pathlib import Path

from landlockpy import AccessFS, Ruleset, Scope

from grader.execute.confine import paths, syscalls
from grader.execute.confine.support import landlock_version
from grader.execute.folder import Folder
from grader.execute.installation import python_libraries

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_OWN = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
_SPARE_TASKS = 2048


class Sandbox:
    """Prepared once, and entered by each fork."""

    def __init__(self, hidden: list[Path]) -> None:
        with contextlib.suppress(OSError):
            Path(os.environ["MPLCONFIGDIR"]).mkdir(parents=True, exist_ok=True)
        libraries = paths.libraries()
        self._hidden = [*hidden, *paths.own_packages(libraries)]
        self._rules = _read_rules(paths.without(libraries, self._hidden))
        # `import` lists these. The names below them can then be listed too, hidden or not.
        self._rules += [(path, AccessFS.READ_DIR) for path in python_libraries()]
        self._version = landlock_version()
        self._filter = syscalls.build(self._version)

    def enter(self, folder: Folder, readable: list[str]) -> int | None:
        """Confine this process. Return a descriptor if another must rule on its `signals`."""
        rules = [
            *self._rules,
            *_read_rules(paths.without(map(Path, readable), self._hidden) if readable else []),
            *((str(part), _OWN) for part in (folder.work, folder.home, folder.outbox)),
            (str(folder.inbox), _READ),
            (str(folder.sockets), AccessFS.MAKE_SOCK),
            ("/proc/self", _READ),
            (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE),
        ]
        _limit_tasks()
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
            for path, access in rules:
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    ruleset.allow_path(path, access)
            ruleset.restrict()
        _drop_capabilities()
        self._filter.load()
        return syscalls.listener(self._filter) if self._version < syscalls.SIGNALS_SINCE else None


def _read_rules(readable: list[Path]) -> list[tuple[str, AccessFS]]:
    return [(str(path), _READ if path.is_dir() else _READ_FILE) for path in readable]


def _limit_tasks() -> None:
    """Set a backstop behind the grader's own count of processes. Root is exempt from it."""
    running = int(Path("/proc/loadavg").read_text(encoding="ascii").split()[3].split("/")[1])
    limit = running + _SPARE_TASKS
    with contextlib.suppress(ValueError):  # The limit in force is lower.
        resource.setrlimit(resource.RLIMIT_NPROC, (limit, limit))


def _drop_capabilities() -> None:
    """Keep only root's way past file permissions, which Landlock overrules.

    Without it, root could not use an interpreter in another user's home.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    header = (ctypes.c_uint32 * 2)(0x20080522, 0)  # _LINUX_CAPABILITY_VERSION_3, this process
    sets = (ctypes.c_uint32 * 6)()  # Effective, permitted, inheritable; low words, then high
    libc.capget(header, sets)
    kept = sets[1] & 0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")
