"""Judging draws, and their summaries, against a target: arrays in, verdict out."""

from grader.verdict.margin import Margin
from grader.verdict.results import (
    DependenceEvidence,
    Explanation,
    ParameterEvidence,
    Statistic,
    SummaryVerdict,
    Verdict,
)
from grader.verdict.target import Target, ks_distance

__all__ = [
    "DependenceEvidence",
    "Explanation",
    "Margin",
    "ParameterEvidence",
    "Statistic",
    "SummaryVerdict",
    "Target",
    "Verdict",
    "ks_distance",
]
