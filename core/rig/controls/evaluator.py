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
    skeleton: Skeleton  # in body space
    constraints: Constraints
    anchors: dict[int, Anchor]  # likewise
    root: int


class RigEvaluator:
    """Turns are world rotations from the rest pose, (T, 4), and heads are in the world, (T, 3).

    A control has the turn that it is given. Any other bone is at rest but for its constraints.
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
        """`sizes` has, for each control that has grown, (T, 1) its scale in the armature.

        A bone in `local_turns` is turned so from what it inherits, even if it is a control.
        """
        self.sizes = sizes
        self._machine, self._skeleton = definition, definition.skeleton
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
        self.visited: set[int] = set()

    def carry(self, mover: int, bones: tuple[int, int], centre: Floats) -> None:
        """Move a control so that the point between two bones below it comes to `centre`."""
        place = self.head(mover) + centre - (self.head(bones[0]) + self.head(bones[1])) / 2
        self.place({mover: place})

    def place(self, heads: dict[int, Floats]) -> None:
        """Put these controls here, and all others where that leaves them."""
        self._heads = self._fixed | heads

    def turn(self, bone: int) -> Floats:
        self.visited.add(bone)
        if bone not in self._turns:
            self._turns[bone] = self.inherited(bone)
            if bone in self._local:
                self._turns[bone] = quat.multiply(self._turns[bone], self._local[bone])
            for link in self._machine.constraints.on(bone):
                if (turn := self._linked_turn(link)) is not None:
                    self._turns[bone] = quat.slerp(self._turns[bone], turn, link.influence)
        return self._turns[bone]

    def inherited(self, bone: int) -> Floats:
        return self.turn(
            self._skeleton.parents[bone] if self._skeleton.inherits_rotation[bone] else -1
        )

    def size(self, bone: int) -> Amount:
        if bone in self._controls or bone < 0 or not self.sizes:
            return self.sizes.get(bone, 1)
        return self.inherited_size(bone)

    def inherited_size(self, bone: int) -> Amount:
        return self.size(self._skeleton.parents[bone]) if self._skeleton.inherits_scale[bone] else 1

    def head(self, bone: int) -> Floats:
        self.visited.add(bone)
        if bone not in self._heads:
            self._heads[bone] = (
                self._anchored(bone) if bone in self._machine.anchors else self.unmoved(bone)
            )
            for link in () if bone in self._controls else self._machine.constraints.on(bone):
                if (head := self._linked_head(link)) is not None:
                    self._heads[bone] = lerp(
                        self._heads[bone], head, np.reshape(link.influence, (-1, 1))
                    )
        return self._heads[bone]

    def unmoved(self, bone: int) -> Floats:
        """Where its head is with no location of its own."""
        return self.carried(self._skeleton.parents[bone], self._rest(bone))

    def _rest(self, bone: int) -> Floats:
        return self._skeleton.heads[bone] if bone >= 0 else np.zeros(3)

    def carried(self, bone: int, point: Floats) -> Floats:
        """Where a point of the rest pose goes with a bone."""
        return self.head(bone) + quat.rotate(
            self.turn(bone), (point - self._rest(bone)) * self.size(bone)
        )

    def _anchored(self, bone: int) -> Floats:
        anchor = self._machine.anchors[bone]
        point = self.carried(anchor.holder, anchor.point)
        if anchor.towards >= 0:
            return (point + self.head(anchor.towards)) / 2
        return point + quat.rotate(self.turn(bone), self._rest(bone) - anchor.point)

    def _linked_turn(self, link: BoneConstraint) -> Floats | None:
        bone, target, axes = link.bone, link.target, self._skeleton.axes
        if link.kind is ConstraintKind.PARENT:
            return quat.chain(
                self.turn(target), quat.inverse(self._armature.rotation), self._turns[bone]
            )
        if link.kind is ConstraintKind.TRACK:
            pointing = quat.rotate(quat.multiply(self._turns[bone], axes[bone]), np.eye(3)[1])
            return quat.multiply(
                quat.rotation_between(pointing, self.head(target) - self.head(bone)),
                self._turns[bone],
            )
        if link.kind not in (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION):
            return None
        matched = quat.multiply(axes[target], quat.inverse(axes[bone]))
        if not link.local:
            return quat.multiply(self.turn(target), matched)
        own = quat.multiply(quat.inverse(self.inherited(target)), self.turn(target))
        return quat.chain(self.inherited(bone), quat.inverse(matched), own, matched)

    def _linked_head(self, link: BoneConstraint) -> Floats | None:
        if link.kind is ConstraintKind.PARENT:
            return self.carried(link.target, self._rest(link.bone))
        copies = (
            link.kind in (ConstraintKind.TRANSFORMS, ConstraintKind.LOCATION) and not link.local
        )
        return self.head(link.target) if copies else None
