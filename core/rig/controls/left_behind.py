"""Finds the deform bones that a trial pose has left behind, and what to take over to bring them.

In a complex rig the deform bones of one limb may share no parent, and only constraints join them.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...maths import quaternions as quat
from ...maths.arrays import Bools, Floats
from ..binding import LIMB_RADIUS, Binding, bones_along_limbs, nearest_body_bone
from ..roles import Roles
from ..skeleton import Skeleton

NEAR_THE_BODY = 0.3  # legs from a joint; a bone further off is a control or a prop, and may stay
MAX_DRIFT = 0.3  # legs that a bone may be from where any part of the body would have taken it
MAX_OFF_LIMB = 1.5 * LIMB_RADIUS  # legs that a bone on a limb may be from where that would take it
MID_LIMB = 0.1, 0.9  # shares of a limb's length, between which a joint's own helper bones are not
MAJORITY = 0.75  # of a bone's deforming descendants: so many in one part make it that part's


def with_heads_at_middles(skeleton: Skeleton, roles: Roles, lengths: Floats) -> Skeleton:
    """The skeleton with the head of every bone but the role bones moved to that bone's middle.

    By its middle, a bone at the top of a shin can be told from one of the thigh.
    """
    halves = lengths / 2 * ~np.isin(range(len(lengths)), list(roles.values()))
    along = quat.to_matrix(skeleton.axes)[..., 1]
    return replace(skeleton, heads=skeleton.heads + along * halves[:, None])


def find_left_behind(
    skeleton: Skeleton,
    middles: Skeleton,
    roles: Roles,
    watched: Bools,
    leg: float,
    matrices: Floats,
) -> list[int]:
    """The `watched` bones near the body that no part of it has carried along in the trial poses.

    `matrices` (T, bones, 4, 4) are those poses in armature space, one of them far from rest.
    `middles` is the skeleton as `with_heads_at_middles` gives it.
    """
    body = [bone for role, bone in roles.items() if role != "root"]
    places, turns = (
        matrices[..., :3, 3],
        matrices[..., :3, :3] @ quat.to_matrix(skeleton.axes).swapaxes(1, 2),
    )
    posed = places + np.einsum("tbij,bj->tbi", turns, middles.heads - skeleton.heads)
    offsets = middles.heads[:, None] - skeleton.heads[body]
    carried = places[:, body][:, None] + np.einsum("tdij,bdj->tbdi", turns[:, body], offsets)
    off = quat.length(carried - posed[:, :, None]).max(0) / leg  # (bones, body)
    # A helper that takes half of a joint's bend strays by less than its distance from that joint.
    from_joint = quat.length(offsets).min(1) / leg
    behind = off.min(1) > np.minimum(MAX_OFF_LIMB + from_joint, MAX_DRIFT)
    for bone, limb in bones_along_limbs(middles, roles, leg, MID_LIMB).items():
        behind[bone] |= off[bone, body.index(limb)] > MAX_OFF_LIMB
    behind &= watched & (from_joint < NEAR_THE_BODY)
    behind[[*body, *skeleton.lineage(roles["hips"])]] = False
    return np.flatnonzero(behind).tolist()


def bones_to_take_over(
    skeleton: Skeleton, binding: Binding, deforming: Bools, left_behind: list[int]
) -> dict[int, int]:
    """Further bones to drive so as to bring those left behind, each with its holder in the body.

    The highest bone that carries only one part is taken, so that a face or a hand keeps working
    under it. A bone is taken itself only when that has been tried.
    """
    taken, parts = binding.holders, [Counter[int]() for _ in skeleton.names]
    body = [bone for bone in taken if bone not in binding.strays]
    for bone in {*np.flatnonzero(deforming).tolist(), *left_behind}:
        part = bone if bone in body else nearest_body_bone(skeleton, bone, body, taken)
        for above in skeleton.lineage(bone):
            parts[above][part] += 1
    fixed, chosen = set(skeleton.lineage(binding.mover)), {}
    for bone in left_behind:
        ((part, _),) = parts[bone].most_common(1)
        top = bone, part
        for above in list(skeleton.lineage(bone))[1:]:
            ((part, count),) = parts[above].most_common(1)
            others = any(above in skeleton.lineage(each) for each in body if each != part)
            if (
                above in taken
                or above in fixed
                or others
                or count < MAJORITY * parts[above].total()
            ):
                break
            top = above, part
        # A driven bone that is still behind is connected to a parent that holds it back.
        while top[0] >= 0 and top[0] in taken and skeleton.connected[top[0]]:
            top = skeleton.parents[top[0]], top[1]
        if top[0] not in taken and top[0] not in fixed:
            chosen[top[0]] = top[1]
    return {
        b: part
        for b, part in chosen.items()
        if chosen.keys().isdisjoint(list(skeleton.lineage(b))[1:])
    }
