"""A summary's exact value, and the usual ways of estimating it from draws."""

from collections.abc import Iterator

import numpy as np

from grader.arrays import Floats
from grader.verdict.results import Statistic, Verdict
from grader.verdict.target import Margin

_BURN_INS = (50, 100, 200, 250, 300, 500, 1000, 1500, 2000, 2500, 3000, 5000, 10_000, 20_000)
_BURN_IN_SHARES = (0.05, 0.1, 0.2, 0.25, 0.3, 1 / 3, 0.5)
_THINNINGS = (2, 3, 4, 5, 10, 15, 20, 25, 30, 50, 100)
_FEWEST_DRAWS = 150
_HISTOGRAMS = (10, 15, 20, 25, 30, 40, 50, 60, 75, 80, 100, 150, 200)


def levels(statistic: Statistic) -> Floats:
    """Return the probabilities at which a median's or a central interval's quantiles stand."""
    if statistic.kind == "median":
        return np.array([0.5])
    return np.array([(1 - statistic.level) / 2, (1 + statistic.level) / 2])


def exact(statistic: Statistic, margin: Margin) -> Floats:
    match statistic.kind:
        case "mean":
            return np.array([margin.mean])
        case "mode":
            return np.array([margin.mode])
        case "hpd":
            return margin.hpd(statistic.level)
        case "probability":
            return 1 - margin.cdf([statistic.above or 0.0])
    return margin.ppf(levels(statistic))


def estimate(statistic: Statistic, x: Floats, discrete: bool) -> Floats:
    """Return the usual estimate of a summary from sorted draws."""
    match statistic.kind:
        case "mean":
            return np.array([x.mean()])
        case "mode":
            return np.array([commonest(x) if discrete else _kernel_mode(x, 0.9)])
        case "hpd":
            return _shortest(x, int(statistic.level * len(x)))
        case "probability":
            return np.array([np.mean(x > (statistic.above or 0.0))])
    return np.quantile(x, levels(statistic), method="inverted_cdf" if discrete else "linear")


def is_estimate(given: Floats, slack: Floats, statistic: Statistic, x: Floats) -> bool:
    """Return whether some usual convention gives `given`, to within `slack`, from sorted draws."""
    size = len(x)
    match statistic.kind:
        case "median" | "interval":
            ends = zip(given, slack, levels(statistic), strict=True)
            return all(np.abs(_quantiles(x, q) - end).min() <= room for end, room, q in ends)
        case "hpd":
            span = int(statistic.level * size)
            return any(_is_shortest(given, slack, x, span + extra) for extra in (-1, 0, 1))
        case "mode":
            return any(
                abs(given[0] - mode) <= slack[0] + room for mode, room in _modes(x, slack[0])
            )
    return bool(np.all(np.abs(given - estimate(statistic, x, False)) <= slack))


def may_be_estimate(given: Floats, slack: Floats, statistic: Statistic, x: Floats) -> bool:
    """Return False for most unsorted draws that cannot give `given`, without sorting them."""
    if statistic.kind in ("mean", "probability"):
        return is_estimate(given, slack, statistic, x)
    least = np.array([np.count_nonzero(x < end) for end in given - slack])
    most = np.array([np.count_nonzero(x <= end) for end in given + slack])
    if statistic.kind == "hpd":
        return bool(least[1] - most[0] - 4 <= statistic.level * len(x) <= most[1] - least[0] + 4)
    at = levels(statistic) * len(x)
    return bool(np.all((least - 4 <= at) & (at <= most + 4)))


def usual_subsets(verdict: Verdict, parameter: int) -> Iterator[Floats]:
    """Yield the draws that were judged, and those that were handed in. Each is sorted."""
    chains = [chain[:, parameter] for chain in verdict.given]
    yield np.sort(np.concatenate([chain[verdict.burn_in :] for chain in chains]))
    if verdict.burn_in:
        yield np.sort(np.concatenate(chains))


def other_subsets(verdict: Verdict, parameter: int) -> Iterator[Floats]:
    """Yield what else a student may have summarised: less of the start, thinned, one chain."""
    chains = [chain[:, parameter] for chain in verdict.given]
    longest = max(map(len, chains))
    starts = {0, verdict.burn_in, 2 * verdict.burn_in, *_BURN_INS}
    starts |= {int(share * longest) for share in _BURN_IN_SHARES}
    choices = [(start, 1) for start in sorted(starts)]
    choices += [(start, step) for step in _THINNINGS for start in sorted(starts)]
    for start, step in choices:
        kept = [chain[start::step] for chain in chains]
        if start <= 0.6 * longest and sum(map(len, kept)) >= _FEWEST_DRAWS:
            yield np.concatenate(kept)
    for chain in chains[: 8 if len(chains) > 1 else 0]:
        if len(chain) >= verdict.burn_in + _FEWEST_DRAWS:
            yield chain[verdict.burn_in :]


def commonest(x: Floats) -> float:
    values, counts = np.unique(x, return_counts=True)
    return float(values[np.argmax(counts)])


def _quantiles(x: Floats, q: float) -> Floats:
    """Return a quantile by Hyndman and Fan's nine definitions, and by indexing off by one."""
    offsets = [0, 0.5, q, 1 - q, (q + 1) / 3, q / 4 + 3 / 8]
    whole = np.floor(q * len(x)) + np.arange(-2, 2.5, 0.5)
    at = np.concatenate([q * len(x) - 1 + np.array(offsets), whole]).clip(0, len(x) - 1)
    below, above = x[np.floor(at).astype(int)], x[np.ceil(at).astype(int)]
    return np.asarray(below + (at % 1) * (above - below))


def _shortest(x: Floats, span: int) -> Floats:
    span = min(span, len(x) - 1)
    start = int(np.argmin(x[span:] - x[: len(x) - span]))
    return x[[start, start + span]]


def _is_shortest(given: Floats, slack: Floats, x: Floats, span: int) -> bool:
    span = int(np.clip(span, 0, len(x) - 1))
    starts, ends = x[: len(x) - span], x[span:]
    tied = ends - starts <= np.min(ends - starts) * (1 + 1e-9)
    near = (np.abs(starts - given[0]) <= slack[0]) & (np.abs(ends - given[1]) <= slack[1])
    return bool(np.any(tied & near))


def _modes(x: Floats, slack: float) -> Iterator[tuple[float, float]]:
    """Yield the modes that kernels and histograms give, each with the error of its own grid."""
    span = x[-1] - x[0]
    for factor in (0.9, 1.06, 1.4):
        yield _kernel_mode(x, factor), span / 150
    # NumPy's and R's default numbers of bins, after the round ones.
    quartiles = x[3 * len(x) // 4] - x[len(x) // 4]
    automatic = span / (2 * quartiles) * len(x) ** (1 / 3) if quartiles else 1
    for bins in (*_HISTOGRAMS, np.log2(len(x)) + 1, np.sqrt(len(x)), min(automatic, 10_000)):
        edges = np.linspace(x[0], x[-1], int(np.ceil(bins)) + 1)
        top = int(np.argmax(np.diff(np.searchsorted(x, edges))))
        yield edges[top], 0.0
        yield (edges[top] + edges[top + 1]) / 2, 0.0
    for step in (2 * slack, 4 * slack, 10 * slack):
        if 0 < span < 300 * step:  # the commonest rounded value, and round bins as R makes them
            yield commonest(np.round(x / step)) * step, 0.0
            yield (commonest(np.floor(x / step)) + 0.5) * step, 0.0


def _kernel_mode(x: Floats, factor: float) -> float:
    """Return the peak of a kernel estimate, whose bandwidth is Silverman's at `factor` 0.9."""
    low, first, third, high = x[(np.array([0.001, 0.25, 0.75, 0.999]) * len(x)).astype(int)]
    spread = min(x.std(), (third - first) / 1.34)
    if spread <= 0:
        return float(first)
    edges = np.linspace(max(low, first - 20 * spread), min(high, third + 20 * spread), 2049)
    width = min(factor * spread * len(x) ** -0.2 / (edges[1] - edges[0]), 250)
    kernel = np.exp(-((np.arange(-int(4 * width), int(4 * width) + 1) / width) ** 2) / 2)
    top = np.argmax(np.convolve(np.diff(np.searchsorted(x, edges)), kernel, mode="same"))
    return float(edges[top] + edges[top + 1]) / 2
