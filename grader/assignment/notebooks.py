"""The starter and the worked solution, made from the same sheet and script."""

import json
from collections.abc import Iterator

from grader.assignment.assignment import Assignment
from grader.assignment.markers import SECTION_MARKER, Origin, answer_marker, starter_marker
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    Question,
    WrittenQuestion,
)
from grader.assignment.solution import Solution
from grader.errors import GraderError
from grader.i18n import Message, say
from grader.live import cells as live
from grader.submissions.submission import Cell, Kernel, Notebook

WRITE_HERE = say("*Write your answer here.*")

_METADATA = {
    "python": {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    },
    "r": {
        "kernelspec": {"name": "ir", "display_name": "R", "language": "R"},
        "language_info": {"name": "R"},
    },
}


def starter(
    assignment: Assignment, kernel: Kernel, lang: str, wheel: str | None = None
) -> Notebook:
    """`wheel` names the file from which students install the grader, where they are given one."""
    origin = Origin(assignment.name, lang)
    cells = [
        _title(assignment, lang),
        _prose(lang, say("## How to work"), _how_to_work(assignment)),
        Cell("code", assignment.setup_code(kernel)),
        Cell("code", live.setup_code(origin, kernel, wheel)),
    ]
    for name, question in assignment.questions.items():
        cells.append(_statement(name, assignment, lang))
        if isinstance(question, WrittenQuestion):
            cells.append(_written(name, WRITE_HERE.text(lang)))
            continue
        cells.append(Cell("code", _placeholder(name, question, kernel)))
        if not question.hidden:
            cells.append(Cell("code", live.check_code(name)))
    last_words = say(
        "Your notebook is graded by running it again from the top, so what counts is the value "
        "that each variable has at the end. Start afresh, run every cell, and read what the "
        "next one says. Then hand in the notebook, with any file of your own that it needs."
    )
    cells += [_prose(lang, say("## Before you hand in"), last_words), Cell("code", live.CHECK_ALL)]
    return Notebook(kernel, tuple(cell for cell in cells if cell.source))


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
    cells = _solved_cells(assignment, solution, lang)
    return Notebook(kernel, tuple(cell for cell in cells if cell.source))


def to_ipynb(notebook: Notebook) -> str:
    cells: list[dict[str, object]] = [
        {
            "id": f"cell-{number}",
            "cell_type": cell.kind,
            "metadata": {},
            "source": cell.source.splitlines(keepends=True),
            **({"execution_count": None, "outputs": []} if cell.kind == "code" else {}),
        }
        for number, cell in enumerate(notebook.cells, 1)
    ]
    metadata = _METADATA[notebook.kernel]
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def to_rmd(notebook: Notebook, title: str) -> str:
    blocks = [
        f"---\npagetitle: {json.dumps(title, ensure_ascii=False)}\noutput: html_document\n---"
    ]
    for cell in notebook.cells:
        # Without cells to tell apart, a written answer needs its marker only once.
        text = cell.source.removeprefix(blocks[-1].rpartition("\n")[2] + "\n\n")
        blocks.append(f"```{{r}}\n{cell.source}\n```" if cell.kind == "code" else text)
    return "\n\n".join(blocks) + "\n"


def _solved_cells(assignment: Assignment, solution: Solution, lang: str) -> Iterator[Cell]:
    yield _title(assignment, lang)
    yield Cell("code", solution.setup)
    for name, question in assignment.questions.items():
        yield _statement(name, assignment, lang)
        text = assignment.sheet(lang).questions[name].solution
        is_written = isinstance(question, WrittenQuestion)
        yield _written(name, text) if is_written else Cell("markdown", text)
        yield from (Cell("code", code) for owner, code in solution.cells if owner == name)


def _title(assignment: Assignment, lang: str) -> Cell:
    sheet, marker = assignment.sheet(lang), starter_marker(Origin(assignment.name, lang))
    return Cell("markdown", f"{marker}\n\n# {sheet.title}\n\n{sheet.story}")


def _prose(lang: str, *paragraphs: Message | str) -> Cell:
    texts = (text if isinstance(text, str) else text.text(lang) for text in paragraphs)
    return Cell("markdown", "\n\n".join([SECTION_MARKER, *filter(None, texts)]))


def _how_to_work(assignment: Assignment) -> Message:
    return say(
        "**Points in all: {points:g}.** Leave each answer under the name that its question gives. "
        "Any right method passes, and you may add as many cells as you like. Begin by running the "
        "set-up below. The cells that say `grader.check` tell you at once whether an answer is "
        "right, as often as you like, and have no effect on your grade.",
        points=assignment.max_score,
    )


def _statement(name: str, assignment: Assignment, lang: str) -> Cell:
    section, question = assignment.sheet(lang).questions[name], assignment.questions[name]
    heading = f"## {list(assignment.questions).index(name) + 1}. {section.title}"
    terms = " ".join(sentence.text(lang) for sentence in _terms(name, question))
    # A student who types over the whole answer cell removes the marker there, but not this one.
    marker = answer_marker(name) if isinstance(question, WrittenQuestion) else ""
    return _prose(lang, heading, section.text, terms, marker)


def _terms(name: str, question: Question) -> Iterator[Message]:
    yield say("**Points: {points:g}.**", points=question.points)
    match question:
        case WrittenQuestion():
            yield say("Answer in words, just below.")
            return
        case FunctionQuestion():
            yield say("Define `{call}`.", call=f"{name}({', '.join(question.arguments)})")
        case DrawsQuestion() if len(question.parameters) > 1:
            yield say(
                "Leave your answer in `{name}`, one row a draw, with the columns {columns}.",
                name=name,
                columns=", ".join(f"`{parameter}`" for parameter in question.parameters),
            )
        case _:
            yield say("Leave your answer in `{name}`.", name=name)
    if question.hidden:
        yield say("Only your instructor can check this answer.")


def _written(name: str, text: str) -> Cell:
    return Cell("markdown", f"{answer_marker(name)}\n\n{text}")


def _placeholder(name: str, question: Question, kernel: Kernel) -> str:
    if isinstance(question, FunctionQuestion):
        arguments = ", ".join(question.arguments)
        if kernel == "r":
            return f"{name} <- function({arguments}) {{\n  NULL\n}}"
        return f"def {name}({arguments}):\n    ..."
    settings = [question.summary, question.tolerance] if isinstance(question, AbcQuestion) else []
    unset = "<- NULL" if kernel == "r" else "= ..."
    return "\n".join(f"{variable} {unset}" for variable in [*settings, name])
