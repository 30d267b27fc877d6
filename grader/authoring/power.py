"""How long a chain must be, and what a chain of that length cannot show."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Function, Text
from grader.arrays import Floats
from grader.assignment.assignment import Assignment
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    SummaryQuestion,
)
from grader.authoring.finding import Finding
from grader.execute.run import Answer
from grader.score.functions import judge_function
from grader.score.numbers import judge_numbers
from grader.verdict import Statistic, TargetTable, judge_draws, judge_summary, ks_distance
from grader.verdict.estimators import exact
from grader.verdict.judge import ENOUGH_ESS
from grader.verdict.rule import LEAST_ESS

_TRIES = 5


def chain_lengths(
    assignment: Assignment, efficiencies: Mapping[str, Sequence[tuple[int, float]]]
) -> Iterator[Finding]:
    """`efficiencies` has the count and the effective size of the solution's draws, for each run."""
    for name, runs in efficiencies.items():
        size, ess = np.median(runs, axis=0)
        burn_in = getattr(assignment.questions[name], "burn_in", 0)
        enough, least = (_rounded_up(burn_in + n * size / ess) for n in (ENOUGH_ESS, LEAST_ESS))
        yield Finding(
            "ok",
            f"{name}: about {enough:,} draws pass all but always, and fewer than {least:,} hardly "
            f"ever, with a sampler like the solution's ({size:,.0f} draws worth {ess:,.0f}).",
        )


def untold_mistakes(assignment: Assignment, solved: Mapping[str, Answer]) -> Iterator[Finding]:
    """`solved` are the solution's answers, for its ABC settings."""
    for id, mistake in assignment.definition.mistakes.items():
        blind = {name: _blindness(assignment, name, id, solved) for name in mistake.leads_to}
        told = ", ".join(name for name, why in blind.items() if why is None)
        untold = ", ".join(f"{name}{why}" for name, why in blind.items() if why is not None)
        if not untold:
            yield Finding("ok", f"{id}: shows in {told}.")
        else:
            rest = f"It shows in {told}." if told else "No listed answer shows it."
            yield Finding("note", f"{id}: cannot be told from the right {untold}. {rest}")


def lookalike_targets(assignment: Assignment, hidden: Assignment | None) -> Iterator[Finding]:
    """Pairs of questions for which the same draws would do, though their targets differ."""
    questions = {n: q for n, q in assignment.questions.items() if isinstance(q, DrawsQuestion)}
    for one, other in combinations(questions, 2):
        right, wrong = assignment.key.target(one), assignment.key.target(other)
        if right.names != wrong.names or wrong is right or _can_tell(wrong, right):
            continue
        text = (
            f"{one} and {other} differ by KS {ks_distance(right, wrong):.2f}, so the draws alone "
            "cannot show which was sampled."
        )
        if hidden:
            distance = ks_distance(hidden.key.target(one), hidden.key.target(other))
            text += f" On the hidden data they differ by {distance:.2f}."
        yield Finding("note", text)


def _blindness(
    assignment: Assignment, name: str, id: str, solved: Mapping[str, Answer]
) -> str | None:
    """None if the mistaken answer fails; else what to add to its name in the report."""
    key, question = assignment.key, assignment.questions[name]
    match question:
        case DrawsQuestion():
            right, wrong = key.target(name), key.target(name, id)
        case AbcQuestion():
            if not (settings := _abc_settings(question, solved)):
                return " (not tried: the solution names no summary)"
            right, wrong = key.abc_posterior(name, settings), key.abc_posterior(name, settings, id)
        case _:
            return "" if _passes(assignment, name, id) else None
    return None if _can_tell(wrong, right) else f" (KS {ks_distance(right, wrong):.2f})"


def _passes(assignment: Assignment, name: str, id: str) -> bool:
    key = assignment.key
    try:
        match question := assignment.questions[name]:
            case NumberQuestion():
                numbers = Array(key.numbers(name, id)[0])
                return judge_numbers(name, question, numbers, assignment).status == "pass"
            case FunctionQuestion():
                points = key.probe_points(name, 0)
                function = Function(key.function_values(name, points, id))
                return judge_function(name, question, function, assignment, points).status == "pass"
    except UnreadableAnswer:
        return False
    assert isinstance(question, SummaryQuestion)
    right, wrong = key.target(question.of[0]), key.mistaken_summary(name, id)
    column = right.names.index(question.parameter) if question.parameter else 0
    statistic = Statistic(question.kind, question.level, question.above)
    given = exact(statistic, wrong.margins[column]) if isinstance(wrong, TargetTable) else wrong
    draws = judge_draws([_sample(right, 0)], right, independent=True)
    return judge_summary(given, statistic, column, right, draws).status == "pass"


def _abc_settings(question: AbcQuestion, solved: Mapping[str, Answer]) -> tuple[str, float] | None:
    match solved.get(question.summary), solved.get(question.tolerance):
        case Answer(Text(summary)), Answer(Array(tolerance)):
            return summary.strip().lower(), float(tolerance.flat[0])
    return None


def _can_tell(wrong: TargetTable, right: TargetTable) -> bool:
    """Whether enough draws from the wrong target fail, try after try."""
    verdicts = (judge_draws([_sample(wrong, n)], right, independent=True) for n in range(_TRIES))
    return all(verdict.status == "fail" for verdict in verdicts)


def _sample(target: TargetTable, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    if len(target.margins) == 1:
        return target.margins[0].ppf(rng.random(ENOUGH_ESS))[:, None]
    return rng.choice(target.draws, min(ENOUGH_ESS, len(target.draws)), replace=False)


def _rounded_up(count: float) -> int:
    unit = 10 ** max(0, int(math.log10(count)) - 1)
    return int(math.ceil(count / unit) * unit)
