from pathlib import Path

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.data import Data
from grader.notebook.cells import Cell, Notebook
from grader.variation.typed_data import with_typed_data_replaced

VALUES = st.lists(st.floats(-1e20, 1e20).map(lambda x: x + 0.0), min_size=3, max_size=8)


def replaced(code, old, new):
    old, new = (Data(Path(), {"d.csv": b""}, {"d.csv": pd.DataFrame({"x": x})}) for x in (old, new))
    notebook = Notebook("python", (Cell("code", code),))
    return with_typed_data_replaced(notebook, old, new).cells[0].source


@given(old=VALUES, new=VALUES, gap=st.sampled_from([",", ", ", ",\n    "]))
def test_a_typed_list_becomes_the_new_data_and_nothing_else_changes(old, new, gap):
    code = f"n1 = 12345.5\nx = [{gap.join(map(repr, old))}]\nstep = 54321.5"
    variables = {}
    exec(replaced(code, old, new), variables)
    assert sorted(variables["x"]) == sorted(new)
    assert (variables["n1"], variables["step"]) == (12345.5, 54321.5)


def test_the_values_may_be_sorted_or_spelt_otherwise():
    code = "x <- c(.25, 1.50, 3)"
    assert replaced(code, [3, 0.25, 1.5], [7.5, 8.5, 9.5]) == "x <- c(7.5, 8.5, 9.5)"


def test_other_numbers_are_left_alone():
    code = "x = [3, 0.25, 0.25]; total = 4.75"
    assert replaced(code, [3, 0.25, 1.5], [7, 8, 9]) == code
