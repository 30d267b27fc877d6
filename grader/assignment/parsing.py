"""Reading `assignment.toml`, and saying in plain words what is wrong with it."""

import keyword
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from grader.assignment.definition import Definition, Mistake, Rubric, Use
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    Question,
    SummaryQuestion,
    Table,
    WrittenQuestion,
)
from grader.assignment.sources import DrawsFile, ModelFunction, Numbers, SolutionVariable
from grader.errors import GraderError

Complaint: TypeAlias = tuple[str, str]
"""A field, and what to do about it."""

_KINDS: dict[str, type[Table]] = {
    kind: table for table in get_args(Question) for kind in get_args(table.__annotations__["kind"])
}
_TABLES: dict[str, type[Table]] = {"mistakes": Mistake, "rubric": Rubric}
_R_KEYWORDS = {"function", "next", "repeat", "TRUE", "FALSE", "NULL", "NA", "NaN", "Inf"}
_EXAMPLES = {
    "questions": '[questions.chain], with kind = "draws" under it',
    "parameters": 'parameters = ["mu", "sigma"]',
    "target": 'target = "solution"',
    "expected": 'expected = "solution"',
    "problem": 'problem = "abc_problem"',
    "of": 'of = "chain"',
    "level": "level = 0.95",
    "arguments": "arguments = { mu = [-3, 3] }",
    "also": "also = [46.67]",
    "leads_to": 'leads_to.chain = "wrong_posterior"',
    "edits": 'edits.python = [["right code", "wrong code"]], or edits.r',
}
_FIXES = {
    "missing": "Something is missing here.",
    "greater_than": "Write a number above {gt:g}.",
    "greater_than_equal": "Write a number of {ge:g} or more.",
    "less_than": "Write a number below {lt:g}.",
    "less_than_equal": "Write a number of {le:g} or less.",
    "too_short": "It may not be empty.",
    "too_long": "It may hold at most {max_length}.",
    "literal_error": "Write {expected}.",
    "value_error": "{error}",
    "float": "Write a number.",
    "finite": "Write a finite number.",
    "int": "Write a whole number.",
    "bool": "Write true or false.",
    "string": "Write a name in quotes.",
    "tuple": "Write a list in square brackets.",
}
_ORIGINS: dict[type, tuple[tuple[type, ...], str]] = {
    DrawsQuestion: (
        (ModelFunction, SolutionVariable, DrawsFile),
        'Name a function of model.py, a file of draws, or "solution".',
    ),
    NumberQuestion: (
        (ModelFunction, SolutionVariable, Numbers),
        'Name a function of model.py or "solution", or write numbers without quotes.',
    ),
    FunctionQuestion: (
        (ModelFunction, SolutionVariable),
        'Name a function of model.py, or "solution".',
    ),
    AbcQuestion: ((ModelFunction,), "Name a function of model.py."),
}


def parse_definition(text: str, path: Path) -> Definition:
    try:
        definition = Definition.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise GraderError(
            f"{path} is not valid TOML: {error}. Correct that line: text needs straight quotes, "
            "and numbers a decimal point."
        ) from None
    except ValidationError as error:
        problems = [_in_plain_words(details) for details in error.errors()]
    else:
        problems = list(_broken_links(definition))
        if not problems:
            return definition
    firsts = dict(reversed(problems))  # Later complaints about a field follow from the first.
    raise GraderError("\n".join(f"{path}: {field}: {firsts[field]}" for field in dict(problems)))


def choose_from(names: Collection[str], given: object) -> str:
    near = get_close_matches(str(given).lower(), names, n=1)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(names)}."


def _in_plain_words(error: ErrorDetails) -> Complaint:
    path = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    table = _TABLES.get(path[0], Definition)
    if path[0] == "questions" and len(path) > 2:
        table = _KINDS[path.pop(2)]
    field, cause, context = ".".join(path), error["type"], error.get("ctx", {})
    if cause == "union_tag_not_found":
        return f"{field}.kind", f"It is missing. Add one of: {', '.join(_KINDS)}."
    if cause == "union_tag_invalid":
        kind = context["tag"]
        return f"{field}.kind", f"There is no kind {kind!r}. {choose_from(_KINDS, kind)}"
    if cause == "extra_forbidden":
        if path[-1] in Definition.model_fields:
            return field, "Move this line to the top of the file, above the first [table]."
        return field, f"There is no such field here. {choose_from(table.model_fields, path[-1])}"
    if field == "format":
        return field, "This release reads format 1. Upgrade posterior-grader."
    fix = _FIXES.get(cause) or _FIXES.get(cause.split("_")[0], "Write a table of fields.")
    own = path[2] if len(path) > 2 else field
    example = f" For example: {_EXAMPLES[own]}" if own in _EXAMPLES else ""
    return field, fix.format(**context) + example


def _broken_links(definition: Definition) -> Iterator[Complaint]:
    earlier: dict[str, Question] = {}
    for name, question in definition.questions.items():
        if not _is_variable(name):
            yield f"questions.{name}", "Use a name that a variable can have in Python and R."
        for field, fix in _broken_question(question, earlier):
            yield f"questions.{name}.{field}", fix
        earlier[name] = question
    for use in definition.uses():
        if unfit := _unfit_origin(use, definition):
            yield use.field, unfit


def _is_variable(name: str) -> bool:
    reserved = keyword.iskeyword(name) or name in _R_KEYWORDS
    return name.isidentifier() and name[0].isalpha() and not reserved


def _broken_question(question: Question, earlier: dict[str, Question]) -> Iterator[Complaint]:
    for other in question.depends_on:
        if other not in earlier:
            yield "depends_on", f"Name an earlier question, not {other!r}."
    match question:
        case SummaryQuestion():
            yield from _broken_summary(question, earlier)
        case DrawsQuestion() if len(set(question.parameters)) < len(question.parameters):
            yield "parameters", "Name each parameter once."
        case DrawsQuestion() if any(", " in name for name in question.parameters):
            yield "parameters", f"Give each its own quotes. For example: {_EXAMPLES['parameters']}"
        case FunctionQuestion():
            for argument, (low, high) in question.arguments.items():
                if not low < high:
                    yield f"arguments.{argument}", "Write the range as [lowest, highest]."


def _broken_summary(question: SummaryQuestion, earlier: dict[str, Question]) -> Iterator[Complaint]:
    if question.kind == "probability" and question.above is None:
        yield "above", "Give the value that the parameter must exceed."
    if question.kind != "probability" and question.above is not None:
        yield "above", 'Only kind = "probability" takes it. Remove it, or change the kind.'
    for name in question.of:
        draws = earlier.get(name)
        if not isinstance(draws, DrawsQuestion):
            yield "of", f"Name an earlier question of kind 'draws', not {name!r}."
        elif question.parameter not in draws.parameters and (
            question.parameter or len(draws.parameters) > 1
        ):
            yield "parameter", f"Name one of: {', '.join(draws.parameters)}."
        elif draws.hidden and not question.hidden:
            yield "hidden", f"Set it to true: checking it would give away the hidden {name}."


def _unfit_origin(use: Use, definition: Definition) -> str | None:
    automatic = {n: q for n, q in definition.questions.items() if type(q) is not WrittenQuestion}
    if use.question not in automatic:
        return f"That is no automatic question. {choose_from(automatic, use.question)}"
    allowed, fix = _ORIGINS.get(type(automatic[use.question]), ((object,), ""))
    if not isinstance(use.origin, allowed):
        return fix
    unedited = use.mistake and not definition.mistakes[use.mistake].edits
    if unedited and use.origin == SolutionVariable(None):
        return f"Add the edits that make the mistake. For example: {_EXAMPLES['edits']}"
    return None
