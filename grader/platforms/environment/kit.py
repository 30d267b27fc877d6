"""`install.sh` and the lists that it reads."""

import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from grader.errors import GraderError
from grader.notebook.cells import Language

_OURS = "posterior-grader"
_FOR_R = ("r-base-core", "r-recommended", "r-cran-irkernel", "r-cran-coda")
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
_APT_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+(=[\w.+:~-]+)?")


@dataclass(frozen=True)
class Libraries:
    """What notebooks may load, beyond what the grader brings."""

    python: Collection[str] = ()
    apt: Collection[str] = ()


def kit(language: Language, libraries: Libraries) -> dict[str, bytes]:
    for name in libraries.apt:
        if not _APT_NAME.fullmatch(name):
            raise GraderError(f"--apt {name}: give one Ubuntu package, such as r-cran-ggplot2.")
    lists = {
        "python-version.txt": [f"{sys.version_info.major}.{sys.version_info.minor}"],
        "requirements.txt": pins([_OURS, *libraries.python]),
        "apt.txt": [*(_FOR_R if language == "r" else ()), *libraries.apt],
    }
    return {
        "install.sh": script(Path(__file__).with_name("install.sh")),
        **{name: "".join(f"{line}\n" for line in lines).encode() for name, lines in lists.items()},
    }


def script(path: Path, **values: object) -> bytes:
    """Return a file of ours with each `@NAME@` filled in, and with Unix line ends."""
    text = path.read_text(encoding="utf-8")
    return re.sub(r"@([A-Z]+)@", lambda found: str(values[found[1].lower()]), text).encode()


def pins(names: Iterable[str]) -> list[str]:
    """Return all that the packages need on Linux, at the versions installed here.

    Never our own name.
    """
    pending = [_installed(name) for name in names]
    versions: dict[str, str] = {}
    seen = set()
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        if (key := (name, *sorted(requirement.extras))) in seen:
            continue
        seen.add(key)
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # It is for Linux alone, and this is not Linux.
            continue
        versions[name] = Version(installed.version).public
        situations = [_LINUX | {"extra": extra} for extra in ("", *requirement.extras)]
        pending += [
            needed
            for needed in map(Requirement, installed.requires or ())
            if not needed.marker or any(map(needed.marker.evaluate, situations))
        ]
    return [f"{name}=={version}" for name, version in sorted(versions.items()) if name != _OURS]


def _installed(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
        version = metadata.version(requirement.name)
    except (InvalidRequirement, metadata.PackageNotFoundError):
        version = None
    if version is None or not requirement.specifier.contains(version, prereleases=True):
        raise GraderError(
            f"{text} is not installed beside the grader, so its version cannot be pinned. "
            "Install it, and run this again."
        )
    return requirement
