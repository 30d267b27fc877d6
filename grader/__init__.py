"""An autograder for Bayesian exercises.

Its functions and subpackages load on first use, so that `import grader` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.api import assert_posterior, compare
    from grader.live.api import check, use
    from grader.verdict import Verdict

__all__ = ["Verdict", "assert_posterior", "check", "compare", "errors", "use", "verdict"]

_HOMES = {
    "Verdict": "grader.verdict",
    "assert_posterior": "grader.api",
    "check": "grader.live.api",
    "compare": "grader.api",
    "use": "grader.live.api",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name in __all__:
        return import_module(f"grader.{name}")
    raise AttributeError(f"module 'grader' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
