"""Judging answers that real kernels gave."""

import pytest

from grader.assignment.folder import load
from grader.execute.confine.support import confinement_problem
from grader.execute.runner import Runner
from grader.grading.pipeline import Pipeline
from grader.notebook.cells import Cell, Notebook
from grader.submissions import Submission
from tests.support import RIGHT


@pytest.fixture(scope="module")
def graded():
    with Runner(not confinement_problem()) as runner:

        def graded(*cells, assignment="exponential"):
            cells = (Cell("markdown" if "<!--" in cell else "code", cell) for cell in cells)
            submission = Submission("sample", "sample", "", Notebook("python", tuple(cells)))
            return Pipeline(load(assignment), runner.run).grade(submission)

        yield graded


@pytest.fixture
def grade(graded):
    return lambda *cells, **options: graded(*cells, **options).record.questions


def outcome(question):
    return question.status, question.mistake


@pytest.mark.parametrize(
    ("body", "status", "mistake"),
    [
        ("20 * np.log(a) - 19.293 * a + 1e4", "pass", None),
        ("20 * np.log(a) - 19.29 * a", "pass", None),
        ("np.log(np.prod(a * np.exp(-a * x)))", "pass", None),
        ("np.array([right(a)])", "pass", None),
        ("right(a) + log_prior_gaussian(a)", "fail", None),
        ("20 * np.log(a) - 19 * a", "fail", None),
        ("19 * np.log(a) - 19.293 * a", "fail", None),
        ("0.0", "fail", None),
        ("-np.inf", "fail", None),
        ("right(a) if a < 1.5 else -np.inf", "fail", None),
        ("np.log(a) - a * x", "fail", None),
        ("np.exp(right(a))", "fail", "not-log"),
        ("-right(a)", "fail", "negative-log-density"),
        ("right(a) / 20", "fail", "scaled-log-density"),
        ("-a * x.sum()", "fail", "missing-normaliser"),
        ("...", "missing", None),
    ],
)
def test_a_log_density_counts_up_to_a_constant(grade, body, status, mistake):
    redefined = f"right = log_likelihood\ndef log_likelihood(a):\n    return {body}"
    assert outcome(grade(RIGHT, redefined)["log_likelihood"]) == (status, mistake)


def test_a_function_that_raises_shows_its_error(grade):
    question = grade("def log_likelihood(a):\n    return n * a")["log_likelihood"]
    assert question.status == "fail"
    assert "NameError" in question.message


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("1.0366454", "pass"),
        ("1.0371", "pass"),
        ("1.04", "pass"),
        ("1.0", "fail"),
        ("1.03", "fail"),
        ("1.045", "fail"),
        ("float('nan')", "fail"),
        ("'1/mean'", "fail"),
        ("[1.0366, 1.0366]", "fail"),
        ("None", "missing"),
    ],
)
def test_a_number_may_be_rounded_but_not_wrong(grade, value, status):
    assert grade(f"a_mle = {value}")["a_mle"].status == status


FISH = """\
import numpy as np
from math import comb
likelihood = np.array([comb(T - 7, 17) / comb(T, 20) for T in range(20, 401)])
"""


@pytest.mark.parametrize(
    ("code", "name", "expected"),
    [
        ("t_mle = 46", "t_mle", ("pass", None)),
        ("t_mle = 46.67", "t_mle", ("pass", None)),
        ("t_mle = 45", "t_mle", ("fail", None)),
        ("posterior = (likelihood / likelihood.sum()).round(5)", "posterior", ("pass", None)),
        ("posterior = likelihood", "posterior", ("fail", "not-normalised")),
        ("ci_exact = 32, 289", "ci_exact", ("fail", "off-by-one")),
        ("ci_exact = 288, 32", "ci_exact", ("fail", "wrong-order")),
    ],
)
def test_exact_answers_of_several_numbers(grade, code, name, expected):
    assert outcome(grade(FISH, code, assignment="fish")[name]) == expected


def abc(summary, tolerance, rowwise, accepted_within=None):
    return f"""\
abc_summary, abc_tolerance = {summary}, {tolerance}
sets = rng.exponential(1 / rates[:, None], (len(rates), len(x)))
rowwise = lambda d: {rowwise}
abc_samples = rates[abs(rowwise(sets) - rowwise(x[None])) < {accepted_within or tolerance}]
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (abc("' Mean'", 0.3, "d.mean(1)"), ("pass", None)),
        (abc("lambda d: 100 * np.mean(d) - 7", 30, "100 * d.mean(1)"), ("pass", None)),
        (abc("lambda d: 1 / np.mean(d)", 0.2, "1 / d.mean(1)"), ("pass", None)),
        (abc("np.std", 0.1, "d.std(1)"), ("pass", None)),
        (abc("np.std", 0.1, "d.mean(1)"), ("fail", None)),
        (abc("'mean'", 0.02, "d.mean(1)", accepted_within=0.4), ("fail", None)),
        (abc("'mean'", 50, "d.mean(1)"), ("fail", "uninformative-abc")),
        (abc("len", 0.1, "0 * d.mean(1)"), ("fail", "uninformative-abc")),
        ("abc_summary = 'mode'", ("fail", None)),
        ("abc_summary = lambda d: (d.mean(), d.std())", ("fail", None)),
        ("abc_tolerance = -1", ("fail", None)),
        ("del abc_tolerance", ("fail", None)),
    ],
)
def test_abc_is_judged_by_the_declared_settings(grade, code, expected):
    status, mistake = outcome(grade(RIGHT, code)["abc_samples"])
    assert status == expected[0]
    assert expected[1] in (mistake, None)


def test_a_missing_answer_suggests_a_near_name_and_lists_what_fits(grade):
    question = grade(RIGHT, "chain_unifrom = chain_uniform\ndel chain_uniform")["chain_uniform"]
    assert question.status == "missing"
    assert "Did you mean `chain_unifrom`?" in question.message
    assert question.candidates == ("chain_unifrom", "offers", "rates")


def test_the_summary_of_absent_draws_does_not_pass(grade):
    question = grade(RIGHT, "del chain_uniform")["ci_uniform"]
    assert question.status != "pass"
    assert (question.score, question.caused_by) == (0, "chain_uniform")


def test_a_right_summary_of_wrong_draws_earns_follow_through(grade):
    questions = grade(RIGHT, "chain_uniform = chain_uniform + 1\nci_uniform = ci_uniform + 1")
    assert questions["chain_uniform"].score == 0
    assert questions["ci_uniform"].status == "fail"
    assert questions["ci_uniform"].score == questions["ci_uniform"].max_score / 2
    assert questions["ci_uniform"].caused_by == "chain_uniform"


def test_too_few_draws_earn_half(grade):
    question = grade(RIGHT, "chain_uniform = chain_uniform[:250]")["chain_uniform"]
    assert (question.status, question.score) == ("inconclusive", question.max_score / 2)


@pytest.mark.parametrize(
    ("cell", "status", "score"),
    [
        ("<!-- answer: comment -->\n\nThey agree.", "manual", None),
        ("<!-- answer: comment -->\n\n*Write your answer here.*", "missing", 0),
        ("comment = 'They agree.'", "manual", None),
        ("comment = '...'", "missing", 0),
    ],
)
def test_a_written_answer_awaits_its_mark_only_if_there_is_one(grade, cell, status, score):
    question = grade(cell)["comment"]
    assert (question.status, question.score) == (status, score)


@pytest.mark.parametrize(
    ("cell", "blamed"),
    [
        ("a_mle = 3\nplot(a_mle)", None),
        ("a_mle = 3\nfor _ in range(2):\n    a_mle += 1\n    oops()", 0),
        ("oops()\na_mle = 1.0366", 0),
        ("a_mle = 1.0366\nplot(", 0),
    ],
)
def test_an_error_is_blamed_only_for_what_it_interrupted(graded, cell, blamed):
    assert graded(cell).judgements["a_mle"].cell == blamed


def test_an_error_is_blamed_for_a_later_statement_on_its_line(graded):
    assert graded("b = oops(); a_mle = 1.0366").judgements["a_mle"].cell == 0


def test_a_mean_that_the_burn_in_sways_is_told_so(grade):
    code = """\
import numpy as np, pandas as pd
x, rng = pd.read_csv("data.csv")["x"].to_numpy(), np.random.default_rng(1)
height = lambda a, b: np.log(b / (b**2 + (x - a) ** 2)).sum() if b > 0 else -np.inf
chain = [np.array([30.0, 30.0])]
for step in rng.normal(0, 0.4, (20_000, 2)):
    moves = np.log(rng.random()) < height(*chain[-1] + step) - height(*chain[-1])
    chain.append(chain[-1] + moves * step)
chain = np.array(chain)
mean_alpha = chain[:, 0].mean()
"""
    questions = grade(code, assignment="lighthouse")
    assert questions["chain"].status == "pass"
    assert outcome(questions["mean_alpha"]) == ("fail", "burn-in-left-in")


def test_draws_that_are_merely_off_point_to_the_wrong_function_and_not_to_each_other(grade):
    wrong = "log_prior_gaussian = lambda a: -a\nchain_gaussian = chain_gaussian + 1"
    questions = grade(RIGHT, wrong, "abc_samples = abc_samples + 1")
    assert questions["chain_gaussian"].mistake == questions["abc_samples"].mistake == "shifted"
    assert questions["chain_gaussian"].caused_by == "log_prior_gaussian"
    assert questions["abc_samples"].caused_by is None


def test_abc_draws_may_stand_beside_their_distances(grade):
    beside = "abc_samples = [(rate, rng.uniform(0, abc_tolerance)) for rate in abc_samples]"
    assert grade(RIGHT, beside)["abc_samples"].status == "pass"


def test_a_probability_of_the_other_player_is_named(grade):
    question = grade("p_frequentist = 1 - (3 / 8) ** 3", assignment="billiards")["p_frequentist"]
    assert outcome(question) == ("fail", "opposite-probability")


def test_results_returned_in_reverse_are_named(grade):
    code = "def update(m, t, v):\n    p = t**-2 + 1\n    return p**-0.5, (m / t**2 + v) / p"
    assert outcome(grade(code, assignment="normal-mean")["update"]) == ("fail", "wrong-order")


def test_a_short_abc_chain_is_not_told_to_shrink_its_step(grade):
    code = """\
import numpy as np, pandas as pd
x, rng = pd.read_csv("data.csv")["x"].to_numpy(), np.random.default_rng(1)
summarise = lambda d: np.array([d.mean(), d.std(ddof=1)])
chain = [seen := summarise(x)]
for step in rng.normal(0, 0.7, (20_000, 2)):
    mu, sigma = chain[-1] + step
    moves = sigma > 0 and all(abs(summarise(rng.normal(mu, sigma, 10)) - seen) < [0.1, 0.2])
    chain.append(chain[-1] + moves * step)
"""
    assert outcome(grade(code, assignment="gaussian-abc")["chain"]) == ("inconclusive", None)
