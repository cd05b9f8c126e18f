"""Keeps a standing body alive: it rests on one leg, breathes, and stirs its arms."""

from dataclasses import replace

import numpy as np

from ...maths.arrays import SIDES, Floats
from ...maths.signals import lerp, smoothstep
from ...plan.foot_moves import weight_side
from ...settings.movement import BREATH_RATE, BREATHING, LIVELINESS, WEIGHT_SHIFT
from ..tracks import Angles, PoseLayer, PoseTracks, PoseWindow

SHIFT = 0.06  # legs to either side
MAX_SHIFT = 2  # times that
HIP_DROP = 0.011  # legs by which the slack hip is below the middle, however wide the hips are
MAX_ROLL = np.radians(5.5)  # of narrow hips
# Two of a sole's `pull`, and the shift at each: skin that goes with the shin would rock and slide.
STIFF_BOOTS = (0.03, 0.08), (1, 0.35)
SHOULDERS_AGAINST = 0.3  # of the hips' tilt
ARMS_HANG = 0.35  # of that tilt, by which the arms go back from the chest's towards plumb
SLACK_HIP_FORWARD = np.radians(3)
UNLOADS = 1.6, 3.6  # ticks from the middle of a foot's move, over which the weight comes off it
MOVE_MIDDLE = 0.7  # ticks before it lands
BREATH, BREATH_PERIOD = np.radians(0.5), np.array([13.5])  # the chest's pitch, and ticks
COLLAR_BREATH = 0.8  # of the chest's angle, by which the shoulders rise as it fills
WALKING = 1 - 1e-9  # the `striding` at which none of this is left
STIR_PERIODS = np.array([17.0, 27.7])  # ticks
ARM_STIRS, ELBOW_STIRS, FINGER_STIRS = np.radians([3.5, 4, 6])


def idle(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Add to `pelvis`, `lean` and `arms`. It all fades out as the body sets off."""
    settings, times, phase, arms = window.settings, window.times, window.phase, tracks.arms
    if phase.striding.min() > WALKING:
        return tracks
    lively = settings.at(LIVELINESS, times)
    standing = (1 - phase.stepping) * tracks.grounded**2
    side = (
        _side(window, np.minimum(settings.at(WEIGHT_SHIFT, times) * lively, MAX_SHIFT)) * standing
    )
    side *= np.interp(window.body.soles.pull, *STIFF_BOOTS)
    half_width = window.body.hip_half_width
    tilted = np.tanh(side) / np.tanh(1)
    roll = min(HIP_DROP / half_width, MAX_ROLL) * tilted
    pelvis = tracks.pelvis.moved(window.heading, 1j * SHIFT * side)
    # The standing hip stays as high as it was, and so the other knee gives.
    pelvis = pelvis.at_height(
        pelvis.position[2] - half_width * roll * tilted - (SHIFT * side) ** 2 / 2
    )
    yaw, rolled, pitch = pelvis.angles

    sunk = BREATH * settings.at(BREATHING, times) * lively * (1 - phase.striding)
    sunk *= settings.waves("breath", BREATH_PERIOD, times, BREATH_RATE)
    stir = settings.waves("stir", STIR_PERIODS, times) * lively * standing * SIDES
    lean = tracks.lean
    return replace(
        tracks,
        pelvis=pelvis._replace(
            angles=Angles(yaw + SLACK_HIP_FORWARD * tilted, rolled + roll, pitch)
        ),
        lean=lean._replace(roll=lean.roll - SHOULDERS_AGAINST * roll, pitch=lean.pitch + sunk),
        arms=arms._replace(
            swing=arms.swing + ARM_STIRS * stir,
            spread=arms.spread + ARMS_HANG * roll * SIDES,
            elbow=arms.elbow * (1 + ELBOW_STIRS * stir / np.maximum(arms.elbow, 4 * ELBOW_STIRS)),
            collar_up=arms.collar_up - COLLAR_BREATH * sunk,
            finger_trail=FINGER_STIRS * stir * np.minimum(tracks.finger_curl, 1),
        ),
    )


def _side(window: PoseWindow, amount: Floats) -> Floats:
    """(G,) how far the weight is on the left leg. It is never on a foot that is being moved."""
    steps, times = window.plan.steps, window.times
    side = amount * weight_side(window.settings, times)
    near = (steps.land > times[0] - UNLOADS[1]) & (steps.land < times[-1] + 2 * UNLOADS[1])
    for row in np.flatnonzero(steps.idle & near).tolist():
        unloaded = 1 - smoothstep(np.abs(times - steps.land[row] + MOVE_MIDDLE), *UNLOADS)
        side = lerp(side, -SIDES[steps.side[row]] * np.maximum(amount, 1), unloaded)
    return side


IDLE = PoseLayer(idle, needed=lambda shot: any(shot.settings.span(LIVELINESS)))
