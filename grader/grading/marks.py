"""`marks.csv`: the instructor's own scores and comments."""

import math
from collections.abc import Collection
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.files import write_whole
from grader.records import QuestionRecord, SubmissionRecord
from grader.spreadsheets import Row, Table, read_table, write_csv
from grader.text import known_spelling

HEADER = ("id", "question", "score", "out_of", "comment", "answer", "version")
LONGEST_ANSWER = 10_000
"""Characters copied into the sheet, whose cells hold no more than three times that."""


@dataclass(frozen=True)
class Mark:
    score: float | None = None
    out_of: float | None = None
    """The question's points when it was marked, so that a mark keeps its share if they change."""
    comment: str = ""
    answer: str = ""
    """What the student wrote, to read while marking in a spreadsheet."""
    version: str = ""
    """The fingerprint of the submission that was marked."""
    extra: tuple[str, ...] = ()
    """Cells of the instructor's own columns."""

    @property
    def is_given(self) -> bool:
        return self.score is not None or bool(self.comment)


@dataclass
class Marks:
    rows: dict[tuple[str, str], Mark] = field(default_factory=dict)
    """By (id, question). Rows of students or questions that are gone are kept."""
    extra_header: tuple[str, ...] = ()

    @property
    def given(self) -> list[tuple[str, str]]:
        return [key for key, mark in self.rows.items() if mark.is_given]

    def applied(self, record: SubmissionRecord) -> SubmissionRecord:
        """Return the record with its marks in place of automatic scores, and its totals stale."""
        questions = {
            name: _marked(question, self.rows.get((record.id, name), Mark()), record.fingerprint)
            for name, question in record.questions.items()
        }
        return record.model_copy(update={"questions": questions})

    def offer(self, record: SubmissionRecord, written: dict[str, str]) -> None:
        """Keep a row ready for each written answer, and stamp rows that were added by hand."""
        for name, question in record.questions.items():
            mark = self.rows.get((record.id, name))
            if mark is None and name not in written:
                continue
            mark = mark or Mark()
            self.rows[record.id, name] = replace(
                mark,
                out_of=(mark.score is not None and mark.out_of) or question.max_score,
                answer=written.get(name, "")[:LONGEST_ANSWER].strip(),
                version=(mark.is_given and mark.version) or record.fingerprint,
            )

    def write(self, path: Path) -> None:
        blank = ("",) * len(self.extra_header)
        rows = [
            (*key, *astuple(mark)[:-1], *(mark.extra or blank)) for key, mark in self.rows.items()
        ]
        write_whole(path, write_csv([(*HEADER, *self.extra_header), *rows]))


def _marked(question: QuestionRecord, mark: Mark, fingerprint: str) -> QuestionRecord:
    if not mark.is_given:
        return question
    score = question.score
    if mark.score is not None:
        score = round(mark.score * (question.max_score / mark.out_of if mark.out_of else 1), 6)
    return question.model_copy(
        update={
            "score": score,
            "marked": mark.score is not None,
            "comment": mark.comment,
            "mark_outdated": mark.version not in ("", fingerprint),
        }
    )


def read_marks(path: Path, assignment: Assignment, ids: Collection[str]) -> Marks:
    if not path.exists():
        return Marks()
    table = read_table(path, expect=("question",))
    id_column, question_column, _ = table.required_columns(*HEADER[:3])
    ours = {table.column(name) for name in HEADER}
    extra = [column for column in range(len(table.header)) if column not in ours]
    marks = Marks(extra_header=tuple(table.header[column] for column in extra))
    for row in table.rows:
        id = known_spelling(row.cells[id_column], ids)
        name = known_spelling(row.cells[question_column], assignment.questions)
        mark = replace(_mark(table, row), extra=tuple(row.cells[column] for column in extra))
        question = assignment.questions.get(name)
        if mark.out_of is not None and not 0 <= mark.out_of < math.inf:
            raise table.error(row, f"out_of is {mark.out_of:g}.", "Give the question's points.")
        most = mark.out_of or (question.points if question else math.inf)
        if mark.score is not None and not 0 <= mark.score <= most:
            raise table.error(row, f"the score is {mark.score:g}.", f"Give one from 0 to {most:g}.")
        earlier = marks.rows.get((id, name), Mark())
        if earlier.is_given and mark.is_given:
            raise table.error(row, f"{name} of {id} is marked twice.", "Keep one row.")
        marks.rows[id, name] = earlier if earlier.is_given else mark
    return marks


def _mark(table: Table, row: Row) -> Mark:
    def number(name: str) -> float | None:
        return None if (column := table.column(name)) is None else table.number(row, column)

    def text(name: str) -> str:
        return "" if (column := table.column(name)) is None else row.cells[column]

    return Mark(number("score"), number("out_of"), text("comment"), text("answer"), text("version"))
