"""`grader check`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.files import write_whole


def check(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK")],
    assignment: Annotated[
        str | None, typer.Option("-a", "--assignment", help="Not needed for a starter.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print the record and nothing else.")
    ] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    lang: options.Lang = None,
    reveal: options.RevealOption = "hints",
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Run one notebook from the top and grade it.

    Exits with 0 if every automatic question passes, 1 if one does not, 2 if it cannot be graded.
    """
    from grader.grading.single import check_notebook
    from grader.platforms.digest import digest
    from grader.platforms.junit import junit_xml

    checked = check_notebook(notebook, assignment, lang, options.limits(timeout, memory))
    record = checked.graded.record
    if json:
        print(record.model_dump_json(indent=1, ensure_ascii=True))
    else:
        from rich.console import Console

        from grader.report import terminal

        terminal.show(checked.graded, checked.assignment, checked.lang, reveal, Console())
    told = digest(checked, reveal)
    if junit:
        write_whole(junit, junit_xml(told))
    raise typer.Exit(told.exit_status)
