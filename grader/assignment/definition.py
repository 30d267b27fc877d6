"""`assignment.toml`: reading it, and saying exactly what is wrong with it."""

import keyword
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from grader.assignment.questions import (
    DrawsQuestion,
    Question,
    Share,
    Source,
    SummaryQuestion,
    Table,
    WrittenQuestion,
)
from grader.errors import GraderError
from grader.submissions.submission import Kernel


class Rubric(Table):
    inconclusive: Share = 0.5
    follow_through: Share = 0.5


class Mistake(Table):
    leads_to: dict[str, Source] = Field(min_length=1)
    edits: dict[Kernel, tuple[tuple[str, str], ...]] = Field(default_factory=dict)


class Definition(Table):
    format: Literal[1] = 1
    questions: dict[str, Annotated[Question, Field(discriminator="kind")]] = Field(min_length=1)
    mistakes: dict[str, Mistake] = Field(default_factory=dict)
    rubric: Rubric = Field(default_factory=Rubric)

    def mistakes_of(self, name: str) -> list[str]:
        """The known mistakes that the answer `name` can reveal."""
        return [id for id, mistake in self.mistakes.items() if name in mistake.leads_to]


def parse_definition(text: str, path: Path) -> Definition:
    try:
        definition = Definition.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise GraderError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    except ValidationError as error:
        problems = [(".".join(map(str, e["loc"])), e["msg"]) for e in error.errors()]
    else:
        problems = list(_broken_links(definition))
        if not problems:
            return definition
    raise GraderError("\n".join(f"{path}: {field}: {fix}" for field, fix in problems))


def _broken_links(definition: Definition) -> Iterator[tuple[str, str]]:
    earlier: dict[str, Question] = {}
    for name, question in definition.questions.items():
        if not (name.isidentifier() and name[0].isalpha()) or keyword.iskeyword(name):
            yield f"questions.{name}", "Use a name that a variable can have in Python and R."
        for other in question.depends_on:
            if other not in earlier:
                yield f"questions.{name}.depends_on", f"Name an earlier question, not {other!r}."
        if isinstance(question, SummaryQuestion):
            for field, fix in _broken_summary(question, earlier):
                yield f"questions.{name}.{field}", fix
        earlier[name] = question
    for id, mistake in definition.mistakes.items():
        for name in mistake.leads_to:
            if name not in earlier or isinstance(earlier[name], WrittenQuestion):
                yield f"mistakes.{id}.leads_to", f"Name an automatic question, not {name!r}."


def _broken_summary(
    question: SummaryQuestion, earlier: dict[str, Question]
) -> Iterator[tuple[str, str]]:
    if question.kind == "probability" and question.above is None:
        yield "above", "Give the value that the parameter must exceed."
    for name in question.of:
        draws = earlier.get(name)
        if not isinstance(draws, DrawsQuestion):
            yield "of", f"Name an earlier question of kind 'draws', not {name!r}."
        elif question.parameter not in draws.parameters and (
            question.parameter or len(draws.parameters) > 1
        ):
            yield "parameter", f"Name one of: {', '.join(draws.parameters)}."
