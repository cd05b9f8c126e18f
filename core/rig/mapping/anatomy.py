"""What a role map must satisfy to be a body, whatever its bones are called."""

from itertools import combinations, pairwise

import numpy as np

from ...errors import FootfallError
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ..roles import ARM, LEG, REQUIRED, Roles, bones_of
from ..skeleton import Skeleton

UPRIGHT = np.cos(np.radians(50))  # the least cosine between the legs, the trunk and the world's up
MIN_LENGTH = 0.01  # legs, for a limb's bone and for the width of the hips or the shoulders
MAX_FOLD = 1.7  # a leg's length over its height at rest; more would lift the body as it unfolds


def check_anatomy(skeleton: Skeleton, roles: Roles, up: Floats | None = None) -> None:
    """Raise an error unless the roles make a standing humanoid, upright if `up` is given."""
    if missing := [role for role in REQUIRED if role not in roles]:
        raise FootfallError(f"has no bone for {', '.join(missing)}. Pick them in the Rig panel.")
    for role, other in combinations(roles, 2):
        if roles[role] == roles[other]:
            raise FootfallError(
                f'has "{skeleton.names[roles[role]]}" as both {role} and {other}. '
                "Correct one of them in the Rig panel."
            )
    hip, ankle, shoulder = (
        skeleton.heads[bones_of(roles, limb)] for limb in (LEG[0], LEG[2], ARM[1])
    )
    size = quat.length(hip - ankle).max()
    for side in "LR":
        for chain in (LEG[:3], ARM[1:]):
            named = [role for limb in chain if (role := f"{limb}.{side}") in roles]
            for upper, lower in pairwise(roles[role] for role in named):
                if quat.length(skeleton.heads[upper] - skeleton.heads[lower]) <= MIN_LENGTH * size:
                    raise FootfallError(
                        f'has a limb of no length: "{skeleton.names[lower]}" starts where '
                        f'"{skeleton.names[upper]}" does. Move them apart in Edit Mode.'
                    )
    legs, trunk = quat.unit(hip - ankle), quat.unit(shoulder.mean(0) - hip.mean(0))
    if trunk @ quat.unit(legs.mean(0)) < UPRIGHT:
        raise FootfallError(
            "does not carry its shoulders above its hips: it is a quadruped, or its rest pose is "
            "not a standing body. Footfall needs a humanoid that stands upright at rest."
        )
    widths = (quat.length(np.cross(joints[0] - joints[1], trunk)) for joints in (hip, shoulder))
    if min(widths) < MIN_LENGTH * size or (legs @ trunk).min() < UPRIGHT:
        raise FootfallError(
            "has a rest pose that is not a standing body: its limbs are not side by side with the "
            "legs down. Pose it standing, then use Pose > Apply > Apply Pose as Rest Pose."
        )
    for side, down in zip("LR", -legs, strict=True):
        joints = [roles[f"{limb}.{side}"] for limb in LEG[:3]]
        bones = np.diff(skeleton.heads[joints], axis=0)
        if (bones @ down).min() <= 0 or quat.length(bones).sum() > MAX_FOLD * (bones @ down).sum():
            raise FootfallError(
                f'has a knee, "{skeleton.names[joints[1]]}", that is not between its hip and its '
                "ankle. Move it there in Edit Mode, or pick the right bone in the Rig panel."
            )
    if up is not None and quat.unit(legs.mean(0)) @ up < UPRIGHT:
        raise FootfallError("does not stand upright. Rotate it so that its legs point down.")
