"""Judging draws, and their summaries, against a target: arrays in, verdict out."""

from grader.verdict.convert import as_target, weighted_target
from grader.verdict.judge import ENOUGH_ESS, judge_draws
from grader.verdict.mistakes import GENERIC_MISTAKES, GenericMistake
from grader.verdict.results import (
    DependenceEvidence,
    Explanation,
    ParameterEvidence,
    Statistic,
    SummaryVerdict,
    Verdict,
)
from grader.verdict.summaries import judge_summary
from grader.verdict.target import Margin, TargetTable, ks_distance
from grader.verdict.words import explain

__all__ = [
    "ENOUGH_ESS",
    "GENERIC_MISTAKES",
    "DependenceEvidence",
    "Explanation",
    "GenericMistake",
    "Margin",
    "ParameterEvidence",
    "Statistic",
    "SummaryVerdict",
    "TargetTable",
    "Verdict",
    "as_target",
    "explain",
    "judge_draws",
    "judge_summary",
    "ks_distance",
    "weighted_target",
]
