from math import comb

import numpy as np
import pytest

from tests.questions.answers import outcome

LIKELIHOOD = np.array([comb(total - 7, 17) / comb(total, 20) for total in range(20, 401)])


@pytest.mark.parametrize(
    ("value", "status"),
    [
        (1.0366454, "pass"),
        (1.0371, "pass"),
        (1.04, "pass"),
        (1.0, "fail"),
        (1.03, "fail"),
        (1.045, "fail"),
        (float("nan"), "fail"),
        ("1/mean", "fail"),
        ([1.0366, 1.0366], "fail"),
        (None, "missing"),
    ],
)
def test_a_number_may_be_rounded_but_not_wrong(value, status):
    assert outcome("a_mle", {"a_mle": value})[0] == status


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("t_mle", 46, ("pass", None)),
        ("t_mle", 46.67, ("pass", None)),
        ("t_mle", 45, ("fail", None)),
        ("posterior", (LIKELIHOOD / LIKELIHOOD.sum()).round(5), ("pass", None)),
        ("posterior", LIKELIHOOD, ("fail", "not-normalised")),
        ("ci_exact", (32, 289), ("fail", "off-by-one")),
        ("ci_exact", (288, 32), ("fail", "wrong-order")),
    ],
)
def test_exact_answers_of_several_numbers(name, value, expected):
    assert outcome(name, {name: value}, assignment="fish") == expected


@pytest.mark.parametrize(
    ("value", "mistake"),
    [(1 - (3 / 8) ** 3, "opposite-probability"), (100 * (3 / 8) ** 3, "percent-for-fraction")],
)
def test_a_probability_in_another_form_is_named(value, mistake):
    found = outcome("p_frequentist", {"p_frequentist": value}, assignment="billiards")
    assert found == ("fail", mistake)
