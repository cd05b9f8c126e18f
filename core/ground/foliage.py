"""Tells grass, stems and leaves, which would not bear a foot, from the rest of a mesh.

A mesh is taken apart into pieces that share no edge. Each piece is judged by its size and by how
it stands, so it makes no difference whether grass is instanced, or joined to the ground.
"""

from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Bools, Floats, Ints

# Lengths are in legs.
NARROW, SLENDER = 0.04, 6  # a stalk is narrower than this, and this many times as long
RISES = 0.4  # the share of its length by which a stalk goes up
LEVEL, LEANING, STEEP = np.radians([12, 38, 54])  # tilts of a sheet
# The most area of a sheet of foliage that is level, that is tilted, and that is steep.
LEAF, FROND, CARD = 0.026, 0.3, 2.0
FLAT = 0.7  # a sheet's normals add up to this share of its area
NO_VOLUME = 1e-4  # a piece with less volume than this share of its area times its length is a sheet
AMONG_STALKS = 1 / 3  # with this share of its small pieces leaning, a mesh is a plant


@dataclass(frozen=True)
class MeshIslands:
    """A mesh's triangles, grouped by the edges that they share."""

    piece: Ints  # (triangles,) counted from 0
    open_edges: Bools  # (triangles, 3) from each corner to the next: no other triangle has it


def find_islands(points: Floats, triangles: Ints) -> MeshIslands:
    """Group a mesh's triangles into pieces that share no edge.

    Points in the same place are one, since files for games split them at every sharp edge.
    """
    bits = (points.astype(np.float32) + 0).view(np.uint32).astype(np.uint64)
    places = (bits[:, 0] << np.uint64(32) | bits[:, 1]) * np.uint64(0x9E3779B97F4A7C15) + bits[:, 2]
    corners = np.unique(places, return_inverse=True)[1][triangles].astype(np.int64)
    following = np.roll(corners, -1, 1)
    edges = (np.minimum(corners, following) << 32 | np.maximum(corners, following)).ravel()
    order = np.argsort(edges)
    shared = np.flatnonzero(np.diff(edges[order]) == 0)
    is_open = np.ones(len(edges), bool)
    is_open[order[shared]] = is_open[order[shared + 1]] = False

    # Each triangle comes to point at the lowest-numbered triangle that it is joined to.
    lowest, a, b = np.arange(len(triangles)), order[shared] // 3, order[shared + 1] // 3
    while len(a):
        lowest[np.maximum(a, b)] = np.minimum(a, b)
        while not np.array_equal(further := lowest[lowest], lowest):
            lowest = further
        a, b = lowest[a], lowest[b]
        a, b = a[a != b], b[a != b]
    numbers = np.cumsum(lowest == np.arange(len(lowest))) - 1
    return MeshIslands(numbers[lowest], is_open.reshape(-1, 3))


def is_foliage(corners: Floats, pieces: MeshIslands) -> Bools:
    """(triangles,) whether each is foliage, from (triangles, 3, 3) corners in legs with Z up."""
    piece = pieces.piece

    def total(values: Floats) -> Floats:
        return np.bincount(piece, values)

    sides = np.roll(corners, -1, 1) - corners
    normals = np.cross(sides[:, 0], sides[:, 1]) / 2
    areas = np.linalg.norm(normals, axis=1) + 1e-18
    area, rim = total(areas), total((np.linalg.norm(sides, axis=2) * pieces.open_edges).sum(1))
    order = np.argsort(piece, kind="stable")
    starts, points = 3 * np.searchsorted(piece[order], range(len(area))), corners[order]
    low, high = (each.reduceat(points.reshape(-1, 3), starts) for each in (np.minimum, np.maximum))
    length = np.linalg.norm(high - low, axis=1) + 1e-9

    width = np.minimum(2 * area / (rim + 1e-18), area / length)
    narrow = width < np.minimum(NARROW, length / SLENDER)
    # A sheet that is modelled on both sides has no rim, and normals that cancel, but holds nothing.
    volume = total(((corners[:, 0] - low[piece]) * normals).sum(1)) / 3
    sheet = np.linalg.norm([total(each) for each in normals.T], axis=0) > FLAT * area
    sheet |= np.abs(volume) < NO_VOLUME * area * length
    tilt = np.arccos(np.sqrt(np.minimum(total(normals[:, 2] ** 2 / areas) / area, 1)))

    stalk = narrow & ((high - low)[:, 2] > RISES * length)
    stands = stalk | sheet & (tilt > STEEP) & (area < CARD)
    # These could as well be tiles or slats, so they go only with the plant that they are part of.
    lies = sheet & (area < np.where(tilt > LEVEL, FROND, LEAF)) | narrow & (rim > 0)
    is_plant = (stands | lies & (tilt > LEANING)).sum() >= AMONG_STALKS * (stands | lies).sum()
    return (stands | lies & is_plant)[piece]
