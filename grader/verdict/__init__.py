"""Judging draws, and their summaries, against a target: arrays in, verdict out."""

from grader.verdict.convert import as_target, weighted_target
from grader.verdict.judge import ENOUGH_ESS, judge_draws
from grader.verdict.results import (
    DependenceEvidence,
    ParameterEvidence,
    Statistic,
    SummaryVerdict,
    Verdict,
)
from grader.verdict.summaries import judge_summary
from grader.verdict.target import Margin, TargetTable, ks_distance

__all__ = [
    "ENOUGH_ESS",
    "DependenceEvidence",
    "Margin",
    "ParameterEvidence",
    "Statistic",
    "SummaryVerdict",
    "TargetTable",
    "Verdict",
    "as_target",
    "judge_draws",
    "judge_summary",
    "ks_distance",
    "weighted_target",
]
