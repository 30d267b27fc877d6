"""Putting a verdict on draws into words."""

from collections.abc import Iterator

import numpy as np

from grader.i18n import Message, say
from grader.verdict.mistakes import GENERIC_MISTAKES
from grader.verdict.results import Explanation, ParameterEvidence, SummaryVerdict, Verdict
from grader.verdict.rule import LEAST_ESS
from grader.verdict.summary_words import explain_summary

# These say all there is to say: a distance or an effective size would only distract.
_SELF_EVIDENT = ("nan-in-chain", "stuck", "outside-support", "not-converged", "coarse-draws")


def explain(verdict: Verdict | SummaryVerdict) -> Explanation:
    if isinstance(verdict, SummaryVerdict):
        return explain_summary(verdict)
    generic = GENERIC_MISTAKES.get(verdict.mistake or "")
    flags: tuple[Message, ...] = ()
    if verdict.looks_independent:
        flags = (
            say(
                "A Markov chain was asked for, and these draws show no autocorrelation. They may "
                "be direct draws from the posterior, or a heavily thinned chain."
            ),
        )
    return Explanation(
        tuple(_findings(verdict)),
        generic.hint if generic else None,
        _reference(verdict),
        tuple(_reading(verdict)),
        flags,
    )


def as_text(verdict: Verdict) -> str:
    """For a terminal or a failed assertion, where nothing need be kept from the reader."""
    words = explain(verdict)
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


def _findings(verdict: Verdict) -> Iterator[Message]:
    if verdict.status == "pass":
        yield say(
            "The draws follow the posterior: their KS distance from it is {distance:.3f}, at an "
            "effective sample size of {ess:,}.",
            distance=verdict.distance,
            ess=_roughly(verdict.ess),
        )
    elif verdict.status == "inconclusive":
        yield from _doubts(verdict)
    elif verdict.mistake not in _SELF_EVIDENT:
        yield _failure(verdict)
    yield from verdict.notes
    if verdict.step_factor and verdict.acceptance_rate:
        yield _better_step(verdict.step_factor, verdict.acceptance_rate)


def _failure(verdict: Verdict) -> Message:
    failed = [parameter for parameter in verdict.parameters if parameter.status == "fail"]
    if failed or verdict.dependence is None:
        return _wrong_margin(max(failed or verdict.parameters, key=lambda p: p.distance))
    first, second = (verdict.target.names[i] for i in verdict.dependence.pair)
    return say(
        "No parameter fails by itself, but `{first}` and `{second}` do not vary together as they "
        "do in the posterior.",
        first=first,
        second=second,
    )


def _wrong_margin(parameter: ParameterEvidence) -> Message:
    if parameter.distance < parameter.threshold + 0.001:
        return say(
            "The draws of `{name}` do not follow the posterior: their centre, spread or skew is "
            "off by more than chance allows at an effective sample size of {ess:,}.",
            name=parameter.name,
            ess=_roughly(parameter.ess),
        )
    return say(
        "The draws of `{name}` do not follow the posterior: their KS distance from it is "
        "{distance:.3f}, and chance allows {threshold:.3f} at an effective sample size of {ess:,}.",
        name=parameter.name,
        distance=parameter.distance,
        threshold=parameter.threshold,
        ess=_roughly(parameter.ess),
    )


def _doubts(verdict: Verdict) -> Iterator[Message]:
    if verdict.order in ("sorted", "shuffled"):
        yield say(
            "These draws seem to have been sorted, shuffled or resampled, which hides how much "
            "they are worth. Hand them in as they were sampled, in their order."
        )
    elif verdict.ess < 2 * LEAST_ESS:
        yield say(
            "Too few effective draws to tell: these {size:,} are worth about {ess:,} independent "
            "ones.",
            size=verdict.size,
            ess=_roughly(verdict.ess),
        )
    else:
        yield say(
            "The draws are a little further from the posterior than a pass allows, at a KS "
            "distance of {distance:.3f}, but that may be chance.",
            distance=verdict.distance,
        )
    if min(margin.ess for margin in verdict.target.margins) < min(verdict.ess, 4 * LEAST_ESS):
        yield say("The reference has few effective draws itself, and needs more to settle this.")
    elif verdict.more_iterations and verdict.order == "ignored":
        yield say("About {more:,} more draws would settle it.", more=verdict.more_iterations)
    elif verdict.more_iterations and verdict.order in ("kept", "repeated"):
        yield say("About {more:,} more iterations would settle it.", more=verdict.more_iterations)


def _better_step(factor: float, rate: float) -> Message:
    times = float(f"{max(factor, 1 / factor):.1g}")
    if factor > 1:
        return say(
            "The chain accepts {rate:.1%} of its proposals. Try a step about {times:,.0f} times "
            "as large.",
            rate=rate,
            times=times,
        )
    return say(
        "The chain accepts {rate:.1%} of its proposals. Try dividing the step by about "
        "{times:,.0f}.",
        rate=rate,
        times=times,
    )


def _reference(verdict: Verdict) -> Message | None:
    if not verdict.parameters:
        return None
    worst = int(np.argmax([parameter.distance for parameter in verdict.parameters]))
    joint = verdict.dependence
    if joint and verdict.mistake == "wrong-dependence":
        return say(
            "The correlation is {expected:.3f} in the posterior, and {found:.3f} in the draws.",
            expected=joint.expected,
            found=joint.correlation,
        )
    margin = verdict.target.margins[worst]
    low, median, high = map(float, margin.ppf([0.025, 0.5, 0.975]))
    return say(
        "The posterior of `{name}` has median {median:.{digits}f}, and 95% of it lies between "
        "{low:.{digits}f} and {high:.{digits}f}.",
        name=verdict.target.names[worst],
        median=median,
        low=low,
        high=high,
        digits=0 if margin.discrete else max(0, int(np.ceil(-np.log10(margin.scale / 30)))),
    )


def _reading(verdict: Verdict) -> Iterator[Message]:
    if verdict.walkers:
        yield say("The rows were read as {count:,} interleaved walkers.", count=verdict.walkers)
    if verdict.order == "repeated":
        yield say("Some stretches of the draws are copies of others, and count only once.")
    if verdict.burn_in:
        yield say("Draws dropped from the start of each chain: {count:,}.", count=verdict.burn_in)


def _roughly(ess: float) -> int:
    """An effective size is known to two digits at best."""
    return round(float(f"{ess:.2g}"))
