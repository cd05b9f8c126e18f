"""Bends an arm so that its hand meets a target.

This is done at the exact times and from the rig's own shoulder, and so while retargeting.
"""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..body.soft_ik import soften
from ..maths import quaternions as quat
from ..maths.arrays import LEFT, SIDES, UP, Amount, Floats
from ..maths.signals import clamp, lerp
from ..settings import Settings
from ..settings.steps import BONE_STRETCH, SOFT_ARMS
from .tracks import HandTrack

SHORTEST = 0.25  # the share of its length to which an arm can fold


@dataclass(frozen=True)
class HandGoal:
    """Where one hand is to go, at each time of a pose."""

    side: int
    target: Floats  # (T, 3)
    engaged: Floats  # (T,) from 0, swinging, to 1
    swivel: Floats  # (T,) of the elbow, outwards
    push: Floats  # (T, 3) of the wrist
    softness: Amount
    stretch: Amount


def hand_goal(
    side: int, target: Floats, track: HandTrack, settings: Settings, times: Floats
) -> HandGoal:
    """Gather what `bend_arm` needs. The target and the track are at these times."""
    softness, stretch = settings.at(SOFT_ARMS, times), settings.at(BONE_STRETCH, times)
    return HandGoal(side, target, track.engaged, track.swivel, track.push.T, softness, stretch)


def bend_arm(body: Body, hand: HandGoal, limbs: Floats, shoulder: Floats) -> tuple[Floats, Floats]:
    """Turn a swinging arm to its target. `limbs` are its two bones' rotations from hanging.

    Returns the (2, T, 4) world rotations to add to the upper arm and forearm, and the factor by
    which the arm grows.
    """
    arm = ArmSolver(body, hand.side, limbs)
    wrist, grown = arm.goal(hand, hand.target - shoulder)
    elbow, wrist, hinge = arm.solve(wrist + hand.push / grown[:, None], hand.swivel)
    down = quat.unit(np.array([elbow, wrist - elbow]))
    axes = np.stack([np.cross(down, hinge), np.array([hinge, hinge]), -down], -1)
    return quat.multiply(quat.from_matrix(axes), quat.inverse(limbs)), grown


class ArmSolver:
    """Two-bone IK for one arm. Points are from the shoulder, in the world's axes."""

    def __init__(self, body: Body, side: int, limbs: Floats) -> None:
        self._upper, self._lower = lengths = body.arm_lengths[:, side]
        self._length, self._side = lengths.sum(), SIDES[side, 0]
        self._wrist = quat.rotate(limbs, -lengths[:, None, None] * UP).sum(0)
        self._hinge = quat.rotate(limbs[0], LEFT)

    def goal(self, hand: HandGoal, target: Floats) -> tuple[Floats, Floats]:
        """Where the wrist goes with the arm at its own length, and the arm's stretch factor."""
        distance = quat.length(target) / self._length
        reached, grown = soften(distance, hand.softness, hand.stretch)
        target = quat.unit(target) * (reached * self._length)[:, None]
        return lerp(self._wrist, target, hand.engaged[:, None]), lerp(1, grown, hand.engaged)

    def solve(self, wrist: Floats, swivel: Floats) -> tuple[Floats, Floats, Floats]:
        """The elbow's place, the nearest that the wrist comes to `wrist`, and the elbow's axis."""
        span = clamp(quat.length(wrist), SHORTEST * self._length, self._length)[..., None]
        along = quat.unit(wrist)
        hinge = quat.rotate(quat.rotation_between(self._wrist, wrist), self._hinge)
        turn = (self._side * swivel)[..., None]
        hinge = hinge * np.cos(turn) + np.cross(along, hinge) * np.sin(turn)
        ahead = (span**2 + self._upper**2 - self._lower**2) / (2 * span)
        aside = np.sqrt(np.maximum(self._upper**2 - ahead**2, 0))
        return along * ahead + np.cross(hinge, along) * aside, along * span, hinge
