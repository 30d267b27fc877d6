"""Arguments and options that several commands share."""

import math
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.i18n import languages
from grader.report.reveal import Reveal

if TYPE_CHECKING:
    from grader.execute.job import Limits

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


def _language(text: str) -> str:
    for lang in languages():
        if text.lower().replace("_", "-") in (lang.lower(), lang.partition("-")[0]):
            return lang
    raise typer.BadParameter(f"{text!r} is not one of: {', '.join(languages())}.")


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
    typer.Option("--lang", parser=_language, metavar="LANG", help="The language: en or pt-BR."),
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
