"""Students whose draws are identical, and whether the starter's seed explains it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from grader.arrays import Floats
from grader.notebook.cells import Notebook

_MOVES = 200
_FEWEST_MOVES = 20  # Chains that barely move can agree by chance.
_COMMENT = re.compile(r"#.*")
_SEED = re.compile(r"(?:seed|default_rng|RandomState)\s*(?:\(|=|<-)\s*(\d+)", re.IGNORECASE)

Likeness = Literal["own-seed", "same-code", "starter-seed"]
K = TypeVar("K")


@dataclass(frozen=True)
class Signature:
    draws: dict[str, bytes]
    """A digest for each question that was answered with draws."""
    code: bytes
    keeps_starter_seed: bool


@dataclass(frozen=True)
class IdenticalDraws:
    likeness: Likeness
    students: tuple[str, ...]
    questions: tuple[str, ...]


def signature(draws: Mapping[str, Floats], notebook: Notebook, setup_code: str) -> Signature:
    code = _COMMENT.sub("", "\n".join(notebook.code))
    seeds = set(_SEED.findall(code))
    return Signature(
        {name: digest for name, chain in draws.items() if (digest := _chain_digest(chain))},
        _digest("".join(code.split()).encode("utf-8", "replace")),
        keeps_starter_seed=bool(seeds) and seeds <= set(_SEED.findall(setup_code)),
    )


def _chain_digest(chain: Floats) -> bytes | None:
    """Return a hash of the chain's end, so that dropping another burn-in hides no copy."""
    moves = np.flatnonzero(chain[1:, 0] != chain[:-1, 0])[-_MOVES:]
    return _digest(chain[moves[0] :].tobytes()) if len(moves) >= _FEWEST_MOVES else None


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def find_identical_draws(signatures: Mapping[str, Signature]) -> list[IdenticalDraws]:
    """Return one group for each set of students that have draws in common."""
    same_draws = _groups(
        ((question, digest), student)
        for student, signed in signatures.items()
        for question, digest in signed.draws.items()
    )
    shared: dict[tuple[Likeness, tuple[str, ...]], list[str]] = defaultdict(list)
    for (question, _), students in same_draws.items():
        # If one of them ran on the starter's seed, then so did all, however they wrote it.
        if not any(signatures[student].keeps_starter_seed for student in students):
            shared["own-seed", students].append(question)
            continue
        same_code = _groups((signatures[student].code, student) for student in students).values()
        for copies in same_code:
            shared["same-code", copies].append(question)
        if students not in same_code:
            shared["starter-seed", students].append(question)
    return [IdenticalDraws(*group, tuple(questions)) for group, questions in shared.items()]


def _groups(keyed: Iterable[tuple[K, str]]) -> dict[K, tuple[str, ...]]:
    """Return the keys that more than one student has."""
    groups: dict[K, list[str]] = defaultdict(list)
    for key, student in keyed:
        groups[key].append(student)
    return {key: tuple(students) for key, students in groups.items() if len(students) > 1}
