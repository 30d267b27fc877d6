"""`grader list` and `grader starter`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.assignment.bundled import bundled
from grader.cli.options import AssignmentArgument, Lang
from grader.errors import GraderError
from grader.files import write_whole
from grader.i18n import DEFAULT_LANG


def list_assignments() -> None:
    """List the bundled assignments."""
    for name, folder in bundled().items():
        sheet = (folder / f"sheet.{DEFAULT_LANG}.md").read_text(encoding="utf-8")
        print(f"{name:16}{sheet.splitlines()[0].removeprefix('# ')}")


def starter(
    assignment: AssignmentArgument,
    out: Annotated[Path, typer.Option("-o", "--out", help="The folder to write to.")],
    kernel: Annotated[Literal["python", "r"], typer.Option(case_sensitive=False)] = "python",
    lang: Lang = None,
    solution: Annotated[
        bool, typer.Option("--solution", help="Write the worked solution instead.")
    ] = False,
) -> None:
    """Write the student's notebook and its data files."""
    from grader.assignment import notebooks
    from grader.assignment.folder import load

    loaded = load(assignment)
    notebook = (notebooks.solved if solution else notebooks.starter)(
        loaded, kernel, lang or DEFAULT_LANG
    )
    name = f"{loaded.name}-solution.ipynb" if solution else f"{loaded.name}.ipynb"
    files = {name: notebooks.to_ipynb(notebook).encode(), **loaded.files}
    for file, content in files.items():
        if (out / file).exists() and (out / file).read_bytes() != content:
            raise GraderError(f"{out / file} exists and may hold work. Choose another folder.")
    for file, content in files.items():
        write_whole(out / file, content)
    print(out / name)
