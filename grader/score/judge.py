"""What to ask of a notebook, and the judgement of everything that it answered."""

from collections.abc import Mapping
from dataclasses import replace

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Placeholder
from grader.assignment.assignment import Assignment
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    SummaryQuestion,
    WrittenQuestion,
)
from grader.execute.job import Probe
from grader.execute.run import Run
from grader.i18n import say
from grader.notebook.cells import Notebook
from grader.score.abc import judge_abc
from grader.score.abc_summary import summary_probe
from grader.score.draws import judge_chain, judge_statistic
from grader.score.functions import judge_function
from grader.score.judgement import Judgement
from grader.score.missing import blamed_cell, judge_missing
from grader.score.numbers import judge_numbers
from grader.score.written import collect_written

_SYMPTOMS = ("shifted", "too-wide", "too-narrow", "wrong-dependence", "not-converged", "stuck")
"""Findings that describe draws, and leave open why they came out so."""


def wanted(assignment: Assignment, seed: int) -> dict[str, Probe | None]:
    """The variables to bring out of the kernel, and where to call those that are functions."""
    variables: dict[str, Probe | None] = dict.fromkeys(assignment.questions)
    for name, question in assignment.questions.items():
        if isinstance(question, FunctionQuestion):
            variables[name] = Probe(assignment.key.probe_points(name, seed))
        elif isinstance(question, AbcQuestion):
            variables[question.summary] = summary_probe(assignment.key, name)
            variables[question.tolerance] = None
    return variables


def judge(assignment: Assignment, notebook: Notebook, run: Run, seed: int) -> dict[str, Judgement]:
    """A judgement for each question. `seed` is the one that `wanted` was given."""
    judgements: dict[str, Judgement] = {}
    for name in assignment.questions:
        try:
            judgement = _judge_one(name, assignment, notebook, run, seed, judgements)
        except UnreadableAnswer as error:
            judgement = Judgement("fail", (error.message,))
        if judgement.mistake:  # `off-by-one.both-ends` is one form of `off-by-one`.
            judgement = replace(judgement, mistake=judgement.mistake.partition(".")[0])
        if judgement.status not in ("pass", "manual"):
            judgement = replace(judgement, cell=blamed_cell(name, notebook, run))
            cause = _first_cause(name, judgement, assignment, judgements)
            judgement = replace(judgement, caused_by=cause)
        judgements[name] = judgement
    return judgements


def _judge_one(
    name: str,
    assignment: Assignment,
    notebook: Notebook,
    run: Run,
    seed: int,
    earlier: Mapping[str, Judgement],
) -> Judgement:
    value = run.value(name)
    question = assignment.questions[name]
    if type(question) is WrittenQuestion:
        return collect_written(name, value, notebook)
    if isinstance(value, Placeholder):
        return judge_missing(name, assignment, notebook, run)
    match question:
        case DrawsQuestion():
            return judge_chain(name, question, value, assignment)
        case AbcQuestion():
            return judge_abc(name, question, run, assignment)
        case SummaryQuestion():
            return judge_statistic(name, question, value, assignment, earlier)
        case NumberQuestion():
            return judge_numbers(name, question, value, assignment)
        case FunctionQuestion():
            points = assignment.key.probe_points(name, seed)
            return judge_function(name, question, value, assignment, points)
    # All that is left is a hidden question, as a student's targets file has it.
    return Judgement("manual", (say("Only your instructor can check this answer."),))


def _first_cause(
    name: str, judgement: Judgement, assignment: Assignment, earlier: Mapping[str, Judgement]
) -> str | None:
    """The earliest question whose trouble accounts for this one's."""
    question = assignment.questions[name]
    unexplained = judgement.mistake in (None, *_SYMPTOMS)
    alike = [other for other, j in earlier.items() if j.mistake == judgement.mistake]
    causes = [] if unexplained else alike
    if (
        isinstance(question, SummaryQuestion)
        and not any(earlier[draws].status == "pass" for draws in question.of)
        and (judgement.status != "missing" or judgement.cell is not None)
    ):
        causes += question.of if judgement.follows_through or not judgement.mistake else ()
    if unexplained and (judgement.status == "fail" or judgement.cell is not None):
        # Draws that show a symptom were made, so an absent answer had no part in it.
        faulty = ("fail",) if judgement.mistake else ("fail", "missing")
        causes += [d for d in question.depends_on if earlier[d].status in faulty]
    return (earlier[causes[0]].caused_by or causes[0]) if causes else None
