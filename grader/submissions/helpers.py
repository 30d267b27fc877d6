"""The files that go into a notebook's working directory with it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.i18n import Message, say
from grader.notebook.limits import MAX_CODE_BYTES, MB, Unreadable
from grader.submissions import limits, names
from grader.submissions.tree import Entry
from grader.submissions.works import Reader, Work
from grader.text import caseless


def used_by(work: Work, neighbours: Iterable[Entry], reader: Reader) -> dict[str, Entry]:
    """Return the neighbours that the code names, and those that they name, by relative path.

    Only folders that are named are entered, so the neighbours may be a whole Downloads folder.
    """
    wanted = set(work.files_named)
    waiting = {entry.name: entry for entry in neighbours if entry is not work.entry}
    used: dict[str, Entry] = {}
    while named := [path for path, entry in waiting.items() if _is_named(entry, wanted)]:
        for path in named:
            entry = waiting.pop(path)
            if entry.is_folder and path.count("/") < limits.MAX_FOLDER_DEPTH:
                waiting |= {f"{path}/{child.name}": child for child in reader.contents(entry)}
                wanted.add("__init__.py")
            elif not entry.is_folder:
                used[path] = entry
                if reader.holds_code(entry) and entry.size <= MAX_CODE_BYTES:
                    wanted |= reader.work(entry).files_named
    return used


def _is_named(entry: Entry, wanted: set[str]) -> bool:
    return caseless(entry.name) in wanted


def gather(helpers: Mapping[str, Entry], reader: Reader) -> tuple[dict[str, Path], list[Message]]:
    """Put helpers on disk as far as the limits go, and return their paths and any notes."""
    files: dict[str, Path] = {}
    notes, over = [], []
    room = limits.MAX_HELPER_BYTES
    for path, entry in helpers.items():
        if entry.size > room or len(files) >= limits.MAX_HELPER_FILES:
            over.append(path)
            continue
        try:
            files[path] = reader.tree.on_disk(entry)
            room -= entry.size
        except Unreadable as error:
            notes.append(left_out(path, error.message))
    if over:
        notes.append(
            say(
                "Left out, because helper files are limited to {count:,} files and {size} MB in "
                "all: {files}.",
                count=limits.MAX_HELPER_FILES,
                size=limits.MAX_HELPER_BYTES // MB,
                files=names.listed(over),
            )
        )
    if files:
        notes.append(say("Files placed beside the notebook: {files}.", files=names.listed(files)))
    return files, notes


def left_out(path: str, reason: Message) -> Message:
    return say("`{file}` was left out. {reason}", file=path, reason=reason)
