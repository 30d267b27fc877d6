import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.notebook.cells import Cell, Notebook
from grader.notebook.markers import (
    SECTION_MARKER,
    StarterMark,
    answer_marker,
    starter_mark_of,
    starter_marker,
    written_answers,
)

MARKER = answer_marker("comment")


def prose(*texts):
    return Notebook("python", tuple(Cell("markdown", text) for text in texts))


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_assignment_name_survives_the_marker(name):
    origin = StarterMark(name, "pt-BR")
    assert starter_mark_of(prose("Moved to the top.", starter_marker(origin))) == origin


def test_a_notebook_without_the_marker_has_no_origin():
    assert starter_mark_of(prose("# Homework")) is None


@pytest.mark.parametrize(
    "cells",
    [
        [f"{MARKER}\n\nMine.", f"{SECTION_MARKER}\n## 2. Next"],
        [f"Question.\n{MARKER}\nMine.\n{SECTION_MARKER}\nNext."],
        [f"Question.\n\n{MARKER}", "Mine."],
        [MARKER, "Mine.", answer_marker("other"), "Another's."],
        ["<!--answer:comment-->Mine."],
        [f"```{{=html}}\n{MARKER}\n```\nMine.\n\n```{{=html}}\n{SECTION_MARKER}\n```\nNext."],
    ],
)
def test_a_written_answer_runs_from_its_marker_to_the_next(cells):
    assert written_answers(prose(*cells), "comment") == ["Mine."]


def test_a_written_answer_may_have_headings_and_span_cells():
    cells = (
        Cell("markdown", f"{MARKER}\n## 1. First"),
        Cell("code", "plot(x)"),
        Cell("markdown", "## 2. Second"),
    )
    assert written_answers(Notebook("r", cells), "comment") == ["## 1. First\n\n## 2. Second"]
