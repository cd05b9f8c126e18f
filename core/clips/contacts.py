"""Finds when each foot is on the ground in a clip."""

from typing import NamedTuple

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import gaussian

MAX_PLANTED_SPEED = 0.45  # legs a second, against the floor
MAX_PLANTED_HEIGHT = 0.06  # legs above the lowest that the foot gets nearby in time
MAX_SLIP = 0.6  # of the floor's speed, allowed on top; a clip in place is seldom steady
NEARBY = 0.2  # seconds either way, which is longer than a runner is in the air
MIN_CONTACT = 0.06  # seconds; a shorter contact is dropped, and a gap of under twice this is closed
SMOOTHING_RATE = 60  # a second; the points are smoothed with a sigma of one such sample


class Contact(NamedTuple):
    """One foot's time on the ground, in frames from a clip's first. It may overrun the clip."""

    side: int  # 0 is left
    land: float
    lift: float


def within(contacts: list[Contact], count: int) -> list[Contact]:
    """The contacts that touch the first `count` frames."""
    return [each for each in contacts if each.lift > 0 and each.land < count - 0.5]


def lowest_nearby(heights: Floats, frame_rate: float) -> Floats:
    """The least of the heights within NEARBY seconds of each frame, along the last axis."""
    reach = max(round(NEARBY * frame_rate), 1)
    padded = np.pad(heights, [(0, 0)] * (heights.ndim - 1) + [(reach, reach)], "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=-1).min(-1)


def find_contacts(points: Floats, frame_rate: float) -> list[Contact]:
    """The contacts, in order of landing, of motion that Footfall did not plan.

    `points` is (2, points of a foot, T, 3), in legs.
    """
    count = points.shape[2]
    if count < 3:
        return []
    smoothed = np.moveaxis(gaussian(np.moveaxis(points, 2, 0), frame_rate / SMOOTHING_RATE), 0, 2)
    velocity = np.gradient(smoothed, axis=2) * frame_rate
    heights = smoothed[..., 2]
    # In a clip in place the floor goes by like a belt. In one that travels this is about 0.
    raised = heights - heights.min(2, keepdims=True)
    lowest = raised.min((0, 1))
    floor_velocity = np.median(velocity[(raised == lowest) & (lowest < MAX_PLANTED_HEIGHT)], 0)
    still = quat.length(velocity - floor_velocity) < MAX_PLANTED_SPEED + MAX_SLIP * np.linalg.norm(
        floor_velocity
    )
    planted = still & (heights < lowest_nearby(heights, frame_rate) + MAX_PLANTED_HEIGHT)
    contacts = []
    for side, down in enumerate(planted.any(1)):
        edges = np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2)
        runs: list[list[int]] = []
        for land, lift in edges.tolist():
            if runs and land - runs[-1][1] < 2 * MIN_CONTACT * frame_rate:
                runs[-1][1] = lift
            else:
                runs.append([land, lift])
        contacts += [
            Contact(side, land or -np.inf, lift if lift < count else np.inf)
            for land, lift in runs
            if lift - land >= int(MIN_CONTACT * frame_rate)
        ]
    return sorted(contacts, key=lambda each: each.land)
