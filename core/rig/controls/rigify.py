"""The controls of a generated Rigify rig. Every limb is driven in both IK and FK."""

import re

from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ..binding import Follow
from ..roles import ARM, CHEST, HEAD, LEG, NECK, PELVIS, WAIST, Roles
from ..skeleton import Skeleton
from .constraints import Constraints
from .rigging import Anchor, Control, Rigging, hinge_of, pole_control, segment

TRUNK = {
    "torso": Follow.only(WAIST),
    "hips": Follow.only(PELVIS),
    "chest": Follow.only(CHEST),
    "neck": Follow.only(NECK),
    "head": Follow.only(HEAD),
}
MECHANICAL = ("MCH-", "ORG-", "DEF-", "VIS_")  # prefixes of the bones that are not for animators
_NAME = re.compile(r"DEF-(.*?)([._-][LR])?(\.\d+)?")


def rigify_controls(skeleton: Skeleton, roles: Roles, constraints: Constraints) -> Rigging | None:
    """A rigging that drives Rigify's controls, found by name, or None if the rig lacks them."""
    index = skeleton.index

    def find(role: str, suffix: str = "", prefix: str = "") -> int:
        """The bone named after this role's deform bone, or -1. A suffix goes before the side."""
        parts = _NAME.fullmatch(skeleton.names[roles[role]]) if role in roles else None
        return (
            index.get(f"{prefix}{parts[1]}{suffix}{parts[2] or ''}{parts[3] or ''}", -1)
            if parts
            else -1
        )

    thighs = find("upper_leg.L", "_fk"), find("upper_leg.R", "_fk")
    if "torso" not in index or min(thighs) < 0:
        return None
    controls = {index[name]: Control(follow) for name, follow in TRUNK.items() if name in index}
    hinges: dict[str, Floats] = {}
    for side in "LR":
        for role in (f"{limb}.{side}" for limb in (*ARM, *LEG)):
            controls |= {
                find(role, suffix): Control(segment(role)) for suffix in ("", "_fk", "_ik")
            }
        for limb in (LEG[:3], ARM[1:]):
            upper, lower, end = (f"{each}.{side}" for each in limb)
            if not (ik := constraints.ik_on(find(lower, "_ik", "MCH-"))):
                continue
            controls[ik.bone] = Control(segment(lower), written=False)
            hinges |= hinge_of(skeleton, ik, lower)
            wrist = Anchor(find(end, "_fk"), skeleton.heads[roles[end]])
            controls[find(end, "_ik")] = Control(segment(end), wrist)
            if ik.pole >= 0:
                controls[ik.pole] = pole_control(skeleton, ik, find(upper, "_ik"), ik.target)
        foot, toes = f"foot.{side}", f"toes.{side}"
        if (heel := find(foot, "_heel_ik")) >= 0 and toes in roles:
            # The foot control stays flat on the toes while the heel control rolls over the ball.
            ball = Anchor(find(foot, "_fk"), skeleton.heads[roles[toes]])
            axis = quat.to_matrix(skeleton.axes[heel])[:, 0]
            controls[heel] = Control(segment(foot))
            controls[find(foot, "_ik")] = Control(segment(foot), ball, unbent_about=axis)
    controls.pop(-1, None)
    return Rigging(
        "its Rigify controls",
        controls,
        index["torso"],
        thighs,
        constraints,
        root=index.get("root", -1),
        mechanical=frozenset(
            b for b, name in enumerate(skeleton.names) if name.startswith(MECHANICAL)
        ),
        hinges=hinges,
        prefix="DEF-",
    )
