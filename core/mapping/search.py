"""Chooses among the proposed limbs, then reads the trunk from the hierarchy."""

from itertools import pairwise

import numpy as np

from .. import quaternions as quat
from ..arrays import Floats
from ..errors import FootfallError
from ..roles import ARM, LEG, LIMBS, REQUIRED, Roles, bones_of
from ..skeleton import Skeleton
from . import conventions, shape
from .anatomy import check_anatomy
from .names import Names

LOPSIDED = 3  # one bone of a limb is not this many times the other
NEAR_HIPS = 0.6  # in legs: a bone further than this from the hip joints is not the pelvis


def find_roles(skeleton: Skeleton, up: Floats) -> dict[str, int]:
    """`up` is the world's, in armature space. Sides are as named; see `anatomy.true_sides`."""
    names = Names(skeleton)

    def complete(limbs: Roles) -> dict[str, int]:
        _require_limbs(limbs)
        roles = {**limbs, **_trunk(skeleton, names, limbs, up)}
        check_anatomy(skeleton, roles, up)
        return roles

    named = max(names.limbs(), key=lambda limbs: _score(skeleton, limbs))
    if set(LIMBS) <= named.keys():
        return complete(named)
    shaped = shape.find_limbs(skeleton, up)
    if set(REQUIRED[1:]) <= named.keys():
        return complete(_extras(named, shaped) | named)
    # Where the names vouch for a whole side of a body, a shape that disagrees is a misreading.
    for side in (".L", ".R"):
        bones = {named.get(role) for role in REQUIRED if role.endswith(side)}
        if None not in bones and not bones <= set(shaped.values()):
            return complete(named)
    return complete(shaped)


def finds_legs(skeleton: Skeleton, up: Floats) -> bool:
    """Whether the names or the shape show a pair of legs."""
    named = ({"upper_leg.L", "upper_leg.R"} <= each.keys() for each in Names(skeleton).limbs())
    return any(named) or bool(shape.find_limbs(skeleton, up))


def _extras(named: Roles, shaped: Roles) -> dict[str, int]:
    """The collarbones, hands and toes that shape finds on the very limbs that were named."""
    return {
        f"{limb}.{side}": bone
        for limb, beside in (("shoulder", "upper_arm"), ("hand", "lower_arm"), ("toes", "foot"))
        for side in "LR"
        for other in "LR"
        if named[f"{beside}.{side}"] == shaped.get(f"{beside}.{other}")
        and (bone := shaped.get(f"{limb}.{other}", -1)) not in (-1, *named.values())
    }


def _require_limbs(roles: Roles) -> None:
    if not any(role.startswith(LEG) for role in roles):
        raise FootfallError(
            "has no pair of legs under a body, so it cannot walk. "
            "Select a humanoid armature that stands upright, or pick its bones in the Rig panel."
        )
    if missing := [role for role in REQUIRED[1:] if role not in roles]:
        raise FootfallError(
            f"has no bone for {', '.join(missing)}. Footfall needs two arms and two legs: "
            "add the missing bones, or pick them in the Rig panel."
        )


def _score(skeleton: Skeleton, limbs: Roles) -> float:
    """Roles found, and more for each that hangs from the one before; less for a misshapen limb."""
    score = float(len(set(limbs.values())) + 5 * sum(role in limbs for role in REQUIRED))
    score -= 10 * (len(limbs) - len(set(limbs.values())))
    for side in "LR":
        for chain in (ARM, LEG):
            bones = [limbs[role] for limb in chain if (role := f"{limb}.{side}") in limbs]
            for upper, lower in pairwise(bones):
                score += (upper in skeleton.lineage(lower)) - 5 * (lower in skeleton.lineage(upper))
            roles = [f"{limb}.{side}" for limb in (ARM[1:] if chain is ARM else LEG[:3])]
            if len(joints := [limbs[role] for role in roles if role in limbs]) == len(roles):
                lengths = quat.length(np.diff(skeleton.heads[joints], axis=0))
                score -= 3 * (lengths.max() > LOPSIDED * lengths.min())
    return score


def _trunk(skeleton: Skeleton, names: Names, limbs: Roles, up: Floats) -> dict[str, int]:
    heads = skeleton.heads
    thighs, ankles, arms = (bones_of(limbs, limb) for limb in ("upper_leg", "foot", "upper_arm"))
    centre, floor = heads[thighs].mean(0), heads[ankles].mean(0)
    leg = quat.length(centre - floor)
    pelvis, chest = skeleton.fork(*thighs), skeleton.fork(*arms)
    named_heads = [
        bone for bone in names.every(conventions.HEAD) if (heads[bone] - centre) @ up > 0
    ]
    named_heads.sort(key=lambda bone: not (skeleton.deforms[bone] and skeleton.parents[bone] >= 0))

    # The hips carry the whole body. Where the hierarchy is broken up, the name must do.
    whole = list(skeleton.lineage(skeleton.fork(pelvis, chest)))
    named = names.every(conventions.HIPS)
    options = [*(bone for bone in named if bone in whole), *whole[:1], *named, pelvis, *whole]
    options = [
        b for b in options if b >= 0 and quat.length(heads[b] - centre) < NEAR_HIPS * leg
    ] or whole
    if not options:
        raise FootfallError("has no bone that carries both legs. Parent them to a hips bone.")
    hips = max(options, key=lambda bone: bool(skeleton.deforms[bone]))
    trunk = {"hips": hips}

    across = quat.unit(heads[thighs[0]] - heads[thighs[1]])
    crown = (
        list(shape.centre_line(skeleton, chest, up, across, set(limbs.values())))
        if chest >= 0
        else []
    )
    if named_heads or crown:
        trunk["head"] = named_heads[0] if named_heads else _head(skeleton, crown)
    top = trunk.get("head", chest)
    base = skeleton.fork(hips, top)
    column = [*skeleton.between(base, top), *([top] if "head" not in trunk and top != hips else [])]
    column = [bone for bone in column if bone != hips]
    # The neck starts at the shoulders, whichever bone the collarbones hang from.
    shoulders = heads[arms].mean(0) @ up
    necks = [
        b
        for b in column[1:]
        if heads[b] @ up > shoulders or (chest in skeleton.lineage(b) and b != chest)
    ]
    if necks and "head" in trunk:
        trunk["neck"], column = necks[0], column[: column.index(necks[0])]
    picks = column if len(column) < 4 else [column[0], column[len(column) // 2], column[-1]]
    trunk |= dict(zip(("spine", "chest", "upper_chest"), picks, strict=False))

    above = list(skeleton.lineage(hips))[1:]
    roots = [bone for bone in names.every(conventions.ROOT) if bone in above]
    roots += [bone for bone in above if (heads[bone] - floor) @ up < 0.1 * leg]
    return trunk | ({"root": roots[0]} if roots else {})


def _head(skeleton: Skeleton, crown: list[int]) -> int:
    """The first bone that carries several, or else the last that is more than an end marker."""
    forks = [bone for bone in crown if len(skeleton.children[bone]) > 1]
    if forks or len(crown) < 3:
        return forks[0] if forks else crown[-1]
    lengths = quat.length(np.diff(skeleton.heads[crown], axis=0))
    return crown[-2] if lengths[-1] > 1.3 * lengths[-2] else crown[-1]
