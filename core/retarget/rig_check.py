"""A few trial poses of a walk and a run, which show whether a rig does what it is asked."""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..gait.calibration import Gait
from ..ground.raycast import no_ground
from ..journey.trace import LOOK_AHEAD, straight_ahead
from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.transforms import Placement
from ..plan.shot import ShotInput, plan_shot
from ..pose.solve import pose_shot
from ..rig.roles import ARM, LEG, PELVIS, SEGMENTS, Roles, both
from ..rig.skeleton import Skeleton
from ..settings import Settings
from .apply import Channels, Retarget, retarget_pose

SPEEDS = ((0, 0.5), (5, 0.5), (8, 1.2))  # (tick, legs a tick) keys of a walk that becomes a run
POSED_AT = np.array([0, 1, 3, 10, 11])  # ticks
HILL = 0.8  # legs by which the last pose is above its armature, as on a hill
# Legs that each joint may be from where it should be.
MAX_OFF = {"foot": 0.004, "toes": 0.008, "lower_leg": 0.04, "lower_arm": 0.05, "hand": 0.03}
MAX_TURNED = np.radians(4)  # that a foot, a hand or the head may be turned from how it should be
BROKEN_SLACK = 25  # times MAX_OFF and MAX_TURNED: a rig that is so far off is of no use


@dataclass(frozen=True)
class TrialPoses:
    """The channels of the trial poses, and what a rig that obeys them should then do."""

    channels: Channels
    joints: Floats  # (segments, T, 3) where the limbs' joints should be, in body space
    turns: Floats  # (segments, T, 4) how the segments should be turned from rest


def make_trial_poses(body: Body, gait: Gait, retarget: Retarget) -> TrialPoses:
    """Plan a short walk into a run, and retarget a few of its poses to the rig."""
    times, settings = np.arange(POSED_AT[-1] + LOOK_AHEAD, dtype=float), Settings()
    origin = straight_ahead(quat.IDENTITY, times, np.interp(times, *np.transpose(SPEEDS)))
    placement = Placement(times, origin, np.tile(quat.IDENTITY, (len(times), 1)))
    plan = plan_shot(body, gait, ShotInput(placement, in_place=True), no_ground, settings)
    placed = placement[POSED_AT]
    placed.origin[-1, 2] -= HILL
    pose = pose_shot(body, gait, plan, settings, placed.times)

    turns = np.concatenate([placed.rotation[None], pose.rotations])
    joints = np.zeros((*turns.shape[:2], 3))
    hips = quat.rotate(turns[PELVIS], body.hips[:, None])
    joints[both(LEG[0])] = pose.centre - placed.origin + hips
    for chain in (LEG, ARM[1:]):
        for upper, lower in zip(map(both, chain), map(both, chain[1:]), strict=False):
            bone = body.joints[lower] - body.joints[upper]
            joints[lower] = joints[upper] + quat.rotate(turns[upper], bone[:, None])
    return TrialPoses(retarget_pose(retarget, pose, placed, placed), joints, turns)


def missed_bones(
    trial: TrialPoses,
    body: Body,
    skeleton: Skeleton,
    roles: Roles,
    matrices: Floats,
    slack: float = 1,
) -> list[int]:
    """The role bones that are not where they should be, to within `slack` times the limits.

    `matrices` (T, bones, 4, 4) are what Blender made of the trial's channels, in armature space.
    """
    missed = []
    heads = body.frame.to_body(matrices[..., :3, 3])
    to_body = quat.inverse(body.frame.rotation)
    for role, bone in roles.items():
        limb, _, side = role.partition(".")
        if limb in MAX_OFF:
            # Rigs bend their spines in different ways, so an arm is measured from its own shoulder.
            got = heads[:, bone] - (heads[:, roles[f"upper_arm.{side}"]] if limb in ARM else 0)
            if quat.length(got - trial.joints[SEGMENTS.index(role)]).max() > slack * MAX_OFF[limb]:
                missed.append(bone)
        if limb in ("foot", "hand", "head"):
            posed = quat.from_transform(matrices[:, bone])
            turn = quat.chain(
                to_body, posed, quat.inverse(skeleton.axes[bone]), body.frame.rotation
            )
            alike = np.abs(quat.dot(turn, trial.turns[SEGMENTS.index(role)]))
            if alike.min() < np.cos(min(slack * MAX_TURNED, 1) / 2):
                missed.append(bone)
    return missed
