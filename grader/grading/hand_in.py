"""Taking newly handed-in files into an output folder."""

from dataclasses import replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.grading.libraries import library_notes
from grader.grading.output import OutputFolder
from grader.grading.settings import HandIn
from grader.grading.stored import Entry, StoredClass
from grader.i18n import say
from grader.lms import LatePolicy
from grader.marking.names import owners_of, read_confirmed
from grader.submissions import find
from grader.submissions.submission import Submission
from grader.variation.students import check_class, identities


def take_in(out: OutputFolder, hand_in: HandIn, assignment: Assignment) -> StoredClass:
    """Read the submissions and make them the locked folder's class."""
    earlier = _earlier_class(out, assignment)
    answers = owners_of(assignment)
    confirmed = read_confirmed(out.names, answers, earlier.values())
    with out.scratch() as scratch:
        intake = find(
            hand_in.paths,
            scratch,
            assignment=assignment.name,
            answer_names=[*answers, *confirmed.values()],
            known=earlier,
            skip=[out.path],
        )
        submissions = tuple(map(out.with_files_stored, intake.submissions))
    if not submissions:
        where = ", ".join(map(str, hand_in.paths))
        reasons = "".join(f"\n{note}" for note in intake.notes[:10])
        raise GraderError(f"There is no submission in {where}. Check the path.{reasons}")
    roster = hand_in.roster
    notes = [*intake.notes, *library_notes(submissions)]
    if gone := sorted(set(earlier.values()) - {submission.id for submission in submissions}):
        notes.append(
            say(
                "Graded here before, and not among the files given this time: {ids}. Their marks "
                "are kept.",
                ids=", ".join(gone),
            )
        )
    students = identities(submissions, roster)
    exposed = [out.path, *hand_in.paths]
    notes += check_class(assignment, hand_in.settings.secret_file, submissions, students, exposed)
    completed = roster.apply(submissions) if roster else submissions
    notes += hand_in.late.notes(completed) if hand_in.late else ()
    for id in gone:
        out.page(id).unlink(missing_ok=True)
    stored = StoredClass(
        settings=hand_in.settings,
        entries=tuple(
            _entry(submission, hand_in.late, students.get(submission.id))
            for submission in completed
        ),
        absent=roster.absent(submissions) if roster else (),
        notes=tuple(notes),
    )
    out.store_class(stored)
    return stored


def _earlier_class(out: OutputFolder, assignment: Assignment) -> dict[str, str]:
    """The id that each file had when this folder was last graded."""
    stored = out.stored_class()
    if stored is None:
        return {}
    if (graded := Path(stored.settings.assignment).name) != assignment.name:
        raise GraderError(
            f"{out.path} holds the grades of {graded}. Choose another folder for {assignment.name}."
        )
    return {entry.submission.origin: entry.submission.id for entry in stored.entries}


def _entry(submission: Submission, late: LatePolicy | None, student: str | None) -> Entry:
    if late is None:
        return Entry(submission=submission, student=student)
    lateness = late.assess(submission)
    notes = (*submission.notes, *filter(None, [lateness.note]))
    noted = replace(submission, notes=notes)
    return Entry(submission=noted, late_share=lateness.share, student=student)
