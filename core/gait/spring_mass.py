"""How a runner's hips must bob and surge for the floor to push only through the planted foot.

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
THIGH, SHIN, UPPER_ARM, FOREARM, TRUNK = 0.06, 0.016, 0.012, 0.004, 0.2


def running_hips(curves: GaitCurves) -> tuple[Floats, Floats, Floats]:
    """The (paces, terms) curves of the hips' bob and surge, and of the centre of mass's surge.

    They are 0 at a walk.
    """
    paces, since = curves.by_pace, np.arange(SAMPLES) / SAMPLES
    terms = harmonics(paces.landing[:, None] + since)
    thigh, knee, arm, elbow, lean = (
        np.einsum("pt,pst->ps", each, terms)
        for each in (paces.thigh, paces.knee, paces.arm, paces.elbow, paces.lean)
    )
    # From here on a vector is ahead plus i times up.
    hanging = ((THIGH, thigh), (SHIN, thigh - knee), (UPPER_ARM, arm), (FOREARM, arm + elbow))
    off_hips = sum(-2j * mass * np.exp(1j * angle) for mass, angle in hanging)
    off_hips += 1j * TRUNK * np.exp(-1j * lean)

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
    hips = (centre - off_hips) * kept
    return hips.imag, hips.real, centre.real * kept
