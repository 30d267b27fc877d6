"""Labelled submissions. A label comes from the sampler's stationary distribution and its true
effective size, which is measured on all the runs of one setting together, never on the submission.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import fft, special, stats

from benchmarks.verdict import samplers
from benchmarks.verdict.problems import JOINTS, SINGLES

RUNS = 8  # of each setting
STEPS = 24_000
REFERENCE_DRAWS = 10_000
_LEVELS = special.ndtr(np.linspace(-7, 7, 4001))


@dataclass(frozen=True)
class Submission:
    label: str
    """right, short, gross, subtle or stuck."""
    kind: str
    """Of target."""
    form: str
    about: str
    draws: Any
    target: Any
    ess: float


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


def submissions(seed, singles=SINGLES, joints=JOINTS, steps=STEPS):
    rng = np.random.default_rng(seed)
    for problem in singles:
        for setting in single_settings(problem, steps, rng):
            yield from _cut(setting, rng)
        yield from _stuck(problem, rng)
    for problem in joints:
        for setting in _joint_settings(problem, 2 * steps, rng):
            yield from _cut(setting, rng)


def autocorrelation_time(runs):
    """The slowest parameter's, of normal scores, about the mean of all the runs."""
    times = []
    for x in np.moveaxis(runs[: RUNS * 4], 2, 0):
        grid = np.unique(np.quantile(x.ravel()[::7], np.linspace(0, 1, 1001), method="nearest"))
        cell = np.searchsorted(grid, x)
        shares = np.bincount(cell.ravel()) / x.size
        z = special.ndtri(np.clip(np.cumsum(shares) - shares / 2, 1e-4, 1 - 1e-4))[cell]
        power = (np.abs(fft.rfft(z - z.mean(), 2 * z.shape[1])) ** 2).mean(axis=0)
        rho = fft.irfft(power)[: z.shape[1] // 2 * 2]
        pairs = (rho[::2] + rho[1::2]) / max(rho[0], 1e-300)
        times.append(2 * pairs[: np.argmax(np.append(pairs, 0) <= 0)].sum() - 1)
    return max(1.0, *times)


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

    direct = distribution.ppf(rng.random((RUNS, steps // 2, 1))).astype(float)
    yield replace(base, about=f"{problem.name}, direct", runs=direct)
    chain = runs[3 * RUNS : 4 * RUNS, :, 0].ravel()[:: max(1, steps // 8000)]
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
    if not problem.discrete:
        yield from _continuous_settings(problem, base, runs[row == 3], x, steps, rng)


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


def _joint_settings(problem, steps, rng):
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


def _cut(setting, rng):
    """Pieces of the runs, of chosen effective sizes and in the forms that students hand in."""
    runs = setting.runs
    time = autocorrelation_time(runs)
    thinning = int(np.clip(time * rng.uniform(0.3, 1.5), 2, 50))
    times = {1: time, thinning: autocorrelation_time(runs[:, ::thinning])}
    groups = runs.reshape(-1, setting.walkers or 1, *runs.shape[1:])
    right = setting.distance == setting.correlation == 0
    ranges = [(1000, 6000), (30, 200), (100, 1000)] if right else [(400, 5000)]
    if 0 < setting.distance < 0.1 and not setting.correlation:
        ranges = [(1000, 2000), (1000, 6000)]
    for index, group in enumerate(groups):
        for low, high in ranges:
            ess = np.exp(rng.uniform(np.log(low), np.log(high)))
            form = rng.choice(["plain", "thinned", "rounded", "several", "concatenated", "walkers"])
            chains = group
            if setting.walkers:
                form = rng.choice(["several", "walkers", "walkers"])
            elif len(runs) == 1:
                form = rng.choice(["plain", "thinned", "rounded"])
            elif form in ("several", "concatenated", "walkers"):
                count = len(runs) if form == "walkers" else rng.integers(2, 5)
                chains = np.roll(runs, -index, axis=0)[:count]
            step = thinning if form == "thinned" else 1
            chains = chains[:, ::step]
            length = min(chains.shape[1], int(np.ceil(ess * times[step] / len(chains))))
            start = rng.integers(chains.shape[1] - length + 1)
            chains = chains[:, start : start + length]
            ess = len(chains) * length / times[step]
            label = _label(setting, ess)
            if label and length > 2 * len(chains):
                draws, form = _in_form(chains, str(form), setting.scale, rng)
                yield Submission(
                    label, setting.kind, form, setting.about, draws, setting.target, ess
                )


def _in_form(chains, form, scale, rng):
    count = chains.shape[2]
    if form == "several":
        return [chain.copy() for chain in chains], form
    if form == "walkers":
        return chains.swapaxes(0, 1).reshape(-1, count), form
    draws = np.concatenate(chains)
    if form != "rounded":
        return draws, form
    if scale is None:
        return draws, "plain"
    return draws.round(int(np.ceil(-np.log10(np.min(scale) / 4))) + rng.integers(3)), form


def _label(setting, ess):
    if setting.distance == setting.correlation == 0:
        return "right" if ess >= 1000 else "short" if ess >= 30 else None
    if setting.distance >= 0.1 or setting.correlation >= 0.3:
        return "gross" if ess >= 400 else None
    return "subtle" if setting.distance >= 0.05 and ess >= 1000 else None


def _stuck(problem, rng):
    distribution, size = problem.distribution, 5000
    points = distribution.ppf(rng.uniform(0.02, 0.98, (4, 4))).astype(float)
    chains = {
        "never moves": np.repeat(points[:, :1], size, axis=1),
        "freezes": np.hstack(
            [distribution.ppf(rng.random((4, size // 10))), np.repeat(points[:, :1], size, axis=1)]
        ),
    }
    if not problem.discrete:
        chains["moves three times"] = np.repeat(points, size // 4, axis=1)
        creeping = samplers.random_walk(
            lambda x: problem.log_density(x[:, 0]), points[:, :1], problem.scale / 500, size, rng
        )
        chains["creeps"] = creeping[..., 0]
    for about, runs in chains.items():
        for run in runs:
            about_it = f"{problem.name}, {about}"
            yield Submission(
                "stuck", problem.kind, "plain", about_it, run[:, None], distribution, 1
            )
