"""Keeps a standing body alive: it shifts its weight, and breathes."""

from dataclasses import replace

import numpy as np

from ...settings.movement import BREATH_RATE, BREATHING, SHIFT_RATE, WEIGHT_SHIFT
from ..tracks import PoseLayer, PoseTracks, PoseWindow

SHIFT = 0.03  # legs to either side
SHIFT_SNAP = 3.5  # the higher, the longer the weight stays on one leg before it crosses over
SHIFT_PERIODS = np.array([31.0, 49.7])  # ticks; unrelated, so that the shifts never repeat
ORDINARY_HIPS = 0.12  # half their width; wider ones tilt less, so the free knee bends no further
BREATH, BREATH_PERIOD = np.radians(0.5), np.array([13.5])  # the chest's pitch, and ticks
COLLAR_BREATH = 0.8  # of the chest's angle, by which the shoulders rise as it fills


def idle(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Add to `pelvis`, `lean` and the collarbones. Both motions fade out as the body sets off."""
    settings, times, phase, grounded = window.settings, window.times, window.phase, tracks.grounded
    side = np.tanh(SHIFT_SNAP * settings.waves("shift", SHIFT_PERIODS, times, SHIFT_RATE))
    shift = SHIFT * settings.at(WEIGHT_SHIFT, times) * side * (1 - phase.stepping) * grounded
    roll = shift * min(ORDINARY_HIPS / window.body.hip_half_width, 1) * grounded
    pelvis = tracks.pelvis.moved(window.heading, 1j * shift)

    sunk = BREATH * settings.at(BREATHING, times) * (1 - phase.striding)
    sunk *= settings.waves("breath", BREATH_PERIOD, times, BREATH_RATE)
    return replace(
        tracks,
        pelvis=pelvis.rolled_to(pelvis.angles.roll + roll),
        lean=tracks.lean._replace(pitch=tracks.lean.pitch + sunk),
        arms=tracks.arms._replace(collar_up=tracks.arms.collar_up - COLLAR_BREATH * sunk),
    )


IDLE = PoseLayer(idle)
