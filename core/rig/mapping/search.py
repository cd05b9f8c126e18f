"""Chooses among the limbs that names and shape propose, and completes the map."""

from itertools import pairwise
from math import dist

import numpy as np

from ...errors import FootfallError
from ...maths.arrays import Floats
from ..roles import ARM, LEG, LIMBS, REQUIRED, Roles, pair
from ..skeleton import Skeleton
from . import shape
from .anatomy import check_anatomy
from .evidence import Evidence, gather_evidence
from .names import Names
from .trunk import find_trunk

TOE_SPACING = 0.08, 0.8  # of a toe's distance from the ankle: how far to one side the next toe is

# Points in scoring a naming convention, beside one for each bone that it finds.
REQUIRED_BONUS = 5  # for each required role
SHARED_BONE_COST = 10  # for each role whose bone has another role too
UPSIDE_DOWN_COST = 5  # for each joint that carries the one that it should hang from
MISSHAPEN_COST = 3  # for each limb whose bones could not be a limb's
FOOT_LENGTH_BONUS = 0.1  # for a foot as long as its shin, and less for a shorter one


def find_roles(skeleton: Skeleton, up: Floats, evidence: Evidence | None = None) -> dict[str, int]:
    """Map roles to bones by the bones' names, or failing that by the skeleton's shape.

    `up` is the world's, in armature space. Sides are as named; see `sides.true_sides`. A skeleton
    that is no upright humanoid raises a `FootfallError`.
    """
    evidence = evidence or gather_evidence(skeleton)
    names = Names(skeleton, evidence)

    def complete(limbs: Roles) -> dict[str, int]:
        _require_limbs(limbs)
        limbs = {role: b for role, b in limbs.items() if not _is_one_toe(skeleton, limbs, role, up)}
        roles = {**limbs, **find_trunk(skeleton, names, evidence, limbs, up)}
        check_anatomy(skeleton, roles, up)
        return roles

    named = max(names.limbs(), key=lambda limbs: _score(skeleton, names, limbs))
    is_whole = set(LIMBS) <= named.keys()
    if is_whole and _legs_are_sound(names, named):
        return complete(named)
    shaped = shape.find_limbs(skeleton, up, evidence)
    if set(REQUIRED[1:]) <= named.keys():
        # Where the names give a knee that cannot be one, the shape may show the bone that is.
        ends = [
            {limbs.get(role) for role in (*pair(LEG[0]), *pair(LEG[2]))}
            for limbs in (named, shaped)
        ]
        if ends[0] == ends[1] and not _legs_are_sound(names, named):
            for role in pair(LEG[0]):
                own = next(each for each in pair(LEG[0]) if shaped[each] == named[role])
                named[role.replace(*LEG[:2])] = shaped[own.replace(*LEG[:2])]
        return complete(_extras_from_shape(named, shaped) | named)
    # Where the names vouch for a whole side of a body, a shape that disagrees is a misreading.
    for side in (".L", ".R"):
        bones = {named.get(role) for role in REQUIRED if role.endswith(side)}
        if None not in bones and not bones <= set(shaped.values()):
            return complete(named)
    return complete(shaped)


def finds_legs(skeleton: Skeleton, up: Floats) -> bool:
    """Whether the names or the shape show a pair of legs."""
    named = ({"upper_leg.L", "upper_leg.R"} <= each.keys() for each in Names(skeleton).limbs())
    return any(named) or bool(shape.find_limbs(skeleton, up, gather_evidence(skeleton)))


def _legs_are_sound(names: Names, limbs: Roles) -> bool:
    return all(names.is_sound(limbs[f"{limb}.{side}"] for limb in LEG[:3]) for side in "LR")


def _is_one_toe(skeleton: Skeleton, limbs: Roles, role: str, up: Floats) -> bool:
    """Whether this role's bone is one of several toes side by side, and would bend alone."""
    bone = limbs[role]
    if not role.startswith("toes") or skeleton.parents[bone] < 0:
        return False
    others = [e for e in skeleton.children[skeleton.parents[bone]] if skeleton.deforms[e]]
    out = skeleton.heads[bone] - skeleton.heads[limbs[role.replace("toes", "foot")]]
    out, apart = out - up * (out @ up), skeleton.heads[others] - skeleton.heads[bone]
    along, aside = (np.abs(apart @ each) / (out @ out + 1e-12) for each in (out, np.cross(out, up)))
    return bool(((aside > TOE_SPACING[0]) & (aside < TOE_SPACING[1]) & (along < aside)).any())


def _extras_from_shape(named: Roles, shaped: Roles) -> dict[str, int]:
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


def _score(skeleton: Skeleton, names: Names, limbs: Roles) -> float:
    """How well a naming convention suits the rig, given the limbs that it finds.

    Each role counts, and more if it hangs from the one before. A misshapen limb counts against.
    """
    score = float(
        len(set(limbs.values())) + REQUIRED_BONUS * sum(role in limbs for role in REQUIRED)
    )
    score -= SHARED_BONE_COST * (len(limbs) - len(set(limbs.values())))
    for side in "LR":
        for chain in (ARM, LEG):
            bones = [limbs[role] for limb in chain if (role := f"{limb}.{side}") in limbs]
            for upper, lower in pairwise(bones):
                score += upper in skeleton.lineage(lower)
                score -= UPSIDE_DOWN_COST * (lower in skeleton.lineage(upper))
            roles = [f"{limb}.{side}" for limb in (ARM[1:] if chain is ARM else LEG[:3])]
            if len(joints := [limbs[role] for role in roles if role in limbs]) == len(roles):
                score -= MISSHAPEN_COST * (not names.is_sound(joints))
        if all(f"{limb}.{side}" in limbs for limb in LEG[1:]):  # the ball is past any collider
            knee, ankle, ball = skeleton.heads[[limbs[f"{limb}.{side}"] for limb in LEG[1:]]]
            score += FOOT_LENGTH_BONUS * min(dist(ankle, ball) / (dist(ankle, knee) + 1e-12), 1)
    return score
