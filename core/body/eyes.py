"""Finds the two bones that turn the eyeballs."""

import re
from collections.abc import Callable

from ..maths.arrays import Floats
from ..rig.roles import Roles
from ..rig.skeleton import Skeleton

# A name that ends in the word for an eye, but for a side or a number, as no lid or target does.
_EYE = re.compile(
    r"(eye_?(ball)?|[左右]?目)([\W_]*(l|r|left|right|lf|rt|jnt|joint|bone|bind|\d))*$",
    re.IGNORECASE,
)


def find_eyes(
    skeleton: Skeleton, roles: Roles, left: Floats, control_of: Callable[[int], int]
) -> tuple[int, ...]:
    """The left and the right eye, or neither unless just two such bones on the head can be turned.

    `left` is the body's leftward direction in armature space. `control_of` gives the bone that
    turns a bone. An eye that a constraint aims is the rig's own affair.
    """
    head = roles.get("head")
    named = {
        bone
        for bone, name in enumerate(skeleton.names)
        if _EYE.search(name) and head in list(skeleton.lineage(bone))[1:]
    }
    if head is None or not named:
        return ()
    aside = (skeleton.heads - skeleton.heads[head]) @ left
    width = abs(aside[list(named)]).max()
    named = {bone for bone in named if abs(aside[bone]) > width / 2}  # not one for both eyes
    eyes = sorted((b for b in named if skeleton.parents[b] not in named), key=lambda b: -aside[b])
    free = all(control_of(bone) == bone for bone in named)
    return tuple(eyes) if free and len(eyes) == 2 and aside[eyes[0]] > 0 > aside[eyes[1]] else ()
