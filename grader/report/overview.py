"""The figures of the class page."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from grader.assignment.assignment import Assignment
from grader.plots.canvas import Plot
from grader.questions.judgement import Advice
from grader.records import ClassRecord
from grader.report.attention import Concern, concerns
from grader.report.cohort import DrawsOutline, StudentDensity, overlay
from grader.report.labels import STATUSES, shown_status

_MOST_BARS = 20


@dataclass(frozen=True)
class ScoreBar:
    low: float
    """It counts the scores from here up to the next bar's."""
    count: int


@dataclass(frozen=True)
class QuestionRates:
    name: str
    counts: dict[str, int]
    """By status."""
    passed: float | None
    """The share of the graded submissions; None for a question that is marked by hand."""


@dataclass(frozen=True)
class CommonMistake:
    section: Advice
    questions: tuple[str, ...]
    students: tuple[str, ...]


@dataclass(frozen=True)
class Overview:
    title: str
    max_score: float
    median: float | None
    mean: float | None
    pending: float
    scores: list[ScoreBar]
    rates: list[QuestionRates]
    mistakes: list[CommonMistake]
    concerns: list[Concern]
    plots: list[Plot]


def overview(
    record: ClassRecord, outlines: Mapping[str, DrawsOutline], assignment: Assignment, locale: str
) -> Overview:
    scores = [one.score for one in record.submissions if one.score is not None]
    signatures = {
        one.id: signature
        for one in record.submissions
        if (signature := outlines.get(one.id, DrawsOutline()).signature)
    }
    return Overview(
        assignment.sheet(locale).title,
        assignment.max_score,
        statistics.median(scores) if scores else None,
        statistics.fmean(scores) if scores else None,
        sum(one.pending for one in record.submissions),
        _score_bars(scores, assignment.max_score),
        [
            _rates(record, name, question.automatic)
            for name, question in assignment.questions.items()
        ],
        _mistakes(record, assignment, locale),
        concerns(record, signatures),
        _overlays(record, outlines, list(assignment.questions)),
    )


def _score_bars(scores: list[float], max_score: float) -> list[ScoreBar]:
    top = max([max_score, *scores]) or 1.0
    power = 10.0 ** math.floor(math.log10(top / _MOST_BARS))
    step = next(power * n for n in (1, 2, 5, 10) if top / (power * n) <= _MOST_BARS)
    counts = Counter(int(max(score, 0) / step + 1e-9) for score in scores)
    return [ScoreBar(n * step, counts[n]) for n in range(int(top / step + 1e-9) + 1)]


def _rates(record: ClassRecord, name: str, automatic: bool) -> QuestionRates:
    graded = [one for one in record.submissions if one.score is not None]
    answers = [one.questions[name] for one in graded if name in one.questions]
    counts = Counter(map(shown_status, answers))
    counts["missing"] += len(graded) - len(answers)
    passed = sum(q.score == q.max_score if q.marked else q.status == "pass" for q in answers)
    return QuestionRates(
        name,
        {status: counts[status] for status in STATUSES if counts[status]},
        passed / len(graded) if graded and automatic else None,
    )


def _mistakes(record: ClassRecord, assignment: Assignment, locale: str) -> list[CommonMistake]:
    """Return the mistakes, commonest first. A student counts once, whatever it spoiled."""
    first_seen: dict[str, dict[str, str]] = defaultdict(dict)
    for one in record.submissions:
        for name, question in one.questions.items():
            if question.mistake:
                first_seen[question.mistake].setdefault(one.id, name)
    found = [
        CommonMistake(assignment.advice(id, locale), tuple(dict.fromkeys(at.values())), tuple(at))
        for id, at in first_seen.items()
    ]
    return sorted(found, key=lambda mistake: -len(mistake.students))


def _overlays(
    record: ClassRecord, outlines: Mapping[str, DrawsOutline], names: list[str]
) -> list[Plot]:
    entries: dict[tuple[str, str], list[StudentDensity]] = defaultdict(list)
    for name in names:
        for one in record.submissions:
            for parameter, drawn in (
                outlines.get(one.id, DrawsOutline()).draws.get(name, {}).items()
            ):
                status = one.questions[name].status
                if status in ("pass", "fail", "inconclusive"):
                    entries[name, parameter].append(StudentDensity(one.name, status, drawn))
    return [overlay(*key, drawn) for key, drawn in entries.items()]
