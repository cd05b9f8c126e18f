"""Soft IK: a limb eases into its full length, so that it never snaps straight."""

import numpy as np

from ..maths.arrays import Amount, Floats


def soften(distance: Floats, softness: Amount, stretch: Amount) -> tuple[Floats, Floats]:
    """How far a limb of length 1 reaches towards something, and by what factor it grows."""
    band = np.maximum(softness, 1e-6)
    beyond = np.maximum(distance - 1 + band, 0)
    reached = distance - beyond + band * (1 - np.exp(-beyond / band))
    lacking = distance / np.maximum(reached, 1e-9) - 1
    return reached, 1 + stretch * np.tanh(np.maximum(lacking, 0) / np.maximum(stretch, 1e-9))
