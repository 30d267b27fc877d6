"""Turning what users have into a `TargetTable`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grader.answers import labels
from grader.answers.draws import read_draws
from grader.answers.python import to_value
from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Fields, Items, Value
from grader.arrays import Floats
from grader.errors import GraderError
from grader.verdict import tabulate
from grader.verdict.layout import untangle
from grader.verdict.measure import measure
from grader.verdict.order import distinct_draws
from grader.verdict.target import TargetTable

JOINT_DRAWS = 20_000
LEAST_REFERENCE_DRAWS = 100
_INDEX = re.compile(
    r"\.?(chain|walker|draw|iter|iteration|index)|unnamed: \d+|.*__|", re.IGNORECASE
)


def as_target(obj: Any, names: Sequence[str] | None = None) -> TargetTable:
    """Return the table of a SciPy distribution, reference draws or a target from `reference`.

    `names` picks and orders the parameters by label, or else names them by position.
    """
    if isinstance(obj, TargetTable):
        target = obj
    elif hasattr(obj, "marginals"):
        target = _from_marginals(obj)
    elif hasattr(obj, "cov_object"):
        target = _from_normal(np.atleast_1d(obj.mean), np.atleast_2d(obj.cov))
    elif hasattr(obj, "support") and hasattr(obj, "cdf"):
        if getattr(obj, "shapes", None):
            raise GraderError(f"The target needs its parameters: write `{obj.name}({obj.shapes})`.")
        target = TargetTable(("x",), (tabulate.from_distribution(obj),), labelled=False)
    elif hasattr(obj, "rvs"):  # any other multivariate SciPy distribution
        target = _from_draws(to_value(obj.rvs(100_000, random_state=0)), None)
    else:
        return _from_draws(to_value(obj), None if names is None else tuple(names))
    return target if names is None else _named(target, tuple(names))


def weighted_target(values: ArrayLike, weights: ArrayLike, names: Sequence[str]) -> TargetTable:
    """Return the table of independent draws of one parameter, with importance weights."""
    w = np.asarray(weights, dtype=float)
    margin = tabulate.from_draws(np.asarray(values, dtype=float).ravel()[w > 0], w[w > 0])
    return TargetTable(tuple(names), (replace(margin, ess=float(w.sum() ** 2 / (w @ w))),))


def _from_marginals(obj: Any) -> TargetTable:
    margins = tuple(map(tabulate.from_distribution, obj.marginals.values()))
    if len(margins) == 1:
        return TargetTable(tuple(obj.marginals), margins)
    draws = np.asarray(obj.sample(JOINT_DRAWS, np.random.default_rng(0)), dtype=float)
    return TargetTable(tuple(obj.marginals), margins, draws, JOINT_DRAWS)


def _from_normal(mean: Floats, covariance: Floats) -> TargetTable:
    margins = tuple(map(tabulate.normal, mean, np.sqrt(np.diag(covariance))))
    target = TargetTable(_made_up_names(len(mean)), margins, labelled=False)
    if len(mean) == 1:
        return target
    sd = np.sqrt(np.diag(covariance))
    z = np.random.default_rng(0).multivariate_normal(
        0 * mean, covariance / np.outer(sd, sd), JOINT_DRAWS, method="eigh"
    )
    return replace(target, draws=mean + sd * z, draws_ess=JOINT_DRAWS)


def _from_draws(value: Value, names: tuple[str, ...] | None) -> TargetTable:
    labelled = True
    if names is None:
        names, labelled = _own_names(value)
    try:
        chains = read_draws(value, names, labelled).chains
    except UnreadableAnswer as error:
        raise GraderError(
            "The target must be a frozen SciPy distribution, reference draws or a target from "
            f"`reference`. {error.message}"
        ) from None
    draws = np.concatenate(chains)
    if not np.isfinite(draws).all():
        raise GraderError("The reference draws hold NaN or infinities. Remove their cause.")
    if len(draws) < LEAST_REFERENCE_DRAWS:
        raise GraderError(
            f"The target has {len(draws)} reference draws. It needs {LEAST_REFERENCE_DRAWS} at "
            "the very least, and 10,000 serve well."
        )
    margins = tuple(map(tabulate.from_draws, draws.T))
    sizes = [
        _reference_ess(chains, i, TargetTable((names[i],), (margin,)))
        for i, margin in enumerate(margins)
    ]
    margins = tuple(replace(m, ess=ess) for m, ess in zip(margins, sizes, strict=True))
    if len(names) == 1:
        return TargetTable(names, margins, labelled=labelled)
    if len(draws) > JOINT_DRAWS:
        draws = np.random.default_rng(0).choice(draws, JOINT_DRAWS, replace=False)
    ess = 1 / (1 / min(sizes) + 1 / len(draws) - 1 / sum(map(len, chains)))
    return TargetTable(names, margins, draws, ess, labelled)


def _reference_ess(chains: Sequence[Floats], column: int, target: TargetTable) -> float:
    found = measure(untangle([chain[:, [column]] for chain in chains]).chains, target)
    summary = found.columns[0]
    return min(summary.ess if found.in_sequence else np.inf, distinct_draws(summary.tally))


def _own_names(value: Value) -> tuple[tuple[str, ...], bool]:
    """Return the parameters that reference draws hold, and whether they are named there."""
    match value:
        case Array(values, given) if given:
            kept = tuple(label for label in given if not _INDEX.fullmatch(label))
            if all(label.isdigit() for label in kept):
                return _made_up_names(len(kept) or 1), False
            return kept, True
        case Array(values, _, axes) if values.ndim > 1 and ("parameter" in axes or not axes):
            if axes:
                return _made_up_names(values.shape[axes.index("parameter")]), False
            return _made_up_names(values.shape[-1] if values.ndim > 2 else min(values.shape)), False
        case Fields(fields) if "posterior" in fields:
            return _own_names(fields["posterior"])
        case Fields(fields):
            return tuple(key for key in fields if not _INDEX.fullmatch(key)), True
        case Items(items) if items:
            return _own_names(items[0])
    return ("x",), False


def _made_up_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{i + 1}" for i in range(count))


def _named(target: TargetTable, names: tuple[str, ...]) -> TargetTable:
    if target.labelled and names == target.names:
        return target
    found = labels.match(names, target.names) if target.labelled else {}
    if len(found) < len(names):
        if len(names) != len(target.names):
            raise GraderError(
                f"The target has the parameters {', '.join(target.names)}, "
                f"which cannot stand for {', '.join(names)}."
            )
        rest = (i for i in range(len(names)) if i not in found.values())
        found |= {name: next(rest) for name in names if name not in found}
    columns = [found[name] for name in names]
    margins = tuple(target.margins[i] for i in columns)
    if len(names) == 1:
        return TargetTable(names, margins)
    return TargetTable(names, margins, target.draws[:, columns], target.draws_ess)
