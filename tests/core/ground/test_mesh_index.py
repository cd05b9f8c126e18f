import numpy as np
from footfall.core.ground.mesh_index import Shape, Solids
from footfall.core.maths import quaternions as quat
from hypothesis import given
from hypothesis import strategies as st


def scattered(seed, triangles, instances):
    rng = np.random.default_rng(seed)
    centres = rng.uniform(-4, 4, (triangles, 1, 3)) * rng.choice([0, 0.1, 1], 3)
    points = (centres + rng.normal(0, 0.1, (triangles, 3, 3))).reshape(-1, 3)
    shape = Shape(points.astype(np.float32), np.arange(3 * triangles).reshape(-1, 3))
    matrices = np.tile(np.eye(4), (instances, 1, 1))
    turns = quat.to_matrix(quat.unit(rng.normal(size=(instances, 4))))
    matrices[:, :3, :3] = turns * rng.uniform(-2, 2, (instances, 1, 3))
    matrices[:, :3, 3] = rng.uniform(-3, 3, (instances, 3))
    return Solids([shape] * instances, matrices)


def as_set(triangles):
    return {each.tobytes() for each in triangles.astype(np.float32)}


@given(st.integers(0, 999), st.integers(1, 3000), st.integers(1, 4), st.integers(-2, 1))
def test_a_tile_gets_every_triangle_that_reaches_into_it(seed, triangles, instances, column):
    solids = scattered(seed, triangles, instances)
    shape, axes = solids.shapes[0], solids.matrices[:, :3, :3].swapaxes(1, 2)
    every = (shape.points @ axes + solids.matrices[:, None, :3, 3]).reshape(instances, -1, 3, 3)
    mirrored = np.linalg.det(axes) < 0  # these still face outwards, as Blender draws them
    every[mirrored] = every[mirrored, :, ::-1]
    every = every.reshape(-1, 3, 3)
    assert as_set(solids.within(None).triangles()) == as_set(every)

    bunches = solids.within((2.0, column, 0))
    for size, *cell in ((2.0, column, 0), (0.5, 4 * column + 1, 2)):
        corner = np.multiply(cell, size)
        reaches = (every.max(1)[:, :2] >= corner) & (every.min(1)[:, :2] <= corner + size)
        assert as_set(every[reaches.all(1)]) <= as_set(bunches.triangles((size, *cell)))


def test_a_small_tile_of_a_shuffled_terrain_gets_few_others():
    x, y = np.meshgrid(*[np.linspace(0, 20, 201)] * 2)
    first = np.random.default_rng(0).permutation(
        np.arange(201**2).reshape(201, 201)[:-1, :-1].ravel()
    )
    shape = Shape(np.column_stack([x.flat, y.flat, 0 * x.ravel()]), first[:, None] + (0, 1, 201))
    assert 400 <= Solids([shape], np.eye(4)[None]).within((2.0, 4, 4)).triangle_count < 1600
