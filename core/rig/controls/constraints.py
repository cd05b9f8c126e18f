"""A rig's working constraints as plain data. Bones are numbered as in the skeleton."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from ...maths.arrays import Amount


class ConstraintKind(Enum):
    TRANSFORMS = auto()
    ROTATION = auto()
    LOCATION = auto()
    PARENT = auto()  # an Armature constraint
    TRACK = auto()  # points its Y axis at the target
    IK = auto()
    OTHER = auto()  # taken to do nothing; a trial in Blender shows whether that is so


@dataclass(frozen=True)
class BoneConstraint:
    name: str
    bone: int
    kind: ConstraintKind
    target: int  # -1 for none, or for something outside the armature
    influence: Amount = 1
    local: bool = False
    switch: str = ""  # the data path of its influence, if that changes over time
    # For IK:
    chain: int = 0  # negative if it reaches with its head, and 0 for all its parents
    pole: int = -1
    pole_angle: float = 0
    hinge: int = -1  # the only axis that the bone may turn about, if it has but one


@dataclass(frozen=True)
class Constraints:
    links: tuple[BoneConstraint, ...] = ()

    @cached_property
    def _by_bone(self) -> dict[int, list[BoneConstraint]]:
        by_bone: dict[int, list[BoneConstraint]] = {}
        for link in self.links:
            by_bone.setdefault(link.bone, []).append(link)
        return by_bone

    @cached_property
    def switches(self) -> tuple[str, ...]:
        return tuple(
            link.switch
            for link in self.links
            if link.switch and link.kind is not ConstraintKind.OTHER
        )

    def switched(self, influences: Mapping[str, Amount]) -> "Constraints":
        """With these influences, by switch."""
        links = (
            replace(e, influence=influences[e.switch]) if e.switch in influences else e
            for e in self.links
        )
        return Constraints(tuple(links))

    def on(self, bone: int) -> list[BoneConstraint]:
        return self._by_bone.get(bone, [])

    def ik_on(self, bone: int) -> BoneConstraint | None:
        """Its IK, if that bends just it and its parent towards a bone."""
        found = (
            e
            for e in self.on(bone)
            if e.kind is ConstraintKind.IK and e.chain == 2 and e.target >= 0
        )
        return next(found, None)

    def source(self, bone: int) -> int:
        """The bone whose rotation it copies in full, through any number of others."""
        seen = set()
        while bone not in seen:
            seen.add(bone)
            copies = (ConstraintKind.TRANSFORMS, ConstraintKind.ROTATION)
            bone = next(
                (e.target for e in self.on(bone)[::-1] if e.kind in copies and e.influence == 1),
                bone,
            )
        return bone
