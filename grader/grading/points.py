"""Points for judgements, by the assignment's rubric."""

from grader.assignment.assignment import Assignment
from grader.assignment.definition import Rubric
from grader.execute.run import Run
from grader.questions.judgement import Judgement
from grader.questions.missing import candidates
from grader.records import QuestionRecord, SubmissionRecord


def question_records(
    assignment: Assignment, judgements: dict[str, Judgement], run: Run, locale: str
) -> dict[str, QuestionRecord]:
    records = {}
    for name, judgement in judgements.items():
        points = assignment.questions[name].points
        share = _share(judgement, assignment.definition.rubric)
        records[name] = QuestionRecord(
            status=judgement.status,
            score=None if share is None else round(share * points, 6),
            max_score=points,
            message=" ".join(finding.text(locale) for finding in judgement.findings),
            mistake=judgement.mistake_id,
            caused_by=judgement.caused_by,
            flags=tuple(flag.text(locale) for flag in judgement.flags),
            candidates=candidates(name, assignment.key, run)
            if judgement.status == "missing"
            else (),
        )
    return records


def _share(judgement: Judgement, rubric: Rubric) -> float | None:
    match judgement.status:
        case "pass":
            return 1.0
        case "inconclusive":
            return rubric.inconclusive
        case "manual":
            return None
    return rubric.follow_through if judgement.follows_through else 0.0


def totalled(record: SubmissionRecord, late_share: float = 0.0) -> SubmissionRecord:
    """Return the record with its totals worked out, less the share lost for lateness."""
    questions = record.questions.values()
    earned = sum(question.score or 0.0 for question in questions)
    penalty = round(earned * late_share, 6)
    return record.model_copy(
        update={
            "score": None if record.status == "not_graded" else round(earned - penalty, 6),
            "pending": sum((q.max_score for q in questions if q.score is None), 0.0),
            "late_penalty": penalty,
        }
    )
