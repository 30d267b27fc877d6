"""Running a notebook again on data that students have not seen.

Only fixed sentences come out of that run. Its values, errors and outputs could show the data.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grader.assignment.assignment import Assignment
from grader.assignment.data import Data
from grader.assignment.folder_key import FolderKey
from grader.assignment.questions import DrawsQuestion
from grader.execute.job import Job
from grader.execute.run import Run
from grader.i18n import Message, say
from grader.score.judge import judge, wanted
from grader.score.judgement import Judgement
from grader.variation.typed_data import with_copies_replaced, with_typed_data_replaced
from grader.verdict import SummaryVerdict, Verdict, judge_draws, ks_distance

HIDDEN_DATA = "hidden_data"
DID_NOT_MOVE = "did-not-move"
LEAST_MOVE = 0.15
"""In KS distance: three times the error that a passing chain may have."""
LEAST_MOVE_IN_ERRORS = 4
"""For a summary, in the Monte Carlo errors of the student's draws."""


def at_stake(judgements: Mapping[str, Judgement]) -> list[str]:
    return [name for name, j in judgements.items() if j.status in ("pass", "inconclusive")]


def hidden_job(job: Job, known: Assignment, hidden: Assignment) -> Job:
    """With the first run's seed, so that an answer that ignores the data comes out the same."""
    old, new, notebook = _data(known), _data(hidden), job.notebook
    if known.definition.typed_data:
        notebook = with_typed_data_replaced(notebook, old, new)
    files = with_copies_replaced(job.files, old, new) | new.files
    return replace(job, notebook=notebook, files=files, wanted=wanted(hidden, job.seed))


def with_rerun(
    judgements: Mapping[str, Judgement],
    job: Job,
    runs: tuple[Run, Run],
    assignments: tuple[Assignment, Assignment],
) -> dict[str, Judgement]:
    """The first run's judgements, in the light of the second. Pairs are (known, hidden)."""
    (run, rerun), (known, hidden) = runs, assignments
    again = judge(hidden, job.notebook, rerun, job.seed)
    doubted = [name for name in at_stake(judgements) if again[name].status != "pass"]
    if not doubted:
        return dict(judgements)
    # The second run's answers, as if they had been given for the first run's data.
    answers = run.answers | {n: a for n, a in rerun.answers.items() if n in known.questions}
    as_before = judge(known, job.notebook, replace(rerun, answers=answers), job.seed)
    revised = dict(judgements)
    for name in doubted:
        first, second = judgements[name], again[name]
        still_fits = as_before[name].status == "pass" and second.status == "fail"
        if _should_move(first, second) and (still_fits or _is_unchanged(first, second)):
            earlier = (other for other, j in revised.items() if j.mistake == DID_NOT_MOVE)
            revised[name] = _did_not_move(first, second, next(earlier, None))
        elif second.caused_by not in doubted and first.status == "pass":
            flag = _flag(name, second, rerun, hidden)
            revised[name] = replace(first, flags=(*first.flags, flag))
    return revised


def _data(assignment: Assignment) -> Data:
    assert isinstance(assignment.key, FolderKey)
    return assignment.key.data


def _should_move(first: Judgement, second: Judgement) -> bool:
    """Whether the right answer differs enough between the data sets to hold anyone to it."""
    match first.evidence, second.evidence:
        case Verdict() as one, Verdict() as other:
            return ks_distance(one.target, other.target) >= LEAST_MOVE
        case SummaryVerdict() as one, SummaryVerdict() as other:
            moved = np.abs(one.expected - other.expected)
            return bool((moved > LEAST_MOVE_IN_ERRORS * one.error + 1e-9 * abs(one.expected)).any())
    # Numbers and functions have no noise: to pass for one data set and fail for the other is proof.
    return second.evidence is not None


def _is_unchanged(first: Judgement, second: Judgement) -> bool:
    match first.evidence, second.evidence:
        case Verdict() as one, Verdict() as other:
            return np.array_equal(np.concatenate(one.given), np.concatenate(other.given or [[]]))
        case SummaryVerdict() as one, SummaryVerdict() as other:
            return np.array_equal(one.given, other.given)
    return False


def _did_not_move(first: Judgement, second: Judgement, cause: str | None) -> Judgement:
    finding = say(
        "This answer did not move with the data. We ran your notebook again on other data, for "
        "which the right answer is different, and yours stayed where it was."
    )
    return Judgement(
        "fail",
        (finding,),
        mistake=DID_NOT_MOVE,
        reading=first.reading,
        evidence=first.evidence,
        follows_through=second.follows_through,
        caused_by=cause,
        flags=first.flags,
    )


def _flag(name: str, second: Judgement, rerun: Run, hidden: Assignment) -> Message:
    if second.status == "missing" or second.cell is not None:
        if rerun.problem:
            return say("On the hidden data, the run was cut short before this answer.")
        return say("On the hidden data, an error kept this answer from being set.")
    if second.status == "inconclusive":
        return say("On the hidden data, there were too few effective draws to tell.")
    if other := _other_target(name, second, hidden):
        return say(
            "On the hidden data, these draws follow the target of `{other}` instead of their own. "
            "The prior may have been ignored.",
            other=other,
        )
    if second.mistake:
        return say(
            "On the hidden data, this answer is wrong, and shows the mistake `{mistake}`.",
            mistake=second.mistake,
        )
    return say("On the hidden data, this answer is wrong. A step or a range may no longer suit.")


def _other_target(name: str, second: Judgement, hidden: Assignment) -> str | None:
    question, verdict = hidden.questions[name], second.evidence
    if not (isinstance(question, DrawsQuestion) and isinstance(verdict, Verdict)):
        return None
    for other, sibling in hidden.questions.items():
        alike = isinstance(sibling, DrawsQuestion) and sibling.parameters == question.parameters
        if alike and other != name and judge_draws(verdict.chains, hidden.key.target(other)):
            return other
    return None
