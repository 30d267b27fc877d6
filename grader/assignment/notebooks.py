"""The starter and the worked solution, made from the same sheet and script."""

import json
from collections.abc import Iterator

from grader.assignment.assignment import Assignment
from grader.assignment.markers import Origin, answer_marker, starter_marker
from grader.assignment.questions import AbcQuestion, FunctionQuestion, Question, WrittenQuestion
from grader.assignment.solution import Solution
from grader.errors import GraderError
from grader.i18n import say
from grader.submissions.submission import Cell, Kernel, Notebook

WRITE_HERE = say("*Write your answer here.*")

_KERNELSPECS = {
    "python": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "r": {"name": "ir", "display_name": "R", "language": "R"},
}


def starter(assignment: Assignment, kernel: Kernel, lang: str) -> Notebook:
    return Notebook(kernel, tuple(_cells(assignment, kernel, lang, None)))


def solved(
    assignment: Assignment, kernel: Kernel, lang: str, mistake: str | None = None
) -> Notebook:
    """The worked solution, or what it becomes when a known mistake is made in it."""
    if kernel not in assignment.solutions:
        raise GraderError(
            f"{assignment.folder} has no solution for the {kernel} kernel. Add one, or choose "
            "the other kernel."
        )
    solution = assignment.solutions[kernel]
    for old, new in (
        assignment.definition.mistakes[mistake].edits.get(kernel, ()) if mistake else ()
    ):
        if (edited := solution.edited(old, new)) == solution:
            raise GraderError(
                f"{assignment.folder / 'assignment.toml'}: mistakes.{mistake}.edits.{kernel}: "
                f"{old!r} is not in the solution. Copy the text from there."
            )
        solution = edited
    return Notebook(kernel, tuple(_cells(assignment, kernel, lang, solution)))


def to_ipynb(notebook: Notebook) -> str:
    cells = [
        {
            "id": f"cell-{number}",
            "cell_type": cell.kind,
            "metadata": {},
            "source": cell.source.splitlines(keepends=True),
            **({"execution_count": None, "outputs": []} if cell.kind == "code" else {}),
        }
        for number, cell in enumerate(notebook.cells, 1)
    ]
    metadata = {"kernelspec": _KERNELSPECS[notebook.kernel]}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _cells(
    assignment: Assignment, kernel: Kernel, lang: str, solution: Solution | None
) -> Iterator[Cell]:
    sheet = assignment.sheet(lang)
    marker = starter_marker(Origin(assignment.name, lang))
    yield Cell("markdown", f"{marker}\n\n# {sheet.title}\n\n{sheet.story}")
    if setup := solution.setup if solution else assignment.setup_code(kernel):
        yield Cell("code", setup)
    for number, (name, question) in enumerate(assignment.questions.items(), 1):
        section = sheet.questions[name]
        terms = _terms(name, question, lang)
        yield Cell("markdown", f"## {number}. {section.title}\n\n{section.text}\n\n{terms}")
        if isinstance(question, WrittenQuestion):
            text = section.solution if solution else WRITE_HERE.text(lang)
            yield Cell("markdown", f"{answer_marker(name)}\n\n{text}")
        elif solution is None:
            yield Cell("code", _placeholder(name, question, kernel))
        elif section.solution:
            yield Cell("markdown", section.solution)
        if solution:
            yield from (Cell("code", code) for owner, code in solution.cells if owner == name)


def _terms(name: str, question: Question, lang: str) -> str:
    if isinstance(question, WrittenQuestion):
        terms = say("**Points: {points:g}.** Answer in the next cell.", points=question.points)
    else:
        terms = say(
            "**Points: {points:g}.** Leave your answer in `{name}`.",
            points=question.points,
            name=name,
        )
    return terms.text(lang)


def _placeholder(name: str, question: Question, kernel: Kernel) -> str:
    if isinstance(question, FunctionQuestion):
        arguments = ", ".join(question.arguments)
        if kernel == "r":
            return f"{name} <- function({arguments}) {{\n  NULL\n}}"
        return f"def {name}({arguments}):\n    ..."
    settings = [question.summary, question.tolerance] if isinstance(question, AbcQuestion) else []
    unset = "<- NULL" if kernel == "r" else "= ..."
    return "\n".join(f"{variable} {unset}" for variable in [*settings, name])
