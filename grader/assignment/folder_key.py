"""The key of an assignment folder: from `model.py`, files of draws or the solution."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from grader.answers.python import to_value
from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Value
from grader.assignment.bundled import DEFINITION
from grader.assignment.data import Data
from grader.assignment.definition import Definition, Use
from grader.assignment.model import Model
from grader.assignment.solution import Solution
from grader.assignment.solution_answers import SolutionAnswers
from grader.errors import GraderError
from grader.notebook.cells import Language
from grader.questions.question import AutomaticQuestion, Key, Premises, Stated
from grader.questions.sources import (
    OWN_ANSWER,
    DrawsFile,
    ModelFunction,
    Numbers,
    Origin,
    SolutionVariable,
)

E = TypeVar("E")
T = TypeVar("T")


class FolderKey(Key):
    def __init__(
        self,
        definition: Definition,
        model: Model,
        solutions: Mapping[Language, Solution],
        data: Data,
    ) -> None:
        super().__init__(definition.questions, definition.revealing)
        self.model, self.data = model, data
        self.solved = SolutionAnswers(definition, solutions, data)
        self.uses = list(definition.uses())

    def _build(self, question: AutomaticQuestion[E], mistake: str | None, premises: Premises) -> E:
        return question.expect(self.statements(question.name, mistake, premises)[0])

    def statements(self, name: str, mistake: str | None, premises: Premises) -> list[Stated]:
        uses = (use for use in self.uses if (use.question, use.mistake) == (name, mistake))
        return [_InFolder(self, mistake, premises, use.origin, use) for use in uses]


@dataclass(frozen=True, eq=False)
class _InFolder(Stated):
    key: FolderKey
    use: Use

    @property
    def alternatives(self) -> list[Stated]:
        return self.key.statements(self.use.question, self.mistake, self.premises)

    @property
    def origins(self) -> list[Origin]:
        return [use.origin for use in self.key.uses if use.question == self.use.question]

    def value(self, columns: tuple[str, ...] = ()) -> Any:
        key = self.key
        match self.origin:
            case Numbers(values):
                return values
            case ModelFunction(name):
                return self.once("value", lambda: key.model.call(name, key.data.for_model()))
            case SolutionVariable():
                with self.blamed():
                    return key.once(self.use, lambda: key.solved.value(self.use))
            case DrawsFile(pattern):
                from grader.assignment.draws_files import read_draws_files

                read = partial(read_draws_files, key.data.folder, pattern, columns)
                with self.blamed():
                    return self.once(("value", columns), read)

    def plain(self, columns: tuple[str, ...] = ()) -> Value:
        value = self.value(columns)
        return to_value(value) if isinstance(self.origin, ModelFunction | Numbers) else value

    def once(self, entry: Hashable, build: Callable[[], T]) -> T:
        source = self.use if self.origin == OWN_ANSWER else self.origin
        return self.key.once((source, entry), build)

    @contextmanager
    def blamed(self, errors: type[Exception] = ValueError) -> Iterator[None]:
        try:
            yield
        except errors as error:
            cause = error.message if isinstance(error, UnreadableAnswer) else error
            where = f"{self.key.data.folder / DEFINITION}: {self.use.field}"
            raise GraderError(f"{where}: {cause}") from error

    def calling(self, what: str) -> AbstractContextManager[None]:
        return self.key.model.blamed(f"{what} of {self.use.field}")
