"""Answers that are taken from a run of the instructor's own solution."""

from collections.abc import Mapping

from grader.answers.values import Placeholder, Value
from grader.assignment.data import Data
from grader.assignment.definition import Definition, Use
from grader.assignment.solution import Solution
from grader.execute.job import Probe
from grader.notebook.cells import Cell, Language, Notebook
from grader.questions.question import automatic_among
from grader.questions.sources import OWN_ANSWER, SolutionVariable


class SolutionAnswers:
    """Not thread-safe. Raises ValueError where the definition asks for what is not there."""

    def __init__(
        self, definition: Definition, solutions: Mapping[Language, Solution], data: Data
    ) -> None:
        self._definition, self._solutions, self._data = definition, solutions, data
        self._runs: dict[str | None, dict[str, Value]] = {}

    def value(self, use: Use) -> Value:
        mistake = self._made_in(use)
        if mistake not in self._runs:
            self._runs[mistake] = self._run(mistake)
        value = self._runs[mistake].get(_variable(use), Placeholder())
        if isinstance(value, Placeholder):
            raise ValueError(f"the solution leaves no variable `{_variable(use)}`. Set it there.")
        return value

    def _made_in(self, use: Use) -> str | None:
        """Return the mistake whose edits the solution needs.

        A variable that is named needs none.
        """
        return use.mistake if use.origin == OWN_ANSWER else None

    def _run(self, mistake: str | None) -> dict[str, Value]:
        from grader.assignment.kept import authors_run

        questions = automatic_among(self._definition.questions)
        wanted: dict[str, Probe | None] = {}
        for use in self._definition.uses():
            if isinstance(use.origin, SolutionVariable) and self._made_in(use) == mistake:
                wanted[_variable(use)] = questions[use.question].solution_probe()
        language, solution = self._solution(mistake)
        code = filter(None, [solution.setup, *(code for _, code in solution.cells)])
        notebook = Notebook(language, tuple(Cell("code", source) for source in code))
        path = self._data.folder / solution.file
        run = authors_run(path, mistake or "", notebook, wanted, solution.helpers, self._data.files)
        return {name: answer.value for name, answer in run.answers.items()}

    def _solution(self, mistake: str | None) -> tuple[Language, Solution]:
        edits = self._definition.mistakes[mistake].edits if mistake else {}
        for language, solution in self._solutions.items():
            if language in edits or not mistake:
                for old, new in edits.get(language, ()):
                    if solution == (solution := solution.edited(old, new)):
                        raise ValueError(f"{old!r} is not in {solution.file}. Correct the edit.")
                return language, solution
        raise ValueError(
            "there is no solution in the language of these edits. Correct that."
            if edits
            else "there is no solution. Add solution.py, .R, .ipynb or .Rmd to the folder."
        )


def _variable(use: Use) -> str:
    assert isinstance(use.origin, SolutionVariable)
    return use.origin.name or use.question
