"""The starter and the worked solution, made from the same sheet and script."""

from collections.abc import Iterator

from grader.assignment import checks
from grader.assignment.assignment import Assignment
from grader.assignment.solution import Solution
from grader.errors import GraderError
from grader.i18n import Message, say
from grader.notebook.cells import Cell, Language, Notebook
from grader.notebook.markers import (
    SECTION_MARKER,
    StarterMark,
    answer_cell,
    answer_marker,
    starter_marker,
)
from grader.questions.question import Question
from grader.questions.written import WITHHELD


def starter(
    assignment: Assignment, language: Language, locale: str, wheel: str | None = None
) -> Notebook:
    """Return the student's notebook. `wheel` is the file from which they install the grader."""
    origin = StarterMark(assignment.name, locale)
    cells = [
        _title(assignment, locale),
        _prose(locale, say("## How to work"), _how_to_work(assignment)),
        Cell("code", assignment.setup_code(language)),
        Cell("code", checks.setup_code(origin, language, wheel)),
    ]
    for name, question in assignment.questions.items():
        cells.append(_statement(name, assignment, locale))
        cells.append(question.placeholder(language, locale))
        if not (question.hidden or question.in_prose):
            cells.append(Cell("code", checks.check_code(name)))
    last_words = say(
        "Your notebook is graded by running it again from the top, so what counts is the value "
        "that each variable has at the end. Start afresh, run every cell, and read what the "
        "next one says. Then hand in the notebook, with any file of your own that it needs."
    )
    cells += [
        _prose(locale, say("## Before you hand in"), last_words),
        Cell("code", checks.CHECK_ALL),
    ]
    return Notebook(language, tuple(cell for cell in cells if cell.source))


def solved(
    assignment: Assignment, language: Language, locale: str, mistake: str | None = None
) -> Notebook:
    """Return the worked solution, or what it becomes when a known mistake is made in it."""
    if language not in assignment.solutions:
        raise GraderError(
            f"{assignment.folder} has no solution for the {language} kernel. Add one, or choose "
            "the other kernel."
        )
    solution = assignment.solutions[language]
    for old, new in (
        assignment.definition.mistakes[mistake].edits.get(language, ()) if mistake else ()
    ):
        if (edited := solution.edited(old, new)) == solution:
            raise GraderError(
                f"{assignment.folder / 'assignment.toml'}: mistakes.{mistake}.edits.{language}: "
                f"{old!r} is not in the solution. Copy the text from there."
            )
        solution = edited
    cells = _solved_cells(assignment, solution, locale)
    return Notebook(language, tuple(cell for cell in cells if cell.source))


def _solved_cells(assignment: Assignment, solution: Solution, locale: str) -> Iterator[Cell]:
    yield _title(assignment, locale)
    yield Cell("code", solution.setup)
    for name, question in assignment.questions.items():
        yield _statement(name, assignment, locale)
        text = assignment.sheet(locale).questions[name].solution
        yield answer_cell(name, text) if question.in_prose else Cell("markdown", text)
        yield from (Cell("code", code) for owner, code in solution.cells if owner == name)


def _title(assignment: Assignment, locale: str) -> Cell:
    sheet, marker = assignment.sheet(locale), starter_marker(StarterMark(assignment.name, locale))
    return Cell("markdown", f"{marker}\n\n# {sheet.title}\n\n{sheet.story}")


def _prose(locale: str, *paragraphs: Message | str) -> Cell:
    texts = (text if isinstance(text, str) else text.text(locale) for text in paragraphs)
    return Cell("markdown", "\n\n".join([SECTION_MARKER, *filter(None, texts)]))


def _how_to_work(assignment: Assignment) -> Message:
    return say(
        "**Points in all: {points:g}.** Leave each answer under the name that its question gives. "
        "Any right method passes, and you may add as many cells as you like. Begin by running the "
        "set-up below. The cells that say `grader.check` tell you at once whether an answer is "
        "right, as often as you like, and have no effect on your grade.",
        points=assignment.max_score,
    )


def _statement(name: str, assignment: Assignment, locale: str) -> Cell:
    section, question = assignment.sheet(locale).questions[name], assignment.questions[name]
    heading = f"## {list(assignment.questions).index(name) + 1}. {section.title}"
    terms = " ".join(sentence.text(locale) for sentence in _terms(question))
    # A student who types over the whole answer cell removes the marker there, but not this one.
    marker = answer_marker(name) if question.in_prose else ""
    return _prose(locale, heading, section.text, terms, marker)


def _terms(question: Question) -> Iterator[Message]:
    yield say("**Points: {points:g}.**", points=question.points)
    yield question.instruction()
    if question.hidden and question.automatic:
        yield WITHHELD
