"""Whether this machine can confine a kernel."""

import sys
from functools import cache

WAYS_FORWARD = (
    "Either grade inside the container that the project's Containerfile builds (see "
    "docs/confinement.md), or pass --unconfined to run the notebooks with your own rights: "
    "they can then read and change your files and use the network."
)


@cache
def confinement_problem() -> str | None:
    """Return why submissions cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return "Confinement needs Linux."
    if not landlock_version():
        return "Confinement needs Landlock (Linux 5.13 or later), which is absent or switched off."
    try:
        import pyseccomp
    except (RuntimeError, OSError, AttributeError):
        return "Confinement needs libseccomp 2.5 or later (sudo apt install libseccomp2)."
    if pyseccomp.get_api() < 5:
        return "Confinement needs seccomp filters, and libseccomp 2.5 or later."
    return None


def landlock_version() -> int:
    """Return the kernel's Landlock ABI, or 0."""
    import landlockpy

    try:
        return landlockpy.abi_version()
    except OSError:
        return 0
