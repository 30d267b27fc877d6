"""`grader list` and `grader starter`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from grader.assignment.bundled import bundled
from grader.cli.console import tell
from grader.cli.options import AssignmentArgument, Lang
from grader.errors import GraderError
from grader.i18n import DEFAULT_LANG, languages

if TYPE_CHECKING:
    from grader.assignment.assignment import Assignment
    from grader.submissions.submission import Kernel

Folder = Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="The folder to write to.")]
KernelOption = Annotated[
    Literal["python", "r"] | None,
    typer.Option(
        case_sensitive=False, help="By default Python, unless the solution is in R alone."
    ),
]
Rmd = Annotated[bool, typer.Option("--rmd", help="Write R Markdown instead of a notebook.")]


def list_assignments() -> None:
    """List the bundled assignments."""
    if not bundled():
        tell("The students' copy has no bundled assignments: yours came with your notebook.")
    for name, folder in bundled().items():
        sheet = (folder / f"sheet.{DEFAULT_LANG}.md").read_text(encoding="utf-8")
        print(f"{name:16}{sheet.splitlines()[0].removeprefix('# ')}")


def starter(
    assignment: AssignmentArgument,
    out: Folder,
    kernel: KernelOption = None,
    lang: Lang = None,
    rmd: Rmd = False,
    solution: Annotated[
        bool, typer.Option("--solution", help="Write the worked solution instead.")
    ] = False,
) -> None:
    """Write the student's notebook and its data files."""
    from grader.assignment.folder import load
    from grader.release.bundle import write_starter

    loaded = load(assignment)
    kernel, lang = chosen_kernel(loaded, kernel, rmd), chosen_lang(loaded, lang)
    print(write_starter(loaded, out, kernel, lang, rmd=rmd, solution=solution))


def chosen_kernel(assignment: "Assignment", kernel: "Kernel | None", rmd: bool) -> "Kernel":
    if rmd and kernel == "python":
        raise GraderError("R Markdown is for R. Leave out either `--rmd` or `--kernel python`.")
    return kernel or ("r" if rmd or list(assignment.solutions) == ["r"] else "python")


def chosen_lang(assignment: "Assignment", lang: str | None) -> str:
    """By default English, unless the sheet is only in another language of ours."""
    return lang or next((lang for lang in languages() if lang in assignment.sheets), DEFAULT_LANG)
