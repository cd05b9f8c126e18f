"""Places, rotations and (..., 4, 4) matrices."""

from dataclasses import dataclass

import numpy as np

from . import quaternions as quat
from .arrays import Floats, Ints

UPSIDE_DOWN = 0.3  # the squared cosine of half the tilt, 114 degrees, past which a body is inverted


@dataclass(frozen=True)
class Placement:
    """Body space in the world: where the rest pose would stand. Time 0 is the Start Frame."""

    times: Floats  # (T,)
    origin: Floats  # (T, 3)
    rotation: Floats  # (T, 4)

    def __getitem__(self, rows: slice | Ints) -> "Placement":
        return Placement(self.times[rows], self.origin[rows], self.rotation[rows])


def compose(place: Floats, rotation: Floats, scale: Floats | None = None) -> Floats:
    """(T, 4, 4) matrices made from places, rotations and scales."""
    matrices = np.tile(np.eye(4), (max(len(place), len(rotation)), 1, 1))
    matrices[:, :3, :3] = quat.to_matrix(rotation) * (1 if scale is None else scale[:, None])
    matrices[:, :3, 3] = place
    return matrices


def decompose(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """The places, rotations and scales of (..., 4, 4) matrices."""
    scale = np.linalg.norm(matrices[..., :3, :3], axis=-2)
    return matrices[..., :3, 3], quat.from_transform(matrices), scale


def transform_points(matrices: Floats, points: Floats) -> Floats:
    """Move (..., 3) points by one (4, 4) matrix, or by a stack that broadcasts against them."""
    if matrices.ndim == 2:  # a single product, which is far quicker on a mesh
        return points @ matrices[:3, :3].T + matrices[:3, 3]
    return (matrices[..., :3, :3] @ points[..., None])[..., 0] + matrices[..., :3, 3]


def twist_about_up(rotation: Floats) -> Floats:
    """(T,) the unwrapped turn about Z. Unlike a forward axis's direction, it survives a deep bow.

    Upside down a body has no facing, so there the turn goes evenly from its value before to its
    value after.
    """
    upright = np.flatnonzero(rotation[:, 0] ** 2 + rotation[:, 3] ** 2 > UPSIDE_DOWN)
    known = upright if len(upright) else np.zeros(1, int)
    twist = np.unwrap(2 * np.arctan2(rotation[known, 3], rotation[known, 0]))
    return np.interp(np.arange(len(rotation)), known, twist)
