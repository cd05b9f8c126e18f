"""Decides which way a body faces, and so which of its limbs are left and which bones are toes."""

from collections.abc import Callable

import numpy as np

from ...maths.arrays import Floats
from ..frame import find_body_frame
from ..roles import ARM, LEG, Roles, bones_of, pair
from ..skeleton import Skeleton, Skin
from .conventions import TOES
from .words import side_of, words_of

CLEAR_LEAD = 0.02  # legs: a smaller lead of toes, knees or skin has only part of a vote
# The votes that each sign has on which way the body faces. Any one kind of sign is wrong on some
# rigs, so two lesser ones outvote a greater.
BY_NAMES, BY_KNEES, BY_SKIN, BY_TOES, BY_NAMED_TOES = 1.0, 1.0, 1.5, 1.5, 2.5


def correct_sides(
    skeleton: Skeleton, roles: Roles, read_skin: Callable[[], Skin]
) -> dict[str, int]:
    """The roles with each limb on the side that it is really on, and no toes behind an ankle."""
    across = [np.subtract(*skeleton.heads[bones_of(roles, limb)]) for limb in (LEG[0], ARM[1])]
    roles = _exchanged(roles, ARM if across[0] @ across[1] < 0 else ())
    frame = find_body_frame(skeleton, roles)
    ahead = frame.to_body(skeleton.heads)[:, 0]
    hip, knee, ankle = (ahead[bones_of(roles, limb)].mean() for limb in LEG[:3])
    sides = [side_of(words_of(skeleton.names[bone])) for bone in bones_of(roles, LEG[0])]
    forwards = BY_NAMES * ((sides == ["L", "R"]) - (sides == ["R", "L"]))
    forwards += BY_KNEES * _vote(knee - (hip + ankle) / 2)
    if toes := [roles[role] for role in pair("toes") if role in roles]:
        named = not TOES.isdisjoint(words_of(skeleton.names[toes[0]]))
        forwards += (BY_NAMED_TOES if named else BY_TOES) * _vote(ahead[toes].mean() - ankle)
    if abs(forwards) <= BY_SKIN:  # only then, since a dense skin is slow to read
        forwards += BY_SKIN * _vote(_sole_lead(read_skin(), frame.to_body, roles) or 0)
    way = -1 if forwards < 0 else 1
    heels = {bone for bone in toes if way * (ahead[bone] - ankle) < -CLEAR_LEAD}
    roles = {role: bone for role, bone in roles.items() if bone not in heels}
    return _exchanged(roles, ARM + LEG if way < 0 else ())


def _vote(lead: float) -> float:
    """A vote from -1 to 1 for facing forwards, given how many legs something is ahead."""
    return float(np.clip(lead / CLEAR_LEAD, -1, 1) ** 3)


def _sole_lead(skin: Skin, to_body: Callable[[Floats], Floats], roles: Roles) -> float:
    """How far the middle of the soles is ahead of the ankles."""
    points = to_body(skin.points)
    on_feet = skin.weights[:, bones_of(roles, "foot")].any(1)
    soles = points[(points[:, 2] < 0) & on_feet, 0]
    return float(soles.min() + soles.max()) / 2 if len(soles) else 0


def _exchanged(roles: Roles, limbs: tuple[str, ...]) -> dict[str, int]:
    """The roles with left and right swapped for these limbs."""
    other = {a: b for limb in limbs for a, b in (pair(limb), pair(limb)[::-1])}
    return {other.get(role, role): bone for role, bone in roles.items()}
