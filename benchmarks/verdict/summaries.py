"""Error rates on intervals and summaries, and the chance that a right notebook loses a point.

python -m benchmarks.verdict.summaries [SEED...]
"""

from collections import defaultdict

import numpy as np
from scipy import stats

from benchmarks.tables import percent, prose, seeds, show, show_statuses
from benchmarks.verdict import samplers
from benchmarks.verdict.corpus import autocorrelation_time
from benchmarks.verdict.problems import SINGLES
from grader.verdict import Statistic, as_target, judge_draws, judge_summary

PROBLEMS = ("normal", "gamma(21)", "exponential", "beta(7, 11)", "lognormal", "t(3)", "fish")
CONVENTIONS = ("linear", "inverted_cdf", "hazen", "weibull", "median_unbiased", "lower", "higher")
BURN_IN = 100
ENDS = [0.025, 0.975]


def hpd(x, level=0.95, span=int):
    """ArviZ's; coda's rounds the span."""
    x = np.sort(x)
    k = span(level * len(x))
    start = np.argmin(x[k:] - x[:-k])
    return x[[start, start + k]]


def kernel_mode(x):
    grid = np.linspace(*np.quantile(x, [0.001, 0.9]), 60)
    return grid[np.argmax(stats.gaussian_kde(x[:: 1 + len(x) // 8000])(grid))]


def histogram_mode(x, bins):
    counts, edges = np.histogram(x, bins)
    return edges[np.argmax(counts) :][:2].mean()


def right_answers(chain, problem, rng):
    """(description, kind, value), from the draws that a student might choose to summarise."""
    x = chain[BURN_IN:]
    subsets = {
        "after the stated burn-in": x,
        "with the burn-in": chain,
        "after a longer burn-in": chain[rng.choice([500, 1000, len(chain) // 5, 777]) :],
        "thinned": x[:: rng.choice([2, 5, 10, 20])],
    }
    decimals = int(np.ceil(-np.log10(problem.scale / 3))) + rng.integers(2)
    for name, draws in subsets.items():
        method = rng.choice(CONVENTIONS)
        answers = {
            "interval": np.quantile(draws, ENDS, method=method),
            "median": np.quantile(draws, 0.5, method=method),
            "mean": draws.mean(),
            "hpd": hpd(draws, span=rng.choice([int, round])),
        }
        for kind, value in answers.items():
            rounded = np.round(value, max(decimals, 0)) if rng.random() < 0.5 else value
            yield (
                f"Right: {'intervals' if np.size(value) == 2 else 'centres'}, {name}",
                kind,
                rounded,
            )
    if problem.kind not in ("discrete", "heavy-tailed"):
        yield "Right: mode of a kernel estimate", "mode", kernel_mode(x)
        yield "Right: mode of a histogram", "mode", histogram_mode(x, rng.integers(15, 101))


def wrong_answers(chain, problem, rng):
    """(description, kind, value, the mistake's name)."""
    x, scale = chain[BURN_IN:], problem.scale
    yield "90% for 95%", "interval", np.quantile(x, [0.05, 0.95]), "wrong-level"
    yield "89% for 95%", "interval", np.quantile(x, [0.055, 0.945]), "wrong-level"
    yield "94% HPD for 95% HPD", "hpd", hpd(x, 0.94), "wrong-level"
    if problem.name not in ("normal", "t(3)", "beta(7, 11)"):
        yield "HPD for central, skewed", "interval", hpd(x), "hpd-for-central"
        yield "Central for HPD, skewed", "hpd", np.quantile(x, ENDS), "central-for-hpd"
    shift = rng.choice([-0.5, 0.5]) * scale
    yield "Interval off by 0.5 sd", "interval", np.quantile(x, ENDS) + shift, None
    yield "Median off by 0.25 sd", "median", np.median(x) + shift / 2, None
    if problem.kind not in ("discrete", "heavy-tailed"):
        yield "Mode off by 1 sd", "mode", kernel_mode(x) + scale, None
        yield "Commonest draw as mode", "mode", stats.mode(x).mode, "mode-of-continuous-draws"


def chains_of(problem, count, ess, rng):
    """Well-tuned chains from a start in the tail, with this effective size after the burn-in."""

    def run(starts, steps):
        return samplers.random_walk(
            lambda x: problem.log_density(x[:, 0]),
            starts,
            np.full(len(starts), 2.5 * problem.scale),
            steps,
            rng,
            whole=problem.discrete,
        )

    time = autocorrelation_time(run(problem.distribution.ppf(rng.random((32, 1))), 8000))
    starts = np.full((count, 1), problem.distribution.ppf(0.995))
    return run(starts, BURN_IN + int(ess * time))[..., 0]


def summary_results(rng, count=20, names=PROBLEMS, sizes=(1200, 4000)):
    cases = defaultdict(list)
    for problem in (problem for problem in SINGLES if problem.name in names):
        target = as_target(problem.distribution)
        for chain in (c for ess in sizes for c in chains_of(problem, count, ess, rng)):
            draws = judge_draws([chain[:, None]], target, burn_in=BURN_IN)
            if draws.status != "pass":
                continue
            answers = [(*answer, None) for answer in right_answers(chain, problem, rng)]
            for name, kind, value, mistake in [*answers, *wrong_answers(chain, problem, rng)]:
                verdict = judge_summary(value, Statistic(kind), 0, target, draws)
                cases[name].append((verdict.status, mistake and verdict.mistake == mistake))
    return cases


def notebook_losses(rng, ess, count=1000):
    """The exponential exercise: two chains, a median and an interval of each, and an ABC sample."""
    problem = next(problem for problem in SINGLES if problem.name == "gamma(21)")
    target, lost = as_target(problem.distribution), []
    for pair in chains_of(problem, 2 * count, ess, rng).reshape(count, 2, -1):
        sample = problem.distribution.rvs((ess, 1), random_state=rng)
        verdicts = [judge_draws([sample], target, independent=True)]
        for chain in pair:
            draws = judge_draws([chain[:, None]], target, burn_in=BURN_IN)
            x = chain[BURN_IN:]
            verdicts += [
                draws,
                judge_summary(np.median(x), Statistic("median"), 0, target, draws),
                judge_summary(np.quantile(x, ENDS), Statistic("interval"), 0, target, draws),
            ]
        lost.append(any(verdict.status != "pass" for verdict in verdicts))
    return lost


def main():
    rng = np.random.default_rng(seeds(__doc__))
    prose(
        """Percentages, on passing chains of ESS 1,200 and 4,000 from seven targets. Half of the
        right intervals and centres are rounded."""
    )
    show_statuses("Summary", summary_results(rng))
    prose(
        """A wholly right notebook, as in the exponential exercise, has two chains, a median and an
        interval of each, and a set of independent draws. Of 1,000 simulated for each true ESS, in
        percent:"""
    )
    sizes = (1000, 1500, 2000)
    losses = [percent(notebook_losses(rng, ess)) for ess in sizes]
    show(["Effective size", *sizes], [["Right notebooks that lose a point", *losses]])


if __name__ == "__main__":
    main()
