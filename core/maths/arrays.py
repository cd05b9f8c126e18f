"""Names for the kinds of array that the stages pass to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[np.bool_]
Amount = float | Floats  # one number, or one for each sample

FORWARD, LEFT, UP = np.eye(3)
SIDES = np.array([[1.0], [-1.0]])  # the sign of Y on each side, shaped to broadcast over time
