"""Arguments and options that several commands share."""

import math
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE, locales
from grader.questions.reveal import Reveal

if TYPE_CHECKING:
    from grader.assignment.assignment import Assignment
    from grader.execute.job import Limits
    from grader.notebook.cells import Language

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def size_in_bytes(text: str) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt])(?:i?b)?", text.strip().lower())
    if not size or float(size[1]) * _UNITS[size[2]] < 64 * 2**20:
        raise typer.BadParameter(f"{text!r} is not a size of 64M or more, such as 512M or 2G.")
    return int(float(size[1]) * _UNITS[size[2]])


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0.1 <= float(text) < math.inf:
            return float(text)
    raise typer.BadParameter(f"{text!r} is not a number of seconds, of 0.1 or more.")


def _locale(text: str) -> str:
    for lang in locales():
        if text.lower().replace("_", "-") in (lang.lower(), lang.partition("-")[0]):
            return lang
    raise typer.BadParameter(f"{text!r} is not one of: {', '.join(locales())}.")


def limits(timeout: float | None, memory: int | None) -> "Limits":
    from grader.execute.job import Limits

    return Limits(timeout or Limits.seconds, memory or Limits.memory)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


AssignmentArgument = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="A bundled name, or an assignment's folder.")
]
GradedFolder = Annotated[
    Path, typer.Argument(metavar="OUT", help="The `-o` folder of `grader grade`.")
]
Lang = Annotated[
    str | None,
    typer.Option("--lang", parser=_locale, metavar="LANG", help="The language: en or pt-BR."),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        parser=_seconds, metavar="SECONDS", help="Time for one submission.  [default: 600]"
    ),
]
Memory = Annotated[
    int | None,
    typer.Option(
        parser=size_in_bytes, metavar="SIZE", help="Memory for one submission.  [default: 4G]"
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option("-j", "--jobs", min=1, help="Submissions run at once.  [default: one a core]"),
]
RevealOption = Annotated[
    Reveal, typer.Option("--reveal", help="How much of the right answer the feedback shows.")
]


OutFolder = Annotated[
    Path, typer.Option("-o", "--out", metavar="DIR", help="The folder to write to.")
]
KernelOption = Annotated[
    Literal["python", "r"] | None,
    typer.Option(
        case_sensitive=False, help="By default Python, unless the solution is in R alone."
    ),
]
Rmd = Annotated[bool, typer.Option("--rmd", help="Write R Markdown instead of a notebook.")]
PythonPackages = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="PACKAGE", help="Also install this Python package. Repeatable."),
]
AptPackages = Annotated[
    list[str] | None,
    typer.Option("--apt", metavar="PACKAGE", help="Also install this Ubuntu package. Repeatable."),
]


def chosen_language(assignment: "Assignment", kernel: "Language | None", rmd: bool) -> "Language":
    if rmd and kernel == "python":
        raise GraderError("R Markdown is for R. Leave out either `--rmd` or `--kernel python`.")
    return kernel or ("r" if rmd or list(assignment.solutions) == ["r"] else "python")


def chosen_locale(assignment: "Assignment", lang: str | None) -> str:
    """Return the user's choice, or else the first of our locales that the sheet has."""
    return lang or next((lang for lang in locales() if lang in assignment.sheets), DEFAULT_LOCALE)
