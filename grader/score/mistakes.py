"""Mistakes that need no list in the assignment, and the words for any mistake."""

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Section
from grader.i18n import say
from grader.verdict import GENERIC_MISTAKES, GenericMistake

_OF_FORMULAS = {
    "not-log": GenericMistake(
        say("The logarithm is missing"),
        say(
            "The function returns the density itself. Return its logarithm, and add logarithms "
            "instead of multiplying densities, whose product soon underflows to zero."
        ),
    ),
    "negative-log-density": GenericMistake(
        say("The sign is reversed"),
        say(
            "The function returns minus the log density, as an optimiser would want it. Likelier "
            "values must give larger numbers."
        ),
    ),
    "scaled-log-density": GenericMistake(
        say("The log density is multiplied by a constant"),
        say(
            "Adding a constant is harmless, but a factor changes the width of the posterior. Look "
            "for a mean in place of a sum, a lost factor of one half, a variance in place of a "
            "standard deviation, or a logarithm in base 10."
        ),
    ),
    "not-normalised": GenericMistake(
        say("The probabilities do not sum to 1"),
        say("They are in the right proportions. Divide them by their sum."),
    ),
    "wrong-order": GenericMistake(
        say("The numbers are in another order"),
        say("The numbers are right. Give them in the order that the question lists."),
    ),
    "did-not-move": GenericMistake(
        say("The answer does not follow the data"),
        say(
            "Read the data from their file, and compute every answer from them. Do not type in a "
            "result, or a sum or a mean of the data."
        ),
    ),
    "uninformative-abc": GenericMistake(
        say("The ABC settings learn too little from the data"),
        say(
            "Choose a summary that changes with the parameter, and a tolerance that is small "
            "beside the summary's own spread."
        ),
    ),
}


def generic(id: str) -> GenericMistake:
    return _OF_FORMULAS.get(id) or GENERIC_MISTAKES[id]


def describe(assignment: Assignment, id: str, locale: str) -> Section:
    """The title of a mistake and the advice for it: the assignment's own, or else ours."""
    if own := assignment.sheet(locale).mistakes.get(id):
        return own
    return Section(generic(id).title.text(locale), generic(id).hint.text(locale))
