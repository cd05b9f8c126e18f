"""Keeps targets and the floor right when part of the pose is the user's own."""

from dataclasses import dataclass, replace

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import UP, Floats
from ..maths.signals import lerp, smooth, smoothstep
from ..maths.transforms import Placement
from ..plan.footsteps import Plan
from ..pose.solve import Pose
from ..rig.controls.evaluator import RigEvaluator
from ..rig.roles import ARM, HEAD, NECK, Part, both
from .apply import Channels, Retarget, evaluate_rig, retarget_pose

FLOOR_EASE = 1.0  # ticks either way over which the floor's height is smoothed
FOLLOWS_FROM = 0.25  # the Weight from which the pose under Footfall's keeps wholly to the floor
# The segments that the chest carries.
ON_THE_CHEST = [NECK, HEAD, *(both(limb).start + side for limb in ARM for side in (0, 1))]


@dataclass(frozen=True)
class UserTorso:
    """The user's own pose of the torso's bones, and how much of Footfall's is mixed into it."""

    rotations: dict[int, Floats]  # by bone, (T, 4) about its own axes
    share: Floats  # (T,) Footfall's share of the pose that shows

    def __getitem__(self, rows: slice) -> "UserTorso":
        return UserTorso(
            {bone: each[rows] for bone, each in self.rotations.items()}, self.share[rows]
        )


@dataclass(frozen=True)
class ChestShift:
    """The rigid move from Footfall's own chest to the one that shows. In the plan's space."""

    ours: Floats  # (T, 3) the head of the chest bone in Footfall's own pose
    shown: Floats  # (T, 3) the same in the pose that shows
    turn: Floats  # (T, 4) from the first chest to the second
    local_turns: dict[int, Floats]  # of the torso's bones as they show, in body space

    def undo(self, points: Floats) -> Floats:
        """Where Footfall's own body must aim, for the body that shows to aim at these points."""
        return self.ours + quat.rotate(quat.inverse(self.turn), points - self.shown)


def find_chest_shift(
    retarget: Retarget, pose: Pose, root: Placement, armature: Placement, torso: UserTorso
) -> ChestShift:
    """How far mixing in the user's torso moves and turns the chest."""
    ours = evaluate_rig(retarget, pose, root, armature)
    axes, local_turns = retarget.definition.skeleton.axes, {}
    for bone, rotation in torso.rotations.items():
        theirs = quat.chain(axes[bone], rotation, quat.inverse(axes[bone]))
        own = quat.multiply(quat.inverse(ours.inherited(bone)), ours.turn(bone))
        own = own if bone in retarget.rigging.controls else quat.IDENTITY
        local_turns[bone] = quat.nlerp(theirs, own, torso.share)
    shown, chest = evaluate_rig(retarget, pose, root, armature, local_turns), _chest(retarget)
    turn = quat.multiply(shown.turn(chest), quat.inverse(ours.turn(chest)))
    return ChestShift(ours.head(chest), shown.head(chest), turn, local_turns)


def retarget_over_torso(
    retarget: Retarget, pose: Pose, root: Placement, armature: Placement, torso: UserTorso
) -> Channels:
    """The channels of `retarget_pose`, with the head and the arms on the chest that shows.

    The pose's targets must have been through `ChestShift.undo`.
    """
    shift = find_chest_shift(retarget, pose, root, armature, torso)
    rotations, carried = pose.rotations.copy(), np.subtract(ON_THE_CHEST, 1)
    rotations[carried] = quat.multiply(shift.turn, rotations[carried])
    hands = tuple(
        replace(
            each,
            target=shift.shown + quat.rotate(shift.turn, each.target - shift.ours),
            push=quat.rotate(shift.turn, each.push),
        )
        for each in pose.hands
    )
    moved = replace(pose, rotations=rotations, hands=hands)
    channels = retarget_pose(retarget, pose, root, armature)
    above = retarget_pose(retarget, moved, root, armature, shift.local_turns)
    taken = np.isin(retarget.parts[retarget.bones], (Part.HEAD, Part.LEFT_ARM, Part.RIGHT_ARM))
    for ours, theirs in (
        (channels.rotations, above.rotations),
        (channels.locations, above.locations),
        (channels.scales, above.scales),
    ):
        ours[:, taken[: ours.shape[1]]] = theirs[:, taken[: ours.shape[1]]]
    return channels


def _chest(retarget: Retarget) -> int:
    """The bone that the left arm hangs from."""
    rigging, arm = retarget.rigging, [both(limb).start for limb in ARM[:2]]
    tops = (b for s in arm for b, c in rigging.controls.items() if c.follows.lower == s)
    return retarget.definition.skeleton.parents[next(e for e in tops if e not in rigging.spare)]


def floor_climbed(plan: Plan, first: Plan, weight: Floats, times: Floats) -> Floats:
    """(T,) how far the floor has risen over the journey's own height since the `first` plan began.

    The pose under Footfall's is raised by this, or fading to it would bury a body that has climbed
    along a flat journey. While `weight`, which is on the grid, is 0, the last height is held.
    """
    above = smooth(plan.ground.floor, FLOOR_EASE) - plan.journey.path[2]
    above -= first.ground.floor[first.journey.start] - first.journey.path[2, first.journey.start]
    last = np.maximum.accumulate(np.where(weight >= FOLLOWS_FROM, np.arange(len(above)), -1))
    held = np.where(last < 0, 0, above[last])
    return plan.journey.at(lerp(held, above, smoothstep(weight, 0, FOLLOWS_FROM)), times)


def raising_locations(retarget: Retarget) -> Floats:
    """(placed bones, 3) the locations that raise the whole rest pose by one leg."""
    rest = Placement(np.zeros(1), np.zeros((1, 3)), quat.IDENTITY[None])
    definition, heads = replace(retarget.definition, anchors={}), retarget.definition.skeleton.heads
    turns, lifted = dict.fromkeys(retarget.rigging.controls, rest.rotation), dict[int, Floats]()
    locations = np.zeros((retarget.placed_count, 3))
    # Hips first and poles last, since each may be carried by one before it.
    order = sorted(
        retarget.location_axes,
        key=lambda b: (b != retarget.rigging.mover, _is_pole(retarget, b), b),
    )
    for bone in order:
        evaluator = RigEvaluator(definition, turns, rest, rest, {})
        evaluator.place(lifted)
        lacking = heads[bone] + UP - evaluator.head(bone)[0]
        lifted[bone] = (heads[bone] + UP)[None]
        axes = quat.inverse(retarget.location_axes[bone])
        locations[retarget.bones.index(bone)] = quat.rotate(axes, lacking[2] * UP)
    return locations * retarget.body.frame.leg


def _is_pole(retarget: Retarget, bone: int) -> bool:
    anchor = retarget.definition.anchors.get(bone)
    return anchor is not None and anchor.towards >= 0
