"""Seeded Metropolis chains for the tests."""

import math
from functools import cache

import numpy as np


@cache
def normal_chain(size=20_000, step=2.4, start=0.0, seed=0):
    return _metropolis(lambda x: -x * x / 2, size, step, start, seed)


@cache
def gamma_chain(shape=5, size=40_000, step=5.0, start=12.0, seed=0):
    def log_density(x):
        return (shape - 1) * math.log(x) - x if x > 0 else -math.inf

    return _metropolis(log_density, size, step, start, seed)


def normal_draws(size=5000, seed=0):
    return np.random.default_rng(seed).standard_normal(size)


def _metropolis(log_density, size, step, x, seed):
    rng = np.random.default_rng(seed)
    draws = []
    for jump, bar in zip(rng.normal(0, step, size), np.log(rng.random(size)), strict=True):
        if bar < log_density(x + jump) - log_density(x):
            x += jump
        draws.append(x)
    chain = np.array(draws)
    chain.flags.writeable = False  # it is shared between tests, and no caller's array may change
    return chain
