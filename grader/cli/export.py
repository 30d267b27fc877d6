"""`grader export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.console import notes_to_stderr, to_stderr
from grader.errors import GraderError
from grader.files import write_whole

if TYPE_CHECKING:
    from grader.lms.gradebook import Pairing
    from grader.records import ClassRecord

app = typer.Typer(help="Write the grades in the form that an LMS imports.", no_args_is_help=True)

Unmarked = Annotated[
    bool, typer.Option("--unmarked", help="Also export totals that still await your marks.")
]


@app.command()
def moodle(
    out: options.GradedFolder,
    worksheet: Annotated[
        Path, typer.Argument(metavar="WORKSHEET", help="Moodle's offline grading worksheet.")
    ],
    unmarked: Unmarked = False,
) -> None:
    """Fill in Moodle's grading worksheet, and write the zip of feedback files."""
    from grader.grading.output import OutputFolder
    from grader.lms import moodle
    from grader.lms.gradebook import pair
    from grader.lms.roster import Roster
    from grader.lms.students import HEADINGS, students_of
    from grader.spreadsheets import read_table

    table = read_table(worksheet, expect=HEADINGS)
    moodle.check_worksheet(table)
    roster = Roster(students_of(table))
    pairing = pair(_results(out).submissions, roster, unmarked)
    feedback = moodle.feedback_zip(pairing, lambda id: OutputFolder(out).page(id).read_bytes())
    grades = moodle.filled_worksheet(table, pairing)
    _write(pairing, {out / "moodle-grades.csv": grades, out / "moodle-feedback.zip": feedback})


@app.command()
def canvas(
    out: options.GradedFolder,
    gradebook: Annotated[
        Path | None, typer.Argument(metavar="[GRADEBOOK]", help="Canvas's exported gradebook.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The assignment's title in Canvas.")] = None,
    unmarked: Unmarked = False,
) -> None:
    """Write the CSV file that Canvas's gradebook imports."""
    from grader.lms import canvas
    from grader.lms.gradebook import pair
    from grader.lms.roster import Roster
    from grader.lms.students import HEADINGS, students_of
    from grader.spreadsheets import read_table

    table = read_table(gradebook, expect=HEADINGS) if gradebook else None
    if table:
        canvas.check_gradebook(table)
    record = _results(out)
    roster = Roster(students_of(table)) if table else canvas.roster_of_download(record)
    pairing = pair(record.submissions, roster, unmarked)
    points = record.submissions[0].max_score
    grades = canvas.gradebook_csv(pairing, column or record.assignment, points, table)
    _write(pairing, {out / "canvas-grades.csv": grades})


def _results(out: Path) -> ClassRecord:
    from grader.grading.classroom import current_results

    record = current_results(out, options.cores())
    notes_to_stderr(record.notes)  # A mark that matches nobody must be seen before grades go out.
    return record


def _write(pairing: Pairing, files: dict[Path, bytes]) -> None:
    for reason, ids in pairing.remarks.items():
        to_stderr(f"{reason}: {', '.join(ids)}")
    if not pairing.records and not pairing.not_graded:
        raise GraderError("There is no grade to export, for the reasons above.")
    print(f"Grades exported: {len(pairing.records)}")
    for path, content in files.items():
        write_whole(path, content)
        print(path)
