"""Triangle meshes and their instances, arranged so that those in a square are found quickly."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import UP, Bools, Floats, Ints
from .foliage import CARD, NARROW, MeshIslands, find_islands, is_foliage

BUNCH = 32  # triangles that are taken or left together
TILTS, SCALES = 4, 4  # instances within a quarter of a radian, or of a doubling, are judged alike
# along each side of the grid that sorts triangles, so that a cell's number fits 16 bits
MAX_CELLS = 256
BUNCHES_AT_ONCE = 512  # whose boxes are measured together
Tile = tuple[float, int, int]  # size, column, row


@dataclass(frozen=True, eq=False)
class Shape:
    """A triangle mesh in its own space, which many instances may share."""

    points: Floats
    triangles: Ints
    one_piece: bool = False  # it is known to be one island, which saves taking it apart
    closed: bool = False  # it is known to have no rim
    _firm: dict[bytes, "Shape | None"] = field(default_factory=dict, init=False)

    def firm(self, axes: Floats) -> "Shape | None":
        """The shape without its foliage, or None if that is all. `axes` take it to legs, Z up."""
        if (key := axes.tobytes()) not in self._firm:
            width = np.sort(2 * self.box[1] * np.linalg.norm(axes, axis=0))
            is_thick = self.closed and width[0] > 2 * NARROW
            is_solid = self.one_piece and (is_thick or width[1] ** 2 > CARD)
            kept = is_solid or ~is_foliage((self.points @ axes.T)[self.triangles], self._pieces)
            if np.all(kept):
                return self._firm.setdefault(key, self)
            self._firm[key] = Shape(self.points, self.triangles[kept]) if np.any(kept) else None
        return self._firm[key]

    @cached_property
    def _pieces(self) -> MeshIslands:
        return find_islands(self.points, self.triangles)

    @cached_property
    def box(self) -> Floats:
        """(2, 3) the centre of the shape's bounding box, and half its size."""
        axes = np.ascontiguousarray(self.points.T)
        return _boxed(axes.min(1), axes.max(1))

    @cached_property
    def bunches(self) -> tuple[Ints, Floats]:
        """(bunches, corners) runs of neighbouring triangles, and their (2, 3, bunches) boxes."""
        axes, count = np.ascontiguousarray(self.points.T), len(self.triangles)
        (centre, half), side = self.box, min(int((count / BUNCH) ** 0.5) + 1, MAX_CELLS)
        across, along = (
            ((axes[k] - centre[k]) / (2.001 * half[k] + 1e-9) * side + side / 2).astype(np.uint16)
            for k in np.argsort(half)[1:]
        )
        # Back and forth, so that a bunch never spans from one side to the other.
        cells = across * np.uint16(side) + np.where(across % 2, np.uint16(side - 1) - along, along)
        order = np.argsort(cells[self.triangles[:, 0]], kind="stable")
        bunches = -(-count // BUNCH)
        order = np.append(order, np.repeat(order[-1], -count % bunches))
        corners = self.triangles.take(order, 0).reshape(bunches, -1)
        # A few at a time, since fresh memory costs more than the work.
        parts = (
            axes.take(part.T, 1) for part in np.array_split(corners, bunches // BUNCHES_AT_ONCE + 1)
        )
        return corners, np.concatenate([_boxed(each.min(1), each.max(1)) for each in parts], -1)

    def same_as(self, other: "Shape") -> bool:
        mine, theirs = ((each.points, each.triangles) for each in (self, other))
        return self is other or all(map(np.array_equal, mine, theirs))


@dataclass(frozen=True, eq=False)
class Solids:
    """Instances of shapes, placed in the world."""

    shapes: list[Shape]  # one for each instance
    matrices: Floats  # (instances, 4, 4)

    @staticmethod
    def joined(parts: Sequence["Solids"]) -> "Solids":
        matrices = np.concatenate([np.empty((0, 4, 4)), *(each.matrices for each in parts)])
        return Solids([shape for each in parts for shape in each.shapes], matrices)

    def __bool__(self) -> bool:
        return bool(self.shapes)

    @cached_property
    def boxes(self) -> Floats:
        """(2, 3, instances) each instance's centre, and half its size along the world's axes."""
        own = np.reshape([shape.box for shape in self.shapes], (-1, 2, 3, 1))
        return _placed(self.matrices, own[:, 0], own[:, 1])[..., 0].swapaxes(1, 2)

    def same_as(self, other: "Solids") -> bool:
        return np.array_equal(self.matrices, other.matrices) and all(
            mine.same_as(theirs)
            for mine, theirs in set(zip(self.shapes, other.shapes, strict=True))
        )

    def touches(self, tile: Tile) -> bool:
        return bool(_overlap(self.boxes, tile).any())

    def firm(self, tile: Tile | None, to_legs: Floats) -> "Solids":
        """The instances that reach into a tile, without their foliage.

        `to_legs` is the (3, 3) matrix that takes the world to legs with Z up.
        """
        shapes: list[Shape] = []
        kept: list[int] = []
        for shape, instances in self._by_shape(tile).items():
            rounded_axes, which = _rounded_axes(to_legs @ self.matrices[instances, :3, :3])
            for number, axes in enumerate(rounded_axes):
                if firm := shape.firm(axes):
                    kept += (alike := np.array(instances)[which == number].tolist())
                    shapes += [firm] * len(alike)
        return Solids(shapes, self.matrices[kept])

    def _by_shape(self, tile: Tile | None) -> dict[Shape, list[int]]:
        """The numbers of the instances that reach into a tile, by their shape."""
        by_shape: dict[Shape, list[int]] = {}
        for instance in np.flatnonzero(_overlap(self.boxes, tile)).tolist():
            by_shape.setdefault(self.shapes[instance], []).append(instance)
        return by_shape

    def within(self, tile: Tile | None) -> "TriangleClusters":
        """All the triangles that are in a tile, and a few that are not."""
        found = TriangleClusters()
        for shape, instances in self._by_shape(tile).items():
            (corners, boxes), matrices = shape.bunches, self.matrices[instances]
            placed = _placed(matrices, *boxes).swapaxes(1, 2)
            which, bunch = np.nonzero(_overlap(placed, tile))
            found.append((shape, corners[bunch], matrices[which], placed[..., which, bunch]))
        return found


class TriangleClusters(list[tuple[Shape, Ints, Floats, Floats]]):
    """For each shape, some of its bunches' corners, with their matrices and boxes in the world."""

    @property
    def triangle_count(self) -> int:
        return sum(corners.size for _, corners, _, _ in self) // 3

    def triangles(self, tile: Tile | None = None) -> Floats:
        """(triangles, 3, 3) the corners, in the world, of the bunches that reach into a tile."""
        found = [np.empty((0, 3, 3))]
        for shape, corners, matrices, boxes in self:
            if len(near := np.flatnonzero(_overlap(boxes, tile))):
                points = shape.points[corners[near]] @ matrices[near, :3, :3].swapaxes(1, 2)
                placed = (points + matrices[near, None, :3, 3]).reshape(len(near), -1, 3, 3)
                mirrored = np.linalg.det(matrices[near, :3, :3]) < 0  # which turns faces over
                placed[mirrored] = placed[mirrored, :, ::-1]
                found.append(placed.reshape(-1, 3, 3))
        return np.concatenate(found)


def _rounded_axes(axes: Floats) -> tuple[list[Floats], Ints]:
    """A few rounded matrices that stand for these (instances, 3, 3), and which one each has.

    Only scale and tilt are kept.
    """
    scales = np.linalg.norm(axes, axis=1) + 1e-12
    rounded = np.hstack([np.log2(scales) * SCALES, axes[:, 2] / scales * TILTS]).round()
    codes = rounded @ 512.0 ** np.arange(6)
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    rounded_axes = []
    for each in rounded[first] + 0:
        up = each[3:] * np.copysign(1, each[5]) + (0, 0, 1e-9)  # upside down is judged the same
        rounded_axes.append(
            quat.to_matrix(quat.rotation_between(up, UP)) * 2 ** (each[:3] / SCALES)
        )
    return rounded_axes, which


def _boxed(low: Floats, high: Floats) -> Floats:
    """The centres and half sizes of boxes with these corners."""
    low, high = low.astype(float), high.astype(float)
    return np.array([high + low, high - low]) / 2


def _placed(matrices: Floats, centres: Floats, halves: Floats) -> Floats:
    """(2, instances, 3, boxes) the centres and half sizes of the world's boxes round these."""
    axes = matrices[:, :3, :3]
    return np.array([axes @ centres + matrices[:, :3, 3:], np.abs(axes) @ halves])


def _overlap(boxes: Floats, tile: Tile | None) -> Bools:
    """Whether each of (2, 3, ...) boxes reaches into a tile. A tile of None is everywhere."""
    size, *cell = tile or (np.inf, 0, 0)
    middle = [(each + 0.5) * size if tile else 0 for each in cell]
    east, north = (np.abs(boxes[0, k] - middle[k]) <= boxes[1, k] + size * 0.5001 for k in (0, 1))
    return east & north
