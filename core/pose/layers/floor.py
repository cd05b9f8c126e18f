"""Raises and tilts the pelvis with the ground that the feet are really on."""

from dataclasses import replace

import numpy as np

from ...ground.slopes import rise_along
from ...maths.signals import clamp, lerp, smooth
from ...settings.steps import HIP_TILT
from ..tracks import (
    PoseLayer,
    PoseTracks,
    PoseWindow,
)

FLOOR_EASE = 0.9  # ticks either way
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
    height = pelvis.position[2] + (floor - plan.ground.floor[window.rows]) * tracks.grounded
    pelvis = pelvis.at_height(height).rolled_to(pelvis.angles.roll + tilt * tracks.grounded)
    return replace(tracks, pelvis=pelvis)


FLOOR = PoseLayer(follow_floor, reach=FLOOR_EASE)
