"""Making the random streams that a notebook leaves unseeded the same on every run."""

import os
import random
import sys
from typing import Any

import numpy as np

_numba_seeds: list[int] = []


def seed_numba() -> None:
    """Seed the streams of compiled functions, which exist once numba is imported."""
    if _numba_seeds and (numba := sys.modules.get("numba._helperlib")):
        for state in numba.rnd_get_py_state_ptr(), numba.rnd_get_np_state_ptr():
            numba.rnd_seed(state, _numba_seeds.pop())


def seed_everything(seed: int) -> None:
    """Replace the entropy that generators start from. Each still gets a stream of its own."""
    entropy = random.Random(seed)
    seed_from = random.Random.seed

    def seed_random(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_from(self, entropy.getrandbits(128) if a is None else a, version)

    def after_fork_in_child() -> None:
        entropy.seed(entropy.getrandbits(128))
        random.seed()

    random.Random.seed = seed_random  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(np.random.bit_generator)["randbits"] = entropy.getrandbits
    random.seed()
    np.random.seed()
    _numba_seeds[:] = entropy.getrandbits(32), entropy.getrandbits(32)
    if hasattr(os, "register_at_fork"):  # Workers must not repeat each other, or their parent.
        os.register_at_fork(
            after_in_child=after_fork_in_child, after_in_parent=lambda: entropy.getrandbits(128)
        )
