"""Telling the instructor, once and before the run, which libraries a class lacks."""

from collections.abc import Iterable, Iterator

from grader.execute.libraries import Library, missing_libraries
from grader.i18n import Message, say
from grader.submissions.submission import Submission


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
