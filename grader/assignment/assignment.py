"""An assignment, whatever it was loaded from."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignment.definition import Definition
from grader.assignment.key import Key
from grader.assignment.questions import Question
from grader.assignment.sheet import Sheet
from grader.assignment.solution import Solution
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.cells import Language


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    folder: Path
    definition: Definition
    sheets: dict[str, Sheet]
    """By language."""
    solutions: dict[Language, Solution]
    files: dict[str, bytes]
    """What the notebook finds in its working directory."""
    key: Key

    @property
    def questions(self) -> dict[str, Question]:
        return self.definition.questions

    @property
    def max_score(self) -> float:
        return round(sum(question.points for question in self.questions.values()), 6)

    def sheet(self, locale: str) -> Sheet:
        """The prose in `lang`, or else in English, or else in the language that it has."""
        sheets = self.sheets
        return sheets.get(locale) or sheets.get(DEFAULT_LOCALE) or next(iter(sheets.values()))

    def setup_code(self, language: Language) -> str:
        return self.solutions[language].setup if language in self.solutions else ""
