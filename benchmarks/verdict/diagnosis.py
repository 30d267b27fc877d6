"""How often a mistake is named, how often a name is wrong, and the rule's hardest cases.

python -m benchmarks.verdict.diagnosis [SEED...]
"""

from collections import defaultdict
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.tables import percent, prose, seeds, show, show_statuses
from benchmarks.verdict import samplers
from benchmarks.verdict.problems import SINGLES
from grader.verdict import as_target, judge_draws

# A rate's gamma posterior, and what the mistakes on an assignment's list would make of it.
RIGHT = (21, 19.3)
PRIOR = (2, 0.5)
LISTED = {"one-factor": (2, 19.3), "data-twice": (41, 38.6), "jacobian": (20, 19.3)}
UNLISTED = {"half-the-data": (11, 9.65), "other-data": (21, 15), "strong-prior": (41, 29.3)}
DESCRIPTIONS = ("shifted", "too-wide", "too-narrow")


def gamma(shape, rate):
    return as_target(stats.gamma(shape, scale=1 / rate))


def walk(shape, rate, count, steps, rng, size=2.4, start=None):
    starts = rng.gamma(shape, 1 / rate, (count, 1)) if start is None else np.full((count, 1), start)
    return samplers.random_walk(
        lambda x: np.where(x[:, 0] > 0, (shape - 1) * np.log(x[:, 0]) - rate * x[:, 0], -np.inf),
        starts,
        np.full(count, size * np.sqrt(shape) / rate),
        steps,
        rng,
    )


def mistaken_chains(count, rng):
    """(description, the mistake's name, other names that would be true, chains)."""
    run = partial(walk, count=count, steps=15_000, rng=rng)
    right = run(*RIGHT)
    for name, shape in LISTED.items():
        yield "A listed mistake", name, DESCRIPTIONS, run(*shape)
    yield "The prior", "prior-for-posterior", DESCRIPTIONS, run(*PRIOR)
    for shape in UNLISTED.values():
        yield "An unlisted mistake", None, DESCRIPTIONS, run(*shape)
    yield "Right", None, (), right
    yield "Right, but short", None, (), right[:, :1000]
    yield "Burn-in left in", "burn-in-left-in", (), run(*RIGHT, size=1.2, start=120.0)
    moves = [chain[np.diff(chain[:, 0], prepend=0) != 0] for chain in run(*RIGHT, steps=30_000)]
    yield "Only accepted moves", "only-accepted-moves", ("too-wide",), moves
    yield "Step too small", "step-too-small", (), run(*RIGHT, size=0.1)
    yield "Step too large", "step-too-large", (), run(*RIGHT, size=60)
    yield "Shifted", "shifted", (), right + 0.1
    yield "Too wide", "too-wide", (), 1.07 + 1.6 * (right - 1.07).clip(-0.66)
    yield "Too narrow", "too-narrow", (), 1.07 + 0.7 * (right - 1.07)
    yield "Log scale", "log-scale", DESCRIPTIONS, np.log(right)
    yield "Percent", "percent-for-fraction", DESCRIPTIONS, 100 * right


def diagnosis_results(rng, count=100):
    """The cases, and for each name given whether it was wrong."""
    target, cases, wrong = gamma(*RIGHT), defaultdict(list), []
    built = {name: gamma(*shape) for name, shape in LISTED.items()}
    mistakes = {name: partial(built.get, name) for name in built}
    for about, name, also_true, chains in mistaken_chains(count, rng):
        for chain in chains:
            verdict = judge_draws([chain], target, mistakes=mistakes, prior=partial(gamma, *PRIOR))
            cases[about].append((verdict.status, name and verdict.mistake == name))
            if verdict.mistake:
                wrong.append(verdict.mistake not in (name, *also_true))
    return cases, wrong


def hard_chains(count, rng):
    """(description, target, chains), all from right samplers."""
    problems = {problem.name: problem for problem in SINGLES}

    def run(name, size, steps):
        problem = problems[name]
        starts = problem.distribution.ppf(rng.random((count, 1)))
        chains = samplers.random_walk(
            lambda x: problem.log_density(x[:, 0]),
            starts,
            np.full(count, size * problem.scale),
            steps,
            rng,
            whole=problem.discrete,
        )
        return as_target(problem.distribution), chains

    def shuffled(run, decimals=15):
        return run[0], rng.permuted(run[1].round(decimals), axis=1)

    yield "Slow, on a long discrete tail", *run("fish", 0.15, 15_000)
    yield "Slow, on a long continuous tail", *run("lognormal", 0.25, 12_000)
    yield "Seldom crosses between modes", *run("two modes", 0.1, 10_000)
    yield "Shuffled, well tuned", *shuffled(run("gamma(21)", 2.4, 20_000))
    yield "Shuffled, short", *shuffled(run("gamma(21)", 2.4, 800))
    yield "Shuffled, small steps", *shuffled(run("gamma(21)", 0.2, 15_000))
    yield "Shuffled, rounded, well tuned", *shuffled(run("gamma(21)", 2.4, 10_000), 2)
    yield "Shuffled, rounded, small steps", *shuffled(run("gamma(21)", 0.2, 15_000), 2)
    yield "Shuffled, discrete", *shuffled(run("fish", 1, 10_000))
    target, short = run("gamma(21)", 2.4, 800)
    yield "Short, copied 20 times", target, np.tile(short, (1, 20, 1))
    yield "Short, each draw repeated 20 times", target, np.repeat(short, 20, axis=1)


def main():
    rng = np.random.default_rng(seeds(__doc__))
    cases, wrong = diagnosis_results(rng)
    prose(
        """Percentages, on a gamma posterior with three listed mistakes and a prior. A true
        description (`shifted`, say) of an unlisted mistake does not count as a wrong name."""
    )
    show_statuses("Chain", cases)
    show(["Names given", "Wrong"], [[len(wrong), percent(wrong)]])
    prose("In the hard cases every sampler is right, so any fail is a false one.")
    hard = {
        about: [(judge_draws([chain], target).status, None) for chain in chains]
        for about, target, chains in hard_chains(200, rng)
    }
    show_statuses("Right sampler", hard)


if __name__ == "__main__":
    main()
