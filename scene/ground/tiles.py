"""Casts rays at still meshes, with search trees built only where they are needed."""

from collections.abc import Callable
from itertools import pairwise, repeat
from math import ceil, floor, log2, nan
from typing import Any

import numpy as np

from ...core.ground.mesh_index import Solids, Tile
from ...core.ground.raycast import THIN, BatchProbe, Probe
from ...core.maths.arrays import Floats
from ..reading.surfaces import search_tree

MIN_TILE = 6  # the least width of a tile, in legs
NOMINAL_TILE = 8  # the width in legs that a tile is taken to have when foliage is judged
DENSE_TRIANGLES = 1000  # a tile with more triangles is split into cells
CELLS = 8  # cells along each side of a dense tile
MAX_TRIANGLES = 500_000  # the most triangles that are kept in the trees of cells
DOWN = (0.0, 0.0, -1.0)

RayCast = Callable[..., Any]  # as `BVHTree.ray_cast`, from a tile's corner


def tile_size(leg: float) -> float:
    """The side of a tile in world units, for a leg of this length. It is a power of two."""
    return 2.0 ** ceil(log2(MIN_TILE * leg))


def to_legs(size: float) -> Floats:
    """The (3, 3) scale from the world to the nominal leg of all who use tiles of this size."""
    return np.eye(3) * NOMINAL_TILE / size


class Tiles:
    """A search tree for each square tile of the ground, built when a ray first falls in it."""

    def __init__(self, solids: Callable[[], list[Solids]]) -> None:
        self._solids = solids
        self._casts: dict[Tile, RayCast] = {}
        self._cells: dict[tuple[Tile, float, float], RayCast] = {}
        self._cell_triangles = 0
        self._joined: Solids | None = None

    def forget(self, changed: Solids) -> set[Tile]:
        """Drop the tiles that these solids, which have come or gone, reach into, and give them."""
        self._joined, stale = None, set(filter(changed.touches, self._casts))
        self._casts = {key: cast for key, cast in self._casts.items() if key not in stale}
        self._cells = {key: cast for key, cast in self._cells.items() if key[0] not in stale}
        return stale

    def probe(self, leg: float, used: set[Tile]) -> Probe:
        """A probe in gait units, which notes in `used` the tiles that it has read."""
        size = tile_size(leg)
        casts: dict[tuple[int, int], RayCast] = {}
        to_tiles = leg / size

        def cast_in(column: int, row: int) -> RayCast:
            used.add((size, column, row))
            return casts.setdefault((column, row), self._cast((size, column, row)))

        def one(x: float, y: float, top: float, depth: float) -> float:
            cell = column, row = floor(x * to_tiles), floor(y * to_tiles)
            start = x * leg - column * size, y * leg - row * size, top * leg
            hit = (casts.get(cell) or cast_in(*cell))(start, DOWN, depth * leg)[0]
            return hit[2] / leg if hit else nan

        def many(rays: Floats) -> Floats:
            cells, rays = np.floor(rays[:2] * to_tiles), rays * leg
            rays[:2] -= cells * size
            edges = np.flatnonzero((cells[:, 1:] != cells[:, :-1]).any(0)) + 1
            x, y, top, depth = rays.tolist()
            starts, found = list(zip(x, y, top, strict=True)), []
            for first, stop in pairwise([0, *edges.tolist(), len(x)] if x else ()):
                cell = int(cells[0, first]), int(cells[1, first])
                cast = casts.get(cell) or cast_in(*cell)
                hits = map(cast, starts[first:stop], repeat(DOWN), depth[first:stop])
                found += [hit[2] if hit else nan for hit, _, _, _ in hits]
            return np.array(found) / leg

        def faces_down(x: float, y: float, height: float) -> bool:
            column, row = floor(x * to_tiles), floor(y * to_tiles)
            start = x * leg - column * size, y * leg - row * size, (height + THIN) * leg
            normal = cast_in(column, row)(start, DOWN, 2 * THIN * leg)[1]
            return bool(normal and normal[2] < 0)

        probe = BatchProbe(one)
        probe.many, probe.faces_down = many, faces_down
        return probe

    def _cast(self, tile: Tile) -> RayCast:
        """The function that casts rays in a tile. A dense tile gets a tree for each cell."""
        if tile in self._casts:
            return self._casts[tile]
        self._joined = self._joined or Solids.joined(self._solids())
        size, column, row = tile
        bunches = self._joined.firm(tile, to_legs(size)).within(tile)
        # From the tile's own corner, since a tree holds only single precision.
        corner, across = (column * size, row * size, 0), size / CELLS

        def in_cells(start: tuple[float, ...], way: tuple[float, ...], length: float) -> Any:
            key = _, x, y = tile, start[0] // across, start[1] // across
            if key not in self._cells:
                if self._cell_triangles > MAX_TRIANGLES:
                    self._cells, self._cell_triangles = {}, 0
                near = bunches.triangles((across, column * CELLS + int(x), row * CELLS + int(y)))
                self._cells[key] = search_tree(near - corner).ray_cast
                self._cell_triangles += len(near)
            return self._cells[key](start, way, length)

        sparse = bunches.triangle_count <= DENSE_TRIANGLES
        cast = search_tree(bunches.triangles() - corner).ray_cast if sparse else in_cells
        return self._casts.setdefault(tile, cast)
