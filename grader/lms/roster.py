"""A class list: a plain one, Moodle's grading worksheet, or Canvas's gradebook."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Protocol

from grader.errors import GraderError
from grader.i18n import say
from grader.spreadsheets import Row, Table, read_table
from grader.submissions.submission import Submission
from grader.text import words
from grader.times import read_time

MOODLE_ID = ("Identifier", "Identificador")
_NAME = ("Full name", "Nome completo", "Student", "Student name", "Aluno", "Estudante")
_FIRST_NAME = ("First name", "Name", "Nome")
_LAST_NAME = ("Last name", "Surname", "Sobrenome")
_EMAIL = ("Email address", "Email", "Endereço de email")
_IDS = (
    *("Username", "Login", "SIS Login ID", "GitHub username", "GitHub", "Usuário", "ID"),
    *("Student ID", "ID number", "SIS User ID", "Matrícula", "Número de identificação"),
)
_SUBMITTED = ("Last modified (submission)", "Última modificação (envio)")
HEADINGS = (*MOODLE_ID, *_NAME, *_FIRST_NAME, *_LAST_NAME, *_EMAIL, *_IDS)


class Work(Protocol):
    """A submission, or its record."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def lms_id(self) -> str | None: ...


@dataclass(frozen=True)
class Student:
    row: Row
    name: str = ""
    email: str = ""
    ids: tuple[str, ...] = ()
    lms_id: str | None = None
    submitted: str = ""
    """The time of hand-in, as the LMS wrote it."""

    @property
    def label(self) -> str:
        known = self.email or next(iter(self.ids), "") or self.lms_id or ""
        return f"{self.name} ({known})" if self.name and known else self.name or known


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]

    def match(self, work: Work) -> Student | None:
        """By the LMS's number, an id, the name, or an id inside the file's name. Never by guess."""
        if work.lms_id and self._by_number:
            return self._by_number.get(work.lms_id)
        parts = words(work.id)
        runs = ["".join(parts[i:j]) for j in range(len(parts) + 1) for i in range(j)]
        whole = [_key(work.id), _name_key(work.name)]
        for keys in (whole[:1], whole[1:], [run for run in runs if len(run) > 3]):
            if found := {student for key in keys for student in self._by_key.get(key, ())}:
                return found.pop() if len(found) == 1 else None
        return None

    def absent(self, submissions: Iterable[Work]) -> tuple[str, ...]:
        present = set(map(self.match, submissions))
        return tuple(student.label for student in self.students if student not in present)

    def apply(self, submissions: Iterable[Submission]) -> tuple[Submission, ...]:
        """The submissions with the names, numbers and times that the roster adds."""
        return tuple(map(self._completed, submissions))

    def _completed(self, submission: Submission) -> Submission:
        if not (student := self.match(submission)):
            note = say("This submission matches no one student on the roster.")
            return replace(submission, notes=(*submission.notes, note))
        return replace(
            submission,
            name=student.name or submission.name,
            lms_id=submission.lms_id or student.lms_id,
            submitted_at=submission.submitted_at or _time(student.submitted),
        )

    @cached_property
    def _by_number(self) -> dict[str, Student]:
        return {student.lms_id: student for student in self.students if student.lms_id}

    @cached_property
    def _by_key(self) -> dict[str, set[Student]]:
        index: dict[str, set[Student]] = {}
        for student in self.students:
            spellings = (*student.ids, student.email, student.email.partition("@")[0], student.name)
            for key in filter(None, [*map(_key, spellings), _name_key(student.name)]):
                index.setdefault(key, set()).add(student)
        return index


def read_roster(path: Path) -> Roster:
    return roster_of(read_table(path, expect=HEADINGS))


def roster_of(table: Table) -> Roster:
    if table.column(*HEADINGS) is not None or _moodle_column(table) is not None:
        students = tuple(_students(table))
    elif len(table.header) == 1:  # A bare list, whose first line is no heading.
        students = tuple(_listed(row) for row in (Row(1, table.header), *table.rows))
    else:
        raise GraderError(
            f"{table.path} has no column that says who each student is. Head one `id`, `name` or "
            "`email`."
        )
    if not students:
        raise GraderError(f"{table.path} lists no student. Give the class list.")
    return Roster(students)


def _listed(row: Row) -> Student:
    text = row.cells[0]
    if "@" in text:
        return Student(row, email=text)
    return Student(row, name=text) if " " in text else Student(row, ids=(text,))


def _students(table: Table) -> Iterator[Student]:
    name, first, last, email, submitted = (
        table.column(*headings) for headings in (_NAME, _FIRST_NAME, _LAST_NAME, _EMAIL, _SUBMITTED)
    )
    ids = [table.column(heading) for heading in _IDS]
    canvas = table.column("ID") if is_canvas(table) else None
    number = _moodle_column(table) if canvas is None else canvas
    for row in table.rows:
        cells = dict[int | None, str](enumerate(row.cells))
        digits = re.search(r"\d+$", cells.get(number, ""))
        student = Student(
            row,
            name=cells.get(name) or f"{cells.get(first, '')} {cells.get(last, '')}".strip(),
            email=cells.get(email, ""),
            ids=tuple(filter(None, map(cells.get, ids))),
            lms_id=digits[0] if digits else None,
            submitted=cells.get(submitted, ""),
        )
        # Canvas adds rows for the points and the posting policy, and a test student.
        if student.label and (canvas is None or (digits and student.name != "Student, Test")):
            yield student


def is_canvas(table: Table) -> bool:
    return all(table.column(heading) is not None for heading in ("Student", "ID", "Section"))


def _moodle_column(table: Table) -> int | None:
    """In any language, the first column holds one word and then a number."""
    column = table.column(*MOODLE_ID) or 0
    labels = (re.fullmatch(r"(\D*[^\W\d]) ?\d+", row.cells[column]) for row in table.rows)
    prefixes = {label and label[1].lower() for label in labels}
    is_named = table.column(*MOODLE_ID) is not None or table.column(*HEADINGS) is None
    return (
        column
        if is_named and len(table.header) > 3 and len(prefixes - {None}) == len(prefixes) == 1
        else None
    )


def _time(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None  # A deadline then says that the time is unknown.


def _key(text: str) -> str:
    """Spreadsheets eat leading zeros."""
    return "".join(words(text)).lstrip("0")


def _name_key(name: str) -> str:
    """The same for `Souza, Ana` and `ana_souza`."""
    return " ".join(sorted(words(name)))
