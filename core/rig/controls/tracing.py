"""Follows a hand-made rig's constraints back from the role bones to its controls."""

from dataclasses import replace

from ...maths.arrays import Floats
from ..binding import Binding, Follow
from ..roles import ARM, LEG, PELVIS, WAIST, Roles, bones_of, pair
from ..skeleton import Skeleton
from .constraints import Constraints
from .rigging import Anchor, Control, Rigging, hinge_of, pole_control, segment


def trace_controls(
    skeleton: Skeleton, roles: Roles, binding: Binding, constraints: Constraints
) -> Rigging:
    """A rigging that drives the controls that the role bones copy, and the limbs' IK targets.

    All the constraints stay at work. Only trial poses can show whether the rig then obeys.
    """
    source = constraints.source
    controls = {
        source(bone): Control(
            binding.follows[bone],
            Anchor(source(holder), skeleton.heads[bone]) if holder >= 0 else None,
            like=bone,
        )
        for bone, holder in binding.holders.items()
        if bone not in binding.strays
    }
    root = source(roles["root"]) if "root" in roles else -1
    if root >= 0 and skeleton.parents[root] >= 0:
        root = -1
    hinges: dict[str, Floats] = {}
    trunk_bones = {
        above
        for bone in controls
        if controls[bone].follows.lower in (PELVIS, WAIST)
        for above in skeleton.lineage(bone)
    }
    iks = [
        (ik, upper, lower, end)
        for limb in (LEG[:3], ARM[1:])
        for upper, lower, end in zip(*map(pair, limb), strict=True)
        if (ik := constraints.ik_on(source(roles[lower])))
    ]
    for ik, upper, lower, end in iks:
        # The animator's control is the highest bone that moves this limb's target and no other's.
        others = {b for other, *_ in iks if other is not ik for b in skeleton.lineage(other.target)}
        own = [
            b for b in skeleton.lineage(ik.target) if b not in others | trunk_bones and b != root
        ]
        control = [b for b in own if b == ik.target or b not in controls][-1:]
        tip = Anchor(ik.bone, skeleton.heads[roles.get(end, ik.target)])
        for bone in control:
            controls[bone] = replace(controls.get(bone, Control(segment(end))), anchor=tip)
        if ik.pole >= 0:
            controls[ik.pole] = pole_control(skeleton, ik, source(roles[upper]), ik.target)
        hinges |= hinge_of(skeleton, ik, lower)

    # Likewise the hips' control is the highest bone above them that is not the root.
    mover = source(binding.mover)
    above = [bone for bone in skeleton.lineage(mover) if bone != root and not constraints.on(bone)]
    if root >= 0 and len(above) > 1:
        mover = above[-1]
        controls[mover] = Control(Follow.only(PELVIS))
    left, right = map(source, bones_of(roles, "upper_leg"))
    return Rigging(
        "its controls", controls, mover, (left, right), constraints, root=root, hinges=hinges
    )
