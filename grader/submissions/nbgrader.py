"""nbgrader's tree: `submitted/STUDENT/ASSIGNMENT/`, with the time in `timestamp.txt`."""

import re
from datetime import datetime
from posixpath import dirname, join

from grader.i18n import Message, say
from grader.submissions.limits import Unreadable
from grader.submissions.tree import Entry, Tree
from grader.text import decode
from grader.times import read_time

SUBMITTED = "submitted"
OTHER_STEPS = ("source", "release", "autograded", "feedback")
TIMESTAMP = "timestamp.txt"


def timestamp_beside(notebook_path: str, files: dict[str, Entry]) -> Entry | None:
    """The exchange writes it atop the assignment's folder; a deeper one is the student's."""
    top = re.sub(r"/.*", "", dirname(notebook_path))
    return files.get(TIMESTAMP) or files.get(join(top, TIMESTAMP))


def read_timestamp(entry: Entry, tree: Tree) -> tuple[datetime | None, list[Message]]:
    try:
        return read_time(decode(tree.read(entry, 200))), []
    except (Unreadable, ValueError):
        return None, [say("`timestamp.txt` holds no time that can be read with certainty.")]
