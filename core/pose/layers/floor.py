"""Raises and tilts the pelvis with the ground that the feet are really on."""

from dataclasses import replace

import numpy as np

from ...ground.slopes import rise_along
from ...maths.arrays import Floats
from ...maths.signals import clamp, lerp, smooth
from ...settings.steps import HIP_TILT, STAIR_PUSH
from ..feet.goals import Feet
from ..tracks import (
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

FLOOR_EASE = 0.9  # ticks either way
PUSH_EASE = 0.7  # ticks either way
PUSHES = 1.0  # of the way from the feet's mean height to the lower one's
NO_STAIR = 0.03  # legs between their heights that a heel takes up as it rises
TILTS = 0.7  # of the difference between the feet's heights, that the hips take up


def follow_floor(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Standing, the feet's heights tilt the hips. Stepping, only a slope across the path does."""
    plan, feet, pelvis = window.plan, tracks.feet.on_grid, tracks.pelvis
    across = 2j * plan.foot_targets.width[window.rows] * np.exp(1j * window.heading)
    slope = rise_along(feet.slope.mean(0), across)
    left_higher = lerp(feet.floor[0] - feet.floor[1], slope, window.phase.stepping)
    limit = window.settings.at(HIP_TILT, window.times)
    tilt = clamp(TILTS * left_higher / (2 * window.body.hip_half_width), -limit, limit)
    floor, tilt = smooth(np.array([feet.floor.mean(0), tilt]), FLOOR_EASE)
    floor += _stair_push(window, feet) if np.ptp(feet.floor) else 0
    height = pelvis.position[2] + (floor - plan.ground.floor[window.rows]) * tracks.grounded
    pelvis = pelvis.at_height(height).rolled_to(pelvis.angles.roll + tilt * tracks.grounded)
    return replace(tracks, pelvis=pelvis)


def _stair_push(window: PoseWindow, feet: Feet) -> Floats:
    """(G,) how far to lower the hips from between the feet's heights, to go with the lower foot.

    So a leg straightens to lift the body before the next foot lands, and lets it down late.
    """
    x, y, _ = (feet.ankle[0] - feet.ankle[1]).T
    stair = np.abs(feet.floor[0] - feet.floor[1] - rise_along(feet.slope.mean(0), x + 1j * y))
    push = window.settings.at(STAIR_PUSH, window.times) * PUSHES / 2
    return -push * smooth(np.maximum(stair - NO_STAIR, 0), PUSH_EASE)


FLOOR = PoseLayer(follow_floor, reach=FLOOR_EASE)
