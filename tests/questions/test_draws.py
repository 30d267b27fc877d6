"""Draws, and the summaries that are computed from them."""

import numpy as np

from tests.questions.answers import bundled, graded, outcome, posterior_draws, scored

DRAWS = posterior_draws()
INTERVAL = np.quantile(DRAWS, [0.025, 0.975])


def data_of(assignment):
    return bundled(assignment).data.value("data.csv")["x"].to_numpy()


def test_too_few_draws_earn_half():
    question = scored("chain_uniform", {"chain_uniform": DRAWS[:250]})
    assert (question.status, question.score) == ("inconclusive", question.max_score / 2)


def test_the_summary_of_absent_draws_does_not_pass():
    question = scored("ci_uniform", {"ci_uniform": INTERVAL})
    assert (question.status, question.score, question.caused_by) == ("fail", 0, "chain_uniform")


def test_a_right_summary_of_wrong_draws_earns_follow_through():
    questions = graded({"chain_uniform": DRAWS + 1, "ci_uniform": INTERVAL + 1}).record.questions
    interval = questions["ci_uniform"]
    assert questions["chain_uniform"].score == 0
    assert (interval.status, interval.caused_by) == ("fail", "chain_uniform")
    assert interval.score == interval.max_score / 2


def test_a_mean_that_the_burn_in_sways_is_told_so():
    x, rng = data_of("lighthouse"), np.random.default_rng(1)

    def height(a, b):
        return np.log(b / (b**2 + (x - a) ** 2)).sum() if b > 0 else -np.inf

    chain = [np.array([30.0, 30.0])]
    for step in rng.normal(0, 0.4, (20_000, 2)):
        moves = np.log(rng.random()) < height(*chain[-1] + step) - height(*chain[-1])
        chain.append(chain[-1] + moves * step)
    answers = {"chain": np.array(chain), "mean_alpha": np.mean(chain, axis=0)[0]}
    assert outcome("chain", answers, assignment="lighthouse") == ("pass", None)
    assert outcome("mean_alpha", answers, assignment="lighthouse") == ("fail", "burn-in-left-in")


def test_a_short_abc_chain_is_not_told_to_shrink_its_step():
    def summarise(values):
        return np.array([values.mean(), values.std(ddof=1)])

    rng, seen = np.random.default_rng(1), summarise(data_of("gaussian-abc"))
    chain = [seen]
    for step in rng.normal(0, 0.7, (20_000, 2)):
        mu, sigma = chain[-1] + step
        moves = sigma > 0 and all(abs(summarise(rng.normal(mu, sigma, 10)) - seen) < [0.1, 0.2])
        chain.append(chain[-1] + moves * step)
    assert outcome("chain", {"chain": chain}, assignment="gaussian-abc") == ("inconclusive", None)
