"""Which of the pose's segments each bone of a skeleton follows."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Bools
from ..maths.quaternions import dot, length
from .roles import (
    ARM,
    CHEST,
    HEAD,
    LEG,
    NECK,
    PELVIS,
    ROOT,
    SEGMENTS,
    WAIST,
    Part,
    Roles,
    bones_of,
    part_of,
)
from .skeleton import Skeleton

LIMB_RADIUS = 0.035  # legs from a limb's axis within which a bone is on it; a skirt is further
LIMB_SPAN = 0.25, 1.01  # shares of a limb's length between which a bone of the trunk goes with it
MAX_ALONG = 0.99  # of a bone's length, so that a point at a joint goes with the bone starting there


class Follow(NamedTuple):
    """The turn that a bone takes: `share` of the way from segment `lower` to segment `upper`."""

    lower: int
    upper: int
    share: float

    @staticmethod
    def only(segment: int) -> "Follow":
        return Follow(segment, segment, 0.0)

    @property
    def part(self) -> Part:
        return part_of(self.upper)


@dataclass(frozen=True)
class Binding:
    """How every bone of a skeleton goes with the body, and which bones must be driven for that."""

    follows: list[Follow]  # for every bone
    # Each bone that must be driven -> its holder, the bone that it stays fixed to, or -1.
    # All other bones ride on their parents.
    holders: dict[int, int]
    strays: frozenset[int]  # driven bones that carry skin but hang from no part of the body
    mover: int  # the bone whose location carries the pelvis


def bind(
    skeleton: Skeleton, roles: Roles, skinned: Bools, fixed: Mapping[int, int] | None = None
) -> Binding:
    """Bind every bone to the body's segments, given the roles and which bones carry skin.

    `fixed` maps further bones to drive to the body bone that each stays fixed to.
    """
    follows, holders, mover = _bind_body(skeleton, roles)
    every: list[Follow] = []
    strays, above_body = set(), {above for bone in holders for above in skeleton.lineage(bone)}
    body, fixed = list(holders), dict(fixed or {})
    leg = length(np.diff(skeleton.heads[[roles[f"{limb}.L"] for limb in LEG[:3]]], axis=0)).sum()
    along_limbs = bones_along_limbs(skeleton, roles, leg, LIMB_SPAN)
    for bone, parent in enumerate(skeleton.parents):
        every.append(follows.get(bone) or (every[parent] if parent >= 0 else Follow.only(ROOT)))
        if skinned[bone] and bone not in above_body and bone not in fixed:
            if every[bone].lower == ROOT:
                fixed[bone] = nearest_body_bone(skeleton, bone, body, holders)
            elif every[bone].lower <= CHEST and bone in along_limbs:  # it hangs from the trunk
                fixed[bone] = along_limbs[bone]
        if bone in fixed:
            holders[bone] = fixed[bone]
            every[bone] = follows[holders[bone]]
            strays.add(bone)
        elif (
            every[bone].lower != ROOT
            and bone in above_body
            and not skeleton.inherits_rotation[bone]
        ):
            holders.setdefault(bone, parent)
    return Binding(every, holders, frozenset(strays), mover)


def _bind_body(skeleton: Skeleton, roles: Roles) -> tuple[dict[int, Follow], dict[int, int], int]:
    """What each bone of the trunk and limbs follows, each one's holder, and the pelvis's mover."""
    hips = roles["hips"]
    # Some rigs hang the thighs from the spine or the collarbones from the neck. Those bones must
    # stay rigid with the pelvis or the chest, or the limbs would leave their sockets.
    thighs, arms = (skeleton.fork(*bones_of(roles, limb)) for limb in (LEG[0], ARM[1]))
    pelvis = thighs if hips in skeleton.lineage(thighs) else hips
    spine = [roles[role] for role in ("spine", "chest", "upper_chest") if role in roles]
    chest = spine[-1] if spine and spine[-1] not in skeleton.lineage(pelvis) else pelvis
    # A connected bone cannot be moved, so the bone that it is fixed to carries the pelvis.
    mover = next(bone for bone in skeleton.lineage(hips) if not skeleton.connected[bone])

    follows, holders = {mover: Follow.only(PELVIS)}, {mover: -1}
    columns = [(_column(skeleton, [pelvis, *spine]), PELVIS, WAIST, CHEST)]
    if "head" in roles:
        base = arms if chest in skeleton.lineage(arms) else chest
        neck = [roles["neck"]] if "neck" in roles else []
        columns.append((_column(skeleton, [base, *neck, roles["head"]]), CHEST, NECK, HEAD))
    for column, lower, halfway, upper in columns:
        along = np.cumsum(length(np.diff(skeleton.heads[column], axis=0)) + 1e-9)
        # A bone takes the turn that belongs at its middle, and the top takes all of it.
        for place, bone in enumerate(column[1:], 1):
            middle = 2 * along[place - 1 : place + 1].mean() / along[-1]
            if bone == column[-1]:
                follows[bone] = Follow.only(upper)
            elif middle < 1:
                follows[bone] = Follow(lower, halfway, middle)
            else:
                follows[bone] = Follow(halfway, upper, middle - 1)
            holders[bone] = column[place - 1]
    for side in "LR":
        for holder, chain in ((chest, ARM), (hips, LEG)):
            for role in (role for limb in chain if (role := f"{limb}.{side}") in roles):
                follows[roles[role]] = Follow.only(SEGMENTS.index(role))
                holders[roles[role]], holder = holder, roles[role]
    return follows, holders, mover


def _column(skeleton: Skeleton, marks: list[int]) -> list[int]:
    """The marked bones in order, with all those between, less any below the first."""
    column = marks[:1]
    for mark in marks[1:]:
        if mark not in column and mark not in skeleton.lineage(column[0]):
            column += [*skeleton.between(column[-1], mark), mark]
    return column


def bones_along_limbs(
    skeleton: Skeleton, roles: Roles, leg: float, shares: tuple[float, float]
) -> dict[int, int]:
    """The bones that lie on a limb between these shares of its length, with the limb's bone."""
    limbs = [
        (roles[f"{upper}.{side}"], roles[f"{lower}.{side}"])
        for chain in (ARM[1:], LEG[:3])
        for upper, lower in pairwise(chain)
        for side in "LR"
        if f"{lower}.{side}" in roles
    ]
    start, end = (skeleton.heads[list(bones)] for bones in zip(*limbs, strict=True))
    offset, span = skeleton.heads[:, None] - start, end - start
    along = dot(offset, span) / dot(span, span)
    inside = length(offset - span * along[..., None]) < LIMB_RADIUS * leg
    inside &= (along > shares[0]) & (along < shares[1])
    return {bone: limbs[limb][0] for bone, limb in np.argwhere(inside).tolist()}


def nearest_body_bone(
    skeleton: Skeleton, stray: int, body: list[int], holders: dict[int, int]
) -> int:
    """The bone of `body` whose length passes nearest to the head of the `stray` bone."""
    spans = [(holders[bone], bone) for bone in body if holders[bone] in body]
    spans += [(bone, bone) for bone in body]
    start, end = (skeleton.heads[list(bones)] for bones in zip(*spans, strict=True))
    offset, span = skeleton.heads[stray] - start, end - start
    along = np.clip(dot(offset, span) / (dot(span, span) + 1e-12), 0, MAX_ALONG)
    return spans[int(length(offset - span * along[:, None]).argmin())][0]
