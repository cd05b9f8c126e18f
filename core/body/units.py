"""Gait units for one character in one scene."""

from dataclasses import dataclass

import numpy as np

from ..errors import FootfallError
from ..maths import quaternions as quat
from ..maths.arrays import Amount, Floats
from ..maths.transforms import Placement, transform_points
from .measure import Body

GRAVITY = 9.81  # metres a second squared
PLAUSIBLE_HEIGHTS = (0.3, 5.0)  # metres; outside these a rig was made in some other unit
EVEN = 1e-3  # the share by which the axes of a scale may differ
ORDINARY_HEIGHT = 1.75  # metres


@dataclass(frozen=True)
class Units:
    """The conversion between a scene's units and frames, and legs and ticks."""

    leg: float  # the leg's length in world units
    leg_metres: float
    frame_rate: float
    walk_start: int  # the frame of time 0

    @property
    def tick(self) -> float:
        """The length of a tick in seconds."""
        return float(np.sqrt(self.leg_metres / GRAVITY))

    def speed(self, metres_a_second: Amount) -> Floats:
        """A speed in legs a tick."""
        return np.multiply(metres_a_second, self.tick) / self.leg_metres

    def times(self, frames: Floats) -> Floats:
        """The times of these frames, in ticks since the Start Frame."""
        return (frames - self.walk_start) / (self.frame_rate * self.tick)

    def rows(self, times: Floats) -> Floats:
        """These times as counts of frames since the Start Frame."""
        return times * (self.frame_rate * self.tick)

    def frames(self, ticks: float) -> int:
        """How many frames last at least this long."""
        return int(ticks * self.tick * self.frame_rate) + 1


def even_scale(matrix: Floats) -> float:
    """A matrix's one scale. Raises `FootfallError` if it is uneven, mirrored or flat."""
    axes = matrix[:3, :3]
    scales, flipped = np.linalg.svd(axes, compute_uv=False), np.linalg.det(axes) <= 0
    if flipped or np.ptp(scales) > EVEN * scales.max():
        shown = ", ".join(f"{scale:.4g}" for scale in np.linalg.norm(axes, axis=0))
        raise FootfallError(
            f"has a scale that is {'mirrored or flat' if flipped else 'uneven'} ({shown}). "
            "Apply its scale, and that of any parent, with Ctrl+A."
        )
    return float(scales.mean())


def leg_in_metres(body: Body, leg: float, metres_a_unit: float, real_height: float) -> float:
    """The leg's real length, for a character that is `real_height` metres tall.

    A `real_height` of 0 trusts the scene's units unless they make the size implausible.
    """
    height = body.height * leg * metres_a_unit
    if not PLAUSIBLE_HEIGHTS[0] <= height <= PLAUSIBLE_HEIGHTS[1]:
        height = ORDINARY_HEIGHT
    return (real_height or height) / body.height


def place_body(body: Body, units: Units, frames: Floats, matrices: Floats) -> Placement:
    """The body's placement in gait units, from the armature's world matrices at these frames."""
    origin = transform_points(matrices, body.frame.origin) / units.leg
    turn = quat.from_transform(matrices)
    return Placement(units.times(frames), origin, quat.multiply(turn, body.frame.rotation))
