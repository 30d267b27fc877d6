"""Samplers, right and wrong, each with the distance of its stationary distribution."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special, stats

from benchmarks.verdict import samplers

RUNS = 8  # of each setting
REFERENCE_DRAWS = 10_000
_LEVELS = special.ndtr(np.linspace(-7, 7, 4001))


@dataclass(frozen=True)
class Setting:
    """Runs of one sampler, started in its stationary distribution."""

    kind: str
    about: str
    runs: Any
    target: Any
    distance: float = 0.0
    """The largest KS distance of a stationary margin from the target's."""
    correlation: float = 0.0
    """The largest error in a correlation."""
    walkers: int = 0
    """How many runs make one ensemble."""
    scale: Any = None
    """Each continuous parameter's spread, where its draws may be rounded."""


def single_settings(problem, steps, rng):
    distribution, scale = problem.distribution, problem.scale
    x = np.unique(distribution.ppf(_LEVELS))
    x = x[np.isfinite(x)]
    reached = distribution.cdf(x)
    mass = np.diff(reached, prepend=0)
    z = special.ndtri(np.clip(reached - mass / 2, 1e-4, 1 - 1e-4))
    with np.errstate(all="ignore"):
        height = problem.log_density(x) - problem.log_density(x[z >= 0][:1])
    height = np.clip(np.nan_to_num(height), -8, 3)
    # Each error multiplies the density by exp(strength · shape).
    shapes = {
        "another prior": z * rng.choice([-1, 1]),
        "data counted twice": height,
        "data counted in part": -height,
        "skewed": np.clip(z**3 - 3 * z, -6, 6) * rng.choice([-1, 1]),
        "a second peak": np.exp(-(((z - rng.uniform(-1.5, 1.5)) / 0.3) ** 2)),
    }
    tilts = [("right", 0 * z, size) for size in (0.25, 0.5, 1.2, 2.5, 2.5, 6, 15)]
    for wanted in (rng.uniform(0.05, 0.1), rng.uniform(0.1, 0.2), rng.uniform(0.1, 0.5)):
        for name in rng.choice(list(shapes), 2, replace=False):
            tilts.append((name, _tilt(mass, shapes[name], wanted), rng.uniform(1, 4)))
    cut = rng.uniform(0.05, 0.3)
    tail = reached - mass > 1 - cut if rng.random() < 0.5 else reached < cut
    tilts.append(("a tail cut off", np.where(tail, -1e3, 0), 2.5))

    table = np.array([tilt for _, tilt, _ in tilts])
    cumulative, distances = _tilted(mass, table)
    row = np.repeat(np.arange(len(tilts)), RUNS)
    starts = x[[np.searchsorted(cumulative[i], rng.random()) for i in row]][:, None]

    def log_density(points):
        cell = np.minimum(np.searchsorted(x, points[:, 0]), len(x) - 1)
        return problem.log_density(points[:, 0]) + table[row, cell]

    sizes = scale * np.array([size for *_, size in tilts])[row]
    runs = samplers.random_walk(log_density, starts, sizes, steps, rng, whole=problem.discrete)
    base = Setting(problem.kind, "", None, distribution, scale=None if problem.discrete else scale)
    reference = distribution.ppf(rng.random(REFERENCE_DRAWS))
    for i, (name, _, size) in enumerate(tilts):
        about = f"{problem.name}, step {size:.2g}, {name}"
        setting = replace(base, about=about, runs=runs[row == i], distance=distances[i])
        if name == "right":
            setting = replace(setting, distance=0.0)
        if i == 4 or (name != "right" and rng.random() < 0.15):
            setting = replace(setting, kind="reference draws", target=reference)
        yield setting

    chain = runs[row == 3].ravel()[:: max(1, steps // 8000)]
    yield from _direct_settings(problem, base, chain, (x, reached, mass), shapes, tilts, steps, rng)
    if not problem.discrete:
        yield from _continuous_settings(problem, base, runs[row == 3], x, steps, rng)


def _direct_settings(problem, base, chain, grid, shapes, tilts, steps, rng):
    distribution, (x, reached, mass) = problem.distribution, grid
    direct = distribution.ppf(rng.random((RUNS, steps // 2, 1))).astype(float)
    yield replace(base, about=f"{problem.name}, direct", runs=direct)
    about = f"{problem.name}, direct, against a chain"
    yield replace(base, kind="reference draws", about=about, runs=direct[::2, ::-1], target=chain)
    wrong = [(*tilts[i][:2], RUNS) for i in rng.choice(np.arange(7, len(tilts)), 3, replace=False)]
    # Each kind of error, evenly over the whole subtle range.
    for name, shape in shapes.items():
        sizes = 0.05 + 0.01 * (np.arange(5) + rng.random(5))
        wrong += [(name, _tilt(mass, shape, wanted), 1) for wanted in sizes]
    for name, tilt, count in wrong:
        (cumulative,), (distance,) = _tilted(mass, tilt[None])
        cell = np.searchsorted(cumulative, rng.random((count, *direct.shape[1:])))
        draws = x[cell]
        if not problem.discrete:
            draws = np.interp(reached[cell] - mass[cell] * rng.random(cell.shape), reached, x)
        yield replace(base, about=f"{problem.name}, direct, {name}", runs=draws, distance=distance)


def _continuous_settings(problem, base, tuned, x, steps, rng):
    distribution, scale, median = problem.distribution, problem.scale, problem.distribution.ppf(0.5)

    def log_density(points):
        return problem.log_density(points[:, 0])

    starts = distribution.ppf(rng.random((RUNS * 16, 1)))
    runs = samplers.independence(log_density, starts[:RUNS], median, scale, steps // 3, rng)
    yield replace(base, about=f"{problem.name}, independence sampler", runs=runs)
    runs = samplers.stretch(log_density, starts, 16, steps // 6, rng)
    yield replace(base, about=f"{problem.name}, ensemble", runs=runs, walkers=16)
    for shift, factor in [(rng.uniform(0.1, 0.8), 1), (0, np.exp(rng.uniform(-1.2, 1.2)))]:
        moved = (x - median - shift * scale) / factor + median
        distance = np.abs(distribution.cdf(moved) - distribution.cdf(x)).max()
        for source, walkers in [(tuned, 0), (runs, 16)]:
            yield replace(
                base,
                about=f"{problem.name}, moved by {shift:.2f} and stretched by {factor:.2f}",
                runs=median + shift * scale + factor * (source - median),
                distance=distance,
                walkers=walkers,
            )


def _tilt(mass, shape, distance):
    """The multiple of `shape` that leads nearest to this KS distance."""
    options = np.geomspace(0.01, 6, 120)[:, None] * shape
    return options[np.argmin(np.abs(_tilted(mass, options)[1] - distance))]


def _tilted(mass, tilts):
    """The CDFs that the tilts lead to, and their KS distances from the target."""
    weights = mass * np.exp(tilts - tilts.max(axis=1, keepdims=True))
    cumulative = np.cumsum(weights, axis=1) / weights.sum(axis=1, keepdims=True)
    return cumulative, np.abs(cumulative - np.cumsum(mass)).max(axis=1)


def joint_settings(problem, steps, rng):
    truth = problem.sample(200_000, rng)
    count, sd, covariance = truth.shape[1], truth.std(axis=0), problem.covariance
    root = np.linalg.cholesky(np.cov(truth.T))
    if covariance is None:
        base = Setting("joint, reference draws", "", None, problem.sample(REFERENCE_DRAWS, rng))
    else:
        target = stats.multivariate_normal(np.zeros(count), covariance)
        base = Setting("joint", "", None, target, scale=sd)
    log_density, walkers = problem.log_density, 24
    sizes = np.repeat([0.8, 2.4], RUNS) / np.sqrt(count)
    walks = samplers.random_walk(log_density, truth[: 2 * RUNS], sizes, steps, rng, shape=root)
    ensembles = samplers.stretch(log_density, truth[: RUNS * walkers], walkers, steps // 8, rng)
    right = {
        "small steps": walks[:RUNS],
        "random walk": walks[RUNS:],
        "direct": truth[: RUNS * 20_000].reshape(RUNS, -1, count),
        "ensemble": ensembles,
    }
    if covariance is not None:
        right["Gibbs"] = samplers.gibbs(covariance, truth[:RUNS], steps // 4, rng)
        white = rng.standard_normal((RUNS, count))
        right["Hamiltonian"] = (
            samplers.hamiltonian(
                np.negative, lambda x: -(x**2).sum(axis=1) / 2, white, 0.5, 4, steps // 6, rng
            )
            @ np.linalg.cholesky(covariance).T
        )
    for sampler, runs in right.items():
        about = f"{problem.name}, {sampler}"
        setting = replace(base, about=about, runs=runs, walkers=walkers * (sampler == "ensemble"))
        yield from [setting, replace(setting, runs=runs[:, ::-1])]
        i = rng.integers(count)
        for shift, factor in [(rng.uniform(0.12, 0.5), 1), (0, np.exp(rng.uniform(-0.9, 0.9)))]:
            wrong = runs.copy()
            wrong[..., i] = shift * sd[i] + factor * runs[..., i]
            distance = stats.ks_2samp(truth[::4, i], shift * sd[i] + factor * truth[::4, i])[0]
            yield replace(setting, about=f"{about}, a wrong margin", runs=wrong, distance=distance)
        if covariance is not None:
            other, error = _another_correlation(covariance, rng)
            change = np.linalg.cholesky(other) @ np.linalg.inv(np.linalg.cholesky(covariance))
            about = f"{about}, a correlation off by {error:.2f}"
            yield replace(setting, about=about, runs=runs @ change.T, correlation=error)


def _another_correlation(covariance, rng):
    """With one correlation off by 0.3 to 0.6 if that is possible, or else all of them shrunk."""
    sd = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(sd, sd)
    error = rng.uniform(0.3, 0.6)
    other = correlation.copy()
    i, j = rng.choice(len(sd), 2, replace=False)
    other[i, j] = other[j, i] = other[i, j] - error * np.sign(other[i, j])
    if np.linalg.eigvalsh(other)[0] < 0.01:
        identity = np.eye(len(sd))
        shrink = min(1, error / np.abs(correlation - identity).max())
        other = (1 - shrink) * correlation + shrink * identity
    return other * np.outer(sd, sd), np.abs(other - correlation).max()
