"""One student's files: which of them is graded, and what becomes of the others."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grader.i18n import Message, say
from grader.notebook.limits import MB, Unreadable
from grader.submissions import helpers, limits, names, nbgrader
from grader.submissions.submission import Submission
from grader.submissions.tree import Entry
from grader.submissions.works import Reader, Work
from grader.text import caseless

_FORMATS = names.NOTEBOOKS + names.SCRIPTS


@dataclass
class StudentFiles:
    """The files, folders and zips that belong to one student."""

    id: str
    name: str
    origin: str
    entries: list[Entry] = field(default_factory=list)
    lms_id: str | None = None
    marked_late: bool = False
    from_lms: bool = False


@dataclass
class _Contents:
    files: dict[str, Entry] = field(default_factory=dict)
    clutter: list[str] = field(default_factory=list)
    refused: dict[str, Message] = field(default_factory=dict)


def read_student_files(student: StudentFiles, reader: Reader) -> Submission:
    contents = _unpack(student.entries, reader)
    works = {path: reader.work(e) for path, e in contents.files.items() if reader.holds_code(e)}
    submission = Submission(
        student.id,
        student.name,
        student.origin,
        None,
        lms_id=student.lms_id,
        marked_late=student.marked_late,
    )
    if not works:
        problem = _why_nothing(contents)
        return replace(submission, problem=problem, notes=tuple(_skipped(contents)))
    chosen, notes = _choose(works, reader)
    work = works[chosen]
    wanted = _helpers(chosen, work, contents.files, reader) if work.notebook else {}
    accounted = {*wanted.values(), *(other.entry for other in works.values())}
    if not student.from_lms and (stamp := nbgrader.timestamp_beside(chosen, contents.files)):
        accounted.add(stamp)
        when, doubts = nbgrader.read_timestamp(stamp, reader.tree)
        submission, notes = replace(submission, submitted_at=when), notes + doubts
    if unused := [path for path, entry in contents.files.items() if entry not in accounted]:
        notes.append(say("Handed in too, and not used: {files}.", files=names.listed(unused)))
    return submission_of(work, wanted, reader, submission, [*notes, *_skipped(contents)])


def submission_of(
    work: Work, wanted: dict[str, Entry], reader: Reader, owner: Submission, notes: list[Message]
) -> Submission:
    files, about_files = helpers.gather(wanted, reader)
    return replace(
        owner,
        origin=work.entry.origin,
        notebook=work.notebook,
        problem=work.problem and _cannot_read(work.entry.name, work.problem),
        files=files,
        notes=(*notes, *work.notes, *about_files),
    )


def _unpack(entries: list[Entry], reader: Reader) -> _Contents:
    """Return every file by its path, the shallowest first, as far as the limits go."""
    contents = _Contents()
    queue = deque((entry.name, entry) for entry in entries)
    room, seen = limits.MAX_STUDENT_BYTES, 0
    while queue:
        path, entry = queue.popleft()
        if (seen := seen + 1) > limits.MAX_STUDENT_FILES:
            contents.refused[path] = say(
                "No more than {limit:,} files of one student are looked at.",
                limit=limits.MAX_STUDENT_FILES,
            )
            break
        if names.is_clutter(entry.name):
            contents.clutter.append(path)
            continue
        try:
            room -= _cost(path, entry, room, reader)
            if entry.is_container:
                queue += ((f"{path}/{child.name}", child) for child in reader.tree.children(entry))
            else:
                while path in contents.files:  # A zip may hold one name twice.
                    path = posixpath.join(posixpath.dirname(path), f"_{posixpath.basename(path)}")
                contents.files[path] = entry
        except Unreadable as error:
            contents.refused[path] = error.message
    # The student's own folder or zip leads every path, and says nothing.
    if len(entries) == 1 and entries[0].is_container:
        lead = f"{entries[0].name}/"
        contents.files = {p.removeprefix(lead): entry for p, entry in contents.files.items()}
    return contents


def _cost(path: str, entry: Entry, room: int, reader: Reader) -> int:
    """Return the bytes that looking into an entry takes, if it may be looked into."""
    if entry.refusal and not reader.is_notebook(entry):
        raise Unreadable(entry.refusal)
    if entry.is_folder and path.count("/") >= limits.MAX_FOLDER_DEPTH:
        raise Unreadable(
            say("Folders are opened at most {limit} deep.", limit=limits.MAX_FOLDER_DEPTH)
        )
    is_unpacked = entry.is_zip and entry.archive_depth > 0
    if not is_unpacked and not (entry.size <= limits.MAX_FILE_BYTES and reader.holds_code(entry)):
        return 0
    if entry.size > room:
        raise Unreadable(
            say(
                "No more than {limit} MB of notebooks and zips are opened for one student.",
                limit=limits.MAX_STUDENT_BYTES // MB,
            )
        )
    return entry.size


def _choose(works: dict[str, Work], reader: Reader) -> tuple[str, list[Message]]:
    if len(works) == 1:
        return next(iter(works)), []
    by_name = {caseless(work.entry.name): work for work in works.values()}
    runs = {
        path: [by_name[name] for name in work.files_run if by_name.get(name, work) is not work]
        for path, work in works.items()
    }
    # A script with no answer of its own, such as a test, makes no helper of what it imports.
    leading = {p for p, work in works.items() if work.answers or not reader.is_script(work.entry)}
    helper_code = {helper.entry for path in leading for helper in runs[path]}
    answers = {
        path: len(work.answers.union(*(helper.answers for helper in runs[path])))
        for path, work in works.items()
    }

    def merit(path: str) -> tuple[object, ...]:
        work, extension = works[path], names.extension(path)
        # With no answer anywhere, a damaged notebook matters more than a starter or a helper.
        is_own_work = not reader.is_script(work.entry) and not work.is_starter
        return (
            answers[path],
            is_own_work or answers[path] > 0,
            work.notebook is not None,
            work.entry not in helper_code,
            path in leading,
            names.finality(path),
            -_FORMATS.index(extension) if extension in _FORMATS else 0,
            -path.count("/"),
            names.version(path),
            len(work.code),
        )

    chosen, *others = sorted(works, key=merit, reverse=True)
    rivals = [path for path in others if works[path] not in runs[chosen]]
    notes = [helpers.left_out(path, why) for path in others[:20] if (why := works[path].problem)]
    if rivals and works[chosen].notebook:
        notes.insert(
            0, _why_chosen(chosen, rivals, answers[chosen] > max(answers[r] for r in rivals))
        )
    elif rivals:
        notes.append(say("No answer is assigned in {files}.", files=names.listed(rivals)))
    return chosen, notes


def _why_chosen(chosen: str, rivals: list[str], has_most_answers: bool) -> Message:
    if has_most_answers:
        return say(
            "`{file}` was graded, because it assigns the most answers. Not graded: {others}.",
            file=chosen,
            others=names.listed(rivals),
        )
    return say(
        "`{file}` was graded: no other file assigns more answers, and by its name and format it "
        "is the likeliest final version. Not graded: {others}.",
        file=chosen,
        others=names.listed(rivals),
    )


def _helpers(chosen: str, work: Work, files: dict[str, Entry], reader: Reader) -> dict[str, Entry]:
    """Return what the code names, wherever it is, then the rest of the notebook's own folder."""
    folder = chosen.removesuffix(posixpath.basename(chosen))
    others = {path: entry for path, entry in files.items() if path != chosen}
    below = {e: path.removeprefix(folder) for path, e in others.items() if path.startswith(folder)}
    # Canvas adds -1 to a name that the student has used before.
    plain = [
        replace(entry, name=name)
        for entry in sorted(below, key=lambda entry: names.version(entry.name))
        if (name := re.sub(r"-\d+(?=\.\w+$)", "", entry.name)) != entry.name
    ]
    nearest_last = [*reversed(others.values()), *reversed(below)]
    named = helpers.used_by(work, [*plain, *nearest_last], reader)
    wanted = {below.get(entry, name): entry for name, entry in named.items()}
    for entry, path in below.items():
        is_output = names.extension(path) in names.NOTEBOOKS + names.DOCUMENTS
        is_knitted = re.search(r"_(files|cache)/", path) is not None
        if not (is_output or is_knitted or entry.name == nbgrader.TIMESTAMP):
            wanted.setdefault(path, entry)
    return wanted


def _why_nothing(contents: _Contents) -> Message:
    if contents.refused:
        path, reason = next(iter(contents.refused.items()))
        del contents.refused[path]
        return _cannot_read(path, reason)
    if not contents.files:
        return say("No notebook or script was handed in: the folder or zip holds none.")
    if any(names.extension(path) in names.OTHER_ARCHIVES for path in contents.files):
        return say(
            "Only zip archives are opened. Unpack this in its place and grade again: {files}.",
            files=names.listed(contents.files),
        )
    return say(
        "No notebook or script was handed in, only {files}. Grading needs the `.ipynb`, `.Rmd`, "
        "`.qmd`, `.py` or `.R` file.",
        files=names.listed(contents.files),
    )


def _cannot_read(name: str, reason: Message) -> Message:
    return say("`{file}` cannot be read. {reason}", file=name, reason=reason)


def _skipped(contents: _Contents) -> Iterator[Message]:
    refused = list(contents.refused.items())
    yield from (helpers.left_out(path, reason) for path, reason in refused[:20])
    if refused[20:]:
        yield say("Left out as well: {files}.", files=names.listed(dict(refused[20:])))
    if contents.clutter:
        yield clutter_note(contents.clutter)


def clutter_note(paths: list[str]) -> Message:
    return say(
        "Skipped, being hidden, system or checkpoint files, or the grader's own: {files}.",
        files=names.listed(paths),
    )
