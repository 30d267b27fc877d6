"""Moodle's offline grading worksheet, and its zip of feedback files."""

import io
import re
import zipfile
from collections.abc import Callable

from grader.errors import GraderError
from grader.lms.gradebook import Pairing, scaled
from grader.lms.students import is_moodle, maximum_column
from grader.spreadsheets import Table, write_csv
from grader.submissions.downloads import MOODLE_MARK


def check_worksheet(table: Table) -> None:
    if not is_moodle(table):
        raise GraderError(
            f"{table.path} has no column of participant numbers. Give the file from Moodle's "
            '"Download grading worksheet".'
        )


def filled_worksheet(table: Table, pairing: Pairing) -> bytes:
    """Return the file with only its grades changed, since Moodle takes in any other change."""
    if not (maximum := maximum_column(table)):
        raise GraderError(
            f"{table.path} has no column for the maximum grade. Set the Moodle assignment to be "
            "graded in points, not on a scale, and download the worksheet again."
        )
    named = table.column("Grade", "Nota")
    grade = maximum - 1 if named is None else named
    rows = {row: list(row.verbatim or row.cells) for row in table.rows}
    for student in pairing.not_graded:
        rows[student.row][grade] = ""
    for student, record in pairing.records.items():
        most = student.row.cells[maximum]
        if not re.fullmatch(r"\d+(?:[.,]\d+)?", most):
            raise table.error(student.row, f"the maximum grade is {most!r}, which is no number.")
        text = f"{scaled(record, float(most.replace(',', '.'))):.2f}"
        rows[student.row][grade] = text.replace(".", ",") if "," in most else text
    return write_csv([table.header, *rows.values()], verbatim=True)


def feedback_zip(pairing: Pairing, page_of: Callable[[str], bytes]) -> bytes:
    """Return the zip of pages, and remark in `pairing` on those that it cannot address."""
    archive = io.BytesIO()
    one_student_each = {record.id: student for student, record in pairing.records.items()}
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for student in one_student_each.values():
            record = pairing.records[student]
            # With groups, Moodle takes the number for a group's, which only the download gives.
            if not (number := record.lms_id or (None if student.group else student.lms_id)):
                pairing.remark("No feedback file, for want of the group's number", record)
                continue
            # Moodle splits at underscores, goes by the number, and ignores a leading . or ~.
            name = re.sub(r"[\W_]+", " ", record.name).strip() or "Participant"
            files.writestr(f"{name}_{number}{MOODLE_MARK}file/feedback.html", page_of(record.id))
    return archive.getvalue()
