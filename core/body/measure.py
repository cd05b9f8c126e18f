"""Measures a rig into a body: the same description whatever its units, axes and rest pose."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import FORWARD, LEFT, Bools, Floats
from ..rig.binding import Binding
from ..rig.frame import BodyFrame, find_body_frame
from ..rig.roles import ARM, CHEST, HEAD, LEG, PELVIS, ROOT, SEGMENTS, Roles, both, pair
from ..rig.skeleton import Skeleton, Skin
from .silhouette import Silhouette, measure_silhouettes
from .sole import FootSkin, Soles, measure_soles, plain_foot

PLAIN_ANKLE_HEIGHT = 0.09  # legs, for a rig with no skin on its feet
FOOT_REGION = 0.05  # skin up to this far above the ankle is read vertex by vertex
SAMPLED = 3000  # about this many vertices are read, evenly, of the whole skin
CELL = 0.05  # legs: the outermost vertex is read in each cube of this size
UNDER_TOE_JOINT = 0.01  # legs from the toe joint down to the sole, for a foot with no skin
MIN_HEAD_HEIGHT = 0.2  # legs from the head's joint to the crown
SHOWN_HINGE = 0.1, 0.35  # sines of an elbow's bend at rest over which its hinge comes to be trusted


@dataclass(frozen=True)
class Body:
    """A rig's rest pose and measurements, in body space."""

    frame: BodyFrame
    joints: Floats  # (segments, 3); the pelvis turns about the point between the hip joints
    # Turns each limb segment from rest to hanging straight down, hinged on Y, feet flat.
    hang: Floats  # (segments, 4)
    thigh: Floats  # (2, 1) lengths
    shin: Floats  # (2, 1)
    soles: Soles
    arm_drop: Floats  # (2, 1) the angle from the rest pose's upper arm to straight down
    silhouettes: tuple[Silhouette, ...]
    height: float
    # (3,) the shares of the way from hips to shoulders that turn with the pelvis, waist and chest
    trunk_shares: Floats

    @cached_property
    def hips(self) -> Floats:
        """(2, 3) the hip joints, from the point between them."""
        return self.joints[both("upper_leg")] - self.joints[PELVIS]

    @property
    def hip_half_width(self) -> float:
        return float(self.hips[0, 1])

    @property
    def hip_height(self) -> float:
        return float(self.joints[PELVIS, 2])

    @cached_property
    def arm_lengths(self) -> Floats:
        """(2, 2) the lengths of the upper arms, then of the forearms."""
        return quat.length(np.diff([self.joints[both(limb)] for limb in ARM[1:]], axis=0))

    def paired_lengths(self) -> dict[str, Floats]:
        """The left and right lengths of each part, by the name that the panel shows."""
        upper_arm, forearm = self.arm_lengths
        return {
            "Thigh": self.thigh[:, 0],
            "Shin": self.shin[:, 0],
            "Ankle Height": self.soles.ankle_height,
            "Sole": self.soles.tip - self.soles.heel,
            "Upper Arm": upper_arm,
            "Forearm": forearm,
        }


def worth_reading(points: Floats) -> Bools:
    """Which vertices to measure: the feet, the crown, the outermost and a sample of the rest.

    Reading a vertex's weights is too slow to do for them all.
    """
    wanted = (points[:, 2] < FOOT_REGION) | (points[:, 2] == points[:, 2].max(initial=0))
    wanted[:: len(points) // SAMPLED + 1] = True
    outermost_first = np.argsort(-np.abs(points[:, 1]))
    cells = (points[outermost_first] // CELL) @ (1, 2**16, 2**32)
    wanted[outermost_first[np.unique(cells, return_index=True)[1]]] = True
    return wanted


def measure_body(
    skeleton: Skeleton, roles: Roles, binding: Binding, skin: Skin, hinges: Mapping[str, Floats]
) -> Body:
    """Measure a rig's rest pose and skin, given in armature space, into a `Body` in legs.

    `hinges` has, by role, the axis of each knee or elbow that the rig can bend one way only.
    """
    frame = find_body_frame(skeleton, roles)
    heads, points = frame.to_body(skeleton.heads), frame.to_body(skin.points)
    weights = skin.weights @ np.eye(len(SEGMENTS))[[follow.lower for follow in binding.follows]]
    joints = _joints(heads, roles, points, weights)

    soles = measure_soles(*(_foot_skin(joints, points, weights, roles, side) for side in (0, 1)))
    floor = np.mean(joints[both("foot"), 2] - soles.ankle_height)
    under_hips = np.array([*joints[PELVIS, :2], floor])
    origin = frame.origin + quat.rotate(frame.rotation, under_hips) * frame.leg
    joints, points = joints - under_hips, points - under_hips
    joints[ROOT] = 0

    thigh, shin, upper_arm, forearm = (
        joints[both(lower)] - joints[both(upper)]
        for upper, lower in (LEG[0:2], LEG[1:3], ("upper_arm", "lower_arm"), ("lower_arm", "hand"))
    )
    hang = np.tile(quat.IDENTITY, (len(SEGMENTS), 1))
    knee = _own_hinges(hinges, "lower_leg", frame, np.array([LEFT, LEFT]))
    hang[both("upper_leg")], hang[both("lower_leg")] = _hang(thigh, knee), _hang(shin, knee)
    hang[both("foot")] = hang[both("toes")] = soles.flatten
    hinge = _own_hinges(hinges, "lower_arm", frame, _elbow_hinge(upper_arm, forearm))
    hang[both("upper_arm")] = _hang(upper_arm, hinge)
    hang[both("lower_arm")] = hang[both("hand")] = _hang(forearm, hinge)
    return Body(
        BodyFrame(origin, frame.rotation, frame.leg),
        joints,
        hang,
        quat.length(thigh)[:, None],
        quat.length(shin)[:, None],
        soles,
        np.arccos(-quat.unit(upper_arm)[:, 2:]),
        measure_silhouettes(joints, hang, points, weights),
        float(max(points[:, 2].max(initial=0), joints[HEAD, 2] + MIN_HEAD_HEIGHT)),
        _trunk_shares(roles, binding, heads[:, 2] - under_hips[2], joints),
    )


def _trunk_shares(roles: Roles, binding: Binding, heights: Floats, joints: Floats) -> Floats:
    """(3,) how much of the trunk's height the bones of each of its segments span."""
    line = [roles["upper_arm.L"]]
    while (holder := binding.holders.get(line[0], -1)) >= 0:
        line.insert(0, holder)
    line = [bone for bone in line if PELVIS <= binding.follows[bone].lower <= CHEST]
    bottom, top = joints[[PELVIS, CHEST], 2]
    ends = np.maximum.accumulate(np.clip([bottom, *heights[line[1:]], top], bottom, top))
    spans = np.zeros(len(SEGMENTS))
    for bone, span in zip(line, np.diff(ends), strict=False):
        lower, upper, share = binding.follows[bone]
        spans[lower] += span * (1 - share)
        spans[min(upper, CHEST)] += span * share
    return spans[PELVIS : CHEST + 1] / max(spans.sum(), 1e-9)


def _joints(heads: Floats, roles: Roles, points: Floats, weights: Floats) -> Floats:
    """(segments, 3) where each segment turns, with estimates for a missing head or hand."""
    joints = np.array([heads[roles[name]] if name in roles else np.zeros(3) for name in SEGMENTS])
    joints[PELVIS] = joints[both("upper_leg")].mean(0)
    joints[CHEST] = joints[both("upper_arm")].mean(0)
    if "head" not in roles:
        joints[HEAD] = joints[CHEST]
    for side in (0, 1):
        shoulder, elbow, wrist = (both(limb).start + side for limb in ARM[1:])
        if SEGMENTS[wrist] not in roles:  # then the forearm's skin shows which way it points
            skin = points[weights[:, elbow] > 0.5]
            middle = (
                (skin.min(0) + skin.max(0)) / 2
                if len(skin)
                else 1.5 * joints[elbow] - joints[shoulder] / 2
            )
            joints[wrist] = 2 * middle - joints[elbow]
    return joints


def _hang(bones: Floats, hinge: Floats) -> Floats:
    """The rotations that point these bones straight down, with their hinges along Y."""
    z = -quat.unit(bones)
    x = quat.unit(np.cross(hinge, z))
    return quat.inverse(quat.from_matrix(np.stack([x, np.cross(z, x), z], -1)))


def _own_hinges(hinges: Mapping[str, Floats], limb: str, frame: BodyFrame, usual: Floats) -> Floats:
    """(2, 3) the hinges of a pair of joints: the rig's own where it has them, or else `usual`.

    Where a rig's IK can bend a joint about one axis only, the pose must use that axis.
    """
    to_body = quat.inverse(frame.rotation)
    axes = np.array(
        [
            quat.rotate(to_body, hinges[r]) if r in hinges else u
            for r, u in zip(pair(limb), usual, strict=True)
        ]
    )
    return axes * np.copysign(1, quat.dot(axes, usual))[:, None]


def _elbow_hinge(upper_arm: Floats, forearm: Floats) -> Floats:
    """The elbows' axes. One bent at rest shows its own; a straight one is taken to bend forward."""
    upper_arm = quat.unit(upper_arm)
    shown, assumed = np.cross(quat.unit(forearm), upper_arm), np.cross(FORWARD, upper_arm)
    trust = np.interp(quat.dot(shown, quat.unit(assumed)), SHOWN_HINGE, (0, 1))[:, None]
    return quat.unit(quat.unit(shown) * trust + quat.unit(assumed) * (1 - trust))


def _foot_skin(
    joints: Floats, points: Floats, weights: Floats, roles: Roles, side: int
) -> FootSkin:
    """The skin of one foot, or a plain sole if the foot has too little."""
    thigh, shin, foot, toes = (both(limb).start + side for limb in LEG)
    toe_joint = joints[toes] - joints[foot] if SEGMENTS[toes] in roles else None
    points = points - joints[foot]
    own = (weights[:, [shin, foot, toes]].sum(1) > 0.5) & (points[:, 2] < FOOT_REGION)
    if own.sum() < 3 or points[own, 2].min() > 0:
        below_toes = 0 if toe_joint is None else UNDER_TOE_JOINT - toe_joint[2]
        return plain_foot(max(PLAIN_ANKLE_HEIGHT, below_toes), toe_joint)
    points, weights = points[own], weights[own]
    knee, hip = joints[[shin, thigh]] - joints[foot]
    on_shin, on_thigh, on_pelvis = weights[:, [shin, thigh, PELVIS]].T[..., None]
    leg = [
        on_shin * points + (on_thigh + on_pelvis) * knee,
        on_thigh * (points - knee) + on_pelvis * (hip - knee),
        on_pelvis * (points - hip),
    ]
    return FootSkin(points, weights[:, toes], np.array(leg), toe_joint)
