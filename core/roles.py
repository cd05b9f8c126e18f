"""What each bone is for, and the rigid segments that the pose is made of."""

from collections.abc import Mapping

Roles = Mapping[str, int]  # role -> bone; a role that the rig lacks is left out

TRUNK = ("root", "hips", "spine", "chest", "upper_chest", "neck", "head")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
LEG = ("upper_leg", "lower_leg", "foot", "toes")


def pair(limb: str) -> tuple[str, str]:
    return f"{limb}.L", f"{limb}.R"


def bones_of(roles: Roles, limb: str) -> list[int]:
    """The left bone and the right."""
    return [roles[role] for role in pair(limb)]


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
