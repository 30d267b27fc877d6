"""nbgrader's tree: `submitted/STUDENT/ASSIGNMENT/`, with the time in `timestamp.txt`."""

import re
from datetime import datetime
from posixpath import dirname, join

from grader.i18n import Message, say
from grader.notebook.limits import Unreadable
from grader.submissions import names
from grader.submissions.tree import Entry, Tree
from grader.submissions.works import Reader
from grader.text import decode, words
from grader.times import read_time

SUBMITTED = "submitted"
OTHER_STEPS = ("source", "release", "autograded", "feedback")
TIMESTAMP = "timestamp.txt"


def only_this_assignment(
    students: list[Entry], reader: Reader
) -> tuple[list[Entry], list[Message]]:
    """Return the students' folders of this assignment, and notes on the others left out."""
    inside = {student: reader.contents(student) for student in students if student.is_folder}
    folders = [entry for entries in inside.values() for entry in entries if entry.is_folder]
    others = {e: e.origin for e in folders if words(e.name) != words(reader.assignment)}
    if len(others) in (0, len(folders)):
        return students, []
    for student, entries in inside.items():
        student.listing = [entry for entry in entries if entry not in others]
    note = say(
        "Not graded, being other assignments: {files}.",
        files=names.listed(others.values(), len(others)),
    )
    return [student for student in students if student.listing or not inside.get(student)], [note]


def timestamp_beside(notebook_path: str, files: dict[str, Entry]) -> Entry | None:
    """Return the exchange's timestamp, atop the assignment's folder; a deeper one is not."""
    top = re.sub(r"/.*", "", dirname(notebook_path))
    return files.get(TIMESTAMP) or files.get(join(top, TIMESTAMP))


def read_timestamp(entry: Entry, tree: Tree) -> tuple[datetime | None, list[Message]]:
    try:
        return read_time(decode(tree.read(entry, 200))), []
    except (Unreadable, ValueError):
        return None, [say("`timestamp.txt` holds no time that can be read with certainty.")]
