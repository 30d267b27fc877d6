"""Whether a folder or zip is one student's, a whole class's, or nobody's."""

from collections import Counter

from grader.notebook.limits import Unreadable
from grader.submissions import limits, names, nbgrader
from grader.submissions.downloads import DownloadName, parse_download_name
from grader.submissions.tree import Entry
from grader.submissions.works import Reader


def is_class(folder: Entry, reader: Reader, is_alone: bool, depth: int = 0) -> bool:
    """Return whether a folder is a class. One that `is_alone` may be a mere wrapper."""
    if not folder.is_container or depth >= limits.MAX_FOLDER_DEPTH:
        return False
    inside = reader.contents(folder)
    labelled = {label.id for label in labels(inside, reader).values()}
    if len(labelled) > 1 or (inside and folder.name == nbgrader.SUBMITTED):
        return True
    named_so = names.is_class_folder(folder.title) and not _is_repository(folder, reader)
    if not (is_alone or named_so):
        return False
    if labelled or len(people_in(folder, reader)) > 1:
        return True
    if is_alone and named_so and holds_work(folder, reader):
        return True
    only = wrapper_among(inside, reader)
    return only is not None and is_class(only, reader, True, depth + 1)


def students_among(paths: list[Entry], reader: Reader) -> set[Entry]:
    """Return those of several folders and zips that are students, as in `repos/*`."""
    people = {folder: people_in(folder, reader) for folder in paths}
    # A name that several folders hold is the notebook's, not a student's.
    uses = Counter(person for own in people.values() for person in own)
    return {
        folder
        for folder, own in people.items()
        if _is_repository(folder, reader)
        or (
            not is_class(folder, reader, is_alone=True)
            and (folder.is_zip or all(uses[person] > 1 for person in own))
        )
    }


def labels(entries: list[Entry], reader: Reader) -> dict[Entry, DownloadName]:
    """Return the entries that an LMS named; none if only data look so, as `run_1_500_a.csv`."""
    found = {
        e: label
        for e in entries
        if (label := parse_download_name(e.name, e.is_folder, reader.assignment))
    }
    is_download = any(
        e.is_container or reader.holds_code(e) or names.is_ungradable_work(e.name) for e in found
    )
    return found if is_download else {}


def people_in(folder: Entry, reader: Reader) -> set[str]:
    """Return the owners, other than its own, that the names of the work in a folder suggest."""
    titles = (entry.title for entry in reader.contents(folder) if holds_work(entry, reader))
    return {names.person(title, f"{reader.assignment} {folder.title}") for title in titles} - {""}


def wrapper_among(entries: list[Entry], reader: Reader) -> Entry | None:
    """Return the folder or zip that holds all the work among some entries, if one does."""
    submitted = [entry for entry in entries if entry.name == nbgrader.SUBMITTED]
    work = submitted or [entry for entry in entries if holds_work(entry, reader)]
    return work[0] if len(work) == 1 and work[0].is_container else None


def holds_work(entry: Entry, reader: Reader) -> bool:
    """Return whether it is, or holds, a notebook or a script with answers."""
    level = reader.contents(entry) if entry.is_container else [entry]
    seen = 0
    while level := level[: limits.MAX_STUDENT_FILES - seen]:
        if any(e.is_zip or reader.is_notebook(e) for e in level):
            return True
        is_package = any(e.name == "__init__.py" for e in level)
        if not is_package and any(reader.is_script(e) and reader.answers_in(e) for e in level):
            return True
        seen += len(level)
        level = [child for e in level if e.is_folder for child in reader.contents(e)]
    return False


def is_our_output(folder: Entry, reader: Reader, depth: int = 0) -> bool:
    """Return whether it is the output folder of some run of the grader, or holds only such."""
    if not folder.is_folder or depth > 2:
        return False
    inside = reader.contents(folder)
    if any(map(reader.holds_code, inside)):
        return False
    results = (entry for entry in inside if entry.name == "results.json")
    if _holds(folder, ".grader", reader) or any(_is_our_record(e, reader) for e in results):
        return True
    return bool(inside) and all(is_our_output(entry, reader, depth + 1) for entry in inside)


def _is_our_record(file: Entry, reader: Reader) -> bool:
    try:
        head = reader.tree.read(file, 500)
    except Unreadable:
        return False
    return b'"format"' in head and b'"assignment"' in head


def _is_repository(folder: Entry, reader: Reader) -> bool:
    """Return whether it is one student's repository. One of several students' is a class."""
    return _holds(folder, ".git", reader) and len(people_in(folder, reader)) < 3


def _holds(folder: Entry, name: str, reader: Reader) -> bool:
    return any(entry.name == name for entry in reader.everything(folder))
