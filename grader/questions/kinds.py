"""The list of the kinds of question."""

import pkgutil
from typing import get_args

from grader.questions.mistakes import GENERIC_MISTAKES
from grader.questions.question import PRIVATE, PUBLIC, Question

_LISTED = (
    "draws.DrawsQuestion",
    "abc.AbcQuestion",
    "summary.SummaryQuestion",
    "number.NumberQuestion",
    "function.FunctionQuestion",
    "written.WrittenQuestion",
)


def complete(kind: type[Question]) -> type[Question]:
    """Return the class of a kind, or raise TypeError naming all that it leaves out."""
    lacking = sorted(kind.__abstractmethods__) + [
        f"Public or Private on its field {name}"
        for name, field in kind.model_fields.items()
        if (PUBLIC in field.metadata) == (PRIVATE in field.metadata)
    ]
    if not _words(kind):
        lacking.append("a Literal on its field kind")
    if not hasattr(kind, "automatic"):
        lacking.append("the base AutomaticQuestion or ManualQuestion")
    if lacking:
        raise TypeError(f"{kind.__name__} lacks {', '.join(lacking)}.")
    return kind


def _words(kind: type[Question]) -> tuple[str, ...]:
    return get_args(kind.model_fields["kind"].annotation)


CLASSES = tuple(complete(pkgutil.resolve_name(f"{__package__}.{name}")) for name in _LISTED)
KINDS = {word: kind for kind in CLASSES for word in _words(kind)}
"""The class of each `kind` that `assignment.toml` may give."""
MISTAKES = GENERIC_MISTAKES | {id: m for kind in CLASSES for id, m in kind.own_mistakes.items()}
"""Every mistake that needs no list in the assignment, by id."""
