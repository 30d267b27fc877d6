"""Moodle's offline grading worksheet, and its zip of feedback files."""

import io
import re
import zipfile
from collections.abc import Callable

from grader.errors import GraderError
from grader.lms.gradebook import Pairing, scaled
from grader.lms.roster import Roster
from grader.spreadsheets import Table, write_csv

_MAXIMUM = ("Maximum grade", "Nota máxima")


def filled_worksheet(table: Table, pairing: Pairing) -> bytes:
    """The downloaded file with only its grades changed: Moodle checks the rest by the letter."""
    maximum = _maximum_column(table)
    graded = {student.row: record for student, record in pairing.records.items()}
    rows = [list(row.cells) for row in table.rows]
    comma = any("," in row.cells[maximum] for row in table.rows)
    for row, cells in zip(table.rows, rows, strict=True):
        if row in graded:
            if (most := table.number(row, maximum)) is None:
                raise table.error(row, "the maximum grade is blank.")
            grade = f"{scaled(graded[row], most):.2f}"
            cells[maximum - 1] = grade.replace(".", ",") if comma else grade
    return write_csv([table.header, *rows])


def feedback_zip(pairing: Pairing, page_of: Callable[[str], bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for student, record in pairing.records.items():
            # Moodle splits at underscores, goes by the number, and ignores a leading . or ~.
            name = re.sub(r"[\W_]+", " ", student.name).strip() or "Participant"
            folder = f"{name}_{student.lms_id}_assignsubmission_file"
            files.writestr(f"{folder}/feedback.html", page_of(record.id))
    return archive.getvalue()


def check_worksheet(table: Table, roster: Roster) -> None:
    if not all(student.lms_id for student in roster.students):
        raise GraderError(
            f"{table.path} has no column of participant numbers. Give the file from Moodle's "
            '"Download grading worksheet".'
        )


def _maximum_column(table: Table) -> int:
    """The grade stands just before it. In another language, it is told by its one value."""
    if column := table.column(*_MAXIMUM):
        return column
    for column in reversed(range(2, len(table.header))):
        values = {row.cells[column] for row in table.rows}
        if len(values) == 1 and re.fullmatch(r"\d+[.,]\d+", values.pop()):
            return column
    raise GraderError(
        f"{table.path} has no column for the maximum grade. Set the Moodle assignment to be graded "
        "in points, not on a scale, and download the worksheet again."
    )
