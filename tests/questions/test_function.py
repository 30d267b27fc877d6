import numpy as np
import pytest

from tests.questions.answers import X, log_likelihood, outcome, scored


@pytest.mark.parametrize(
    ("function", "status", "mistake"),
    [
        (lambda a: 20 * np.log(a) - 19.293 * a + 1e4, "pass", None),
        (lambda a: 20 * np.log(a) - 19.29 * a, "pass", None),
        (lambda a: np.log(np.prod(a * np.exp(-a * X))), "pass", None),
        (lambda a: np.array([log_likelihood(a)]), "pass", None),
        (lambda a: log_likelihood(a) - (a - 2) ** 2 / 8, "fail", None),
        (lambda a: 20 * np.log(a) - 19 * a, "fail", None),
        (lambda a: 19 * np.log(a) - 19.293 * a, "fail", None),
        (lambda a: 0.0, "fail", None),
        (lambda a: -np.inf, "fail", None),
        (lambda a: log_likelihood(a) if a < 1.5 else -np.inf, "fail", None),
        (lambda a: np.log(a) - a * X, "fail", None),
        (lambda a: np.exp(log_likelihood(a)), "fail", "not-log"),
        (lambda a: -log_likelihood(a), "fail", "negative-log-density"),
        (lambda a: log_likelihood(a) / 20, "fail", "scaled-log-density"),
        (lambda a: -a * X.sum(), "fail", "missing-normaliser"),
        (lambda a: ..., "missing", None),
        (3.0, "fail", None),
    ],
)
def test_a_log_density_counts_up_to_a_constant(function, status, mistake):
    assert outcome("log_likelihood", {"log_likelihood": function}) == (status, mistake)


def test_a_function_that_raises_shows_its_error():
    question = scored("log_likelihood", {"log_likelihood": lambda a: {}["rate"]})
    assert question.status == "fail"
    assert "KeyError" in question.message


def test_results_returned_in_reverse_are_named():
    def update(mean, sd, value):
        precision = sd**-2 + 1
        return precision**-0.5, (mean / sd**2 + value) / precision

    found = outcome("update", {"update": update}, assignment="normal-mean")
    assert found == ("fail", "wrong-order")
