"""An assignment, whatever it was loaded from."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignment.data import Data
from grader.assignment.definition import Definition
from grader.assignment.model import Model
from grader.assignment.sheet import Sheet
from grader.assignment.solution import Solution
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.cells import Language
from grader.questions.judgement import Advice
from grader.questions.kinds import MISTAKES
from grader.questions.question import Key, Question


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    folder: Path
    definition: Definition
    sheets: dict[str, Sheet]
    """By locale."""
    solutions: dict[Language, Solution]
    data: Data
    key: Key
    model: Model | None = None
    """None in the students' copy, which has no code."""

    @property
    def files(self) -> dict[str, bytes]:
        """What the notebook finds in its working directory."""
        return self.data.files

    @property
    def questions(self) -> dict[str, Question]:
        return self.definition.questions

    @property
    def max_score(self) -> float:
        return round(sum(question.points for question in self.questions.values()), 6)

    @property
    def automatic_points(self) -> float:
        """What can be earned without the instructor's marks."""
        return round(sum(question.points for question in self.key.automatic.values()), 6)

    def advice(self, mistake: str, locale: str) -> Advice:
        """Return the words for a mistake: the assignment's own, or else ours."""
        if own := self.sheet(locale).mistakes.get(mistake):
            return Advice(own.title, own.text)
        return Advice(MISTAKES[mistake].title.text(locale), MISTAKES[mistake].hint.text(locale))

    def sheet(self, locale: str) -> Sheet:
        """Return the prose in this locale, or else in English, or else in the one that it has."""
        sheets = self.sheets
        return sheets.get(locale) or sheets.get(DEFAULT_LOCALE) or next(iter(sheets.values()))

    def setup_code(self, language: Language) -> str:
        return self.solutions[language].setup if language in self.solutions else ""
