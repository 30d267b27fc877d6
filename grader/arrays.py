"""The names of the arrays that every layer passes around."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
NamedArrays: TypeAlias = Mapping[str, NDArray[Any]]
"""What `numpy.savez` can store without pickling."""
