"""Works out where a rig's bones go, over many frames at once, as its constraints would."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...maths import quaternions as quat
from ...maths.arrays import Amount, Floats
from ...maths.signals import lerp
from ...maths.transforms import Placement
from ..skeleton import Skeleton
from .constraints import BoneConstraint, ConstraintKind, Constraints
from .rigging import Anchor


@dataclass(frozen=True)
class RigDefinition:
    """All that the evaluator needs to know about a rig, and that no pose changes."""

    skeleton: Skeleton  # in body space
    constraints: Constraints
    anchors: dict[int, Anchor]  # by control, in body space
    root: int  # the root control, or -1


class RigEvaluator:
    """A rig in a run of poses, in which each bone is worked out when it is first asked for.

    Turns are world rotations from the rest pose, (T, 4), and heads are in the world, (T, 3). A
    control has the turn that it is given. Any other bone is at rest but for its constraints. Bone
    -1 is the armature.
    """

    def __init__(
        self,
        definition: RigDefinition,
        turns: dict[int, Floats],
        armature: Placement,
        root: Placement,
        sizes: dict[int, Floats],
        local_turns: Mapping[int, Floats] | None = None,
    ) -> None:
        """Pose the rig with the controls' `turns`.

        `sizes` has, for each control that has grown, (T, 1) its scale in the armature. A bone in
        `local_turns` is turned so from what it inherits, even if it is a control.
        """
        self.sizes = sizes
        self._definition, self._skeleton = definition, definition.skeleton
        self._controls = turns.keys() | {definition.root}
        self._armature = armature
        self._local = local_turns or {}
        self._turns = {bone: turn for bone, turn in turns.items() if bone not in self._local}
        self._turns |= {definition.root: root.rotation, -1: armature.rotation}
        self._fixed = {-1: armature.origin}
        if definition.root >= 0:
            self._fixed[definition.root] = root.origin + quat.rotate(
                root.rotation, self._rest(definition.root)
            )
        self._heads = dict(self._fixed)
        self.visited: set[int] = set()  # every bone whose turn or head has been asked for

    def carry(self, mover: int, bones: tuple[int, int], centre: Floats) -> None:
        """Move a control so that the point between two bones below it comes to `centre`."""
        place = self.head(mover) + centre - (self.head(bones[0]) + self.head(bones[1])) / 2
        self.place({mover: place})

    def place(self, heads: dict[int, Floats]) -> None:
        """Put these controls' heads here, and all other bones where that leaves them."""
        self._heads = self._fixed | heads

    def turn(self, bone: int) -> Floats:
        self.visited.add(bone)
        if bone not in self._turns:
            self._turns[bone] = self.inherited(bone)
            if bone in self._local:
                self._turns[bone] = quat.multiply(self._turns[bone], self._local[bone])
            for constraint in self._definition.constraints.on(bone):
                if (turn := self._constrained_turn(constraint)) is not None:
                    self._turns[bone] = quat.slerp(self._turns[bone], turn, constraint.influence)
        return self._turns[bone]

    def inherited(self, bone: int) -> Floats:
        """The turn that a bone takes from its parent, or from the armature if it inherits none."""
        return self.turn(
            self._skeleton.parents[bone] if self._skeleton.inherits_rotation[bone] else -1
        )

    def size(self, bone: int) -> Amount:
        """A bone's even scale in the armature."""
        if bone in self._controls or bone < 0 or not self.sizes:
            return self.sizes.get(bone, 1)
        return self.inherited_size(bone)

    def inherited_size(self, bone: int) -> Amount:
        return self.size(self._skeleton.parents[bone]) if self._skeleton.inherits_scale[bone] else 1

    def head(self, bone: int) -> Floats:
        self.visited.add(bone)
        if bone not in self._heads:
            self._heads[bone] = (
                self._anchored(bone) if bone in self._definition.anchors else self.unmoved(bone)
            )
            for constraint in (
                () if bone in self._controls else self._definition.constraints.on(bone)
            ):
                if (head := self._constrained_head(constraint)) is not None:
                    self._heads[bone] = lerp(
                        self._heads[bone], head, np.reshape(constraint.influence, (-1, 1))
                    )
        return self._heads[bone]

    def unmoved(self, bone: int) -> Floats:
        """Where a bone's head would be with no location of its own."""
        return self.carried(self._skeleton.parents[bone], self._rest(bone))

    def _rest(self, bone: int) -> Floats:
        return self._skeleton.heads[bone] if bone >= 0 else np.zeros(3)

    def carried(self, bone: int, point: Floats) -> Floats:
        """Where a point of the rest pose goes with a bone."""
        return self.head(bone) + quat.rotate(
            self.turn(bone), (point - self._rest(bone)) * self.size(bone)
        )

    def _anchored(self, bone: int) -> Floats:
        anchor = self._definition.anchors[bone]
        point = self.carried(anchor.holder, anchor.point)
        if anchor.towards >= 0:
            return (point + self.head(anchor.towards)) / 2
        return point + quat.rotate(self.turn(bone), self._rest(bone) - anchor.point)

    def _constrained_turn(self, constraint: BoneConstraint) -> Floats | None:
        """The turn that a constraint gives at full influence, or None if it turns nothing."""
        bone, target, axes = constraint.bone, constraint.target, self._skeleton.axes
        if constraint.kind is ConstraintKind.PARENT:
            return quat.chain(
                self.turn(target), quat.inverse(self._armature.rotation), self._turns[bone]
            )
        if constraint.kind is ConstraintKind.TRACK:
            pointing = quat.rotate(quat.multiply(self._turns[bone], axes[bone]), np.eye(3)[1])
            return quat.multiply(
                quat.rotation_between(pointing, self.head(target) - self.head(bone)),
                self._turns[bone],
            )
        if constraint.kind not in (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION):
            return None
        matched = quat.multiply(axes[target], quat.inverse(axes[bone]))
        if not constraint.local:
            return quat.multiply(self.turn(target), matched)
        own = quat.multiply(quat.inverse(self.inherited(target)), self.turn(target))
        return quat.chain(self.inherited(bone), quat.inverse(matched), own, matched)

    def _constrained_head(self, constraint: BoneConstraint) -> Floats | None:
        """Where a constraint puts the head at full influence, or None if it moves nothing."""
        if constraint.kind is ConstraintKind.PARENT:
            return self.carried(constraint.target, self._rest(constraint.bone))
        copies = (
            constraint.kind in (ConstraintKind.TRANSFORMS, ConstraintKind.LOCATION)
            and not constraint.local
        )
        return self.head(constraint.target) if copies else None
