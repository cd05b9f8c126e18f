"""What each bone is for, and the rigid segments that the pose is made of."""

from collections.abc import Mapping
from enum import IntEnum

Roles = Mapping[str, int]  # role -> bone; a role that the rig lacks is left out

TRUNK = ("root", "hips", "spine", "chest", "upper_chest", "neck", "head")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
LEG = ("upper_leg", "lower_leg", "foot", "toes")


def pair(limb: str) -> tuple[str, str]:
    """The left and the right role of a limb."""
    return f"{limb}.L", f"{limb}.R"


def bones_of(roles: Roles, limb: str) -> list[int]:
    """The left and the right bone of a limb."""
    return [roles[role] for role in pair(limb)]


LIMBS = tuple(role for limb in (*ARM, *LEG) for role in pair(limb))
ROLES = (*TRUNK, *LIMBS)
REQUIRED = (
    "hips",
    *(role for limb in (*LEG[:3], "upper_arm", "lower_arm") for role in pair(limb)),
)

# "root" is the armature itself, which the pose leaves where the user put it.
SEGMENTS = ("root", "hips", "spine", "chest", "neck", "head", *LIMBS)
ROOT, PELVIS, WAIST, CHEST, NECK, HEAD = range(6)


class Part(IntEnum):
    """A body part that can be layered over the user's keys. The hips go with the legs."""

    LEGS = 0
    TORSO = 1
    HEAD = 2
    LEFT_ARM = 3
    RIGHT_ARM = 4
    FINGERS = 5


def part_of(segment: int) -> Part:
    limb, _, side = SEGMENTS[segment].partition(".")
    if limb in ARM:
        return Part.LEFT_ARM if side == "L" else Part.RIGHT_ARM
    trunk = {WAIST: Part.TORSO, CHEST: Part.TORSO, NECK: Part.HEAD, HEAD: Part.HEAD}
    return trunk.get(segment, Part.LEGS)


def both(limb: str) -> slice:
    """The left and right segments of a limb."""
    left = SEGMENTS.index(f"{limb}.L")
    return slice(left, left + 2)
