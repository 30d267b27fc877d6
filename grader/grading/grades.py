"""`grades.csv`. A blank cell is a score that is not known yet, never a zero."""

from collections.abc import Collection

from grader.score.records import ClassRecord
from grader.spreadsheets import write_csv


def grades_csv(record: ClassRecord, questions: Collection[str]) -> bytes:
    header = ["id", "name", "status", "score", "max_score", "pending", "late_penalty", *questions]
    rows = [
        [
            *(
                one.id,
                one.name,
                one.status,
                one.score,
                one.max_score,
                one.pending,
                one.late_penalty,
            ),
            *(one.questions[name].score if one.questions else None for name in questions),
        ]
        for one in record.submissions
    ]
    # Excel needs the BOM only for accents, and scripts stumble over it.
    return write_csv([header, *rows], bom=not str([header, *rows]).isascii())
