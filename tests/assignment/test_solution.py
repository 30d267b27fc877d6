from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.solution import parse_solution
from grader.errors import GraderError

PATH = Path("solution.R")
CODE = st.sampled_from(["x <- 1", "y <- x %% 2\nprint(y)", "# a remark"])


@given(setup=CODE, cells=st.lists(st.tuples(st.sampled_from("ab"), CODE), min_size=1).map(sorted))
def test_a_script_and_a_notebook_are_cut_alike(setup, cells):
    pieces = [setup, *(f"# %% {name}\n{code}" for name, code in cells)]
    for source in (pieces, ["\n\n".join(pieces)]):
        solution = parse_solution(source, PATH, ["a", "b"])
        assert (solution.setup, list(solution.cells)) == (setup, cells)


@given(st.lists(CODE | st.sampled_from(["a <- 1", "b = 2", "def a(x): ..."]), min_size=1))
def test_without_marks_students_get_no_code_and_the_cells_keep_their_order(cells):
    solution = parse_solution(cells, PATH, ["a", "b"])
    assert solution.setup == ""
    assert [code for _, code in sorted(solution.cells, key=lambda cell: cell[0])] == cells


def test_a_cell_without_a_name_belongs_to_the_question_above_it():
    solution = parse_solution(["x <- 1", "# %% a\ny <- 1\n# %%\nz <- y", "a <- z"], PATH, ["a"])
    assert solution.cells == (("a", "y <- 1"), ("a", "z <- y"), ("a", "a <- z"))


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("# %% c\nc <- 1", "Use one of: a, b"),
        ("a <- 1\n# %% b\nb <- 2", "sets the answer `a`"),
        ("# %% b\nb <- 2\n# %% a\na <- b", "order of the questions"),
    ],
)
def test_a_faulty_solution_is_refused_with_the_fix(text, fix):
    with pytest.raises(GraderError, match=rf"^solution\.R.*{fix}"):
        parse_solution([text], PATH, ["a", "b"])
