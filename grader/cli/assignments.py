"""`grader list` and `grader starter`."""

from typing import Annotated

import typer

from grader.assignment.bundled import bundled
from grader.cli import options
from grader.cli.console import to_stderr
from grader.i18n import DEFAULT_LOCALE


def list_assignments() -> None:
    """List the bundled assignments."""
    if not bundled():
        to_stderr("The students' copy has no bundled assignments: yours came with your notebook.")
    for name, folder in bundled().items():
        sheet = (folder / f"sheet.{DEFAULT_LOCALE}.md").read_text(encoding="utf-8")
        print(f"{name:16}{sheet.splitlines()[0].removeprefix('# ')}")


def starter(
    assignment: options.AssignmentArgument,
    out: options.OutFolder,
    kernel: options.KernelOption = None,
    lang: options.Lang = None,
    rmd: options.Rmd = False,
    solution: Annotated[
        bool, typer.Option("--solution", help="Write the worked solution instead.")
    ] = False,
) -> None:
    """Write the student's notebook and its data files."""
    from grader.assignment.folder import load
    from grader.release.bundle import write_starter

    loaded = load(assignment)
    kernel, lang = options.chosen_language(loaded, kernel, rmd), options.chosen_locale(loaded, lang)
    print(write_starter(loaded, out, kernel, lang, rmd=rmd, solution=solution))
