"""Undoing what was done to chains after sampling: copying them, and interleaving walkers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.arrays import Floats
from grader.verdict.ess import autocovariance

_WINDOW = 16_384
_MAX_WALKERS = 2_048
_SHORTEST_PERIOD = 10  # a shorter cycle is a stuck chain


@dataclass(frozen=True, eq=False)
class Layout:
    chains: tuple[Floats, ...]
    walkers: int = 0
    had_copies: bool = False


def untangle(chains: Sequence[Floats]) -> Layout:
    distinct: dict[bytes, Floats] = {}
    for chain in chains:
        # Walkers that are stuck at one point are evidence of that, not copies.
        moves = len(chains) > 1 and len(chain) >= 50 and (chain != chain[0]).any()
        distinct.setdefault(chain.tobytes() if moves else str(len(distinct)).encode(), chain)
    single = [chain[: _period(chain)] for chain in distinct.values()]
    had_copies = sum(map(len, single)) < sum(map(len, chains))
    if len(single) == 1 and (walkers := _walkers(single[0])):
        return Layout(tuple(single[0][i::walkers] for i in range(walkers)), walkers, had_copies)
    return Layout(tuple(single), 0, had_copies)


def _period(chain: Floats) -> int:
    """Return the length of the piece of which the chain is two or more copies, or else its own."""
    x, half = chain[:, 0], len(chain) // 2
    if half < _SHORTEST_PERIOD:
        return len(chain)
    shifts = 1 + np.flatnonzero(x[1 : half + 1] == x[0])
    changes = np.flatnonzero(x[1:half] != x[: half - 1])
    for at in changes[:: max(1, len(changes) // 32)]:
        if len(shifts) <= 1:
            break
        shifts = shifts[(x[shifts + at] == x[at]) & (x[shifts + at + 1] == x[at + 1])]
    for shift in shifts[:3]:
        if np.array_equal(chain[shift:], chain[:-shift]):
            return int(shift) if shift >= _SHORTEST_PERIOD else len(chain)
    return len(chain)


def _walkers(chain: Floats) -> int:
    """Return the number W of interleaved walkers, or 0: a draw resembles the one W back."""
    window = chain[-_WINDOW:]
    if len(window) < 40:
        return 0
    return _lag_of_repeats(window[-_WINDOW // 4 :, 0]) or _lag_of_peak(window)


def _lag_of_repeats(x: Floats) -> int:
    """Return the lag at which rejected moves repeat, or 0. It shows in uncorrelated walkers."""
    order = np.argsort(x, kind="stable")
    lags = np.diff(order)[np.diff(x[order]) == 0]
    if len(lags) < 8:
        return 0
    counts = np.bincount(lags)
    lag = int(np.argmax(counts))
    return lag if 1 < lag <= len(x) / 3 and counts[lag] > 0.9 * len(lags) else 0


def _lag_of_peak(window: Floats) -> int:
    rows = []
    for column in window.T[:3]:
        low, high = np.quantile(column[::7], [0.02, 0.98])
        if high > low:
            rows.append((np.clip(column, low, high) - low) / (high - low))
    if not rows:
        return 0
    covariance = autocovariance(np.array(rows))[:, : min(len(window) // 3, _MAX_WALKERS) + 1]
    rho = (covariance / covariance[:, :1]).mean(axis=0)
    # An antithetic chain also peaks at lag 2, but only to the square of its lag 1.
    peaks = rho[2:] - np.maximum(rho[1:-1], rho[1:-1] ** 2)
    if peaks.max() < max(0.06, min(0.6, 5.5 / np.sqrt(len(window)))):
        return 0
    return 2 + int(np.argmax(peaks > 0.7 * peaks.max()))
