from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import integrate, optimize, stats

from grader.answers.numbers import read_numbers
from grader.answers.python import to_value
from grader.answers.unreadable import UnreadableAnswer


def read(container, count, names=()):
    return list(read_numbers(to_value(container), count, names)[0])


@pytest.mark.parametrize(
    "number",
    [
        0.5,
        np.float32(0.5),
        np.array(0.5),
        [[0.5]],
        Fraction(1, 2),
        pd.Series({"a": 0.5}),
        xr.DataArray(0.5),
        {"maximum": 0.5, "objective": -3.0},
        {"minimum": 3.0, "estimate": 0.5, "gradient": 0.0, "code": 1},
        {"root": 0.5, "f.root": 0.0, "iter": 7},
        {"value": 0.5, "abs.error": 1e-9, "message": "OK"},
        integrate.quad(lambda p: p, 0, 1),
        stats.mode([0.5, 0.5, 1]),
        "0.500",
        optimize.root_scalar(lambda a: a - 0.5, bracket=[0, 2]),
        optimize.minimize_scalar(lambda a: (a - 0.5) ** 2),
        optimize.minimize(lambda a: (a[0] - 0.5) ** 2, [0.0]),
    ],
)
def test_a_number_is_a_number_in_any_wrapping(number):
    assert read(number, 1) == pytest.approx([0.5], abs=1e-6)


@pytest.mark.parametrize(
    "interval",
    [
        (1, 2),
        [np.array([1.0]), 2],
        {"lower": 1, "upper": 2},
        {"lower": 1, "upper": 2}.values(),
        pd.Interval(1, 2),
        pd.DataFrame({"a": [1, 2]}, index=[0.025, 0.975]),
        xr.Dataset({"a": ("hdi", [1, 2])}, {"hdi": ["lower", "higher"]}),
    ],
)
def test_an_interval_is_two_numbers(interval):
    assert read(interval, 2) == [1, 2]


def test_labels_decide_the_order():
    assert read({"sigma": 3, "mu": 1, "tau": 2, "n": 9}, 3, ("mu", "tau", "sigma")) == [1, 2, 3]


def test_a_whole_set_of_synonyms_decides_the_order():
    assert read({"beta": 2, "alpha": 3}, 2, ("a", "b")) == [3, 2]


SIZES, SHARES = [1, 2, 10], [0.5, 0.3, 0.2]


@pytest.mark.parametrize(
    "table",
    [
        list(zip(SIZES, SHARES, strict=True)),
        (SIZES, SHARES),
        {"n": SIZES, "p": SHARES},
        pd.DataFrame({"n": SIZES, "likelihood": [0.05, 0.03, 0.02], "posterior": SHARES}),
    ],
)
def test_a_vector_is_found_in_a_table_by_its_title_or_beside_an_index(table):
    assert list(read_numbers(to_value(table), 3, title="posterior")[0]) == SHARES


def test_a_table_with_two_likely_columns_is_refused():
    with pytest.raises(UnreadableAnswer, match="holds 6"):
        read({"p": SHARES, "q": SHARES}, 3)


def test_a_wrong_count_is_refused_with_both_counts():
    with pytest.raises(UnreadableAnswer, match="2 numbers are needed, and this holds 3"):
        read([1, 2, 3], 2)
