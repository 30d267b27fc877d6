"""What the class page needs of one submission beyond its record: a few kilobytes."""

from dataclasses import dataclass, field

import numpy as np

from grader.assignment.assignment import Assignment
from grader.report.plots.cohort import Silhouette, silhouettes
from grader.report.twins import Signature, signature
from grader.score.graded import Graded
from grader.verdict import Verdict


@dataclass(frozen=True)
class Sketch:
    draws: dict[str, dict[str, Silhouette]] = field(default_factory=dict)
    """By question and parameter."""
    signature: Signature | None = None


def sketch(graded: Graded, assignment: Assignment) -> Sketch:
    if graded.notebook is None:
        return Sketch()
    verdicts = {
        name: judgement.evidence
        for name, judgement in graded.judgements.items()
        if isinstance(judgement.evidence, Verdict) and judgement.evidence.chains
    }
    with np.errstate(all="ignore"):
        draws = {name: silhouettes(verdict) for name, verdict in verdicts.items()}
    chains = {name: verdict.given[-1] for name, verdict in verdicts.items()}
    setup = assignment.setup_code(graded.notebook.kernel)
    return Sketch(draws, signature(chains, graded.notebook, setup))
