"""`grader repo` and `grader classroom50`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options


def repo(
    assignment: options.AssignmentArgument,
    out: options.OutFolder,
    kernel: options.KernelOption = None,
    lang: options.Lang = None,
    rmd: options.Rmd = False,
    python: options.PythonPackages = None,
    apt: options.AptPackages = None,
) -> None:
    """Write the starter as a repository that GitHub Actions grades on every push."""
    from grader.assignment.folder import load
    from grader.platforms.environment.kit import Libraries
    from grader.platforms.github.repository import write_repository

    loaded, libraries = load(assignment), Libraries(python or (), apt or ())
    kernel, lang = options.chosen_language(loaded, kernel, rmd), options.chosen_locale(loaded, lang)
    write_repository(loaded, out, kernel, lang, libraries, rmd)
    print(f"{out} is ready. Commit all of it, and push it to GitHub as a template repository.")


def classroom50(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, typer.Option("-o", "--out", help="CLASSROOM/autograders/ASSIGNMENT")],
    kernel: options.KernelOption = None,
    lang: options.Lang = None,
    rmd: options.Rmd = False,
    python: options.PythonPackages = None,
    apt: options.AptPackages = None,
) -> None:
    """Write Classroom 50's autograder for the repository that `grader repo` writes."""
    from grader.assignment.folder import load
    from grader.platforms.classroom50.folder import write_autograder
    from grader.platforms.environment.kit import Libraries

    loaded, libraries = load(assignment), Libraries(python or (), apt or ())
    kernel, lang = options.chosen_language(loaded, kernel, rmd), options.chosen_locale(loaded, lang)
    print(write_autograder(loaded, out, kernel, lang, libraries, rmd))
