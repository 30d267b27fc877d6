"""The library's front door: `grader.compare` and `grader.assert_posterior`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from grader.answers.draws import read_draws
from grader.answers.python import to_value
from grader.questions.mistakes import GENERIC_MISTAKES
from grader.verdict import Verdict
from grader.verdict.convert import as_target
from grader.verdict.judge import judge_draws


class PrintableVerdict(Verdict):
    """A verdict that prints its findings, and shows its plots in a notebook."""

    def __str__(self) -> str:
        return _as_text(self)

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
    """Return the verdict on whether `draws` follow `target`: "pass", "fail" or "inconclusive".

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
    return PrintableVerdict(**vars(verdict))


def assert_posterior(draws: Any, target: Any, **options: Any) -> Verdict:
    """Return the verdict of `compare`, but raise `AssertionError` unless the draws pass."""
    __tracebackhide__ = True  # pytest shows the caller's line instead of this one
    verdict = compare(draws, target, **options)
    if verdict.status == "inconclusive":
        raise AssertionError(f"{verdict}\nAn inconclusive verdict does not count as a pass.")
    if verdict.status == "fail":
        raise AssertionError(str(verdict))
    return verdict


def _as_text(verdict: Verdict) -> str:
    """Return the verdict for a terminal or a failed assertion, with nothing held back."""
    from grader.questions.draws import judgement_of_draws

    words = judgement_of_draws(verdict)
    generic = GENERIC_MISTAKES.get(verdict.mistake or "")
    heading = f"{verdict.status}: {generic.title if generic else verdict.mistake}"
    lines = [heading if verdict.mistake else verdict.status, *map(str, words.findings)]
    width = max(map(len, ("parameter", *verdict.target.names)))
    if verdict.parameters:
        lines.append(
            f"  {'parameter':<{width}}  {'status':<12}     KS  fails at       ESS  shift/sd  width"
        )
    lines += [
        f"  {p.name:<{width}}  {p.status:<12}  {p.distance:.3f}  {p.threshold:8.3f}  "
        f"{p.ess:8,.0f}  {p.shift:+8.2f}  {p.spread:4.2f}x"
        for p in verdict.parameters
    ]
    if (joint := verdict.dependence) and joint.status == "fail":
        first, second = (verdict.target.names[i] for i in joint.pair)
        lines.append(
            f"  correlation of {first} and {second}: {joint.correlation:+.3f}, "
            f"against {joint.expected:+.3f} in the target"
        )
    lines += map(str, words.reading)
    return "\n".join([*lines, *([f"Hint: {words.hint}"] if words.hint else [])])
