"""Reading `assignment.toml`, and saying in plain words what is wrong with it."""

import keyword
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from grader.assignment.definition import EDITS_EXAMPLE, Definition, Mistake, Rubric, Use
from grader.errors import GraderError
from grader.questions.kinds import KINDS
from grader.questions.question import Complaint, Question, TomlTable, automatic_among
from grader.questions.sources import OWN_ANSWER

_TABLES: dict[str, type[TomlTable]] = {"mistakes": Mistake, "rubric": Rubric}
_R_KEYWORDS = {"function", "next", "repeat", "TRUE", "FALSE", "NULL", "NA", "NaN", "Inf"}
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
        table = KINDS[path.pop(2)]
    field, cause, context = ".".join(path), error["type"], error.get("ctx", {})
    if cause == "union_tag_not_found":
        return f"{field}.kind", f"It is missing. Add one of: {', '.join(KINDS)}."
    if cause == "union_tag_invalid":
        kind = context["tag"]
        return f"{field}.kind", f"There is no kind {kind!r}. {choose_from(KINDS, kind)}"
    if cause == "extra_forbidden":
        if path[-1] in Definition.model_fields:
            return field, "Move this line to the top of the file, above the first [table]."
        return field, f"There is no such field here. {choose_from(table.model_fields, path[-1])}"
    if field == "format":
        return field, "This release reads format 1. Upgrade posterior-grader."
    fix = _FIXES.get(cause) or _FIXES.get(cause.split("_")[0], "Write a table of fields.")
    about = table.model_fields.get(path[2] if len(path) > 2 else field)
    example = f" For example: {about.examples[0]}" if about and about.examples else ""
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
    yield from question.complaints(earlier)


def _unfit_origin(use: Use, definition: Definition) -> str | None:
    automatic = automatic_among(definition.questions)
    if use.question not in automatic:
        return f"That is no automatic question. {choose_from(automatic, use.question)}"
    if refusal := automatic[use.question].refusal_of(use.origin):
        return refusal
    unedited = use.mistake and not definition.mistakes[use.mistake].edits
    if unedited and use.origin == OWN_ANSWER:
        return f"Add the edits that make the mistake. For example: {EDITS_EXAMPLE}"
    return None
