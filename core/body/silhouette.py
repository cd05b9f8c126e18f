"""The body's outline and the arms' bulk, for keeping the one clear of the other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Floats, Ints
from ..rig.roles import ARM, HEAD, LEG, both

BAND = 0.04  # the height of each slice of the outline
ROUNDING = 0.07  # how far ahead of and behind the body its width dies away
ROUNDED_BY = 0.25  # legs of width that are lost at that distance
ARM_POINTS = 96  # about this many points stand in for the skin of a forearm and hand
ELBOW_PART = 3  # one part in this many of the forearm, at the elbow, may touch the body
# For a rig with no skin: an ordinary trunk around each hip joint, and an ordinary arm.
PLAIN_DEPTH, PLAIN_WIDTH, PLAIN_ARM = 0.13, 0.09, 0.035
PLAIN_TRUNK_SPAN = -0.5, 0.4  # that trunk's bottom and top, in legs from the hip joint
PLAIN_ARM_REACH = 1.5  # forearm lengths from that arm's elbow to its fingertips


@dataclass(frozen=True)
class Silhouette:
    """One side of the body, from its shoulder joint, with Y outwards and the limbs hanging."""

    heights: Floats  # (slices,)
    widest: Floats  # (slices,)
    front: Floats  # (slices,)
    back: Floats  # (slices,)
    hip: Floats  # (3,) the joint
    midline: float  # the Y of the body's middle
    upper_arm: float  # its length
    forearm: Floats  # (points, 3) the skin of forearm and hand, from the elbow

    def gap(self, points: Floats, thigh_swing: float = 0) -> Floats:
        """How far each point is outside the body's side, and the space that the thigh sweeps."""
        x, y, z = np.moveaxis(points, -1, 0)
        front, back = (np.interp(z, self.heights, edge) for edge in (self.front, self.back))
        swept = np.maximum(self.hip[2] - z, 0) * thigh_swing
        front, back = front + swept, back - swept / 2
        along = np.abs(2 * x - front - back) / (front - back + 2 * ROUNDING)
        return (
            y - np.interp(z, self.heights, self.widest, -1, -1) + ROUNDED_BY * (along * along) ** 3
        )

    def may_touch(self, matrices: Floats, points: Floats, gap: float) -> tuple[Ints, ...]:
        """Which of (..., 3, 4) matrices may take which of (points, 4) within `gap` of the side."""
        bottom, widths = self._widths
        rows = matrices[..., 1:, :] * ((1,), (1 / BAND,)) - ((0, 0, 0, gap), (0, 0, 0, bottom))
        rows = np.moveaxis(rows, -2, 0).astype(np.float32)
        y, band = (rows.reshape(-1, 4) @ points.T.astype(np.float32)).reshape(2, -1)
        near = np.flatnonzero(y < widths.take(band.astype(np.intp), mode="clip"))
        return np.unravel_index(near, (*matrices.shape[:-2], len(points)))

    @cached_property
    def _widths(self) -> tuple[float, Floats]:
        """The number of the lowest band, and for each band a width that the outline is within."""
        edges = np.arange(self.heights[0] - 2 * BAND, self.heights[-1] + 2.5 * BAND, BAND)
        widths = np.interp(edges, self.heights, self.widest) + 1e-5
        return edges[0] / BAND, np.maximum(widths[1:], widths[:-1]).astype(np.float32)


def measure_silhouettes(
    joints: Floats, hang: Floats, points: Floats, weights: Floats
) -> tuple[Silhouette, ...]:
    """The left and right silhouettes, from the skin's points and their weights by segment."""
    owner = weights.argmax(1)
    hung = _hang_limbs(joints, hang, points, owner)
    is_arm = (owner >= both(ARM[0]).start) & (owner < both(ARM[-1]).stop)
    sides = []
    for side, sign in enumerate(SIDES[:, 0]):
        shoulder, elbow, wrist, hip = (both(limb).start + side for limb in (*ARM[1:], LEG[0]))
        upper, lower = quat.length(np.diff(joints[[shoulder, elbow, wrist]], axis=0))
        arm, trunk = hung[(owner == elbow) | (owner == wrist)], hung[~is_arm & (owner != HEAD)]
        if not len(arm) or not len(trunk):
            drop = upper + lower * np.linspace(0, PLAIN_ARM_REACH, 6)
            arm = joints[shoulder] - np.outer(drop, (0, 0, 1)) - (0, sign * PLAIN_ARM, 0)
            sides_of_hip = [
                (x, sign * PLAIN_WIDTH, z)
                for x in (-PLAIN_DEPTH, PLAIN_DEPTH)
                for z in PLAIN_TRUNK_SPAN
            ]
            trunk = joints[hip] + sides_of_hip
        arm, trunk = ((each - joints[shoulder]) * (1, sign, 1) for each in (arm, trunk))
        forearm = _inner_side(arm) + (0, 0, upper)
        # The elbow may brush the ribs, as it does on people.
        forearm = forearm[forearm[:, 2] <= max(-lower / ELBOW_PART, forearm[:, 2].min())]
        socket = (joints[hip] - joints[shoulder]) * (1, sign, 1)
        sides.append(
            Silhouette(*_outline(trunk), socket, -sign * joints[shoulder, 1], upper, forearm)
        )
    return tuple(sides)


def _hang_limbs(joints: Floats, hang: Floats, points: Floats, owner: Ints) -> Floats:
    """The skin with its arms and legs straight down from their sockets."""
    moved = joints.copy()
    for chain in (ARM[1:], LEG):
        for upper, lower in zip(map(both, chain), map(both, chain[1:]), strict=False):
            moved[lower] = moved[upper] + quat.rotate(hang[upper], joints[lower] - joints[upper])
    return moved[owner] + quat.rotate(hang[owner], points - joints[owner])


def _outline(trunk: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The height, greatest width, front and back of each slice of the trunk's points."""
    bottom = trunk[:, 2].min() - 2 * BAND
    bands = ((trunk[:, 2] - bottom) / BAND).astype(int)
    edges = np.full((3, bands.max() + 3), -np.inf)
    for edge, values in zip(edges, (trunk[:, 1], trunk[:, 0], -trunk[:, 0]), strict=True):
        for neighbour in (-1, 0, 1):  # a coarse mesh has no vertex in some bands
            np.maximum.at(edge, bands + neighbour, values)
    filled = np.flatnonzero(np.isfinite(edges[0]))
    widest, front, behind = edges[:, filled]
    return bottom + (filled + 0.5) * BAND, widest, front, -behind


def _inner_side(arm: Floats) -> Floats:
    """The points nearest the body, one from each small patch of the arm as seen from the side."""
    arm = arm[np.argsort(arm[:, 1], kind="stable")]
    size = np.sqrt(np.prod(np.ptp(arm[:, ::2], axis=0) + BAND) / ARM_POINTS)
    _, first = np.unique(arm[:, ::2] // size, axis=0, return_index=True)
    return arm[first]
