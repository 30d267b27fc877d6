"""`grader check`."""

from __future__ import annotations

import os
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.errors import GraderError
from grader.i18n import DEFAULT_LOCALE
from grader.questions.reveal import Reveal

if TYPE_CHECKING:
    from grader.grading.single import Checked


def check(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK")],
    assignment: Annotated[
        str | None, typer.Option("-a", "--assignment", help="Not needed for a starter.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print the record and nothing else.")
    ] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Markdown.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the feedback page.")
    ] = None,
    classroom50: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write Classroom 50's result.")
    ] = None,
    github: Annotated[
        bool, typer.Option("--github", help="Add GitHub's annotations and step summary.")
    ] = False,
    lang: options.Lang = None,
    reveal: options.RevealOption = "hints",
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Run one notebook from the top and grade it.

    Exits with 0 if every automatic question passes, 1 if one does not, 2 if it cannot be graded.
    """
    from grader.grading.single import check_notebook
    from grader.platforms.outputs import ReportFiles

    annotations = (sys.stderr if json else sys.stdout) if github else None
    outputs = ReportFiles(notebook, reveal, junit, markdown, html, classroom50, annotations)
    try:
        limits = options.limits(timeout, memory)
        checked = check_notebook(notebook, assignment, lang, limits, _load_reports)
    except Exception as error:
        from grader.platforms.plain_feedback import not_graded

        # CI reads the reports, not the log, and must not find an earlier run's.
        reason = str(error) if isinstance(error, GraderError | OSError) else repr(error)
        outputs.write(not_graded(notebook.stem, reason, lang or DEFAULT_LOCALE))
        raise
    # Only now, or the kernel would start later.
    from grader.platforms.plain_feedback import plain_feedback

    if json:
        _print_record(checked)
    else:
        _print_feedback(checked, reveal, github or "GITHUB_ACTIONS" in os.environ)
    told = plain_feedback(checked, reveal)
    outputs.write(told, checked)
    raise typer.Exit(told.exit_status)


def _load_reports() -> None:
    import_module("grader.platforms.plain_feedback")
    import_module("grader.report.terminal")


def _print_record(checked: Checked) -> None:
    record = checked.graded.record.model_dump_json(indent=1, ensure_ascii=True)
    # The same string to a JSON reader, and no longer a command to a CI runner.
    print(record.replace("##", r"#\u0023"))


def _print_feedback(checked: Checked, reveal: Reveal, in_workflow: bool) -> None:
    from rich.console import Console

    from grader.platforms.github.commands import commands_stopped
    from grader.report import terminal

    with commands_stopped() if in_workflow else nullcontext():
        terminal.show(checked.graded, checked.assignment, checked.locale, reveal, Console())
