"""Building an assignment's right answers ahead of their use."""

from grader.assignment.assignment import Assignment
from grader.assignment.questions import AbcQuestion, DrawsQuestion, FunctionQuestion, NumberQuestion


def prepare(assignment: Assignment) -> None:
    """So that a fault in the definition shows before any notebook runs. The key keeps them."""
    key = assignment.key
    for name, question in assignment.questions.items():
        match question:
            case DrawsQuestion():
                key.target(name)
            case NumberQuestion():
                key.numbers(name)
            case FunctionQuestion():
                key.function_values(name, key.probe_points(name, 0))
            case AbcQuestion():
                key.abc_trials(name)
                key.abc_posterior(name)
