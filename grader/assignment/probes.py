"""The points at which a function answer is called."""

import numpy as np

from grader.arrays import Floats
from grader.assignment.questions import FunctionQuestion

PROBE_POINTS = 24
DESIGNS = 16
"""A solution is run only once, so its function is known at this many sets of points."""


def probe_points(name: str, question: FunctionQuestion, seed: int) -> Floats:
    """A Latin hypercube, so that every part of each argument's range is visited."""
    low, high = np.array(list(question.arguments.values())).T
    rng = np.random.default_rng([seed, *name.encode()])
    strata = np.column_stack([rng.permutation(PROBE_POINTS) for _ in low])
    return np.asarray(low + (high - low) * (strata + rng.random(strata.shape)) / PROBE_POINTS)


def all_probe_points(name: str, question: FunctionQuestion) -> Floats:
    return np.vstack([probe_points(name, question, seed) for seed in range(DESIGNS)])
