"""What a rig's skin and constraints say about which of its bones are joints."""

from dataclasses import dataclass

import numpy as np

from ...maths.arrays import Bools
from ..controls.constraints import ConstraintKind, Constraints
from ..skeleton import Skeleton
from .conventions import NOT_JOINTS
from .words import words_of

FEW = 8  # so few bones cannot be a body's, and are a metarig's leftovers


@dataclass(frozen=True)
class Evidence:
    """One flag for each bone."""

    deforming: Bools  # it has skin of its own. With no skin, it is marked to deform
    moving: Bools  # turning it moves one of those
    ruled_out: Bools  # a pole, a pivot or the like


def weigh_bones(
    skeleton: Skeleton, skinned: Bools | None = None, constraints: Constraints | None = None
) -> Evidence:
    """`skinned` are those that a mesh has a vertex group for, or hangs from."""
    links = constraints.links if constraints else ()
    deforming = skeleton.deforms if skinned is None or skinned.sum() < FEW else skinned
    deforming = deforming if deforming.sum() >= FEW else np.ones(len(deforming), bool)
    leaders = [[parent] for parent in skeleton.parents]
    for link in links:
        if link.kind in (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION, ConstraintKind.PARENT):
            leaders[link.bone].append(link.target)
    moving, pending = deforming.copy(), np.flatnonzero(deforming).tolist()
    while pending:
        for leader in leaders[pending.pop()]:
            if leader >= 0 and not moving[leader]:
                moving[leader] = True
                pending.append(leader)
    ruled_out = np.array([not NOT_JOINTS.isdisjoint(words_of(name)) for name in skeleton.names])
    ruled_out[[link.pole for link in links if link.pole >= 0]] = True
    # A bone that others hang from may be a joint whatever it is called, as "Hip Pivot" is.
    carries = np.array([moving[children].any() for children in skeleton.children])
    return Evidence(deforming, moving, ruled_out & ~carries)
