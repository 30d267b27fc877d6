"""A target from a simulator, a summary and a tolerance."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.arrays import Floats
from reference.samplers import MAX_TRIALS, rejection_abc

if TYPE_CHECKING:
    import pandas as pd

MAX_SCALAR_TRIALS = 2_000_000  # each is a Python call or two: about half a minute in all


def from_simulator(
    prior: Callable[[int, np.random.Generator], ArrayLike],
    simulate: Callable[..., Any],
    observed: ArrayLike,
    *,
    names: Sequence[str],
    summary: Callable[[Any], ArrayLike] = np.asarray,
    tolerance: ArrayLike = 0.0,
    draws: int = 10_000,
    vectorised: bool = False,
) -> "pd.DataFrame":
    """Return reference draws from the ABC posterior, the same ones on every call.

    `prior(n, rng)` gives n values of the parameter, or n rows of the parameters in `names`.
    `simulate(*parameters, rng)` gives one data set, and `summary(data set)` one number or several.
    A draw is kept when each differs from the observed one by less than its `tolerance`, or not
    at all. If `vectorised`, `simulate` takes arrays and gives one data set a row, and `summary`
    takes such rows and gives one number or one row for each.
    """
    import pandas as pd

    rng = np.random.default_rng(0)
    data = np.asarray(observed)
    wanted = np.ravel(summary(data[None] if vectorised else data))

    def candidates(n: int) -> Floats:
        values = np.asarray(prior(n, rng))
        if values.size != n * len(names) or len(values) != n:
            raise ValueError(
                f"The prior gave an array of shape {values.shape}. "
                f"It must give {n} rows, with a column for each of {list(names)}."
            )
        return values.reshape(n, len(names))

    def matches(parameters: Floats) -> NDArray[np.bool_]:
        found = np.asarray(
            summary(simulate(*parameters.T, rng))
            if vectorised
            else [summary(simulate(*row, rng)) for row in parameters]
        )
        if found.size != len(parameters) * wanted.size:
            raise ValueError(
                f"The observed data have {wanted.size} summaries, but {len(parameters)} simulated "
                f"data sets gave an array of shape {found.shape}. Check `simulate` and `summary`."
            )
        gaps = np.abs(found.reshape(len(parameters), -1).astype(float) - wanted)
        return np.asarray(np.all((gaps < np.asarray(tolerance)) | (gaps == 0), axis=1))

    limit = MAX_TRIALS if vectorised else MAX_SCALAR_TRIALS
    return pd.DataFrame(rejection_abc(candidates, matches, draws, limit), columns=list(names))
