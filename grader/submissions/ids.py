"""Ids that are safe as file names, differ on every file system, and last from run to run."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from grader.i18n import Message, say
from grader.submissions import names
from grader.submissions.submission import Submission
from grader.text import caseless

_MOST_BYTES = 150
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]|^[. ]|[. ]$')
_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def safe(name: str) -> str:
    cleaned = _UNSAFE.sub("_", name) or "_"
    if _RESERVED_ON_WINDOWS.match(cleaned):
        return f"_{cleaned}"
    cut = cleaned.encode()[:_MOST_BYTES].decode(errors="ignore")
    return cleaned if cut == cleaned else f"{cut}-{_digest(name)}"


def assign(
    submissions: list[Submission], known: Mapping[str, str]
) -> tuple[list[Submission], list[Message]]:
    """Return the submissions with distinct ids, and notes. A `known` origin keeps its id."""
    namesakes: dict[str, list[Submission]] = {}
    for submission in sorted(_with_distinct_origins(submissions), key=_precedence):
        namesakes.setdefault(caseless(safe(submission.id)), []).append(submission)
    taken: set[str] = set()
    result, notes = [], []
    for plain, group in namesakes.items():
        group.sort(key=lambda s: caseless(known.get(s.origin, "")) != plain)
        for submission in group:
            chosen = safe(submission.id)
            marked = f"{chosen}-{_digest(submission.origin)}"
            if plain in taken or known.get(submission.origin, "").startswith(marked):
                chosen = marked
                while caseless(chosen) in taken or caseless(chosen) in namesakes:
                    chosen += "_"
            taken.add(caseless(chosen))
            name = chosen if submission.name == submission.id else submission.name
            result.append(replace(submission, id=chosen, name=name))
        if len(group) > 1:
            notes.append(
                say(
                    "These have one name and were graded apart, as {ids}: {files}.",
                    ids=names.listed(s.id for s in result[-len(group) :]),
                    files=names.listed(s.origin for s in group),
                )
            )
    return sorted(result, key=lambda submission: caseless(submission.id)), notes


def _with_distinct_origins(submissions: list[Submission]) -> Iterator[Submission]:
    """Yield the submissions with origins told apart: a zip may hold one name twice."""
    seen: Counter[str] = Counter()
    for submission in submissions:
        seen[submission.origin] += 1
        count = seen[submission.origin]
        yield (
            replace(submission, origin=f"{submission.origin} ({count})")
            if count > 1
            else submission
        )


def _precedence(submission: Submission) -> tuple[bool, bool, str]:
    is_script = names.extension(submission.origin) in names.SCRIPTS
    return submission.notebook is None, is_script, submission.origin


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:4]
