"""What `assignment.toml` holds."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, WrapValidator, field_validator

from grader.notebook.cells import Language
from grader.questions.kinds import CLASSES
from grader.questions.question import Names, Question, Share, TomlTable, automatic_among
from grader.questions.sources import Origin, Source, origin

EDITS_EXAMPLE = 'edits.python = [["right code", "wrong code"]], or edits.r'


def _unless_built(fields: object, validate: Callable[[object], Question]) -> Question:
    return fields if isinstance(fields, Question) else validate(fields)


if TYPE_CHECKING:
    _OfAnyKind = Question
else:
    _OfAnyKind = Annotated[
        reduce(operator.or_, CLASSES), Field(discriminator="kind"), WrapValidator(_unless_built)
    ]


class Rubric(TomlTable):
    inconclusive: Share = 0.5
    follow_through: Share = 0.5


class Mistake(TomlTable):
    leads_to: dict[str, Source] = Field(
        min_length=1, examples=['leads_to.chain = "wrong_posterior"']
    )
    edits: dict[Language, tuple[tuple[str, str], ...]] = Field(
        default_factory=dict, examples=[EDITS_EXAMPLE]
    )


@dataclass(frozen=True)
class Use:
    """One place where the definition states an answer."""

    field: str
    question: str
    origin: Origin
    mistake: str | None = None


class Definition(TomlTable):
    format: Literal[1] = 1
    data: Names | None = None
    """The files that students get. None: `data.csv` or the like."""
    typed_data: bool = False
    """Students may type the data in, instead of reading the file."""
    questions: dict[str, _OfAnyKind] = Field(
        min_length=1, examples=['[questions.chain], with kind = "draws" under it']
    )
    mistakes: dict[str, Mistake] = Field(default_factory=dict)
    rubric: Rubric = Field(default_factory=Rubric)

    @field_validator("questions")
    @classmethod
    def _named(cls, questions: dict[str, Question]) -> dict[str, Question]:
        return {name: question.named(name) for name, question in questions.items()}

    @property
    def revealing(self) -> dict[str, list[str]]:
        """For each known mistake, the questions whose answers can reveal it."""
        return {id: list(mistake.leads_to) for id, mistake in self.mistakes.items()}

    def uses(self) -> Iterator[Use]:
        """Yield each question's right answers, the usual one first, and then the mistaken ones."""
        for name, question in automatic_among(self.questions).items():
            for field, source in question.sources():
                yield Use(f"questions.{name}.{field}", name, origin(source))
        for id, mistake in self.mistakes.items():
            for name, source in mistake.leads_to.items():
                yield Use(f"mistakes.{id}.leads_to.{name}", name, origin(source), id)
