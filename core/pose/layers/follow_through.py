"""Lets the arms, the hands and the fingers be carried along, and so lag and swing on."""

from dataclasses import replace

import numpy as np

from ...maths.arrays import SIDES
from ...maths.signals import GRID, Spring, derivative, lerp, smooth
from ...settings.weight import LOOSE_ARMS, LOOSE_HANDS
from ..tracks import PoseLayer, PoseTracks, PoseWindow

ARM = Spring(period=4.2, damping=0.25)  # an arm hanging from the shoulder
ARM_SWINGS = 0.9, 0.3  # of the angle at which a plumb line would hang, walking and running
THROWN_OUT, HELD_IN = 0.45, 0.15  # the same sideways, outside a turn and inside it
OUTSIDE = 0.1  # the sideways tilt by which an arm is clearly one or the other
BALANCES = 0.9  # radians that both arms go out, for an `exertion` of 1
DODGES = 2.4  # and by the square of the sideways speed
GUARDS = 1.2  # radians that both come forward, by the square of the sideways speed
READIES = 1.6  # of the way that the elbows go to the next bend, for an `exertion` of 1
BALANCING_ELBOW = np.radians(55)
FLUNG = 0.2  # radians that both go out, by the square of the radians turned in a tick
MAX_OUT = np.radians(65)

HAND_EASE = 0.3  # ticks either way
WRIST_LAGS = 0.3, 0.047  # ticks by which a hand trails its forearm, walking and running
FLEXES = 0.7  # times that, as the arm goes out or in
# More trail as the body speeds up, and less as it brakes and the hands fly on.
TRAIL_BY_TILT = (-0.5, 0, 0.5), np.radians([-17, 0, 12])
PALM_TURNS = 0.5  # of the trail: a palm turns to face the way that it has come from
MAX_TRAIL = np.radians(7.8)
SLACK_BY_CURL = (0, 1, 3), (0, 0.8, 0)  # Finger Curls, and the share of the wrist's trail at each


def swing_loosely(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Swing `arms` like pendulums, against the journey's changes of speed and direction."""
    loose, arms = window.settings.at(LOOSE_ARMS, window.times), tracks.arms
    hanging = window.sprung_tilt(ARM)
    outward = -SIDES * hanging.imag
    out = lerp(HELD_IN, THROWN_OUT, (1 + np.tanh(outward / OUTSIDE)) / 2) * outward
    out += BALANCES * window.exertion + FLUNG * window.plan.journey.turning[window.rows] ** 2
    dodging = window.plan.journey.velocity[1, window.rows] ** 2
    out += DODGES * dodging
    swing = arms.swing - loose * lerp(*ARM_SWINGS, window.phase.running) * hanging.real
    swing = swing + loose * GUARDS * np.tanh(dodging)
    spread = arms.spread + loose * MAX_OUT * np.tanh(out / MAX_OUT)
    elbow = lerp(arms.elbow, BALANCING_ELBOW, np.minimum(READIES * loose * window.exertion, 1))
    return replace(tracks, arms=arms._replace(swing=swing, spread=spread, elbow=elbow))


def trail_hands(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Bend the wrists and fingers against the forearms' motion, unless a hand is on a target."""
    arms, running = tracks.arms, window.phase.running
    loose = window.settings.at(LOOSE_HANDS, window.times) + np.zeros(arms.swing.shape)
    for side, hand in tracks.hands.items():
        loose[side] *= 1 - hand.engaged
    forward, out = derivative(smooth(np.array([arms.swing + arms.elbow, arms.spread]), HAND_EASE))
    behind = -lerp(*WRIST_LAGS, running) * np.array([forward, FLEXES * -out])
    trail, flex = loose * MAX_TRAIL * np.tanh(behind / MAX_TRAIL)
    trail -= loose * np.interp(window.tilt.real, *TRAIL_BY_TILT)
    slack = np.interp(tracks.finger_curl, *SLACK_BY_CURL)
    return replace(
        tracks,
        arms=arms._replace(
            wrist_trail=arms.wrist_trail + trail,
            wrist_bend=arms.wrist_bend + flex,
            palm_turn=arms.palm_turn - PALM_TURNS * trail,
            finger_trail=arms.finger_trail + slack * (trail + flex),
        ),
    )


LOOSE_ARM_SWING = PoseLayer(swing_loosely)
HAND_TRAIL = PoseLayer(trail_hands, reach=HAND_EASE + GRID)
