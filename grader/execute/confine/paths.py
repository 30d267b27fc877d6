"""What a kernel may read: the system's and the interpreters' libraries, less the secrets."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.execute import installation

HIDDEN_PACKAGES = ("grader", "reference")
"""They hold the solutions, and are installed beside NumPy."""

_PREFIX_PARTS = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg"),
    *("share/fonts", "share/zoneinfo", "fonts", "etc/fonts", "*-conda-linux-gnu", "conda-meta"),
)
"""A prefix may be a project's folder or `~/.local`, so it is never opened whole."""
_SYSTEM = (
    *("/usr/share", "/var/cache/fontconfig", "/etc/alternatives", "/etc/R", "/etc/ld.so.cache"),
    *("/etc/localtime", "/etc/timezone", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf"),
    *("/etc/os-release", "/etc/mime.types", "/etc/matplotlibrc", "/etc/ssl/certs"),
    *("/etc/ssl/openssl.cnf", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
)


def prefix_parts(prefix: Path) -> list[Path]:
    return [path for part in _PREFIX_PARTS for path in prefix.glob(part)]


def libraries() -> list[Path]:
    prefixes = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    return [
        *(part for prefix in prefixes for part in prefix_parts(Path(prefix))),
        *map(Path, (*_SYSTEM, *installation.python_libraries(), os.environ["MPLCONFIGDIR"])),
        installation.PYTHON_SITE,
    ]


def own_packages(readable: Iterable[Path]) -> list[Path]:
    """Return the folders of this installation of the grader, and of any other in `readable`."""
    folders = [Path(__file__).parents[3], *map(Path, installation.python_libraries())]
    for path in readable:
        if path.name.startswith("lib"):
            folders += path.glob("python*/*-packages")
    return [folder / name for folder in folders for name in HIDDEN_PACKAGES]


def without(readable: Iterable[Path], hidden: Iterable[Path]) -> list[Path]:
    """Return paths that cover `readable` but not `hidden`: Landlock allows only whole trees.

    Libraries inside a hidden folder, such as a course's own `.venv`, stay readable.
    """
    secrets = {path.resolve() for path in hidden if os.path.exists(path)}  # noqa: PTH110
    above = {parent for secret in secrets for parent in secret.parents}

    def split(path: Path) -> Iterator[Path]:
        if path in above:
            for child in path.iterdir():
                if not child.is_symlink():  # Its target is judged where it lies.
                    yield from split(child)
        elif path not in secrets:
            yield path

    roots = {path.resolve() for path in readable if os.path.exists(path)}  # noqa: PTH110
    return sorted({part for root in roots for part in split(root)})
