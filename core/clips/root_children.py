"""The bones that hang directly from the root or the armature, and so must make up for its move.

A bone's *deformation* takes a point of the rest pose, in armature space, to where the bone has
carried it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.transforms import compose, transform_points
from ..rig.controls.constraints import BoneConstraint, ConstraintKind, Constraints
from ..rig.skeleton import Skeleton

ARMATURE = -1


class Transform(NamedTuple):
    """A bone's own channels."""

    location: Floats  # (T, 3)
    rotation: Floats  # (T, 4)
    scale: Floats  # (T, 3)


@dataclass(frozen=True)
class RootChild:
    """A bone that the root or the armature carries, with no other free bone between them.

    Its place and its turn are each measured from the root, a bone above that or ARMATURE, or are
    None where another root child carries them.
    """

    bone: int
    placed_by: int | None
    turned_by: int | None


def find_root_children(
    skeleton: Skeleton, constraints: Constraints, root: int, mechanical: frozenset[int]
) -> list[RootChild]:
    """Every bone, bar the `mechanical` ones, whose channels must change when the root's do."""
    anchors = {ARMATURE, *skeleton.lineage(root)}

    def full_constraint(bone: int, *kinds: ConstraintKind) -> BoneConstraint | None:
        """The bone's last constraint of these kinds that has full influence and is not local."""
        full = (
            each for each in constraints.on(bone)[::-1] if each.influence == 1 and not each.local
        )
        return next((each for each in full if each.kind in kinds and each.target >= 0), None)

    def copied(bone: int, turning: bool) -> BoneConstraint | None:
        return full_constraint(
            bone,
            ConstraintKind.TRANSFORMS,
            ConstraintKind.ROTATION if turning else ConstraintKind.LOCATION,
        )

    def above(bone: int, turning: bool) -> int:
        if adopted := full_constraint(bone, ConstraintKind.PARENT):
            return adopted.target
        hinged = turning and not skeleton.inherits_rotation[bone]
        return ARMATURE if hinged else skeleton.parents[bone]

    def space(bone: int, turning: bool) -> int | None:
        """The anchor that the bone's turn, or else its place, is measured from, if any."""
        if copied(bone, turning) or (skeleton.connected[bone] and not turning):
            return None
        seen, bone = {bone}, above(bone, turning)
        while bone not in anchors:
            source = copied(bone, turning)
            if bone in seen or not (source or bone in mechanical):
                return None
            seen.add(bone)
            bone = source.target if source else above(bone, turning)
        return bone

    free = (bone for bone in range(len(skeleton.names)) if bone not in anchors | mechanical)
    children = (RootChild(bone, space(bone, False), space(bone, True)) for bone in free)
    return [each for each in children if (each.placed_by, each.turned_by) != (None, None)]


def partly_following_root(skeleton: Skeleton, constraints: Constraints, root: int) -> list[int]:
    """The bones that follow the root only in part, which no root child can make up for."""
    following = (
        ConstraintKind.PARENT,
        ConstraintKind.TRANSFORMS,
        ConstraintKind.ROTATION,
        ConstraintKind.LOCATION,
    )
    partial = (
        e for e in constraints.links if e.kind in following and e.influence < 1 and not e.local
    )
    return [each.bone for each in partial if each.target in skeleton.lineage(root)]


def move_location(skeleton: Skeleton, bone: int, location: Floats, change: Floats) -> Floats:
    """The location that adds this (T, 4, 4) change, in rest space, to where the head is."""
    axes, head = _location_axes(skeleton, bone), skeleton.heads[bone]
    point = head + location @ axes.T
    return (transform_points(change, point) - head) @ axes


def move_rotation(skeleton: Skeleton, bone: int, rotation: Floats, change: Floats) -> Floats:
    """The rotation that adds this (T, 4, 4) change, in rest space, to how the bone is turned."""
    axes = skeleton.axes[bone]
    return quat.chain(quat.inverse(axes), quat.from_transform(change), axes, rotation)


def own_deformation(skeleton: Skeleton, bone: int, own: Transform) -> Floats:
    """(T, 4, 4) what the bone's channels add to its parent's deformation."""
    head, axes = skeleton.heads[bone], skeleton.axes[bone]
    offset = own.location @ _location_axes(skeleton, bone).T * (not skeleton.connected[bone])
    posed = compose(head + offset, quat.multiply(axes, own.rotation), own.scale)
    return posed @ np.linalg.inv(rest_matrix(skeleton, bone))


def rest_matrix(skeleton: Skeleton, bone: int) -> Floats:
    """(4, 4) the bone's rest pose in armature space."""
    return compose(skeleton.heads[bone][None], skeleton.axes[bone][None])[0]


def _location_axes(skeleton: Skeleton, bone: int) -> Floats:
    along = bone if skeleton.local_location[bone] else skeleton.parents[bone]
    return quat.to_matrix(skeleton.axes[along]) if along >= 0 else np.eye(3)
