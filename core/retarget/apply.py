"""Retargets a pose to one rig's own bone channels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..body.fingers import Fingers
from ..body.measure import Body
from ..maths import quaternions as quat
from ..maths.arrays import Floats, Ints
from ..maths.transforms import Placement
from ..pose.arm_ik import bend_arm
from ..pose.solve import Pose
from ..rig.controls.evaluator import RigDefinition, RigEvaluator
from ..rig.controls.rigging import Rigging, Twist
from ..rig.roles import ARM, LEG, SEGMENTS, both

# From a foot's segment to its toes'.
FOOT_TO_TOES = SEGMENTS.index("toes.L") - SEGMENTS.index("foot.L")
Turns = Mapping[int, Floats] | None  # by bone, (T, 4) in body space


@dataclass(frozen=True)
class Retarget:
    """All that putting a pose on one rig needs, worked out once by `setup.build_retarget`."""

    body: Body
    rigging: Rigging
    definition: RigDefinition
    # The controls that are written, the bones between them, which are held at rest, the
    # fingers and the eyes.
    bones: list[int]
    control_count: int  # how many of `bones` are controls
    follows: tuple[Ints, Ints, Floats]  # lower, upper and share of each control, in rigging order
    # These three are keyed by a control's place in that order, and are in body space.
    realigned: dict[int, Floats]  # (4,) the turn to the rest orientation of its `Control.like`
    unbent: dict[int, Floats]  # (3,) its `Control.unbent_about`
    twists: dict[int, Twist]
    location_axes: dict[int, Floats]  # of each bone that is moved, in body space
    fingers: Fingers = field(default_factory=Fingers)
    finger_axes: Floats = field(default_factory=lambda: np.empty((0, 4)))  # in armature space
    eyes: tuple[int, ...] = ()
    # The `Part` of every bone of the skeleton.
    parts: Ints = field(default_factory=lambda: np.empty(0, int))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of `bones`."""
        return tuple(self.definition.skeleton.names[bone] for bone in self.bones)

    @cached_property
    def to_own_axes(self) -> Floats:
        """(controls, 4, 4) matrices that take a turn in body space to each control's own axes."""
        matrices = np.tile(np.eye(4), (self.control_count, 1, 1))
        matrices[:, 1:, 1:] = quat.to_matrix(
            self.definition.skeleton.axes[self.bones[: self.control_count]]
        )
        return matrices

    def switched(self, influences: Mapping[str, Floats]) -> "Retarget":
        """A copy with these (T,) influences for the constraints whose switches are keyed."""
        if not influences:
            return self
        constraints = self.definition.constraints.switched(influences)
        return replace(self, definition=replace(self.definition, constraints=constraints))

    @property
    def placed_count(self) -> int:
        """How many of `bones` have a location and a scale to be kept: not fingers, nor eyes."""
        return len(self.bones) - len(self.fingers.joints) - len(self.eyes)

    @property
    def root_control(self) -> str:
        """The name of the root control, or an empty string if the rig has none."""
        return self.definition.skeleton.names[self.rigging.root] if self.rigging.root >= 0 else ""


@dataclass(frozen=True)
class Channels:
    """The pose channels of `Retarget.bones` over time, in single precision as in Blender."""

    rotations: Floats  # (T, bones, 4)
    locations: Floats  # (T, placed bones, 3) in armature units
    scales: Floats  # (T, placed bones, 3)

    @staticmethod
    def joined(parts: list["Channels"]) -> "Channels":
        """The channels of these runs of frames, one after another."""
        if len(parts) == 1:
            return parts[0]
        return Channels(
            np.concatenate([part.rotations for part in parts]),
            np.concatenate([part.locations for part in parts]),
            np.concatenate([part.scales for part in parts]),
        )


def retarget_pose(
    retarget: Retarget, pose: Pose, root: Placement, armature: Placement, given: Turns = None
) -> Channels:
    """The channels that put the rig in this pose, on each of its frames.

    `root` and `armature` place the root control and the armature, and are the same if the rig has
    no root control. The bones in `given` keep those local turns.
    """
    evaluator = evaluate_rig(retarget, pose, root, armature, given)
    skeleton, turned = retarget.definition.skeleton, retarget.bones[: retarget.control_count]
    inherited, own = (
        np.array(list(map(read, turned))) for read in (evaluator.inherited, evaluator.turn)
    )
    local = quat.multiply(quat.inverse(inherited), own)
    local = local @ retarget.to_own_axes
    rotations = np.empty((local.shape[1], len(retarget.bones), 4), np.float32)
    rotations[:, : retarget.control_count] = np.swapaxes(
        local * np.copysign(1, local[..., :1]), 0, 1
    )
    rotations[:, retarget.control_count : retarget.placed_count] = quat.IDENTITY
    first_eye = len(retarget.bones) - len(retarget.eyes)
    if retarget.eyes:
        (yaw, pitch), axes = pose.eyes + np.zeros((2, 1)), skeleton.axes[list(retarget.eyes)]
        look = quat.from_angles(yaw, 0, pitch)[:, None]
        rotations[:, first_eye:] = quat.chain(quat.inverse(axes), look, axes)
    if retarget.fingers.joints:
        axes, fingers = retarget.finger_axes, rotations[:, retarget.placed_count : first_eye]
        curled = quat.multiply(quat.inverse(axes), retarget.fingers.turns(pose.finger_curl))
        fingers[:] = quat.multiply(curled, axes)
        knuckles, trails = retarget.fingers.trails(pose.finger_trail + np.zeros((2, 1)))
        fingers[:, knuckles] = quat.chain(curled[:, knuckles], trails, axes[knuckles])

    locations = np.zeros((len(rotations), retarget.placed_count, 3), np.float32)
    for bone, rest_axes in retarget.location_axes.items():
        # A bone that does not inherit rotation still moves along its parent's axes.
        parent = skeleton.parents[bone]
        axes = quat.multiply(evaluator.turn(parent), rest_axes)
        offset = (evaluator.head(bone) - evaluator.unmoved(bone)) / evaluator.size(parent)
        locations[:, turned.index(bone)] = (
            quat.rotate(quat.inverse(axes), offset) * retarget.body.frame.leg
        )
    scales = np.ones_like(locations)
    for place, bone in enumerate(turned if evaluator.sizes else ()):
        scales[:, place] = evaluator.size(bone) / evaluator.inherited_size(bone)
    return Channels(rotations, locations, scales)


def evaluate_rig(
    retarget: Retarget, pose: Pose, root: Placement, armature: Placement, given: Turns = None
) -> RigEvaluator:
    """The rig in this pose, with its hands brought to their targets."""
    segments, body = np.concatenate([root.rotation[None], pose.rotations]), retarget.body
    sizes = {
        both(limb).start + side: size
        for side, size in enumerate(() if pose.leg_sizes is None else pose.leg_sizes)
        for limb in LEG[:2]
    }
    swinging = _evaluate(retarget, segments, sizes, pose, root, armature, given)
    for goal in pose.hands:
        upper, lower, hand = (both(limb).start + goal.side for limb in ARM[1:])
        shoulder = next(
            bone
            for bone, control in retarget.rigging.controls.items()
            if control.follows.lower == upper and bone not in retarget.rigging.spare
        )
        limbs = quat.multiply(
            segments[[upper, lower]], quat.inverse(body.hang[[upper, lower], None])
        )
        turns, size = bend_arm(body, goal, limbs, swinging.head(shoulder))
        segments[[upper, lower, hand]] = quat.multiply(
            turns[[0, 1, 1]], segments[[upper, lower, hand]]
        )
        sizes |= {upper: size, lower: size}
    if not pose.hands:
        return swinging
    return _evaluate(retarget, segments, sizes, pose, root, armature, given)


def _evaluate(
    retarget: Retarget,
    segments: Floats,
    sizes: dict[int, Floats],
    pose: Pose,
    root: Placement,
    armature: Placement,
    given: Turns,
) -> RigEvaluator:
    """The rig with each control turned as the `segments` ask, and its hips at the pose's centre."""
    lower, upper, share = retarget.follows
    turns, shared = segments[lower], np.flatnonzero(share)
    turns[shared] = quat.nlerp(turns[shared], segments[upper[shared]], share[shared, None])
    for place, twist in retarget.twists.items():
        turn = quat.multiply(quat.inverse(segments[twist.near]), segments[twist.far])
        half = np.arctan2(turn[:, 1:] @ twist.axis * np.copysign(1, turn[:, 0]), np.abs(turn[:, 0]))
        half *= twist.share * pose.twist_share
        turn = np.column_stack([np.cos(half), np.outer(np.sin(half), twist.axis)])
        turns[place] = quat.multiply(turns[place], turn)
    for place, offset in retarget.realigned.items():
        turns[place] = quat.multiply(turns[place], offset)
    for place, axis in retarget.unbent.items():
        cosine = np.minimum(
            np.abs(quat.dot(turns[place], segments[lower[place] + FOOT_TO_TOES])), 1
        )
        unbend = np.column_stack([cosine, np.outer(-np.sqrt(1 - cosine**2), axis)])
        turns[place] = quat.multiply(turns[place], unbend)
    rigging = retarget.rigging
    grown = {
        bone: sizes[segment][:, None]
        for bone, segment in zip(rigging.controls, lower.tolist(), strict=True)
        if segment in sizes
    }
    turned = dict(zip(rigging.controls, turns, strict=True))
    evaluator = RigEvaluator(retarget.definition, turned, armature, root, grown, given)
    evaluator.carry(rigging.mover, rigging.thighs, pose.centre)
    return evaluator
