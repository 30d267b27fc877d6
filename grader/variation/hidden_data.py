"""Running a notebook again on data that students have not seen.

Only fixed sentences come out of that run. Its values, errors and outputs could show the data.
"""

from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.execute.job import Job
from grader.execute.run import Asking, Run
from grader.i18n import Message, say
from grader.questions.judgement import Judgement
from grader.questions.judging import judge, wanted
from grader.variation.typed_data import with_copies_replaced, with_typed_data_replaced
from grader.verdict import judge_draws

HIDDEN_DATA = "hidden_data"
DID_NOT_MOVE = "did-not-move"


def on_hidden_data(
    judgements: dict[str, Judgement], job: Job, run: Run, known: Assignment, hidden: Assignment
) -> Asking[dict[str, Judgement]]:
    """Return the judgements of the run on the known data, in the light of one on the hidden."""
    at_stake = [name for name, j in judgements.items() if j.status in ("pass", "inconclusive")]
    if not at_stake:
        return judgements
    hidden_job = _hidden_job(job, known, hidden)
    rerun = yield hidden_job
    again = yield from judge(hidden.key, hidden_job, rerun)
    doubted = [name for name in at_stake if again[name].status != "pass"]
    if not doubted:
        return judgements
    # The second run's answers, as if they had been given for the first run's data.
    answers = run.answers | {n: a for n, a in rerun.answers.items() if n in known.questions}
    as_before = yield from judge(known.key, job, replace(rerun, answers=answers))
    revised = dict(judgements)
    for name in doubted:
        first, second = judgements[name], again[name]
        if _stayed(first, second, as_before[name]):
            earlier = (other for other, j in revised.items() if j.mistake_id == DID_NOT_MOVE)
            revised[name] = _did_not_move(first, second, next(earlier, None))
        elif second.caused_by not in doubted and first.status == "pass":
            flag = _flag(name, second, rerun, hidden)
            revised[name] = replace(first, flags=(*first.flags, flag))
    return revised


def _hidden_job(job: Job, known: Assignment, hidden: Assignment) -> Job:
    """Return the job on the hidden data. Its seed stays, as will an answer that ignores them."""
    old, new, notebook = known.data, hidden.data, job.notebook
    if known.definition.typed_data:
        notebook = with_typed_data_replaced(notebook, old, new)
    files = with_copies_replaced(job.files, old, new) | new.files
    return replace(job, notebook=notebook, files=files, wanted=wanted(hidden.key, job.seed))


def _stayed(first: Judgement, second: Judgement, as_before: Judgement) -> bool:
    """Return whether the right answer moved with the data, and the student's did not."""
    if not (first.evidence and second.evidence and first.evidence.should_move(second.evidence)):
        return False
    still_fits = as_before.status == "pass" and second.status == "fail"
    return still_fits or first.evidence.is_unchanged(second.evidence)


def _did_not_move(first: Judgement, second: Judgement, cause: str | None) -> Judgement:
    finding = say(
        "This answer did not move with the data. We ran your notebook again on other data, for "
        "which the right answer is different, and yours stayed where it was."
    )
    return Judgement(
        "fail",
        (finding,),
        mistake_id=DID_NOT_MOVE,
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
    if second.mistake_id:
        return say(
            "On the hidden data, this answer is wrong, and shows the mistake `{mistake}`.",
            mistake=second.mistake_id,
        )
    return say("On the hidden data, this answer is wrong. A step or a range may no longer suit.")


def _other_target(name: str, second: Judgement, hidden: Assignment) -> str | None:
    """Return another question whose target these draws follow, if there is one."""
    references = hidden.key.shared_references()
    if second.draws is None or name not in references:
        return None
    for other, reference in references.items():
        alike = other != name and reference.target.names == second.draws.target.names
        if alike and judge_draws(second.draws.chains, reference.target):
            return other
    return None
