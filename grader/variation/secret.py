"""The course secret, from which students' own data and the hidden data are derived.

It is only ever read from a file: an argument or a variable would show in a list of processes.
"""

import hmac
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from grader.errors import GraderError
from grader.text import decode

SHORTEST = 16
"""Students hold data that were made from it, so they could try every short one."""


@dataclass(frozen=True)
class Secret:
    text: str = field(repr=False)

    def rng(self, purpose: str) -> np.random.Generator:
        """Return a stream that tells nothing of the secret, or of any other purpose's stream."""
        seed = hmac.digest(self.text.encode(), purpose.encode(), "sha256")
        return np.random.default_rng(int.from_bytes(seed))


def read_secret(path: Path, create: bool = False) -> Secret:
    if create and not path.exists():
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(secrets.token_hex(16) + "\n")
    if not path.is_file():
        # The path is left out, in case it is the secret itself.
        raise GraderError(
            "The file of the course secret is not there. Give `--secret-file` the path of the file "
            "with which the data were handed out."
        )
    text = decode(path.read_bytes()).strip()
    if len(text) < SHORTEST:
        raise GraderError(
            f"{path} holds a secret of fewer than {SHORTEST} characters, which students could "
            "guess. Write a longer one."
        )
    return Secret(text)
