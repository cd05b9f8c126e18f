"""What each bone is for, and the rigid segments that the pose is made of."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .quaternions import length
from .skeleton import Skeleton

Roles = Mapping[str, int]  # role -> bone; a role that the rig lacks is left out

TRUNK = ("root", "hips", "spine", "chest", "upper_chest", "neck", "head")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
LEG = ("upper_leg", "lower_leg", "foot", "toes")


def pair(limb: str) -> tuple[str, str]:
    return f"{limb}.L", f"{limb}.R"


LIMBS = tuple(role for limb in (*ARM, *LEG) for role in pair(limb))
ROLES = (*TRUNK, *LIMBS)
REQUIRED = (
    "hips",
    *(role for limb in (*LEG[:3], "upper_arm", "lower_arm") for role in pair(limb)),
)

# "root" is the armature itself, which the pose leaves where the user put it.
SEGMENTS = ("root", "hips", "chest", "head", *LIMBS)
ROOT, PELVIS, CHEST, HEAD = range(4)


def both(limb: str) -> slice:
    """The left and right segments of a limb."""
    left = SEGMENTS.index(f"{limb}.L")
    return slice(left, left + 2)


@dataclass(frozen=True)
class Binding:
    """Which segments each bone follows: `share` of the way from `lower` to `upper`."""

    lower: Ints  # (bones,)
    upper: Ints  # (bones,)
    share: Floats  # (bones,)
    driven: Ints  # the role bones and all above them, in skeleton order; the rest ride along


def bind(skeleton: Skeleton, roles: Roles) -> Binding:
    follows = dict.fromkeys(skeleton.lineage(roles["hips"]), (ROOT, ROOT, 0.0))
    # Some rigs hang the thighs from the spine or the collarbones from the neck. Those bones must
    # stay rigid with the pelvis or the chest, or the limbs would leave their sockets.
    thighs = skeleton.fork(*(roles[role] for role in pair("upper_leg")))
    pelvis = thighs if thighs >= 0 and roles["hips"] in skeleton.lineage(thighs) else roles["hips"]
    arms = skeleton.fork(*(roles[role] for role in pair("upper_arm")))
    chest = next((roles[role] for role in ("upper_chest", "chest", "spine") if role in roles), arms)
    if chest >= 0:
        follows |= _spread(skeleton, pelvis, chest, PELVIS, CHEST)
    if "head" in roles:
        base = arms if arms >= 0 and chest in skeleton.lineage(arms) else chest
        follows |= _spread(skeleton, base, roles["head"], CHEST, HEAD)
    # A connected bone cannot be moved, so the bone that it is fixed to carries the pelvis.
    for bone in skeleton.lineage(roles["hips"]):
        follows[bone] = (PELVIS, PELVIS, 0.0)
        if not skeleton.connected[bone]:
            break
    for role in LIMBS:
        if role in roles:
            follows[roles[role]] = (SEGMENTS.index(role), SEGMENTS.index(role), 0.0)

    rows: list[tuple[int, int, float]] = []
    for bone, parent in enumerate(skeleton.parents):
        rows.append(follows.get(bone) or (rows[parent] if parent >= 0 else (ROOT, ROOT, 0.0)))
    lower, upper, share = map(np.array, zip(*rows, strict=True))
    driven = {above for bone in follows for above in skeleton.lineage(bone)}
    return Binding(lower, upper, share, np.array(sorted(driven)))


def _spread(
    skeleton: Skeleton, base: int, top: int, lower: int, upper: int
) -> dict[int, tuple[int, int, float]]:
    """Share the turn from `base` to `top` among the bones between, by their place along it."""
    chain = [base, *skeleton.between(base, top), top]
    along = np.cumsum(length(np.diff(skeleton.heads[chain], axis=0)) + 1e-9)
    # A bone takes the turn that belongs at its middle, and the top takes all of it.
    middles = (along[:-1] + along[1:]) / 2 / along[-1]
    shares = {bone: (lower, upper, float(at)) for bone, at in zip(chain[1:], middles, strict=False)}
    return shares | {top: (upper, upper, 0.0)}
