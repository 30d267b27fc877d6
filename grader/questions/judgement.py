"""What was decided about one answer, in the words and with the evidence that feedback shows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from grader.i18n import Message, say
from grader.plots.canvas import Plot
from grader.questions.reveal import Reveal
from grader.verdict import Verdict

Status = Literal["pass", "fail", "inconclusive", "missing", "manual"]
EvidenceRow: TypeAlias = tuple[Message | str, list[Message]]


@dataclass(frozen=True)
class EvidenceTable:
    rows: list[EvidenceRow]
    columns: tuple[Message | str, ...] = ()


class Evidence(ABC):
    """The numbers behind a judgement. Each kind of question has its own."""

    @abstractmethod
    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        """Return the tables that a student may see at this level."""

    @abstractmethod
    def plots(self, reveal: Reveal) -> list[Plot]:
        """Return the pictures that a student may see at this level."""

    @abstractmethod
    def should_move(self, on_other_data: Self) -> bool:
        """Return whether the right answer differs enough on other data to hold anyone to it."""

    @abstractmethod
    def is_unchanged(self, on_other_data: Self) -> bool:
        """Return whether an answer that is subject to chance came out the same on other data."""

    @property
    def draws(self) -> Verdict | None:
        """The verdict on the draws, where the answer is a sample."""
        return None


class ExactEvidence(Evidence):
    """Evidence without noise: to be right for one data set and wrong for another is proof."""

    def should_move(self, on_other_data: Self) -> bool:
        return True

    def is_unchanged(self, on_other_data: Self) -> bool:
        return False


@dataclass(frozen=True)
class Advice:
    """What a student is told about a named mistake, as Markdown in their language."""

    title: str
    text: str


@dataclass(frozen=True)
class Judgement:
    status: Status
    findings: tuple[Message, ...]
    """What we found, in plain words that give no reference value away."""
    mistake_id: str | None = None
    hint: Message | None = None
    """General advice. An assignment's own mistakes have theirs in its sheet."""
    reference: Message | None = None
    """The right values, for instructors who reveal them."""
    reading: tuple[Message, ...] = ()
    """How the answer was read: column, axis, burn-in, tolerance."""
    written: str = ""
    """The student's own Markdown, where they answer in words."""
    evidence: Evidence | None = None
    follows_through: bool = False
    """A right summary of draws that were wrong."""
    caused_by: str | None = None
    """The earlier question whose failure explains this one."""
    cell: int | None = None
    """The cell whose error or interruption cost this answer."""
    flags: tuple[Message, ...] = ()
    """For the instructor's eyes. A flag costs no points."""
    mistake: Advice | None = None
    """The words for `mistake_id`, which only a revealed judgement has."""
    explained: bool = False
    """That advice stands earlier in the feedback, so its title is enough here."""

    @property
    def draws(self) -> Verdict | None:
        """The verdict on the draws, where the answer is a sample that could be judged."""
        return self.evidence.draws if self.evidence else None

    def revealed(self, reveal: Reveal, mistake: Advice | None, locale: str) -> Judgement:
        """Return only the words that a student may see, so that no template can show the rest."""
        found = Judgement(self.status, self.findings, reading=self.reading, written=self.written)
        if reveal == "verdict":
            return found
        is_repeated = mistake and self.hint and self.hint.text(locale) == mistake.text
        return replace(
            found,
            mistake=mistake,
            hint=None if is_repeated else self.hint,
            reference=self.reference if reveal == "reference" else None,
        )

    def tables(self, reveal: Reveal) -> list[EvidenceTable]:
        return self.evidence.tables(reveal) if self.evidence else []

    def plots(self, reveal: Reveal) -> list[Plot]:
        with np.errstate(all="ignore"):  # An answer may hold any number at all.
            return self.evidence.plots(reveal) if self.evidence else []


def fixed_cell(value: float, decimals: int) -> Message:
    if abs(value) < 1e12:
        return say("{number:z,.{decimals}f}", number=value, decimals=max(decimals, 0))
    return say("{number:.6g}", number=value)


def percent_cell(share: float) -> Message:
    return say("{number:.0%}", number=share)
