"""What to ask of a notebook, and the judgement of everything that it answered."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from grader.answers.unreadable import UnreadableAnswer
from grader.execute.job import Job, Probe
from grader.execute.run import Asking, Run
from grader.questions.judgement import Judgement
from grader.questions.missing import blamed_cell, judge_missing
from grader.questions.mistakes import SYMPTOMS, reported_as
from grader.questions.question import Attempt, Key, NotRunYet, Question


def wanted(key: Key, seed: int, names: Iterable[str] | None = None) -> dict[str, Probe | None]:
    """Return the variables that these questions, or all, need of a kernel, with any probes."""
    questions = [key.questions[name] for name in names or key.questions]
    variables: dict[str, Probe | None] = {question.name: None for question in questions}
    for question in questions:
        variables |= dict.fromkeys(question.declarations) | question.probes(key, seed)
    return variables


def judge(key: Key, job: Job, run: Run) -> Asking[dict[str, Judgement]]:
    """Return a judgement of each question that the job asked for, after any follow-ups."""
    attempt = Attempt(key, job, run)
    for name, question in key.questions.items():
        while name in job.wanted and name not in attempt.earlier:
            try:
                attempt.earlier[name] = _traced(_judge_one(question, attempt), question, attempt)
            except NotRunYet as asked:
                attempt.follow_ups[asked.job.digest] = yield asked.job
    return attempt.earlier


def _judge_one(question: Question, attempt: Attempt) -> Judgement:
    if attempt.run.is_unset(question.name) and not question.in_prose:
        return judge_missing(question.name, attempt.job.notebook, attempt.run)
    try:
        return question.judge(attempt)
    except UnreadableAnswer as error:
        return Judgement("fail", (error.message,))


def _traced(judgement: Judgement, question: Question, attempt: Attempt) -> Judgement:
    """Return the judgement with the cell and the earlier question that its trouble goes back to."""
    if judgement.mistake_id:
        judgement = replace(judgement, mistake_id=reported_as(judgement.mistake_id))
    if judgement.status in ("pass", "manual"):
        return judgement
    cell = blamed_cell(question.name, attempt.job.notebook, attempt.run)
    judgement = replace(judgement, cell=cell)
    return replace(judgement, caused_by=_first_cause(judgement, question, attempt.earlier))


def _first_cause(
    judgement: Judgement, question: Question, earlier: Mapping[str, Judgement]
) -> str | None:
    """Return the earliest question whose trouble accounts for this one's."""
    mistake = judgement.mistake_id
    unexplained = mistake in (None, *SYMPTOMS)
    causes = (
        [] if unexplained else [name for name in earlier if earlier[name].mistake_id == mistake]
    )
    if (
        not any(earlier[source].status == "pass" for source in question.computed_from)
        and (judgement.status != "missing" or judgement.cell is not None)
        and (judgement.follows_through or not mistake)
    ):
        causes += question.computed_from
    if unexplained and (judgement.status == "fail" or judgement.cell is not None):
        # Draws that show a symptom were made, so an absent answer had no part in it.
        faulty = ("fail",) if mistake else ("fail", "missing")
        causes += [name for name in question.depends_on if earlier[name].status in faulty]
    return (earlier[causes[0]].caused_by or causes[0]) if causes else None
