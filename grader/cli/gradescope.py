"""`grader gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.repo import Apt, KernelOption, With
from grader.errors import GraderError
from grader.files import write_whole


def gradescope(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, typer.Option("-o", "--out", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    kernel: KernelOption = "python",
    lang: options.Lang = None,
    reveal: options.RevealOption = "hints",
    minutes: Annotated[
        float, typer.Option(min=1, max=40, help="The time limit that is set on Gradescope.")
    ] = 10,
    megabytes: Annotated[
        int, typer.Option(min=768, help="The memory limit that is set on Gradescope.")
    ] = 768,
    python: With = None,
    apt: Apt = None,
) -> None:
    """Build the autograder zip for Gradescope. With `--kernel r` it grades R as well as Python."""
    from grader.assignment.folder import load
    from grader.platforms.digest import automatic_points
    from grader.platforms.environment.kit import Libraries
    from grader.platforms.gradescope.archive import autograder_zip
    from grader.platforms.gradescope.settings import Settings

    if out.suffix.lower() != ".zip":
        raise GraderError(f"{out} is not a zip's name. Try `-o {out / 'autograder.zip'}`.")
    loaded = load(assignment)
    settings = Settings(
        assignment=f"assignment/{loaded.name}",
        kernel=kernel,
        lang=lang,
        reveal=reveal,
        minutes=minutes,
        memory=megabytes * 2**20,
    )
    write_whole(out, autograder_zip(loaded, settings, Libraries(python or (), apt or ()), out))
    automatic = automatic_points(loaded)
    print(f"Upload {out}, and keep it from students: it holds the solution.")
    print(f"Autograder points: {automatic:g}")
    if by_hand := round(loaded.max_score - automatic, 6):
        print(f"Points to mark by hand: {by_hand:g}")
