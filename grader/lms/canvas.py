"""The CSV file that Canvas's gradebook imports."""

import re

from grader.errors import GraderError
from grader.lms.gradebook import Pairing, scaled
from grader.lms.roster import Roster, Student, is_canvas
from grader.score.records import ClassRecord
from grader.spreadsheets import Row, Table, write_csv
from grader.text import words

_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def roster_of_download(record: ClassRecord) -> Roster:
    """Without a gradebook, the user ids in the names of Canvas's zip say who is who."""
    students = {
        s.lms_id: Student(Row(0, ()), s.name, lms_id=s.lms_id)
        for s in record.submissions
        if s.lms_id
    }
    if not students:
        raise GraderError(
            "These submissions carry no Canvas user id. Export the gradebook from Canvas and give "
            "that file too."
        )
    return Roster(tuple(students.values()))


def gradebook_csv(pairing: Pairing, title: str, points: float, gradebook: Table | None) -> bytes:
    """One assignment's column, for graded students only, so that an import changes nothing else."""
    if gradebook:
        title, points = _existing_column(gradebook, title) or (title, points)
    rows: list[list[str | float | None]] = [
        [student.name, student.lms_id, "", "", "", scaled(record, points)]
        for student, record in pairing.records.items()
    ]
    return write_csv([[*_IDENTITY, title], ["Points Possible", "", "", "", "", points], *rows])


def check_gradebook(table: Table) -> None:
    if not is_canvas(table):
        raise GraderError(
            f"{table.path} lacks the columns Student, ID and Section. Give the file from "
            'Canvas\'s "Export Entire Gradebook".'
        )


def _existing_column(table: Table, title: str) -> tuple[str, float] | None:
    """The heading, with Canvas's id in it, and the points of the assignment that `title` means."""
    assignments = {
        column: found[1]
        for column, heading in enumerate(table.header)
        if (found := re.fullmatch(r"(.*) \(\d+\)", heading))
    }
    alike = [
        c
        for c, name in assignments.items()
        if words(title) in (words(name), words(table.header[c]))
    ]
    if not assignments:
        return None
    if len(alike) != 1:
        raise GraderError(
            f"{table.path} has no one column for {title!r}. Choose it with --column from: "
            f"{', '.join(table.header[column] for column in assignments)}. For a new column, leave "
            "the gradebook out."
        )
    possible = (row for row in table.rows if words(row.cells[0]) == ["points", "possible"])
    if not (row := next(possible, None)) or (points := table.number(row, alike[0])) is None:
        raise GraderError(
            f"{table.path} lacks its Points Possible row. Export it from Canvas again."
        )
    return table.header[alike[0]], points
