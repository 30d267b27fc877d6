"""The library's front door: `grader.compare` and `grader.assert_posterior`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from grader.answers.draws import read_draws
from grader.answers.python import to_value
from grader.verdict import results
from grader.verdict.convert import as_target
from grader.verdict.judge import judge_draws


class Verdict(results.Verdict):
    """A verdict that prints its findings, and shows its plots in a notebook."""

    def __str__(self) -> str:
        from grader.verdict.words import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from grader.report.inline import verdict_html

        return verdict_html(self)


def compare(
    draws: Any,
    target: Any,
    *,
    independent: bool = False,
    burn_in: int = 0,
    mistakes: Mapping[str, Any] | None = None,
    prior: Any = None,
) -> Verdict:
    """Do `draws` follow `target`? The verdict's status is "pass", "fail" or "inconclusive".

    Args:
        draws: Any container of draws in sampling order: `(n,)`, `(n, parameters)`, a DataFrame,
            several chains. Labelled columns are matched by label, others by position.
        target: A frozen SciPy distribution, an array or DataFrame of reference draws, or a target
            from `reference`.
        independent: The draws are independent, so their order does not matter.
        burn_in: How many draws to drop from the start of each chain.
        mistakes: Other targets by name. One that failed draws follow is named in `mistake`.
        prior: The prior, as a target, so that draws from it can be recognised.

    Raises:
        ValueError: `draws` holds no draws of the target's parameters.
        GraderError: `target` is not a target.

    >>> import numpy as np, scipy.stats
    >>> compare(np.random.default_rng(0).normal(size=5000), scipy.stats.norm()).status
    'pass'
    """
    if burn_in < 0:
        raise ValueError(f"burn_in must be 0 or more, not {burn_in}.")
    right = as_target(target)
    chains = read_draws(to_value(draws), right.names, right.labelled).chains
    verdict = judge_draws(
        chains,
        right,
        burn_in=burn_in,
        independent=independent,
        mistakes={
            name: partial(as_target, other, right.names) for name, other in (mistakes or {}).items()
        },
        prior=None if prior is None else partial(as_target, prior, right.names),
    )
    return Verdict(**vars(verdict))


def assert_posterior(draws: Any, target: Any, **options: Any) -> Verdict:
    """As `compare`, but raise `AssertionError` unless the draws pass. Inconclusive is no pass."""
    __tracebackhide__ = True  # pytest shows the caller's line instead of this one
    verdict = compare(draws, target, **options)
    if verdict.status == "inconclusive":
        raise AssertionError(f"{verdict}\nAn inconclusive verdict does not count as a pass.")
    if verdict.status == "fail":
        raise AssertionError(str(verdict))
    return verdict
