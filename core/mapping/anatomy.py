"""What a map must satisfy to be a body, whatever its bones are called."""

import numpy as np

from .. import quaternions as quat
from ..arrays import Floats
from ..body import find_frame
from ..errors import FootfallError
from ..roles import LEG, REQUIRED, Roles, pair
from ..skeleton import Skeleton, Skin

UPRIGHT = np.cos(np.radians(50))
CLEARLY = 0.02  # legs: a smaller lead of toes or knees says nothing of which way the body faces


def check_anatomy(skeleton: Skeleton, roles: Roles, up: Floats | None = None) -> None:
    if missing := [role for role in REQUIRED if role not in roles]:
        raise FootfallError(f"has no bone for {', '.join(missing)}. Press Set Up to find it again.")
    hip, ankle, shoulder = (
        skeleton.heads[[roles[role] for role in pair(limb)]]
        for limb in ("upper_leg", "foot", "upper_arm")
    )
    legs, trunk = quat.unit(hip - ankle), quat.unit(shoulder.mean(0) - hip.mean(0))
    if trunk @ quat.unit(legs.mean(0)) < UPRIGHT:
        raise FootfallError(
            "does not carry its shoulders above its hips: it is a quadruped, or bent over in its "
            "rest pose. Footfall needs a humanoid that stands upright."
        )
    if up is not None and (legs @ up).min() < UPRIGHT:
        raise FootfallError("does not stand upright. Rotate it so that its legs point down.")


def true_sides(skeleton: Skeleton, roles: Roles, skin: Skin) -> dict[str, int]:
    """The map with left and right exchanged if the feet say that it faces backwards."""
    frame = find_frame(skeleton, roles)
    heads, points = frame.to_body(skeleton.heads), frame.to_body(skin.points)
    hip, knee, ankle = (heads[[roles[role] for role in pair(limb)], 0].mean() for limb in LEG[:3])
    toes = [heads[roles[role], 0] for role in pair("toes") if role in roles]
    soles = points[(points[:, 2] < 0) & (skin.weights[:, roles["foot.L"]] > 0), 0]
    leads = [
        np.mean(toes) - ankle if toes else 0,
        (soles.min() + soles.max()) / 2 - ankle if len(soles) else 0,
        (knee - (hip + ankle) / 2) / 2,
    ]
    if next((lead for lead in leads if abs(lead) > CLEARLY), 0) >= 0:
        return dict(roles)
    other = {".L": ".R", ".R": ".L"}
    return {role[:-2] + other.get(role[-2:], role[-2:]): bone for role, bone in roles.items()}
