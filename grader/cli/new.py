"""`grader new`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Its name is the assignment's.")],
    kernel: Annotated[
        Literal["python", "r"],
        typer.Option(case_sensitive=False, help="Your solution's language. With r, no Python."),
    ] = "python",
) -> None:
    """Start an assignment of your own, from a small one that works."""
    from grader.authoring.scaffold import scaffold

    for path in scaffold(folder, kernel):
        print(path)
    print("Make these your own, and check them with `grader validate`.")
