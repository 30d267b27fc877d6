"""Building an assignment's answers ahead of their use."""

from grader.assignment.assignment import Assignment
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    SummaryQuestion,
)


def prepare(assignment: Assignment, mistakes: bool = False) -> None:
    """So that a fault in the definition shows before any notebook runs. The key keeps them."""
    for name in assignment.questions:
        for mistake in [None, *(assignment.definition.mistakes_of(name) if mistakes else ())]:
            _build(assignment, name, mistake)


def _build(assignment: Assignment, name: str, mistake: str | None) -> None:
    key = assignment.key
    match assignment.questions[name]:
        case DrawsQuestion():
            key.target(name, mistake)
        case NumberQuestion():
            key.numbers(name, mistake)
        case FunctionQuestion():
            key.function_values(name, key.probe_points(name, 0), mistake)
        case SummaryQuestion() if mistake:
            key.mistaken_summary(name, mistake)
        case AbcQuestion() if not mistake:  # A mistake's target depends on the student's settings.
            key.abc_trials(name)
            key.abc_posterior(name)
