"""The CSV file that Canvas's gradebook imports."""

import re

from grader.errors import GraderError
from grader.lms.gradebook import Pairing, scaled
from grader.lms.roster import Roster
from grader.lms.students import Student, is_canvas
from grader.records import ClassRecord
from grader.spreadsheets import Row, Table, write_csv
from grader.submissions.downloads import MOODLE_MARK
from grader.text import words

_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def roster_of_download(record: ClassRecord) -> Roster:
    """Return the students whose user ids stand in the file names of Canvas's zip."""
    students = {
        s.lms_id: Student(Row(0, ()), s.name, lms_id=s.lms_id)
        for s in record.submissions
        if s.lms_id and MOODLE_MARK not in s.origin
    }
    if not students:
        raise GraderError(
            "These submissions carry no Canvas user id. Export the gradebook from Canvas and give "
            "that file too."
        )
    return Roster(tuple(students.values()))


def gradebook_csv(pairing: Pairing, title: str, points: float, gradebook: Table | None) -> bytes:
    """Return one column, for graded students only, so that an import changes nothing else."""
    column = _existing_column(gradebook, title) if gradebook else None
    if gradebook and column is not None:
        title, points = gradebook.header[column], _points(gradebook, column)
    grades: dict[Student, float | None] = {
        student: scaled(record, points) for student, record in pairing.records.items()
    }
    # A blank would erase a grade that Canvas already has.
    grades |= {s: None for s in pairing.not_graded if column is None or not s.row.cells[column]}
    rows = [[*_identity(student, gradebook), grade] for student, grade in grades.items()]
    return write_csv([[*_IDENTITY, title], ["Points Possible", "", "", "", "", points], *rows])


def check_gradebook(table: Table) -> None:
    if not is_canvas(table):
        raise GraderError(
            f"{table.path} lacks the columns Student, ID and Section. Give the file from "
            'Canvas\'s "Export Entire Gradebook".'
        )


def _identity(student: Student, gradebook: Table | None) -> list[str | None]:
    columns = (gradebook.column(heading) if gradebook else None for heading in _IDENTITY[2:])
    rest = (None if column is None else student.row.cells[column] for column in columns)
    return [student.name, student.lms_id, *rest]


def _existing_column(table: Table, title: str) -> int | None:
    """Return the column that `title` means, or None if the gradebook has no assignment yet."""
    assignments = {
        column: (words(found[1]), words(heading))
        for column, heading in enumerate(table.header)
        if (found := re.fullmatch(r"(.*) \(\d+\)", heading))
    }
    alike = [column for column, spellings in assignments.items() if words(title) in spellings]
    if assignments and len(alike) != 1:
        raise GraderError(
            f"{table.path} has no one column for {title!r}. Choose it with --column from: "
            f"{', '.join(table.header[column] for column in assignments)}. For a new column, make "
            "the assignment in Canvas and export the gradebook again."
        )
    return alike[0] if alike else None


def _points(table: Table, column: int) -> float:
    possible = (row for row in table.rows if ["points", "possible"] in map(words, row.cells))
    if not (row := next(possible, None)) or not (points := table.number(row, column)):
        raise GraderError(
            f"{table.path} gives no Points Possible for {table.header[column]}. Give the "
            "assignment its points in Canvas, and export the gradebook again."
        )
    return points
