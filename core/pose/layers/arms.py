"""Swings the arms against the legs."""

from dataclasses import replace

import numpy as np

from ...gait.arm_spread import turn_in
from ...gait.curves import other_side
from ...maths.arrays import SIDES, Floats
from ...maths.signals import clamp, lerp
from ...settings.body import (
    ARM_LIFT,
    ARM_SPREAD,
    ARM_SWING,
    ELBOW_BEND,
    ELBOW_SWING,
    ELBOWS_OUT,
    FINGER_CURL,
    HUNCH,
    PALM_TURN,
    SHOULDER_TWIST,
    SHRUG,
    SIDE_ELBOW_BEND,
    SIDE_ELBOW_OUT,
    SIDE_LIFT,
    SIDE_SPREAD,
    SIDE_SWING,
    WRIST_BEND,
    WRIST_SWING,
)
from ...settings.weight import COLLARBONES, LOOSE_ARMS, UNEVENNESS
from ..tracks import (
    Arms,
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

ELBOW_RANGE = np.radians([4, 140])
ELBOW_CUSHION = np.radians(8)  # before each end of that range, in which the elbow slows
MAX_SWING = 4.5, 1.7  # times the natural amount, walking and running
RUNNING_EVENS = 0.75  # of the difference between the arms' bends, since a runner pumps both
MAX_LIFT, MAX_TURN = np.radians([140, 80])
COLLAR_HUNCH = 0.4  # of the hunch, by which the shoulders come forward
COLLAR_RIDES = 0.09, 0.05  # of the arm's swing, by which its collarbone goes forward and up
RUNNING_CURL = 2.3  # the Finger Curl of a runner's loosely closed hands
WIDEST_SWING = np.radians(46)  # an arm that is held out so far swings no further out
DRIVES = 2.6  # the share by which the arms swing further, for an `exertion` of 1
STRONGER_ARM = 0.05  # the share by which the left arm swings further, and the right less far
WANDERS, ELBOW_WANDERS = 0.14, np.radians(3)  # the swing and the bend, from stride to stride
TRAILS_AT = 0.8  # the phase at which the left hand lags the arm's backswing the most


def swing_arms(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `arms` and `finger_curl` from the gait's curves and the settings."""
    gait, settings, times, phase = window.gait, window.settings, window.times, window.upper_phase
    curves, paces = gait.curves, gait.curves.by_pace
    amount = settings.at(ARM_SWING, times) * settings.both(SIDE_SWING, times) * phase.energy
    amount = np.minimum(amount, lerp(*MAX_SWING, phase.running)) * phase.onward
    uneven = window.unevenness
    stronger = STRONGER_ARM * settings.at(UNEVENNESS, times) * SIDES
    amount = amount * (1 + stronger + WANDERS * uneven + DRIVES * window.exertion)
    swing, bend, out_swing = (
        np.array([phase.swing(curve), phase.swing(other_side(curve))]) * amount
        for curve in (paces.arm, paces.elbow, paces.arm_out)
    )
    forward = lerp(curves.resting_arm, phase.mean(paces.arm), phase.striding) + swing
    lift = settings.at(ARM_LIFT, times) + settings.both(SIDE_LIFT, times)
    elbow = lerp(curves.resting_elbow, phase.mean(paces.elbow), phase.striding)
    elbow = elbow + bend * settings.at(ELBOW_SWING, times) + settings.at(ELBOW_BEND, times)
    spread = lerp(gait.arm_spread[:, -1:], gait.arm_spread[:, :-1] @ phase.mix.T, phase.striding)
    spread += settings.at(ARM_SPREAD, times) + settings.both(SIDE_SPREAD, times)
    # However far it swings, an arm comes no nearer than the spread that clears the body.
    spare = clamp(1 - spread / WIDEST_SWING, 0, 1) ** 0.5 * settings.at(LOOSE_ARMS, times)
    spread += (out_swing + phase.mean(paces.arm_out) * np.abs(amount)) * spare
    elbow += ELBOW_WANDERS * uneven[::-1]
    riding = swing * settings.at(COLLARBONES, times)
    curl = settings.at(FINGER_CURL, times)
    closing = np.minimum(curl, 1) * phase.running * phase.striding
    sided = 1 - RUNNING_EVENS * phase.running
    out = settings.at(ELBOWS_OUT, times) + settings.both(SIDE_ELBOW_OUT, times) * sided
    swinging, zero = SIDES * phase.onward, np.zeros(forward.shape)
    arms = Arms(
        swing=forward + np.minimum(lift, MAX_LIFT),
        spread=spread,
        turn=turn_in(forward, spread, phase.running) + clamp(out, -MAX_TURN, MAX_TURN),
        elbow=_soft_clamp(elbow + settings.both(SIDE_ELBOW_BEND, times) * sided, *ELBOW_RANGE),
        wrist_bend=zero + settings.at(WRIST_BEND, times),
        wrist_trail=swinging * phase.wave(1, TRAILS_AT) * settings.at(WRIST_SWING, times),
        palm_turn=zero + settings.at(PALM_TURN, times),
        collar_forward=COLLAR_HUNCH * settings.at(HUNCH, times)
        + COLLAR_RIDES[0] * riding
        - swinging * phase.wave(1, 0) * settings.at(SHOULDER_TWIST, times),
        collar_up=COLLAR_RIDES[1] * riding + settings.at(SHRUG, times),
        finger_trail=zero,
    )
    return replace(
        tracks, arms=arms, finger_curl=lerp(curl, np.maximum(curl, RUNNING_CURL), closing)
    )


def _soft_clamp(angle: Floats, low: float, high: float) -> Floats:
    """Keep an angle within limits that it slows towards and never hits."""
    room = ELBOW_CUSHION
    under, over = np.minimum(angle - low - room, 0), np.maximum(angle - high + room, 0)
    return clamp(angle, low + room, high - room) + room * np.tanh((under + over) / room)


ARM_STRIDE = PoseLayer(swing_arms)
