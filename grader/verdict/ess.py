"""How many independent draws a correlated sequence is worth, and whether chains agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from grader.arrays import Floats

MAX_BLOCKS = 2048


@dataclass(frozen=True, eq=False)
class Averages:
    """Several features of the draws, each of mean 0 and variance 1 under the target."""

    mean: Floats
    variance: Floats
    ess: Floats


def block_length(size: int) -> int:
    return -(-size // MAX_BLOCKS)


def average(features: Floats) -> Averages:
    """Return the mean, variance and effective size of each row of (feature, draw)."""
    count, size = features.shape
    length = block_length(size)
    blocks = features[:, : size - size % length].reshape(count, -1, length).mean(axis=2)
    mean = features.mean(axis=1)
    variance = np.maximum(np.einsum("ij,ij->i", features, features) / size - mean**2, 0)
    return Averages(mean, variance, effective_sizes(blocks, variance, size))


def effective_sizes(blocks: Floats, variance: Floats, size: int) -> Floats:
    """Return Geyer's initial monotone sequence estimate for each row of block means."""
    count = blocks.shape[1]
    if count < 4:
        return np.full(len(blocks), float(size))
    covariance = autocovariance(blocks)
    pairs = covariance[:, : count - 1 : 2] + covariance[:, 1::2]
    pairs = np.minimum.accumulate(np.maximum(pairs, 0), axis=1)
    variance_of_mean = (2 * pairs.sum(axis=1) - covariance[:, 0]) / count
    ess = np.clip(variance / np.maximum(variance_of_mean, 1e-100), 1, size)
    return np.where(variance > 1e-10, ess, size)


def autocovariance(rows: Floats) -> Floats:
    count = rows.shape[-1]
    padded = fft.next_fast_len(2 * count, real=True)
    spectrum = fft.rfft(rows - rows.mean(axis=-1, keepdims=True), padded)
    power = spectrum.real**2 + spectrum.imag**2
    return np.asarray(fft.irfft(power, padded)[..., :count] / count)


def lag_one(x: Floats) -> float:
    """Return the correlation of successive values; 1 if they never change."""
    centred = x - x.mean()
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total > 0 else 1.0


def r_hat(chains: Sequence[Floats], *, corrected: bool = False) -> float:
    """Return the root of the chains' whole variance over their variance within.

    `corrected` takes Gelman and Rubin's unbiased estimate of the whole, for chains of one length.
    """
    lengths = np.array([len(chain) for chain in chains])
    means = np.array([chain.mean() for chain in chains])
    within = max(np.average([chain.var() for chain in chains], weights=lengths), 1e-12)
    between = np.average((means - np.average(means, weights=lengths)) ** 2, weights=lengths)
    if corrected:
        between = between * len(chains) / (len(chains) - 1) - within / lengths[0]
    return float(np.sqrt(1 + between / within))
