"""The chest, which turns against the pelvis, and the head, which rides steadily on top."""

import numpy as np

from . import human
from .arrays import Floats
from .body import Body
from .footsteps import Plan
from .journey import Journey
from .pelvis import LEANS_WITH_TRUNK, Pelvis
from .rhythm import Rhythm
from .roles import CHEST, PELVIS
from .settings import LEAN, STEADINESS, TORSO_TWIST, Settings
from .signals import clamp, lerp, rate

BANKS = 0.7  # of the angle that would balance a curve
LEANS_INTO_SPEED = 0.45  # and of the angle that would balance speeding up or slowing down
LEANS_UPHILL = np.radians(14)  # at a grade of 1
MOST_BALANCE = np.radians(18)
STRAIGHTENS = 0.4  # of the backward lean that many rest poses have, once walking
MOST_STRAIGHTENING = np.radians(4)
FOLLOWS_HIPS = 0.3  # of their turn towards a diagonal
COUNTER_ROLL = -0.25  # of the pelvis's roll
BREATH, BREATH_PERIOD = np.radians(0.5), 13.5  # ticks
LOOKS_AHEAD = 0.9  # ticks: the head turns this much before the body
MOST_LOOK = np.radians(35)

_LEAN, _TWIST = human.table("lean"), human.table("chest_twist")


def lean_trunk(body: Body, plan: Plan, rows: slice, rhythm: Rhythm, settings: Settings) -> Floats:
    """(2, G) roll and pitch, before any stride is added."""
    journey = plan.journey
    ahead, left = MOST_BALANCE * np.tanh(journey.acceleration[:, rows] / MOST_BALANCE)
    x, _, z = body.joints[CHEST] - body.joints[PELVIS]
    straighten = clamp(np.arctan2(-x, z) * STRAIGHTENS, 0, MOST_STRAIGHTENING)
    pitch = (rhythm.mean(_LEAN) + straighten) * np.maximum(
        rhythm.onward, 0
    ) + LEANS_INTO_SPEED * ahead
    pitch += LEANS_UPHILL * clamp(plan.clock.grade[rows], 0, 1) * rhythm.stepping
    return np.array([-BANKS * left, pitch + settings.at(LEAN, journey.times[rows])])


def turn_trunk(
    journey: Journey, rows: slice, rhythm: Rhythm, pelvis: Pelvis, lean: Floats, settings: Settings
) -> Floats:
    """(2, 3, G) the yaw, roll and pitch of the chest and of the head, in world space."""
    times, heading = journey.times[rows], journey.facing[rows]
    look = clamp(rate(heading) * LOOKS_AHEAD, -MOST_LOOK, MOST_LOOK)
    twist = rhythm.swing(_TWIST) * rhythm.onward * settings.at(TORSO_TWIST, times)
    breath = BREATH * np.sin(2 * np.pi * times / BREATH_PERIOD) * (1 - rhythm.striding)
    chest = np.array(
        [
            lerp(heading, journey.heading[rows], FOLLOWS_HIPS) - twist + look / 4,
            lean[0] + COUNTER_ROLL * (pelvis.angles[1] - lean[0] * LEANS_WITH_TRUNK),
            lean[1] + rhythm.swing(_LEAN) * rhythm.striding + breath,
        ]
    )
    level = np.array([heading + look, 0 * heading, 0 * heading])
    return np.array([chest, lerp(chest, level, settings.at(STEADINESS, times))])
