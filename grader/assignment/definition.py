"""What `assignment.toml` holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    Names,
    NumberQuestion,
    Question,
    Share,
    Table,
)
from grader.assignment.sources import Origin, Source, origin
from grader.notebook.cells import Language


class Rubric(Table):
    inconclusive: Share = 0.5
    follow_through: Share = 0.5


class Mistake(Table):
    leads_to: dict[str, Source] = Field(min_length=1)
    edits: dict[Language, tuple[tuple[str, str], ...]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Use:
    """One place where the definition states an answer."""

    field: str
    question: str
    origin: Origin
    mistake: str | None = None


class Definition(Table):
    format: Literal[1] = 1
    data: Names | None = None
    """The files that students get. None: `data.csv` or the like."""
    typed_data: bool = False
    """Students may type the data in, instead of reading the file."""
    questions: dict[str, Annotated[Question, Field(discriminator="kind")]] = Field(min_length=1)
    mistakes: dict[str, Mistake] = Field(default_factory=dict)
    rubric: Rubric = Field(default_factory=Rubric)

    def mistakes_of(self, name: str) -> list[str]:
        """The known mistakes that the answer `name` can reveal."""
        return [id for id, mistake in self.mistakes.items() if name in mistake.leads_to]

    def uses(self) -> Iterator[Use]:
        """Each question's right answers, the usual one first, and then the mistaken ones."""
        for name, question in self.questions.items():
            for field, source in _right_answers(question):
                yield Use(f"questions.{name}.{field}", name, origin(source))
        for id, mistake in self.mistakes.items():
            for name, source in mistake.leads_to.items():
                yield Use(f"mistakes.{id}.leads_to.{name}", name, origin(source), id)


def reported_as(mistake: str) -> str:
    """`off-by-one.both-ends` is one form of `off-by-one`."""
    return mistake.partition(".")[0]


def _right_answers(question: Question) -> list[tuple[str, Source]]:
    match question:
        case DrawsQuestion():
            return [("target", question.target)]
        case AbcQuestion():
            return [("problem", question.problem)]
        case FunctionQuestion():
            return [("expected", question.expected)]
        case NumberQuestion():
            return [("expected", question.expected), *(("also", also) for also in question.also)]
    return []
