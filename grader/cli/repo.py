"""`grader repo` and `grader classroom50`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import options
from grader.i18n import DEFAULT_LANG

Out = Annotated[Path, typer.Option("-o", "--out", help="The folder to write to.")]
KernelOption = Annotated[Literal["python", "r"], typer.Option(case_sensitive=False)]
Rmd = Annotated[bool, typer.Option("--rmd", help="An R Markdown file instead of a notebook.")]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="PACKAGE", help="Also install this Python package. Repeatable."),
]
Apt = Annotated[
    list[str] | None,
    typer.Option("--apt", metavar="PACKAGE", help="Also install this Ubuntu package. Repeatable."),
]


def repo(
    assignment: options.AssignmentArgument,
    out: Out,
    kernel: KernelOption = "python",
    lang: options.Lang = None,
    rmd: Rmd = False,
    python: With = None,
    apt: Apt = None,
) -> None:
    """Write the starter as a repository that GitHub Actions grades on every push."""
    from grader.assignment.folder import load
    from grader.platforms.environment.kit import Libraries
    from grader.platforms.github.repository import write_repository

    libraries = Libraries(python or (), apt or ())
    write_repository(load(assignment), out, kernel, lang or DEFAULT_LANG, libraries, rmd)
    print(f"{out} is ready. Commit all of it, and push it to GitHub as a template repository.")


def classroom50(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, typer.Option("-o", "--out", help="CLASSROOM/autograders/ASSIGNMENT")],
    kernel: KernelOption = "python",
    lang: options.Lang = None,
    rmd: Rmd = False,
    python: With = None,
    apt: Apt = None,
) -> None:
    """Write Classroom 50's autograder for the repository that `grader repo` writes."""
    from grader.assignment.folder import load
    from grader.platforms.classroom50.folder import write_autograder
    from grader.platforms.environment.kit import Libraries

    libraries = Libraries(python or (), apt or ())
    print(write_autograder(load(assignment), out, kernel, lang or DEFAULT_LANG, libraries, rmd))
