"""Finds twist bones, which spread a limb's twist along it so that the skin does not pinch."""

import re
from dataclasses import replace

import numpy as np

from ...maths import quaternions as quat
from ..roles import ARM, LEG, PELVIS, SEGMENTS, Roles
from ..skeleton import Skeleton
from .constraints import Constraints
from .rigging import Anchor, Control, Rigging, Twist, segment

OFF_AXIS = 0.2  # of its limb's length: a bone further from the line than this is something else
IN_LINE_SHARE = 0.7  # of the twist, in a limb cut into a bone that bends and one that twists
OTHER_LIMB_COST = 0.1  # limb lengths added to the distance from a limb that the name speaks against
SHARE_LEAD = 0.15  # a twist bone's share is so much more than how far along its limb it starts
MIN_SHARE = 0.25  # of the twist, for a twist bone at the very top of its limb
_TWIST = re.compile(r"twist|roll|捩", re.IGNORECASE)
_LOWER = re.compile(r"fore|lower|calf|shin|手", re.IGNORECASE)


def share_twists(
    rigging: Rigging, skeleton: Skeleton, roles: Roles, constraints: Constraints
) -> Rigging:
    """The rigging with a control for each free twist bone, to take a share of its limb's twist."""
    limbs = [
        (f"{before}.{side}", f"{limb}.{side}", f"{after}.{side}")
        for chain in (ARM, ("hips", *LEG[:3]))
        for before, limb, after in zip(chain, chain[1:], chain[2:], strict=False)
        for side in "LR"
        if f"{after}.{side}" in roles
    ]
    start, end = (skeleton.heads[[roles[limb[k]] for limb in limbs]] for k in (1, 2))
    lengths, axes = quat.length(end - start), quat.unit(end - start)
    controls, spare = dict(rigging.controls), set()
    for bone, name in enumerate(skeleton.names):
        taken = bone in roles.values() or bone in rigging.mechanical or constraints.on(bone)
        if taken or not (_TWIST.search(name) and skeleton.deforms[bone]):
            continue
        line = list(skeleton.lineage(bone))
        offset = skeleton.heads[bone] - start
        along = np.clip(quat.dot(offset, axes) / lengths, 0, 1)
        off = quat.length(offset - (end - start) * along[:, None]) / lengths
        # At the elbow or the knee a bone could be either limb's, so its name and its parent decide.
        lower = np.array([limb.startswith("lower") for _, limb, _ in limbs])
        is_lower = bool(_LOWER.search(name)) or any(
            roles[limb] in line for (_, limb, _), low in zip(limbs, lower, strict=True) if low
        )
        k = int(np.argmin(off + OTHER_LIMB_COST * (lower != is_lower)))
        before, limb, after = limbs[k]
        in_line = bone in skeleton.lineage(roles[after])
        # Turning a bone in the line of a leg would move the planted foot.
        if off[k] > OFF_AXIS or roles["hips"] not in line or (in_line and "leg" in limb):
            continue
        own = SEGMENTS.index(limb)
        share = IN_LINE_SHARE if in_line else float(np.clip(along[k] + SHARE_LEAD, MIN_SHARE, 1))
        if lower[k]:
            twist = Twist(axes[k], own, SEGMENTS.index(after), share)
        else:
            socket = SEGMENTS.index(before) if "arm" in limb else PELVIS
            twist = Twist(axes[k], socket, own, -share if in_line else share - 1)
        if not in_line:
            anchor = Anchor(roles[limb], skeleton.heads[bone])
            controls[bone] = Control(segment(limb), anchor, twist=twist)
            spare.add(bone)
        elif not rigging.constraints.links:
            controls[bone] = Control(segment(limb))
            twisted = bone if lower[k] else roles[limb]
            controls[twisted] = replace(controls[twisted], twist=twist)
            controls[roles[after]] = replace(controls[roles[after]], anchor=Anchor(bone, end[k]))
    return replace(rigging, controls=controls, spare=frozenset(spare))
