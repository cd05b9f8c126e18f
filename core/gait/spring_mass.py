"""How a runner's body must bob and surge for the floor to push only through the planted foot.

The leg is taken to be a spring, whose push is half a sine from landing to lift-off and slants
towards the body. In the air nothing pushes, so the centre of mass is ballistic.
"""

import numpy as np

from ..maths.arrays import Floats
from .curves import HARMONICS, GaitCurves, harmonics

SAMPLES = 120  # of one stride
# Legs from the floor to the point that the push aims at. It is fitted to runners, who brake and
# drive about twice as hard as they would if that were their centre of mass.
PIVOT_HEIGHT = 0.45
PUSH_TRAVELS = 0.05  # legs by which the point of the push moves along the sole in a stance
# The shares of the body's mass that hang from each joint, times the legs from it to their centre.
LEG, ARM, TRUNK = (0.06, 0.015), (0.012, 0.004), 0.22


def pair_off_hips(limb: tuple[float, float], upper: Floats, lower: Floats) -> Floats:
    """Twice what one limb adds to the centre of mass, with its two parts swung so far forward.

    It is ahead plus i times up. Its even harmonics are those of both limbs together.
    """
    return -2j * (limb[0] * np.exp(1j * upper) + limb[1] * np.exp(1j * lower))


def running_centre(curves: GaitCurves) -> tuple[Floats, Floats]:
    """The path of the centre of mass, and what the trunk and arms add to the hips' to make it.

    Each is (paces, terms) of ahead plus i times up, and 0 at a walk.
    """
    paces, since = curves.by_pace, np.arange(SAMPLES) / SAMPLES
    terms = harmonics(paces.landing[:, None] + since)
    arm, elbow, lean = (
        np.einsum("pt,pst->ps", each, terms) for each in (paces.arm, paces.elbow, paces.lean)
    )
    off_hips = pair_off_hips(ARM, arm, arm + elbow) + 1j * TRUNK * np.exp(-1j * lean)

    through = np.minimum(since / paces.duty[:, None], 1)
    upward = np.sin(np.pi * through)
    past_foot = (paces.stride * paces.duty - PUSH_TRAVELS)[:, None] * (through - 0.5)
    push = upward / upward.mean(1, keepdims=True) * (1j + past_foot / PIVOT_HEIGHT)

    # The other leg does the same half a stride later, which leaves only the even harmonics.
    peaks = np.repeat(np.arange(HARMONICS + 1), 2)
    rate = curves.running_stride.speed_for(paces.stride) / paces.stride
    push, off_hips = (
        np.einsum("ps,pst->pt", each, terms) * 2 / SAMPLES for each in (push, off_hips)
    )
    centre = -push / (2 * np.pi * np.maximum(peaks, 1) * rate[:, None]) ** 2
    kept = np.outer(curves.is_run, (peaks > 0) & (peaks % 2 == 0))
    return centre * kept, off_hips * kept
