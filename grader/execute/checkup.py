"""What this machine can run and what protects it, found by starting real kernels."""

import importlib.metadata
import platform
import sys
import tempfile
from dataclasses import dataclass

from grader.execute import installation
from grader.execute.confine import support
from grader.execute.job import Job, Limits
from grader.execute.libraries import install_command, is_installed
from grader.execute.runner import Runner
from grader.notebook.cells import Cell, Language, Notebook

_COMMON: dict[Language, tuple[str, ...]] = {
    "python": (
        *("numpy", "scipy", "pandas", "matplotlib", "seaborn", "statsmodels", "tqdm"),
        *("emcee", "corner", "arviz", "numba", "pymc"),
    ),
    "r": ("coda", "MASS", "ggplot2", "dplyr"),
}
_GUARDS = {
    "Your files cannot be read": "open({file!r})",
    "Your files cannot be written": "open({file!r}, 'a')",
    "The solutions cannot be read": "open({grader!r})",
    "The network is closed": "import socket; socket.socket()",
    "Other processes cannot be signalled": "import os; os.kill(os.getppid(), 0)",
}
"""Each is a cell that must be refused. Signal 0 only asks whether a signal could be sent."""


@dataclass(frozen=True)
class Check:
    subject: str
    good: bool
    detail: str = ""
    essential: bool = False


def check_machine() -> list[Check]:
    problem = support.confinement_problem()
    with Runner(confined=not problem) as runner:
        kernels = [_kernel(runner, "python"), _kernel(runner, "r")]
        if problem:
            guards = [Check("Confinement", False, f"{problem} {support.WAYS_FORWARD}")]
        else:
            guards = _guards(runner)
    limits = Limits()
    defaults = (
        f"{limits.seconds:g} s, {limits.memory >> 30} GB of memory, {limits.disk >> 30} GB of "
        f"files, {limits.processes} processes"
    )
    return [*kernels, *guards, Check("Limits for a notebook", True, defaults), *_libraries()]


def _job(language: Language, *cells: str) -> Job:
    return Job(Notebook(language, tuple(Cell("code", cell) for cell in cells)), {"x": None}, seed=0)


def _kernel(runner: Runner, language: Language) -> Check:
    run = runner.run(_job(language, "x = 1"))
    if language == "python":
        subject, where = "Python kernel", f"{platform.python_version()}, {sys.executable}"
    else:
        subject, where = "R kernel", r.home if (r := installation.find_r()) else ""
        if not installation.has_r_kernel():
            return Check(subject, False, f"Needed for R notebooks only: {installation.R_INSTALL}")
    works = "x" in run.answers
    return Check(subject, works, where if works else str(run.problem), essential=True)


def _guards(runner: Runner) -> list[Check]:
    with tempfile.NamedTemporaryFile() as file:
        cells = [code.format(file=file.name, grader=__file__) for code in _GUARDS.values()]
        run = runner.run(_job("python", *cells))
    refused = {error.cell for error in run.errors if error.name == "PermissionError"}
    guards = [Check(name, cell in refused, essential=True) for cell, name in enumerate(_GUARDS)]
    detail = f"Landlock version {support.landlock_version()} and seccomp"
    return [Check("Confinement", len(refused) == len(guards), detail), *guards]


def _libraries() -> list[Check]:
    checks = []
    for language, names in _COMMON.items():
        for name in names if language == "python" or installation.find_r() else ():
            subject = f"{language.capitalize()} library {name}"
            if is_installed(name, language):
                checks.append(Check(subject, True, _version(name) if language == "python" else ""))
            else:
                checks.append(
                    Check(subject, False, f"If needed: {install_command(name, language)}")
                )
    return checks


def _version(name: str) -> str:
    return next((found.version for found in importlib.metadata.distributions(name=name)), "")
