"""The students of a plain class list, of Moodle's grading worksheet, or of Canvas's gradebook."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.errors import GraderError
from grader.spreadsheets import Row, Table

_MOODLE_ID = ("Identifier", "Identificador")
_MOODLE_MAXIMUM = ("Maximum grade", "Nota máxima")
_NAME = ("Full name", "Nome completo", "Student", "Student name", "Aluno", "Estudante")
_FIRST_NAME = ("First name", "Name", "Nome", "Nome do aluno")
_LAST_NAME = ("Last name", "Surname", "Sobrenome")
_EMAIL = ("Email address", "Email", "Endereço de email")
_IDS = (
    *("Username", "Login", "SIS Login ID", "GitHub username", "GitHub", "Usuário", "ID"),
    *("Student ID", "ID number", "SIS User ID", "Matrícula", "Número de identificação"),
    "Identificação de usuário",
)
HEADINGS = (*_MOODLE_ID, *_NAME, *_FIRST_NAME, *_LAST_NAME, *_EMAIL, *_IDS)
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
# In any language, the only date in a status is the end of an extension.
_EXTENSION_GRANTED = re.compile(r"\bextens|\d\d:\d\d", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    row: Row
    name: str = ""
    email: str = ""
    ids: tuple[str, ...] = ()
    lms_id: str | None = None
    participant: str = ""
    """Moodle's word for a student whose name it hides."""
    group: str = ""
    submitted: str = ""
    """The time of hand-in, as Moodle wrote it."""
    has_own_deadline: bool = False

    @property
    def label(self) -> str:
        known = self.email or next(iter(self.ids), "") or self.lms_id or ""
        return f"{self.name} ({known})" if self.name and known else self.name or known


def students_of(table: Table) -> tuple[Student, ...]:
    if is_moodle(table):
        students = tuple(_of_moodle(table))
    elif is_canvas(table):
        students = tuple(_of_canvas(table))
    elif table.column(*HEADINGS) is not None:
        students = tuple(student for student in _by_headings(table) if student.label)
    elif len(table.header) == 1:  # A bare list, whose first line is no heading.
        students = tuple(map(_listed, (Row(1, table.header), *table.rows)))
    else:
        raise GraderError(
            f"{table.path} has no column that says who each student is. Head one `id`, `name` or "
            "`email`."
        )
    if not students:
        raise GraderError(f"{table.path} lists no student. Give the class list.")
    return students


def is_canvas(table: Table) -> bool:
    columns = table.column("Student", "LastName"), table.column("ID"), table.column("Section")
    return None not in columns


def is_moodle(table: Table) -> bool:
    """Return whether it is a worksheet, whose identifiers are one word and then a number."""
    column = table.column(*_MOODLE_ID)
    labels = (_PARTICIPANT.fullmatch(row.cells[column or 0]) for row in table.rows)
    prefixes = [label[1].lower() for label in labels if label]
    is_numbered = len(set(prefixes)) == 1 and 2 * len(prefixes) >= len(table.rows)
    if column is not None:
        return is_numbered and table.column("Status", "Grade", "Nota", *_MOODLE_MAXIMUM) is not None
    return is_numbered and len(table.header) > 5 and maximum_column(table) is not None


def maximum_column(worksheet: Table) -> int | None:
    """Return the maximum grade's column: by its heading, or as one number after the grades."""
    if worksheet.column(*_MOODLE_MAXIMUM, "Scale", "Escala"):
        return worksheet.column(*_MOODLE_MAXIMUM)
    for column in reversed(range(3, len(worksheet.header) - 1)):
        values = {row.cells[column] for row in worksheet.rows}
        grades = (row.cells[column - 1] for row in worksheet.rows)
        is_one_number = len(values) == 1 and re.fullmatch(r"\d+(?:[.,]\d+)?", values.pop())
        if is_one_number and all(re.fullmatch(r"[-\d.,]*", grade) for grade in grades):
            return column
    return None


def _of_moodle(table: Table) -> Iterator[Student]:
    identifiers = _texts(table, *_MOODLE_ID, otherwise=0)
    # In an unknown language the name still comes second, unless it is hidden.
    names = _texts(table, *_NAME, otherwise=None if table.column("Status", *_EMAIL) == 1 else 1)
    groups = _texts(table, "Group", "Grupo", "Groupe", "Gruppe", "Gruppo", "Groep")
    times = _texts(table, "Last modified (submission)", "Última modificação (envio)")
    states, due = _texts(table, "Status"), _texts(table, "Due date", "Data de entrega")
    usually_due = Counter(due).most_common(1)[0][0]
    for i, student in enumerate(_by_headings(table)):
        if not (label := _PARTICIPANT.fullmatch(identifiers[i])):
            continue  # A row of totals, say
        yield replace(
            student,
            name=names[i],
            ids=tuple(id for id in student.ids if id != identifiers[i]),
            lms_id=label[2],
            participant=label[1],
            group=groups[i],
            submitted=times[i],
            has_own_deadline=due[i] != usually_due or bool(_EXTENSION_GRANTED.search(states[i])),
        )


def _of_canvas(table: Table) -> Iterator[Student]:
    for student, number in zip(_by_headings(table), _texts(table, "ID"), strict=True):
        # Canvas adds rows for the points and the posting policy, and a test student.
        if number.isdigit() and student.name not in ("Student, Test", "Test Student"):
            yield replace(student, lms_id=number)


def _by_headings(table: Table) -> Iterator[Student]:
    name, first, last, email = (_texts(table, *h) for h in (_NAME, _FIRST_NAME, _LAST_NAME, _EMAIL))
    ids = [_texts(table, heading) for heading in _IDS]
    for i, row in enumerate(table.rows):
        own_ids = tuple(column[i] for column in ids if column[i])
        yield Student(row, name[i] or f"{first[i]} {last[i]}".strip(), email[i], own_ids)


def _listed(row: Row) -> Student:
    text = row.cells[0]
    if "@" in text:
        return Student(row, email=text)
    return Student(row, name=text) if " " in text else Student(row, ids=(text,))


def _texts(table: Table, *headings: str, otherwise: int | None = None) -> list[str]:
    """Return a column's cells, or blanks if it is absent."""
    column = table.column(*headings)
    column = otherwise if column is None else column
    cells = ("" if column is None else row.cells[column] for row in table.rows)
    return [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in cells]  # pandas makes floats of ids.
