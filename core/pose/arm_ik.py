"""Brings a hand to its target, round the trunk and never through it.

The way round is found on the grid, as a push of the wrist and a swivel of the elbow. The arm is
then bent at the exact times, from the rig's own shoulder, so that the hand meets the target.
"""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..body.silhouette import Silhouette
from ..maths import quaternions as quat
from ..maths.arrays import LEFT, SIDES, UP, Amount, Floats
from ..maths.signals import clamp, envelope, lerp, smooth, smoothstep
from ..settings import Settings
from ..settings.control import HAND_WEIGHT, REACH_ACROSS, REACH_BEHIND, REACH_UP
from ..settings.steps import BONE_STRETCH, SOFT_ARMS
from .layers.arms import pose_limbs
from .layers.spine import shoulder_joints

GIVES_UP = np.radians(15)  # past a limit
ENGAGE_EASE, PUSH_EASE = 0.9, 0.3  # ticks either way
READY = np.radians([5, 14, 18, 60])  # the swing's angles, from which an arm is taken to a target
SWIVELS = np.radians(np.linspace(-20, 100, 7))  # of the elbow, outwards
SWIVEL_COST = 0.012  # the depth in the trunk that is as bad as a radian
CHOOSINESS = 0.004  # swivels whose costs differ by less than this are mixed
PUSHES = 4
SHORTEST = 0.25  # of an arm's length, to which it folds
FRONT = np.array([1, 0.4])  # ahead and outwards: the way out from the very middle of the trunk
ALONG_FOREARM = np.array([0, 0.35, 0.7, 1, 1.3])  # checked, from the elbow into the hand
ARM_ROOM = np.array([0.035, 0.045, 0.045, 0.045, 0.045])  # between each of those and the trunk


@dataclass(frozen=True)
class HandGoal:
    """One hand's, at each time of a pose."""

    side: int
    target: Floats  # (T, 3)
    engaged: Floats  # (T,) from 0, swinging, to 1
    swivel: Floats  # (T,)
    push: Floats  # (T, 3) of the wrist
    softness: Amount
    stretch: Amount


def soften(distance: Floats, softness: Amount, stretch: Amount) -> tuple[Floats, Floats]:
    """How far a limb of length 1 reaches towards something, and by what factor it grows."""
    band = np.maximum(softness, 1e-6)
    beyond = np.maximum(distance - 1 + band, 0)
    reached = distance - beyond + band * (1 - np.exp(-beyond / band))
    lacking = distance / np.maximum(reached, 1e-9) - 1
    return reached, 1 + stretch * np.tanh(np.maximum(lacking, 0) / np.maximum(stretch, 1e-9))


def plan_reaches(
    body: Body,
    times: Floats,
    centre: Floats,
    trunk: Floats,
    arms: Floats,
    facing: Floats,
    settings: Settings,
) -> tuple[Floats, Floats]:
    """The arms' angles, stilled as they reach, and (2, 5, G): engaged, swivel and push.

    `trunk` is (3, 3, G): the angles of the pelvis, the waist and the chest.
    """
    pelvis, waist, chest = quat.from_angles(*trunk.swapaxes(0, 1))
    shoulders = centre.T + shoulder_joints(body, pelvis, waist, chest)
    upright = quat.nlerp(waist, chest, 0.3)
    arms, tracks = arms.copy(), np.zeros((2, 5, len(times)))
    for side, track in enumerate((settings.targets.left_hand, settings.targets.right_hand)):
        if track:
            # The trunk's own axes, with Y outwards on either side.
            axes = quat.to_matrix(upright) * (1, SIDES[side, 0], 1)
            target = track(times) - shoulders[side]
            engaged = _within_limits(_seen_from(axes, target), settings, times)
            engaged = smooth(engaged, ENGAGE_EASE) * settings.at(HAND_WEIGHT[side], times)
            arms[:4, side] = lerp(arms[:4, side], READY[:, None], engaged)
            arms[5, side] *= 1 - engaged
            reach = aim_hand(side, target, np.array([engaged, *tracks[side, 1:]]), settings, times)
            limbs = pose_limbs(arms, facing, trunk[2])[:, side]
            tracks[side] = engaged, *_way_round(body, reach, limbs, axes)
    return arms, tracks


def aim_hand(
    side: int, target: Floats, track: Floats, settings: Settings, times: Floats
) -> HandGoal:
    softness, stretch = settings.at(SOFT_ARMS, times), settings.at(BONE_STRETCH, times)
    return HandGoal(side, target, track[0], track[1], track[2:].T, softness, stretch)


def bend_arm(body: Body, reach: HandGoal, limbs: Floats, shoulder: Floats) -> tuple[Floats, Floats]:
    """(2, T, 4) the world rotations that take the swinging upper arm and forearm to the target.

    Then the factor by which the arm grows. `limbs` are their rotations from hanging.
    """
    arm = _Arm(body, reach.side, limbs)
    wrist, grown = arm.goal(reach, reach.target - shoulder)
    elbow, wrist, hinge = arm.solve(wrist + reach.push / grown[:, None], reach.swivel)
    down = quat.unit(np.array([elbow, wrist - elbow]))
    axes = np.stack([np.cross(down, hinge), np.array([hinge, hinge]), -down], -1)
    return quat.multiply(quat.from_matrix(axes), quat.inverse(limbs)), grown


class _Arm:
    """Points are from the shoulder, in the world's axes."""

    def __init__(self, body: Body, side: int, limbs: Floats) -> None:
        self._upper, self._lower = lengths = body.arm_lengths[:, side]
        self._length, self._side = lengths.sum(), SIDES[side, 0]
        self._wrist = quat.rotate(limbs, -lengths[:, None, None] * UP).sum(0)
        self._hinge = quat.rotate(limbs[0], LEFT)

    def goal(self, reach: HandGoal, target: Floats) -> tuple[Floats, Floats]:
        """The wrist of the arm at its own length, and the factor by which it then grows."""
        distance = quat.length(target) / self._length
        reached, grown = soften(distance, reach.softness, reach.stretch)
        target = quat.unit(target) * (reached * self._length)[:, None]
        return lerp(self._wrist, target, reach.engaged[:, None]), lerp(1, grown, reach.engaged)

    def solve(self, wrist: Floats, swivel: Floats) -> tuple[Floats, Floats, Floats]:
        """The elbow, the wrist as near as it comes, and the elbow's axis."""
        span = clamp(quat.length(wrist), SHORTEST * self._length, self._length)[..., None]
        along = quat.unit(wrist)
        hinge = quat.rotate(quat.rotation_between(self._wrist, wrist), self._hinge)
        turn = (self._side * swivel)[..., None]
        hinge = hinge * np.cos(turn) + np.cross(along, hinge) * np.sin(turn)
        ahead = (span**2 + self._upper**2 - self._lower**2) / (2 * span)
        aside = np.sqrt(np.maximum(self._upper**2 - ahead**2, 0))
        return along * ahead + np.cross(hinge, along) * aside, along * span, hinge


def _within_limits(target: Floats, settings: Settings, times: Floats) -> Floats:
    ahead, outward, up = np.arcsin(clamp(quat.unit(target), -1, 1)).T
    limits = (up, REACH_UP), (-outward, REACH_ACROSS), (-ahead, REACH_BEHIND)
    beyond = np.max([angle - settings.at(limit, times) for angle, limit in limits], 0)
    return 1 - smoothstep(beyond, 0, GIVES_UP)


def _way_round(body: Body, reach: HandGoal, limbs: Floats, axes: Floats) -> Floats:
    """(4, G) the swivel and the push that keep the arm out of the trunk."""
    arm, outline = _Arm(body, reach.side, limbs), body.silhouettes[reach.side]
    goal, _ = arm.goal(reach, reach.target)
    push, swivels = np.zeros_like(goal), SWIVELS[:, None] + np.zeros(len(goal))
    for _ in range(PUSHES):
        elbow, wrist, _ = arm.solve(goal + push, swivels)
        points = _seen_from(axes, lerp(elbow, wrist, ALONG_FOREARM[:, None, None, None]))
        depth, outward = _inside(outline, points)
        cost = depth.max(0) + SWIVEL_COST * np.abs(swivels)
        chosen = np.exp((cost.min(0) - cost) / CHOOSINESS)
        chosen /= chosen.sum(0)
        # Moving the wrist frees the forearm in proportion, and does little for the elbow.
        freed = depth[1:] / np.minimum(ALONG_FOREARM[1:], 1)[:, None, None] ** 0.5
        way = quat.unit((outward[1:] * freed[..., None] ** 2).sum(0)) * freed.max(0)[..., None]
        push += np.einsum("gij,gj->gi", axes[..., :2], (way * chosen[..., None]).sum(0))
    size = envelope(quat.length(push), PUSH_EASE)
    push = smooth(push.T, 2 * PUSH_EASE)
    push *= size / np.maximum(quat.length(push.T), 0.3 * size + 1e-9)
    swivel = (swivels * chosen).sum(0)
    swivel = envelope(np.maximum(swivel, 0), PUSH_EASE) + smooth(np.minimum(swivel, 0), PUSH_EASE)
    return np.vstack([swivel, push]) * smoothstep(reach.engaged, 0, 0.4)


def _inside(outline: Silhouette, points: Floats) -> tuple[Floats, Floats]:
    """How deep in the trunk each point of the arm is, and (..., 2) the level way out."""
    x, y, z = np.moveaxis(points, -1, 0)
    front, back, side = (
        np.interp(z, outline.heights, edge)
        for edge in (outline.front, outline.back, outline.widest)
    )
    room = ARM_ROOM[:, None, None]
    offset = np.stack([x - (front + back) / 2, y - outline.midline], -1)
    half = np.stack([(front - back) / 2 + room, np.maximum(side - outline.midline, 0) + room], -1)
    # A trunk's section is between an ellipse and a box.
    radius = np.maximum(np.cbrt(np.sum(np.abs(offset / half) ** 3, -1)), 1e-6)
    depth = np.maximum(1 / radius - 1, 0) * np.maximum(quat.length(offset), 1e-7)
    depth = np.minimum(depth, np.maximum(outline.heights[-1] + room - z, 0))
    return depth, quat.unit(offset / half + np.maximum(1 - radius, 0)[..., None] * FRONT)


def _seen_from(axes: Floats, points: Floats) -> Floats:
    return (points[..., None, :] @ axes)[..., 0, :]
