"""A rig and its skin as plain data, in armature space."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..maths.arrays import Bools, Floats

MIN_WEIGHT = 0.1  # a bone with no more than this on any vertex does not count as skinned


@dataclass(frozen=True)
class Skeleton:
    """A rig's bones in the rest pose. Parents come before their children."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for none
    heads: Floats  # (bones, 3)
    axes: Floats  # (bones, 4), each bone's own orientation
    connected: Bools  # a connected bone ignores its location channels
    inherits_rotation: Bools
    local_location: Bools  # a bone's location is along its own axes, and not its parent's
    deforms: Bools
    inherits_scale: Bools

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: bone for bone, name in enumerate(self.names)}

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.names]
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(bone)
        return children

    def lineage(self, bone: int) -> Iterator[int]:
        """The bone, its parent, and so on up."""
        while bone >= 0:
            yield bone
            bone = self.parents[bone]

    def between(self, upper: int, lower: int) -> list[int]:
        """The bones strictly between two, from the top down. Empty if they are not in line."""
        line = list(self.lineage(lower))
        return line[1 : line.index(upper)][::-1] if upper in line else []

    def fork(self, a: int, b: int) -> int:
        """The lowest bone that carries both bones, or -1."""
        line = set(self.lineage(a))
        return next((bone for bone in self.lineage(b) if bone in line), -1)


@dataclass(frozen=True)
class Skin:
    """The skinned vertices at rest: all those of the feet, and a sample of the others."""

    points: Floats  # (vertices, 3)
    weights: Floats  # (vertices, bones), each row summing to 1

    @property
    def skinned(self) -> Bools:
        """(bones,) whether each bone has a real say over some vertex."""
        return self.weights.max(0, initial=0) > MIN_WEIGHT
