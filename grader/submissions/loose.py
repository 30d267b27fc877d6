"""The loose files of a class folder: who is a student, what is shared, and what is neither."""

from collections import Counter
from collections.abc import Collection, Iterator

from grader.i18n import Message, say
from grader.submissions import helpers, names
from grader.submissions.student_files import StudentFiles, read_student_files, submission_of
from grader.submissions.submission import Submission
from grader.submissions.tree import Entry
from grader.submissions.works import Reader, Work
from grader.text import caseless

_EVERYONE = ""


def read_loose(
    entries: list[Entry], beside: list[Entry], reader: Reader
) -> tuple[list[Submission], list[Message]]:
    """Return the submissions, and notes, among a folder's entries that are no student's folder.

    The files `beside` them were not asked to be graded, and serve only as helpers.
    """
    works = _works(entries, reader)
    people = {work.entry: _person(work.entry, reader) for work in works}
    rest = [entry for entry in entries if entry not in people]
    known = set(people.values())
    owners = {entry: _owner(entry, known, reader) for entry in rest + beside}
    offered: dict[str, list[Entry]] = {}
    for entry, owner in owners.items():
        if owner or not (names.is_instructors(entry.name) or _is_all_handed_in(entry, reader)):
            offered.setdefault(owner, []).append(entry)
    submissions = []
    used: set[str] = set()
    for work in works:
        at_hand = [*offered.get(_EVERYONE, ()), *offered.get(people[work.entry], ())]
        wanted = helpers.used_by(work, at_hand, reader) if at_hand else {}
        used |= {path.split("/")[0] for path in wanted}
        owner_alone = Submission(work.entry.title, work.entry.title, "", None)
        submissions.append(submission_of(work, wanted, reader, owner_alone, []))
    others: dict[str, StudentFiles] = {}
    unused = []
    for entry in (entry for entry in rest if entry.name not in used):
        is_own_folder = entry.is_container and not names.is_support_folder(entry.title)
        if not owners[entry] and (is_own_folder or _is_all_handed_in(entry, reader)):
            student = others.setdefault(
                entry.title, StudentFiles(entry.title, entry.title, entry.origin)
            )
            student.entries.append(entry)
        else:
            unused.append(entry)
    submissions += (read_student_files(student, reader) for student in others.values())
    return submissions, list(_notes([e for e in rest if e.name in used], unused, reader))


def _works(entries: list[Entry], reader: Reader) -> list[Work]:
    works = [reader.work(entry) for entry in entries if reader.holds_code(entry)]
    if not any(reader.is_script(work.entry) for work in works):
        return works
    people = Counter(_person(work.entry, reader) for work in works)
    run = set().union(*(work.files_run for work in works))

    def is_submission(work: Work) -> bool:
        if not reader.is_script(work.entry):
            return True
        is_run = caseless(work.entry.name) in run
        if work.problem:
            return not is_run and bool(_person(work.entry, reader))
        is_named_so = names.is_helper_code(work.entry.name)
        # Being imported is not enough to make a helper, or one student could unlist another.
        if work.computes_answers:
            person = _person(work.entry, reader)
            is_helper = is_run and is_named_so and (not person or people[person] > 1)
        else:
            is_helper = is_run or is_named_so
        return (bool(work.answers) or work.is_starter) and not is_helper

    return list(filter(is_submission, works))


def _person(entry: Entry, reader: Reader) -> str:
    return names.person(entry.title, reader.assignment)


def _owner(entry: Entry, people: Collection[str], reader: Reader) -> str:
    """Return the student after whom a file is named, as `ana_report.html` is."""
    parts = _person(entry, reader).split()
    # `ana_lima.pdf` may be all that another Ana handed in, and so may the folder `ana`.
    if entry.is_container and not names.is_support_folder(entry.title):
        return _EVERYONE
    is_work = entry.is_container or names.is_ungradable_work(entry.name)
    starts = (" ".join(parts[:n]) for n in ([len(parts)] if is_work else range(len(parts), 0, -1)))
    return next((start for start in starts if start in people), _EVERYONE)


def _is_all_handed_in(file: Entry, reader: Reader) -> bool:
    """Return whether a file may stand for a student, though it cannot be graded."""
    is_link = file.refusal is not None and not names.extension(file.name)
    is_work = not file.is_folder and names.is_ungradable_work(file.name)
    return (is_work or is_link) and bool(_person(file, reader))


def _notes(used: list[Entry], unused: list[Entry], reader: Reader) -> Iterator[Message]:
    scripts = [entry for entry in unused if reader.is_script(entry)]
    others = [entry for entry in unused if not reader.is_script(entry)]
    if used:
        yield say(
            "Not graded, but given to the notebooks that use them: {files}.", files=_all(used)
        )
    if scripts:
        yield say(
            "Not graded, because these scripts compute none of the answers: {files}. To grade one "
            "all the same, put it in a folder named after its student.",
            files=_all(scripts),
        )
    if others:
        yield say("Not graded, being neither notebooks nor scripts: {files}.", files=_all(others))


def _all(entries: list[Entry]) -> str:
    return names.listed((entry.origin for entry in entries), len(entries))
