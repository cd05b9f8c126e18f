"""When each foot is down."""

from typing import NamedTuple

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import gaussian

STILL = 0.45  # legs a second; a planted foot moves slower than this against the floor
LOW = 0.06  # legs above the lowest that it gets nearby
SLIP = 0.6  # of the floor's speed; a clip on the spot is seldom keyed to a steady one
NEARBY, BRIEF = 0.2, 0.06  # seconds


class Contact(NamedTuple):
    """In frames from a clip's first. Either end may lie outside the clip."""

    side: int  # 0 is left
    land: float
    lift: float


def within(contacts: list[Contact], count: int) -> list[Contact]:
    """Those that touch the first `count` frames."""
    return [each for each in contacts if each.lift > 0 and each.land < count - 0.5]


def lowest_nearby(heights: Floats, frame_rate: float) -> Floats:
    """Along the last axis, and over longer than a runner is in the air."""
    reach = max(round(NEARBY * frame_rate), 1)
    padded = np.pad(heights, [(0, 0)] * (heights.ndim - 1) + [(reach, reach)], "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=-1).min(-1)


def find_contacts(points: Floats, frame_rate: float) -> list[Contact]:
    """From (2, points of a foot, T, 3), in legs, for motion that Footfall did not plan."""
    count = points.shape[2]
    if count < 3:
        return []
    steady = np.moveaxis(gaussian(np.moveaxis(points, 2, 0), frame_rate / 60), 0, 2)
    velocity = np.gradient(steady, axis=2) * frame_rate
    heights = steady[..., 2]
    # In a clip on the spot the floor goes by like a belt. In one that travels this is about 0.
    raised = heights - heights.min(2, keepdims=True)
    lowest = raised.min((0, 1))
    belt = np.median(velocity[(raised == lowest) & (lowest < LOW)], 0)
    still = quat.length(velocity - belt) < STILL + SLIP * np.linalg.norm(belt)
    planted = still & (heights < lowest_nearby(heights, frame_rate) + LOW)
    contacts = []
    for side, down in enumerate(planted.any(1)):
        edges = np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2)
        runs: list[list[int]] = []
        for land, lift in edges.tolist():
            if runs and land - runs[-1][1] < 2 * BRIEF * frame_rate:
                runs[-1][1] = lift
            else:
                runs.append([land, lift])
        contacts += [
            Contact(side, land or -np.inf, lift if lift < count else np.inf)
            for land, lift in runs
            if lift - land >= int(BRIEF * frame_rate)
        ]
    return sorted(contacts, key=lambda each: each.land)
