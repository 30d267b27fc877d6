"""Whose a submission is. A wrong match is a wrong grade, so a doubtful one is none."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Protocol

from grader.i18n import say
from grader.lms.students import HEADINGS, Student, students_of
from grader.spreadsheets import read_table
from grader.submissions.submission import Submission
from grader.text import words
from grader.times import read_time

__all__ = ["Roster", "Student", "read_roster"]


class Identified(Protocol):
    """A submission, or its record."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def lms_id(self) -> str | None: ...


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]

    def owners(self, work: Identified) -> tuple[Student, ...]:
        """Return the student, or the members of the Moodle group, who handed it in.

        Empty if unsure.
        """
        numbered = self._by_number.get(work.lms_id or "")
        # A Moodle group has a number too, which may equal some participant's.
        if members := self._by_group.get(_key(work.name)):
            is_namesake = numbered and _key(numbered.name) == _key(work.name)
            return (numbered,) if numbered and is_namesake else tuple(members)
        if work.lms_id and self._by_number:
            return (numbered,) if numbered and _may_be_called(numbered, work.name) else ()
        candidates: set[Student] = set()
        for found in self._candidates(work):
            candidates = candidates & found or candidates or found
            if len(candidates) == 1:
                return tuple(candidates)
        return ()

    def match(self, work: Identified) -> Student | None:
        """Return the one student who handed it in."""
        owners = self.owners(work)
        return owners[0] if len(owners) == 1 else None

    def absent(self, submissions: Iterable[Identified]) -> tuple[str, ...]:
        present = {student for work in submissions for student in self.owners(work)}
        return tuple(student.label for student in self.students if student not in present)

    def apply(self, submissions: Iterable[Submission]) -> tuple[Submission, ...]:
        """Return the submissions with the names and times that the roster adds."""
        return tuple(map(self._completed, submissions))

    def _completed(self, submission: Submission) -> Submission:
        if not (owners := self.owners(submission)):
            note = say("This submission matches no one student on the roster.")
            return replace(submission, notes=(*submission.notes, note))
        first = owners[0]
        is_group = _key(first.group) == _key(submission.name)
        return replace(
            submission,
            name=submission.name if is_group else first.name or submission.name,
            submitted_at=_time(first.submitted) or submission.submitted_at,
            has_own_deadline=any(student.has_own_deadline for student in owners),
        )

    def _candidates(self, work: Identified) -> Iterator[set[Student]]:
        """Yield who it may be by the id, by the name, and by either within a longer id."""
        parts = [] if work.lms_id else words(work.id)  # An LMS's number is no other kind of id.
        yield self._called(parts)
        yield self._called(words(work.name))
        runs = ((i, j) for j in range(len(parts) + 1) for i in range(j))
        named = [self._called_within(parts, i, j) for i, j in runs if len("".join(parts[i:j])) > 3]
        if any(named):
            yield set.intersection(*filter(None, named))

    def _called_within(self, parts: list[str], start: int, end: int) -> set[Student]:
        """Return who some words may mean. A login such as `silva` may be another's name too."""
        if not (called := self._called(parts[start:end])):
            return set()
        bearers = [self._by_name_word.get(word, set()) for word in parts[start:end]]
        other_names = self._by_name_word.keys() & {*parts[:start], *parts[end:]}
        return {
            student
            for student in called | set.intersection(*bearers)
            if all(student in self._by_name_word[word] for word in other_names)
        }

    def _called(self, parts: list[str]) -> set[Student]:
        keys = _key(" ".join(parts)), " ".join(sorted(parts))
        return {student for key in keys for student in self._by_key.get(key, ())}

    @cached_property
    def _by_number(self) -> dict[str, Student]:
        counts = Counter(student.lms_id for student in self.students)
        return {s.lms_id: s for s in self.students if s.lms_id and counts[s.lms_id] == 1}

    @cached_property
    def _by_group(self) -> dict[str, list[Student]]:
        groups: dict[str, list[Student]] = {}
        for student in self.students:
            if key := _key(student.group):
                groups.setdefault(key, []).append(student)
        return groups

    @cached_property
    def _by_key(self) -> dict[str, set[Student]]:
        index: dict[str, set[Student]] = {}
        for student in self.students:
            name = words(student.name)
            surname_first = (" ".join(name[n:] + name[:n]) for n in range(len(name)))
            spellings = *student.ids, student.email, student.email.split("@")[0], *surname_first
            for key in filter(None, [*map(_key, spellings), " ".join(sorted(name))]):
                index.setdefault(key, set()).add(student)
        return index

    @cached_property
    def _by_name_word(self) -> dict[str, set[Student]]:
        index: dict[str, set[Student]] = {}
        for student in self.students:
            for word in filter(str.isalpha, words(student.name)):
                index.setdefault(word, set()).add(student)
        return index


def read_roster(path: Path) -> Roster:
    return Roster(students_of(read_table(path, expect=HEADINGS)))


def _may_be_called(student: Student, name: str) -> bool:
    """Return whether the name fits, though Moodle may hide it or put a username before it."""
    if not student.participant or not student.name:
        return True
    is_alike = not set(words(student.name)).isdisjoint(words(name))
    return is_alike or _key(name) in (_key(student.name), _key(student.participant))


def _time(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None  # A deadline then says that the time is unknown.


def _key(text: str) -> str:
    """Return the text to compare by, without the leading zeros that spreadsheets eat."""
    return "".join(words(text)).lstrip("0")
