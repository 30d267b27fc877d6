"""An autograder for Bayesian exercises.

Its functions load on first use, so that `import grader` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.live.api import check, use
    from grader.verdict import Verdict
    from grader.verdict.api import assert_posterior, compare

__all__ = ["Verdict", "assert_posterior", "check", "compare", "use"]

_HOMES = {
    "Verdict": "grader.verdict",
    "assert_posterior": "grader.verdict.api",
    "check": "grader.live.api",
    "compare": "grader.verdict.api",
    "use": "grader.live.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
