"""Labelled submissions. A label comes from the sampler's stationary distribution and its true
effective size, which is measured on all the runs of one setting together, never on the submission.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import fft, special

from benchmarks.verdict import samplers
from benchmarks.verdict.problems import JOINTS, SINGLES
from benchmarks.verdict.settings import RUNS, joint_settings, single_settings

STEPS = 24_000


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


def submissions(seed, singles=SINGLES, joints=JOINTS, steps=STEPS):
    rng = np.random.default_rng(seed)
    for problem in singles:
        for setting in single_settings(problem, steps, rng):
            yield from _cut(setting, rng)
        yield from _stuck(problem, rng)
    for problem in joints:
        for setting in joint_settings(problem, 2 * steps, rng):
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
