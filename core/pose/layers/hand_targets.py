"""Finds how each hand goes to its target: round the trunk, and never through it.

The way round is a push of the wrist and a swivel of the elbow. `arm_ik` bends the arm afterwards.
"""

from dataclasses import replace

import numpy as np

from ...body.measure import Body
from ...body.shoulders import shoulder_joints
from ...body.silhouette import Silhouette
from ...maths import quaternions as quat
from ...maths.arrays import SIDES, Floats
from ...maths.signals import clamp, envelope, lerp, smooth, smoothstep
from ...settings import Settings
from ...settings.control import HAND_WEIGHT, REACH_ACROSS, REACH_BEHIND, REACH_UP
from ..arm_fk import limb_rotations
from ..arm_ik import ArmSolver, HandGoal, hand_goal
from ..tracks import (
    HandTrack,
    PoseLayer,
    PoseTracks,
    PoseWindow,
    rotations_of,
)

GIVES_UP = np.radians(15)  # past a limit
ENGAGE_EASE, PUSH_EASE = 0.9, 0.3  # ticks either way
# The angles from which an arm is taken to a target.
READY = {"swing": 5, "spread": 14, "turn": 18, "elbow": 60, "wrist_trail": 0}  # degrees
TRUNK_AXES = 0.3  # of the way from the waist's axes to the chest's, in which limits are measured
SWIVELS = np.radians(np.linspace(-20, 100, 7))  # of the elbow, outwards
SWIVEL_COST = 0.012  # the depth in the trunk that is as bad as a radian
CHOOSINESS = 0.004  # swivels whose costs differ by less than this are mixed
PUSHES = 4  # passes
MIN_AGREEMENT = 0.3  # pushes that cancel to less than this share of their size are let go
AVOIDS_FROM = 0.4  # the engagement from which the arm wholly keeps out of the trunk
FRONT = np.array([1, 0.4])  # ahead and outwards: the way out from the very middle of the trunk
ALONG_FOREARM = np.array([0, 0.35, 0.7, 1, 1.3])  # checked, from the elbow into the hand
ARM_ROOM = np.array([0.035, 0.045, 0.045, 0.045, 0.045])  # between each of those and the trunk


def aim_hands(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Set `hands`, and still each of those `arms` as it reaches."""
    body, settings, times, spine = window.body, window.settings, window.times, tracks.spine
    pelvis, waist, chest = rotations_of(tracks.pelvis.angles, spine.waist, spine.chest)
    shoulders = tracks.pelvis.position.T + shoulder_joints(body, pelvis, waist, chest)
    upright = quat.to_matrix(quat.nlerp(waist, chest, TRUNK_AXES))
    engaged, aims = np.zeros((2, len(times))), {}
    for side, path in enumerate(window.targets.hands):
        if path:
            # The trunk's own axes, with Y outwards on either side.
            axes, target = upright * (1, SIDES[side, 0], 1), path(times) - shoulders[side]
            within = _within_limits(_seen_from(axes, target), settings, times)
            engaged[side] = smooth(within, ENGAGE_EASE) * settings.at(HAND_WEIGHT[side], times)
            aims[side] = axes, target
    arms = tracks.arms._replace(
        **{
            name: lerp(getattr(tracks.arms, name), np.radians(angle), engaged)
            for name, angle in READY.items()
        }
    )
    limbs, hands = limb_rotations(arms, window.arm_heading, spine.chest), {}
    for side, (axes, target) in aims.items():
        direct = HandTrack(engaged[side], 0 * times, 0 * target.T)
        goal = hand_goal(side, target, direct, settings, times)
        hands[side] = _way_round(body, goal, limbs[:, side], axes)
    clearance = tracks.arm_clearance * (1 - engaged)
    return replace(tracks, arms=arms, arm_clearance=clearance, hands=hands)


def _within_limits(target: Floats, settings: Settings, times: Floats) -> Floats:
    ahead, outward, up = np.arcsin(clamp(quat.unit(target), -1, 1)).T
    limits = (up, REACH_UP), (-outward, REACH_ACROSS), (-ahead, REACH_BEHIND)
    beyond = np.max([angle - settings.at(limit, times) for angle, limit in limits], 0)
    return 1 - smoothstep(beyond, 0, GIVES_UP)


def _way_round(body: Body, hand: HandGoal, limbs: Floats, axes: Floats) -> HandTrack:
    """The swivel and the push that keep the arm out of the trunk."""
    arm, outline = ArmSolver(body, hand.side, limbs), body.silhouettes[hand.side]
    goal, _ = arm.goal(hand, hand.target)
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
    push *= size / np.maximum(quat.length(push.T), MIN_AGREEMENT * size + 1e-9)
    swivel = (swivels * chosen).sum(0)
    swivel = envelope(np.maximum(swivel, 0), PUSH_EASE) + smooth(np.minimum(swivel, 0), PUSH_EASE)
    avoids = smoothstep(hand.engaged, 0, AVOIDS_FROM)
    return HandTrack(hand.engaged, swivel * avoids, push * avoids)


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


HAND_TARGETS = PoseLayer(
    aim_hands, ENGAGE_EASE + 2 * PUSH_EASE, lambda shot: any(shot.targets.hands)
)
