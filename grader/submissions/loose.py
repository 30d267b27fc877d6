"""The loose files of a class folder: who is a student, what is shared, and what is neither."""

from collections.abc import Iterator

from grader.i18n import Message, say
from grader.submissions import helpers, names
from grader.submissions.handin import Handin, read_handin, submission_of
from grader.submissions.submission import Submission
from grader.submissions.tree import Entry
from grader.submissions.works import Reader, Work
from grader.text import caseless, words


def read_loose(
    entries: list[Entry], beside: list[Entry], reader: Reader
) -> tuple[list[Submission], list[Message]]:
    """Takes a folder's own files, and its subfolders and zips that hold nobody's work.

    The files `beside` them were not asked to be graded, and serve only as helpers.
    """
    works = _works(entries, reader)
    graded = {work.entry for work in works}
    rest = [entry for entry in entries if entry not in graded]
    stems = {tuple(words(names.stem(entry.name))) for entry in graded}
    owners = {entry: _owner(entry, stems) for entry in rest + beside}
    shared = [entry for entry in rest + beside if not names.is_instructors(entry.name)]
    submissions = []
    used: set[str] = set()
    for work in works:
        stem = names.stem(work.entry.name)
        mine = (None, tuple(words(stem)))
        offered = [entry for entry in shared if owners[entry] in mine]
        wanted = helpers.used_by(work, offered, reader) if offered else {}
        used |= {path.split("/")[0] for path in wanted}
        submissions.append(
            submission_of(work, wanted, reader, Submission(stem, stem, "", None), [])
        )
    unused = [entry for entry in rest if entry.name not in used]
    lost = [e for e in unused if owners[e] is None and _is_somebodys(e, reader)]
    by_student: dict[str, list[Entry]] = {}
    for entry in lost:
        by_student.setdefault(entry.name if entry.is_folder else names.stem(entry.name), []).append(
            entry
        )
    for name, own in by_student.items():
        submissions.append(read_handin(Handin(name, name, own[0].origin, own), reader))
    shared_out = [entry for entry in rest if entry.name in used]
    return submissions, list(
        _notes(shared_out, sorted(set(unused) - set(lost), key=_origin), reader)
    )


def _works(entries: list[Entry], reader: Reader) -> list[Work]:
    works = [reader.work(entry) for entry in entries if reader.holds_code(entry)]
    if not any(reader.is_script(work.entry) for work in works):
        return works
    run = set().union(*(work.files_run for work in works))

    def is_submission(work: Work) -> bool:
        if not reader.is_script(work.entry):
            return True
        is_run = caseless(work.entry.name) in run
        if work.problem:
            return not is_run and bool(names.person(names.stem(work.entry.name), reader.assignment))
        # Being imported is not enough to make a helper, or one student could unlist another.
        is_helper = is_run and names.is_helper_code(work.entry.name)
        return (bool(work.answers) or work.is_starter) and not is_helper

    return list(filter(is_submission, works))


def _owner(entry: Entry, stems: set[tuple[str, ...]]) -> tuple[str, ...] | None:
    """The submission after which a file is named, as `ana.html` and `ana_chain.npy` are."""
    parts = tuple(words(names.stem(entry.name)))
    if names.extension(entry.name) in names.DOCUMENTS or entry.is_container:
        # `ana_lima.pdf` may be all that another Ana handed in.
        parts = parts[:-1] if parts[-1:] in (("files",), ("cache",)) else parts
        return parts if parts in stems else None
    return next((parts[:n] for n in range(len(parts), 0, -1) if parts[:n] in stems), None)


def _is_somebodys(entry: Entry, reader: Reader) -> bool:
    """Whether this is all that some student handed in, though it cannot be graded."""
    if entry.is_container:
        return not names.is_support_folder(
            entry.name if entry.is_folder else names.stem(entry.name)
        )
    is_work = names.extension(entry.name) in names.DOCUMENTS + names.OTHER_ARCHIVES
    is_link = entry.refusal is not None and not names.extension(entry.name)
    return (is_work or is_link) and bool(names.person(names.stem(entry.name), reader.assignment))


def _notes(used: list[Entry], unused: list[Entry], reader: Reader) -> Iterator[Message]:
    scripts = [entry for entry in unused if reader.is_script(entry)]
    others = [entry for entry in unused if not reader.is_script(entry)]
    if used:
        yield say(
            "Not graded, but given to the notebooks that use them: {files}.", files=_all(used)
        )
    if scripts:
        yield say(
            "Not graded, because these scripts assign none of the answers: {files}. To grade one "
            "all the same, put it in a folder named after its student.",
            files=_all(scripts),
        )
    if others:
        yield say("Not graded, being neither notebooks nor scripts: {files}.", files=_all(others))


def _all(entries: list[Entry]) -> str:
    return names.listed(map(_origin, entries), len(entries))


def _origin(entry: Entry) -> str:
    return entry.origin
