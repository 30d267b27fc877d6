"""How far a summary may lie from a value: by rounding, and by Monte Carlo error."""

import numpy as np

from grader.arrays import Floats
from grader.verdict import estimators
from grader.verdict.results import Statistic
from grader.verdict.target import Margin

_COARSEST_ROUNDING = 0.4  # half the last digit, in standard deviations
_NUMERICAL = 0.005  # in standard deviations: what a grid or an optimiser leaves of an exact value


def unit(statistic: Statistic, margin: Margin) -> float:
    """Return the scale against which a summary's errors are large or small."""
    if statistic.kind == "probability":
        p = float(estimators.exact(statistic, margin)[0])
        return max(float(np.sqrt(p * (1 - p))), 0.02)
    return (margin.sd if margin.discrete and statistic.kind == "mean" else margin.scale) or 1.0


def rounding(given: Floats, statistic: Statistic, margin: Margin) -> Floats:
    """Return half a unit of the last digit. A number too round to be of use has zeros added."""
    scale = unit(statistic, margin)
    limit = _COARSEST_ROUNDING * scale
    if statistic.kind == "probability" or (len(margin.knots) == 2 and statistic.kind == "mean"):
        limit = 0.005
    texts = [np.format_float_positional(x, 12, fractional=False, trim="-") for x in given]
    decimals = np.array([len(text.partition(".")[2]) for text in texts])
    # An end that prints shorter ends in zeros, unless both were cut to significant digits.
    magnitude = np.floor(np.log10(np.maximum(np.abs(given), 1e-300)))
    decimals = np.minimum(decimals.max(), (decimals + magnitude).max() - magnitude).clip(0)
    decimals = np.maximum(decimals, np.ceil(-np.log10(2 * limit) - 1e-9))
    # Single precision leaves seven digits.
    return np.asarray(np.maximum(0.5 * 10.0**-decimals * (1 + 1e-9), 1e-6 * np.abs(given)))


def is_exact(given: Floats, slack: Floats, statistic: Statistic, margin: Margin) -> bool:
    expected = estimators.exact(statistic, margin)
    if margin.discrete and statistic.kind not in ("mean", "probability"):
        return bool(np.all(np.abs(given - expected) <= slack))
    numerical = _NUMERICAL * (4 if statistic.kind in ("mode", "hpd") else 1)
    if statistic.kind == "probability" or margin.discrete:
        numerical /= 5
    room = numerical * unit(statistic, margin) + 3 * error(statistic, margin, margin.ess)
    return bool(np.all(np.abs(given - expected) <= slack + room))


def error(statistic: Statistic, margin: Margin, ess: float) -> Floats:
    """Return the standard error of an estimate from `ess` effective draws of `margin`."""
    match statistic.kind:
        case "mean":
            return np.array([margin.sd / np.sqrt(ess)])
        case "probability":
            return np.array([unit(statistic, margin) / np.sqrt(ess)])
        case "mode":
            return np.array([0.8 * unit(statistic, margin) * ess**-0.25])
    q = estimators.levels(statistic)
    step = np.sqrt(q * (1 - q) / ess)
    if statistic.kind == "hpd":  # its place, unlike its mass, settles only as the cube root
        q = margin.cdf(margin.hpd(statistic.level))
        step = step + 0.03 * ess ** (-1 / 3)
    ends = margin.ppf(np.clip([q - step, q + step], 1e-3, 1 - 1e-3))
    return np.asarray((ends[1] - ends[0]) / 2)


def departure(
    given: Floats, slack: Floats, statistic: Statistic, margin: Margin, ess: float
) -> float:
    """Return by how many standard errors `given` misses the summary of `margin`.

    Quantiles are compared by the mass that they cut off, which suits skewed and discrete targets.
    """
    ess = 1 / (1 / ess + 1 / margin.ess)
    least, most = margin.below(given - slack), margin.cdf(given + slack)
    expected = estimators.exact(statistic, margin)
    match statistic.kind:
        case "mean":
            gap = np.abs(given - expected) - slack
            return float(np.max(gap / (margin.sd or 1.0)) * np.sqrt(ess))
        case "probability":
            return _mass_departure(expected, given - slack, given + slack, ess)
        case "mode":
            # A histogram's top bin is any whose height is within its noise of the highest.
            height = margin.density(np.round(given) if margin.discrete else given)[0]
            drop = 1 - height / margin.density(expected)[0]
            gap = (np.abs(given - expected) - slack)[0] / error(statistic, margin, ess)[0]
            return float(min((drop - 0.02) * np.sqrt(ess) / 2.5, gap))
        case "hpd":
            level = np.array([statistic.level])
            inside = margin.below(given[1] - slack[1]) - most[0]
            mass = _mass_departure(level, inside[None], most[1:] - least[:1], ess)
            width = np.diff(given)[0] - slack.sum()
            held = np.clip(most[1] - least[0], 0.5, 0.999)
            excess = width / (np.diff(margin.hpd(float(held)))[0] or 1.0) - 1
            return max(mass, 0.0 if margin.discrete else float(excess * np.sqrt(ess) / 0.6))
    return _mass_departure(estimators.levels(statistic), least, most, ess)


def _mass_departure(wanted: Floats, least: Floats, most: Floats, ess: float) -> float:
    """Return the miss in standard errors, on the arcsine scale, where those are constant."""
    wanted, least, most = np.arcsin(np.sqrt(np.clip([wanted, least, most], 0, 1)))
    return float(2 * np.sqrt(ess) * np.maximum(least - wanted, wanted - most).max())
