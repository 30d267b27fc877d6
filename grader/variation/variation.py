"""How the data vary in one class."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from grader.assignment.assignment import Assignment
from grader.variation.hidden_data import HIDDEN_DATA
from grader.variation.other_data import for_student, on_other_data
from grader.variation.secret import Secret, read_secret


@dataclass(frozen=True)
class Variation:
    secret: Secret | None = None
    """With one, each student has their own data."""
    hidden: Assignment | None = None
    """The assignment on the hidden data, which are the same for the whole class."""

    @classmethod
    def of(cls, assignment: Assignment, secret_file: Path | None, rerun: bool) -> Self:
        secret = read_secret(secret_file) if secret_file else None
        if not rerun:
            return cls(secret)
        rng = (secret or Secret(assignment.name)).rng("hidden")
        hidden = on_other_data(assignment, HIDDEN_DATA, rng)
        hidden.key.prepare()
        return cls(secret, hidden)

    def set_for(self, assignment: Assignment, student: str | None) -> Assignment | None:
        """Return what this student was set; None if that depends on an id that we lack."""
        if self.secret is None:
            return assignment
        return for_student(assignment, student, self.secret) if student else None
