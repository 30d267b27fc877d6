"""`grader.use` and `grader.check` in Python. The set-up cell loads this, so it is kept light."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from grader.i18n import DEFAULT_LOCALE

if TYPE_CHECKING:
    from grader.live.checker import Checker

_chosen: tuple[str | None, str, Path] = (None, DEFAULT_LOCALE, Path())
_checker: "Checker | None" = None


def use(assignment: str, lang: str = DEFAULT_LOCALE) -> None:
    """Say which assignment `check` checks: a bundled one, or one whose targets file is here."""
    global _chosen, _checker
    _chosen, _checker = (assignment, lang, Path.cwd()), None


def check(*names: str) -> None:
    """Show the verdict on the answers with these names as they now stand, or on all of them.

    It leaves variables and random generators as they were, and does nothing during grading.

    >>> grader.check("chain")  # doctest: +SKIP
    """
    from grader.live.checker import Checker
    from grader.live.python import OwnKernel, untouched

    global _checker
    _checker = _checker or Checker(*_chosen)
    namespace = sys._getframe(1).f_globals
    with untouched(namespace):
        shown = _checker.check(names, lambda folder: OwnKernel(folder, namespace).request)
    if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        sys.modules["IPython.display"].display(shown, raw=True)
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print(shown["text/plain"].encode(encoding, "replace").decode(encoding))
