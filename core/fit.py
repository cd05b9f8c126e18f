"""Fits the pose to one rig's own bone channels."""

from dataclasses import dataclass

import numpy as np

from . import quaternions as quat
from .arrays import Floats, Ints
from .body import Body
from .journey import Placement
from .pose import Pose
from .roles import CHEST, LIMBS, PELVIS, ROOT, Binding, Roles
from .skeleton import Skeleton

# The segment that carries each limb's joint.
CARRIERS = {
    "shoulder": "chest",
    "upper_arm": "shoulder",
    "lower_arm": "upper_arm",
    "hand": "lower_arm",
    "upper_leg": "hips",
    "lower_leg": "upper_leg",
    "foot": "lower_leg",
    "toes": "foot",
}


@dataclass(frozen=True)
class Fitting:
    """The driven bones, parents first. Bones are numbered by their place in `names`."""

    names: tuple[str, ...]
    parents: Ints  # -1 for the armature
    turns_with: Ints  # the parent, or -1 for a bone that does not inherit rotation
    lower: Ints  # the segments that each follows
    upper: Ints
    share: Floats
    heads: Floats  # (bones, 3) in body space
    axes: Floats  # (bones, 4) in body space
    location_axes: Floats  # (bones, 4) the axes that its location channels move along
    # Bones that their parents do not bring to the right place, each with the bone that it must
    # stay fixed to, or -1 for the pelvis itself.
    moved: dict[int, int]


@dataclass(frozen=True)
class Channels:
    rotations: Floats  # (T, bones, 4)
    locations: Floats  # (T, bones, 3) in armature units


def plan_fitting(skeleton: Skeleton, roles: Roles, binding: Binding, body: Body) -> Fitting:
    driven = binding.driven
    place = {int(bone): index for index, bone in enumerate(driven)} | {-1: -1}
    parents = np.array([place[skeleton.parents[bone]] for bone in driven])
    lower, upper, share = binding.lower[driven], binding.upper[driven], binding.share[driven]
    carried_by = np.append(np.where(share > 0, -1, lower), ROOT)[parents]

    moved = {int(bone): -1 for bone in np.flatnonzero((lower == PELVIS) & (carried_by == ROOT))}
    chest = int(np.argmax(lower == CHEST)) if CHEST in lower else place[roles["hips"]]
    holders = {role: place[roles[role]] for role in ("hips", *LIMBS) if role in roles}
    holders["chest"] = chest
    for role in LIMBS:
        limb, side = role.split(".")
        while (
            holder := holders.get(CARRIERS[limb], holders.get(f"{CARRIERS[limb]}.{side}"))
        ) is None:
            limb = CARRIERS[limb]
        if role in roles and carried_by[holders[role]] != lower[holder]:
            moved[holders[role]] = holder

    axes = quat.multiply(quat.inverse(body.frame.rotation), skeleton.axes[driven])
    outer = np.vstack([axes, quat.inverse(body.frame.rotation)])[parents]
    return Fitting(
        tuple(skeleton.names[bone] for bone in driven),
        parents,
        np.where(skeleton.inherits_rotation[driven], parents, -1),
        lower,
        upper,
        share,
        body.frame.to_body(skeleton.heads[driven]),
        axes,
        np.where(skeleton.local_location[driven, None], axes, outer),
        moved,
    )


def fit_pose(fitting: Fitting, body: Body, pose: Pose, placement: Placement) -> Channels:
    segments = np.concatenate([placement.rotation[None], pose.rotations])
    turns = segments[np.append(fitting.lower, ROOT)]  # the armature is last, so -1 finds it
    shared = np.flatnonzero(fitting.share)
    turns[shared] = quat.blend(
        turns[shared], segments[fitting.upper[shared]], fitting.share[shared, None]
    )
    local = quat.multiply(quat.inverse(turns[fitting.turns_with]), turns[:-1])
    local[..., 1:] = local[..., 1:] @ quat.to_matrix(fitting.axes)
    local *= np.copysign(1, local[..., :1])

    def carried(bone: int, point: Floats) -> Floats:
        """Where a point of the rest pose goes when it is fixed to a bone."""
        if bone < 0:
            return placement.origin + quat.rotate(turns[-1], point)
        return head(bone) + quat.rotate(turns[bone], point - fitting.heads[bone])

    def head(bone: int) -> Floats:
        holder = fitting.moved.get(bone, fitting.parents[bone])
        if holder < 0 and bone in fitting.moved:
            return pose.centre + quat.rotate(turns[bone], fitting.heads[bone] - body.joints[PELVIS])
        return carried(holder, fitting.heads[bone])

    locations = np.zeros((*local.shape[:2], 3))
    for bone in fitting.moved:
        parent = fitting.parents[bone]
        axes = quat.multiply(turns[parent], fitting.location_axes[bone])
        offset = head(bone) - carried(parent, fitting.heads[bone])
        locations[bone] = quat.rotate(quat.inverse(axes), offset) * body.frame.leg
    return Channels(np.swapaxes(local, 0, 1), np.swapaxes(locations, 0, 1))
