"""How long a chain must be, and what a chain of that length cannot show."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from grader.assignment.assignment import Assignment
from grader.authoring.finding import Finding
from grader.execute.run import Run
from grader.verdict import ks_distance
from grader.verdict.judge import ENOUGH_ESS, can_tell, rounded_up
from grader.verdict.rule import LEAST_ESS


def chain_lengths(
    assignment: Assignment, efficiencies: Mapping[str, Sequence[tuple[int, float]]]
) -> Iterator[Finding]:
    """Yield how many draws each question needs, from the solution's (count, ESS) in each run."""
    for name, runs in efficiencies.items():
        size, ess = np.median(runs, axis=0)
        reference = assignment.questions[name].reference(assignment.key)
        burn_in = reference.burn_in if reference else 0
        enough, least = (rounded_up(burn_in + n * size / ess) for n in (ENOUGH_ESS, LEAST_ESS))
        yield Finding(
            "ok",
            f"{name}: about {enough:,} draws pass all but always, and fewer than {least:,} hardly "
            f"ever, with a sampler like the solution's ({size:,.0f} draws worth {ess:,.0f}).",
        )


def untold_mistakes(assignment: Assignment, solution: Run) -> Iterator[Finding]:
    """Yield, for each known mistake, which answers show it. `solution` is a run of the solution."""
    key = assignment.key
    for id, mistake in assignment.definition.mistakes.items():
        blind = {
            name: key.automatic[name].why_untold(key, id, solution) for name in mistake.leads_to
        }
        told = ", ".join(name for name, why in blind.items() if why is None)
        untold = ", ".join(f"{name}{why}" for name, why in blind.items() if why is not None)
        if not untold:
            yield Finding("ok", f"{id}: shows in {told}.")
        else:
            rest = f"It shows in {told}." if told else "No listed answer shows it."
            yield Finding("note", f"{id}: cannot be told from the right {untold}. {rest}")


def lookalike_targets(assignment: Assignment, hidden: Assignment | None) -> Iterator[Finding]:
    """Yield a note on each pair of questions whose different targets the same draws would pass."""
    references = assignment.key.shared_references()
    on_hidden = hidden.key.shared_references() if hidden else {}
    for one, other in combinations(references, 2):
        right, wrong = references[one].target, references[other].target
        if right.names != wrong.names or wrong is right or can_tell(wrong, right):
            continue
        text = (
            f"{one} and {other} differ by KS {ks_distance(right, wrong):.2f}, so the draws alone "
            "cannot show which was sampled."
        )
        if hidden:
            distance = ks_distance(on_hidden[one].target, on_hidden[other].target)
            text += f" On the hidden data they differ by {distance:.2f}."
        yield Finding("note", text)
