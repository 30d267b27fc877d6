"""The mistakes that any assignment's answers can show. A kind may have more of its own."""

from dataclasses import dataclass

from grader.i18n import Message, say


@dataclass(frozen=True)
class GenericMistake:
    title: Message
    hint: Message


GENERIC_MISTAKES = {
    "nan-in-chain": GenericMistake(
        say("The draws hold NaN or infinities"),
        say(
            "Look at the step before the first bad draw. A usual cause is evaluating the "
            "likelihood at an impossible value: test the prior first, and reject the proposal."
        ),
    ),
    "stuck": GenericMistake(
        say("The sampler does not move"),
        say(
            "Check the acceptance step: a log ratio is compared with the log of a uniform number, "
            "and an accepted proposal replaces the current value. Then check the size of the "
            "step, and that the density is not zero at the start. Independent draws must each "
            "be drawn afresh."
        ),
    ),
    "not-converged": GenericMistake(
        say("The chain never settles on the posterior"),
        say(
            "Plot the trace. If it is still travelling, start nearer the peak or take larger "
            "steps. If it drifts away, check the sign of the log density and of the ratio."
        ),
    ),
    "coarse-draws": GenericMistake(
        say("The draws are too coarse"),
        say("Do not round the draws, and do not store them in an array of whole numbers."),
    ),
    "outside-support": GenericMistake(
        say("Some draws are impossible"),
        say("Give values that the model rules out a density of zero, so that none is accepted."),
    ),
    "burn-in-left-in": GenericMistake(
        say("The burn-in was left in"),
        say("Plot the trace, and drop the draws from before it settles, or start nearer the peak."),
    ),
    "only-accepted-moves": GenericMistake(
        say("Only accepted moves were kept"),
        say("When a proposal is rejected, record the current value again. The repeats count."),
    ),
    "step-too-small": GenericMistake(
        say("The proposal's step is too small"),
        say("Tiny moves are nearly all accepted but get nowhere. Aim to accept 20% to 50%."),
    ),
    "step-too-large": GenericMistake(
        say("The proposal's step is too large"),
        say("Long jumps are nearly all rejected, so the chain waits. Aim to accept 20% to 50%."),
    ),
    "prior-for-posterior": GenericMistake(
        say("This is the prior, not the posterior"),
        say("The data have had no effect. Check that the likelihood enters your calculation."),
    ),
    "too-wide": GenericMistake(
        say("The draws are too spread out"),
        say(
            "Check that all the data count in full, that no variance stands for a standard "
            "deviation, and that a rejected proposal records the current value again."
        ),
    ),
    "too-narrow": GenericMistake(
        say("The draws are not spread out enough"),
        say(
            "Check that no data count twice, that no variance stands for a standard deviation, "
            "and that the sampler sometimes accepts a move to a lower density."
        ),
    ),
    "shifted": GenericMistake(
        say("The draws are centred in the wrong place"),
        say(
            "Check the data, the prior and how each distribution takes its parameters. A proposal "
            "that is not symmetric, or a change of scale, needs its correction."
        ),
    ),
    "missed-mode": GenericMistake(
        say("A peak of the posterior is missing"),
        say(
            "Either your density lacks that peak, or it is right and the chain never crosses to "
            "it. Plot the density; if the peak is there, propose longer jumps."
        ),
    ),
    "wrong-dependence": GenericMistake(
        say("The parameters do not vary together as they should"),
        say(
            "Keep each draw's parameters in one row: do not sample, sort or shuffle them apart. "
            "When updating one at a time, use the newest values of the others."
        ),
    ),
    "columns-swapped": GenericMistake(
        say("The columns are in another order"),
        say("Put the parameters in the order that the question gives, or name the columns."),
    ),
    "log-scale": GenericMistake(
        say("The draws are on a log scale"),
        say("Sampling a logarithm is fine. Transform the draws back before you hand them in."),
    ),
    "percent-for-fraction": GenericMistake(
        say("A percentage was given for a fraction"),
        say("Give probabilities and rates as numbers between 0 and 1."),
    ),
    "wrong-level": GenericMistake(
        say("The interval has another level"),
        say(
            "A central interval leaves half of the rest in each tail. Libraries have defaults of "
            "their own, such as 89% or 94%, so state the level."
        ),
    ),
    "hpd-for-central": GenericMistake(
        say("A highest-density interval was given for a central one"),
        say("A central interval has equal tails: take two quantiles."),
    ),
    "central-for-hpd": GenericMistake(
        say("A central interval was given for a highest-density one"),
        say("Of all the intervals that hold the stated mass, take the shortest."),
    ),
    "hpd-on-log-scale": GenericMistake(
        say("The highest-density interval was found on a log scale"),
        say(
            "The shortest interval on one scale is not the shortest on another. Transform the "
            "draws back first, and find the interval then."
        ),
    ),
    "fraction-for-percentile": GenericMistake(
        say("A percentile was asked for with a fraction"),
        say("NumPy's `percentile` takes levels from 0 to 100, and `quantile` from 0 to 1."),
    ),
    "normal-approximation": GenericMistake(
        say("The interval assumes a normal posterior"),
        say(
            "A multiple of the standard deviation on each side of the mean suits only a normal "
            "posterior. Take the interval's ends from the draws themselves."
        ),
    ),
    "interval-of-the-mean": GenericMistake(
        say("This is a confidence interval for the mean of the draws"),
        say(
            "It shrinks as you draw more, and says nothing of the posterior's width. Take the "
            "interval's ends from the draws themselves."
        ),
    ),
    "wrong-summary": GenericMistake(
        say("Another summary was given"),
        say("The mean, the median and the mode of a skewed posterior differ."),
    ),
    "opposite-probability": GenericMistake(
        say("This is the probability of the opposite event"),
        say("Check the direction of the inequality."),
    ),
    "mode-of-continuous-draws": GenericMistake(
        say("The commonest draw is not the mode"),
        say(
            "Continuous draws repeat only by accident, so counting them picks an arbitrary one. "
            "Take the peak of a density estimate, or maximise the density itself."
        ),
    ),
    "wrong-order": GenericMistake(
        say("The numbers are in another order"),
        say("The numbers are right. Give them in the order that the question lists."),
    ),
    "did-not-move": GenericMistake(
        say("The answer does not follow the data"),
        say(
            "Read the data from their file, and compute every answer from them. Do not type in a "
            "result, or a sum or a mean of the data."
        ),
    ),
}

SYMPTOMS = ("shifted", "too-wide", "too-narrow", "wrong-dependence", "not-converged", "stuck")
"""The ids that describe draws, and leave open why they came out so."""


def generic_hint(id: str | None) -> Message | None:
    return GENERIC_MISTAKES[id].hint if id in GENERIC_MISTAKES else None


def reported_as(mistake: str) -> str:
    """Return the id of which this is one form: `off-by-one` for `off-by-one.both-ends`."""
    return mistake.partition(".")[0]
