"""Finds which way a rig stands and faces, and how long its legs are."""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from .roles import LEG, Roles, bones_of
from .skeleton import Skeleton

# Rigs stand along an axis, however their rest pose leans. These are cosines of the angles within
# which the body's up and left snap to an axis of the armature.
SNAP_UP = np.cos(np.radians(30))
SNAP_LEFT = np.cos(np.radians(8))


@dataclass(frozen=True)
class BodyFrame:
    """Where body space lies in armature space."""

    origin: Floats  # (3,)
    rotation: Floats  # (4,)
    leg: float  # the length of thigh plus shin, in armature units

    def to_body(self, points: Floats) -> Floats:
        """Points of armature space in body space, in legs."""
        return (points - self.origin) @ quat.to_matrix(self.rotation) / self.leg


def find_body_frame(skeleton: Skeleton, roles: Roles) -> BodyFrame:
    """The body frame that the bones alone show, with its origin between the ankles."""
    hip, knee, ankle, shoulder = (
        skeleton.heads[bones_of(roles, limb)] for limb in (*LEG[:3], "upper_arm")
    )
    up = _snap(quat.unit(shoulder.mean(0) - ankle.mean(0)), SNAP_UP)
    across = hip[0] - hip[1] + shoulder[0] - shoulder[1]
    left = _snap(quat.unit(across - up * (across @ up)), SNAP_LEFT)
    forward = quat.unit(np.cross(left, up))
    rotation = quat.from_matrix(np.column_stack([forward, np.cross(up, forward), up]))
    leg = float(np.mean(quat.length(knee - hip) + quat.length(ankle - knee)))
    return BodyFrame(ankle.mean(0), rotation, leg)


def _snap(direction: Floats, within: float) -> Floats:
    axis = np.argmax(np.abs(direction))
    return (
        np.eye(3)[axis] * np.sign(direction[axis]) if abs(direction[axis]) > within else direction
    )
