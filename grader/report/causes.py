"""Failures traced to their first cause: a wrong likelihood is one mistake, not seven."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from grader.questions.judgement import Judgement
from grader.records import Graded, QuestionRecord


@dataclass(frozen=True)
class Cause:
    source: int | str
    """A cell that failed, or the question at the start of a run of failures."""
    questions: tuple[str, ...]
    """All that it spoiled."""
    points: float
    """What that cost."""


def first_cause(name: str, judgements: Mapping[str, Judgement]) -> int | str:
    """Return the cell or the question to which a failure goes back, which may be itself."""
    judgement = judgements[name]
    if judgement.caused_by:
        return first_cause(judgement.caused_by, judgements)
    return name if judgement.cell is None else judgement.cell


def needs_fixing(question: QuestionRecord) -> bool:
    excused = question.marked and question.score == question.max_score
    return question.status not in ("pass", "manual") and not excused


def causes(graded: Graded) -> list[Cause]:
    """Return what to fix, in order: failing cells from the top, then the costliest mistakes."""
    records = graded.record.questions
    spoiled: dict[int | str, list[str]] = defaultdict(list)
    for name in graded.judgements:
        if needs_fixing(records[name]):
            spoiled[first_cause(name, graded.judgements)].append(name)
    found = [
        Cause(source, tuple(names), sum(_lost(records[name]) for name in names))
        for source, names in spoiled.items()
    ]
    return sorted(found, key=_urgency)


def _lost(question: QuestionRecord) -> float:
    return max(0.0, question.max_score - (question.score or 0.0))


def _urgency(cause: Cause) -> tuple[int, float]:
    return (0, cause.source) if isinstance(cause.source, int) else (1, -cause.points)
