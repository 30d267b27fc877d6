"""Everything that an author should hear before students do."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.authoring import power
from grader.authoring.finding import Finding
from grader.authoring.reference_draws import check_reference_draws
from grader.authoring.trials import Trials
from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.installation import has_r_kernel
from grader.execute.runner import Runner
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.cells import Language
from grader.variation.hidden_data import HIDDEN_DATA
from grader.variation.other_data import STUDENT_DATA, for_student, generates
from grader.variation.secret import Secret
from grader.variation.variation import Variation


def validate(
    assignment: Assignment, language: Language | None, seeds: int, jobs: int
) -> Iterator[tuple[str, Finding]]:
    """Yield each finding under its heading, once known. A `language` leaves the other out."""
    chosen = [each for each in assignment.solutions if language in (None, each)]
    if not chosen:
        raise GraderError(
            f"{assignment.folder} has no solution to try. Add solution.py, .R, .ipynb or .Rmd."
        )
    assignment.key.prepare(mistakes=True)
    variations = _variations(assignment)
    hidden = next((variation.hidden for variation in variations if variation.hidden), None)
    yield from _under("Targets", check_reference_draws(assignment))
    if len(chosen) > 1 and not has_r_kernel():
        chosen.remove("r")
        yield "Solution", Finding("note", "The R solution was not tried: there is no R kernel.")
    expected = [notebooks.solved(assignment, each, DEFAULT_LOCALE) for each in chosen]
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(jobs)
        runner = Runner(not confinement_problem(), hidden=[assignment.folder], expected=expected)
        trials = Trials(assignment, stack.enter_context(runner).run, pool)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for each in chosen:
            yield from _under("Solution", trials.solution(each, seeds))
        for each in chosen:
            yield from _under("Starter", trials.starter(each))
        yield from _under("Chain lengths", power.chain_lengths(assignment, trials.efficiencies))
        yield from _under("Mistakes", power.untold_mistakes(assignment, trials.solved))
        yield from _under("Mistakes", power.lookalike_targets(assignment, hidden))
        for each in chosen:
            yield from _under("Mistakes", trials.mistakes(each))
        for variation in variations:
            yield from _under("Other data", _check_generator(assignment, variation.secret))
            for each in chosen:
                yield from _under("Other data", trials.other_data(each, variation))


def _variations(assignment: Assignment) -> list[Variation]:
    variations = []
    if generates(assignment, STUDENT_DATA):
        variations.append(Variation(Secret("for trials only")))
    if generates(assignment, HIDDEN_DATA):
        variations.append(Variation.of(assignment, None, rerun=True))
    return variations


def _check_generator(assignment: Assignment, secret: Secret | None) -> Iterator[Finding]:
    if secret:
        ids = ["a", *"abcdefgh"]
        first, again, *others = (for_student(assignment, id, secret).files for id in ids)
        if first != again:
            text = "student_data would give a student other data when graded. Draw only from `rng`."
            yield Finding("problem", text)
        elif first in others:
            yield Finding("note", "student_data gives several students the same data.")


def _under(heading: str, findings: Iterable[Finding]) -> Iterator[tuple[str, Finding]]:
    return ((heading, finding) for finding in findings)
