"""Taking newly handed-in files into an output folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.execute.libraries import Library, missing_libraries
from grader.grading.names import owners_of, read_confirmed
from grader.grading.output import OutputFolder, StoredClass, StoredSubmission
from grader.grading.settings import HandIn, Settings
from grader.i18n import Message, say
from grader.lms import LatePolicy
from grader.submissions import find
from grader.submissions.names import listed
from grader.submissions.submission import Intake, Submission
from grader.submissions.tree import entry_at
from grader.text import caseless
from grader.variation.students import check_class, identities


def take_in(out: OutputFolder, hand_in: HandIn, assignment: Assignment) -> StoredClass:
    """Read the submissions, and return the locked folder's class with them added."""
    earlier = _earlier_class(out, hand_in.settings, assignment)
    intake = _read(out, hand_in.paths, assignment, earlier)
    kept, notes = _carried_over(earlier.entries, intake.submissions, hand_in.paths)
    if kept and _terms(earlier.settings) != _terms(hand_in.settings):
        raise GraderError(
            f"The other submissions in {out.path} were graded with another `--secret-file`, "
            "`--hidden-data` or `--unconfined`. Give the same options as then, or all the "
            "submissions again."
        )
    everyone = [*intake.submissions, *(entry.submission for entry in kept)]
    notes = [*intake.notes, *library_notes(everyone), *notes]
    roster = hand_in.roster
    students = identities(intake.submissions, roster)
    students |= {entry.submission.id: entry.student for entry in kept if entry.student}
    exposed = [out.path, *hand_in.paths]
    notes += check_class(assignment, hand_in.settings.secret_file, everyone, students, exposed)
    completed = roster.apply(intake.submissions) if roster else intake.submissions
    notes += hand_in.late.notes(completed) if hand_in.late else ()
    entries = [*kept, *(_entry(one, hand_in.late, students.get(one.id)) for one in completed)]
    was_late = {entry.submission.id for entry in earlier.entries if entry.late_share}
    if not hand_in.late and (spared := [one.id for one in completed if one.id in was_late]):
        notes.append(
            say(
                "No `--deadline` was given, so these lose their penalty: {ids}.", ids=listed(spared)
            )
        )
    stored = StoredClass(
        settings=hand_in.settings,
        entries=tuple(sorted(entries, key=lambda entry: caseless(entry.submission.id))),
        absent=roster.absent(everyone) if roster else (),
        notes=tuple(notes),
    )
    for id in {entry.submission.id for entry in earlier.entries} - {one.id for one in everyone}:
        out.page(id).unlink(missing_ok=True)
    out.store_class(stored)
    return stored


def _earlier_class(out: OutputFolder, settings: Settings, assignment: Assignment) -> StoredClass:
    stored = out.stored_class()
    if stored is None:
        out.refuse_to_overwrite()
        return StoredClass(settings=settings, entries=())
    if (graded := stored.settings.folder.name) != assignment.name:
        raise GraderError(
            f"{out.path} holds the grades of {graded}. Choose another folder for {assignment.name}."
            " If it is the same assignment under a new name, copy marks.csv and names.csv there."
        )
    return stored


def _read(
    out: OutputFolder, paths: Sequence[Path], assignment: Assignment, earlier: StoredClass
) -> Intake:
    known = {entry.submission.origin: entry.submission.id for entry in earlier.entries}
    answers = owners_of(assignment)
    confirmed = read_confirmed(out.names, answers, known.values())
    with out.scratch() as scratch:
        intake = find(
            paths,
            scratch,
            assignment=assignment.name,
            answer_names=[*answers, *confirmed.values()],
            known=known,
            skip=[out.path],
        )
        submissions = tuple(map(out.with_files_stored, intake.submissions))
    if not submissions:
        where = ", ".join(map(str, paths))
        reasons = "".join(f"\n{note}" for note in intake.notes[:10])
        raise GraderError(f"There is no submission in {where}. Check the path.{reasons}")
    return replace(intake, submissions=submissions)


def _carried_over(
    earlier: Sequence[StoredSubmission], given: Sequence[Submission], paths: Sequence[Path]
) -> tuple[list[StoredSubmission], list[Message]]:
    """Return those who stay in the class though not given again, and a note on each change.

    A folder or zip that is given again is taken as it now is. So one late notebook joins the
    class, and one that was taken out of the class's folder leaves it.
    """
    again = {entry.name for entry in map(entry_at, paths) if entry.is_container}
    by_id = {caseless(submission.id): submission for submission in given}
    kept, gone, replaced = [], [], []
    for entry in earlier:
        old = entry.submission
        if new := by_id.get(caseless(old.id)):
            if new.origin != old.origin and new.notebook != old.notebook:
                replaced.append(new.id)
        elif old.origin.partition("/")[0] in again:
            gone.append(old.id)
        else:
            kept.append(entry)
    stay = [entry.submission.id for entry in kept]
    notes = [
        gone
        and say(
            "Graded here before, and not among the files given this time: {ids}. Their marks "
            "are kept.",
            ids=", ".join(gone),
        ),
        replaced
        and say("Another file now stands in for the earlier one of: {ids}.", ids=listed(replaced)),
        stay and say("Still in the class from an earlier run: {ids}.", ids=listed(stay)),
    ]
    return kept, [note for note in notes if note]


def _terms(settings: Settings) -> tuple[bool, ...]:
    """Return what an option meant for one late notebook must not change for the others."""
    return settings.secret_file is not None, settings.hidden_data, settings.confined


def _entry(
    submission: Submission, late: LatePolicy | None, student: str | None
) -> StoredSubmission:
    if late is None:
        return StoredSubmission(submission=submission, student=student)
    lateness = late.assess(submission)
    notes = (*submission.notes, *filter(None, [lateness.note]))
    noted = replace(submission, notes=notes)
    return StoredSubmission(submission=noted, late_share=lateness.share, student=student)


def library_notes(submissions: Iterable[Submission]) -> Iterator[Message]:
    users: dict[Library, list[str]] = {}
    for submission in submissions:
        if submission.notebook:
            for library in missing_libraries(submission.notebook, submission.files):
                users.setdefault(library, []).append(submission.id)
    for library, ids in users.items():
        if library.install:
            yield say(
                "`{library}` is not installed, and is needed by: {ids}. Install it with "
                "`{command}` and grade again.",
                library=library.name,
                ids=", ".join(ids),
                command=library.install,
            )
        else:
            yield say(
                "`{library}` is neither installed nor handed in, and is loaded by: {ids}. If it is "
                "a library that you trust, install it and grade again.",
                library=library.name,
                ids=", ".join(ids),
            )
