"""One line of a validation's report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "problem"]
    """Only a problem makes the assignment unfit to release."""
    text: str
