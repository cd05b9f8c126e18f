"""A rig's working constraints as plain data. Bones are numbered as in the skeleton."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from ...maths.arrays import Amount


class ConstraintKind(Enum):
    """What a constraint does. The first three are Copy Transforms, Rotation and Location."""

    TRANSFORMS = auto()
    ROTATION = auto()
    LOCATION = auto()
    PARENT = auto()  # an Armature constraint
    TRACK = auto()  # points its Y axis at the target
    IK = auto()
    OTHER = auto()  # taken to do nothing; trial poses in Blender show whether that is so


@dataclass(frozen=True)
class BoneConstraint:
    """One constraint on one bone."""

    name: str
    bone: int
    kind: ConstraintKind
    target: int  # -1 for none, or for something outside the armature
    influence: Amount = 1
    local: bool = False  # it works in local space
    switch: str = ""  # the data path of its influence, if that changes over time
    # For IK:
    chain: int = 0  # its length in bones: negative if it reaches with its head, 0 for all parents
    pole: int = -1
    pole_angle: float = 0
    hinge: int = -1  # the only axis that the bone may turn about, if it has but one


@dataclass(frozen=True)
class Constraints:
    """All the constraints of a rig, with each bone's in the order of its stack."""

    links: tuple[BoneConstraint, ...] = ()

    @cached_property
    def _by_bone(self) -> dict[int, list[BoneConstraint]]:
        by_bone: dict[int, list[BoneConstraint]] = {}
        for each in self.links:
            by_bone.setdefault(each.bone, []).append(each)
        return by_bone

    @cached_property
    def switches(self) -> tuple[str, ...]:
        """The data paths of the influences that change over time and affect the pose."""
        return tuple(
            each.switch
            for each in self.links
            if each.switch and each.kind is not ConstraintKind.OTHER
        )

    def switched(self, influences: Mapping[str, Amount]) -> "Constraints":
        """A copy in which each switched constraint has the influence given for its data path."""
        links = (
            replace(each, influence=influences[each.switch]) if each.switch in influences else each
            for each in self.links
        )
        return Constraints(tuple(links))

    def on(self, bone: int) -> list[BoneConstraint]:
        """The constraints on a bone, in order."""
        return self._by_bone.get(bone, [])

    def ik_on(self, bone: int) -> BoneConstraint | None:
        """A bone's IK constraint, if that bends just the bone and its parent towards a bone."""
        found = (
            each
            for each in self.on(bone)
            if each.kind is ConstraintKind.IK and each.chain == 2 and each.target >= 0
        )
        return next(found, None)

    def source(self, bone: int) -> int:
        """The bone whose rotation this one copies in full, through any others, or else itself."""
        seen = set()
        while bone not in seen:
            seen.add(bone)
            copies = (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION)
            bone = next(
                (
                    each.target
                    for each in self.on(bone)[::-1]
                    if each.kind in copies and each.influence == 1
                ),
                bone,
            )
        return bone
