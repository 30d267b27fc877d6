"""`grader gradescope`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import options
from grader.errors import GraderError
from grader.files import write_whole

_LEAST_MEMORY = 768 * 2**20


def gradescope(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, typer.Option("-o", "--out", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    kernel: Annotated[Literal["python", "r"], typer.Option(case_sensitive=False)] = "python",
    lang: options.Lang = None,
    reveal: options.RevealOption = "hints",
    timeout: Annotated[
        int, typer.Option(min=60, max=2400, metavar="SECONDS", help="As set on Gradescope.")
    ] = 600,
    memory: Annotated[
        int | None,
        typer.Option(
            parser=options.size_in_bytes,
            metavar="SIZE",
            help="As set on Gradescope.  [default: 768M]",
        ),
    ] = None,
    python: options.PythonPackages = None,
    apt: options.AptPackages = None,
) -> None:
    """Build the autograder zip for Gradescope. With `--kernel r` it grades R as well as Python."""
    from grader.assignment.folder import load
    from grader.platforms.environment.kit import Libraries
    from grader.platforms.gradescope.archive import autograder_zip
    from grader.platforms.gradescope.settings import AutograderSettings

    if out.suffix.lower() != ".zip":
        raise GraderError(f"{out} is not a zip's name. Try `-o {out / 'autograder.zip'}`.")
    if memory and memory < _LEAST_MEMORY:
        raise GraderError("The autograder needs 768M or more. Raise the limit on Gradescope.")
    loaded = load(assignment)
    settings = AutograderSettings(
        assignment=f"assignment/{loaded.name}",
        language=kernel,
        locale=lang,
        reveal=reveal,
        seconds=timeout,
        memory=memory or _LEAST_MEMORY,
    )
    write_whole(out, autograder_zip(loaded, settings, Libraries(python or (), apt or ()), out))
    automatic = loaded.automatic_points
    print(f"Upload {out}, and keep it from students: it holds the solution.")
    print(f"Autograder points: {automatic:g}")
    if by_hand := round(loaded.max_score - automatic, 6):
        print(f"Points to mark by hand: {by_hand:g}")
