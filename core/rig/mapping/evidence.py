"""What a rig's skin and constraints say about which of its bones are joints."""

from dataclasses import dataclass

import numpy as np

from ...maths.arrays import Bools
from ..controls.constraints import ConstraintKind, Constraints
from ..skeleton import Skeleton
from .conventions import NOT_JOINTS
from .words import words_of

MIN_BONES = 8  # fewer deform bones cannot be a body's, and are a metarig's leftovers


@dataclass(frozen=True)
class Evidence:
    """Signs of whether each bone could be a joint. Each array has one flag for each bone."""

    deforming: Bools  # the bone has skin of its own or, in a rig with no skin, is marked to deform
    moving: Bools  # turning the bone moves a deforming bone
    ruled_out: Bools  # the bone is a pole, a pivot or the like


def gather_evidence(
    skeleton: Skeleton, skinned: Bools | None = None, constraints: Constraints | None = None
) -> Evidence:
    """Gather the evidence. `skinned` bones are those that a mesh has a group for, or hangs from."""
    working = constraints.links if constraints else ()
    deforming = skeleton.deforms if skinned is None or skinned.sum() < MIN_BONES else skinned
    deforming = deforming if deforming.sum() >= MIN_BONES else np.ones(len(deforming), bool)
    leaders = [[parent] for parent in skeleton.parents]
    for each in working:
        if each.kind in (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION, ConstraintKind.PARENT):
            leaders[each.bone].append(each.target)
    moving, pending = deforming.copy(), np.flatnonzero(deforming).tolist()
    while pending:
        for leader in leaders[pending.pop()]:
            if leader >= 0 and not moving[leader]:
                moving[leader] = True
                pending.append(leader)
    ruled_out = np.array([not NOT_JOINTS.isdisjoint(words_of(name)) for name in skeleton.names])
    ruled_out[[each.pole for each in working if each.pole >= 0]] = True
    # A bone that others hang from may be a joint whatever it is called, as "Hip Pivot" is.
    carries = np.array([moving[children].any() for children in skeleton.children])
    return Evidence(deforming, moving, ruled_out & ~carries)
