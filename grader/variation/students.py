"""Whose data a submission is graded on, and catching a mix-up before it costs anyone marks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.i18n import Message, say
from grader.submissions.submission import Submission
from grader.text import caseless
from grader.variation.other_data import for_student, stamp_in, stamp_of
from grader.variation.secret import read_secret

if TYPE_CHECKING:
    from grader.lms.roster import Roster
    from grader.lms.students import Student


def handout_ids(roster: Roster) -> dict[str, str]:
    """Return the id from which each student's data are derived, and their name."""
    firsts: dict[str, Student] = {}
    for student in roster.students:
        first = firsts.setdefault(caseless(_id(student)), student)
        if (first.email, first.lms_id) != (student.email, student.lms_id) or (
            first is not student and _id(student) == student.name
        ):
            raise GraderError(
                f"Lines {first.row.line} and {student.row.line} of the roster are both "
                f"{_id(student)}. Add a column `email` or `id` that tells them apart."
            )
    return {_id(student): student.name or _id(student) for student in firsts.values()}


def identities(submissions: Iterable[Submission], roster: Roster | None) -> dict[str, str]:
    """Return the handout id behind each submission's id, where it is certain."""
    if roster is None:
        # An LMS makes its ids up at the download, so no data can have been handed out under them.
        return {s.id: s.id for s in submissions if s.lms_id is None}
    return {s.id: _id(student) for s in submissions if (student := roster.match(s))}


def _id(student: Student) -> str:
    """Return what is likeliest to be the same in another export of the class list."""
    return next(filter(None, [student.email, *student.ids, student.name, student.lms_id]))


def check_class(
    assignment: Assignment,
    secret_file: Path | None,
    submissions: Sequence[Submission],
    students: Mapping[str, str],
    exposed: Iterable[Path],
) -> list[Message]:
    """Refuse a class that would be graded on the wrong data, or return notes on odd ones.

    `exposed` are the folders whose files reach pages or kernels.
    """
    expected: dict[str, str] = {}
    if secret_file:
        _check_hiding_place(secret_file, exposed)
        secret = read_secret(secret_file)
        expected = {id: stamp_of(for_student(assignment, students[id], secret)) for id in students}
        if not expected:
            raise GraderError(
                "These submissions cannot be matched to the students whose data they were set. "
                "Give `--roster` the class list with which the data were handed out."
            )
    stamps = {
        s.id: stamp_in(s.notebook) for s in submissions if s.id in students or not secret_file
    }
    odd = {id: stamp for id, stamp in stamps.items() if stamp and stamp != expected.get(id)}
    # Any one student can copy or edit a stamp, and must not be able to stop the class by it.
    if len(set(odd.values())) > max(1, len(stamps) / 2):
        raise GraderError(
            "Most of these notebooks were handed out with other data than they would be graded on. "
            "Give the `--secret-file` and the `--roster` with which they were handed out, and "
            "leave `student_data` as it was then."
        )
    note = say(
        "These notebooks come from a starter that was handed out with other data than they are "
        "graded on: {ids}. Each may be another student's file, or have gone out under another "
        "id or secret.",
        ids=", ".join(odd),
    )
    return [note] if odd else []


def _check_hiding_place(secret_file: Path, exposed: Iterable[Path]) -> None:
    for folder in exposed:
        if secret_file.resolve().is_relative_to(folder.resolve()):
            raise GraderError(
                f"The course secret lies in {folder}, from where it could reach a student. Move "
                "its file away from the submissions and the output folder."
            )
