import numpy as np
from footfall.core.ground.foliage import find_islands
from footfall.core.ground.mesh_index import Shape, Solids
from hypothesis import given
from hypothesis import strategies as st

QUAD = np.array([[0, 1, 2], [0, 2, 3]])


@given(st.integers(0, 999), st.integers(1, 120))
def test_pieces_are_the_triangles_that_edges_join(seed, count):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(30, 3))
    triangles = np.array([rng.choice(30, 3, replace=False) for _ in range(count)])
    joined = np.array([[len({*a} & {*b}) >= 2 for a in triangles] for b in triangles])
    for _ in range(7):
        joined = joined @ joined
    # Each triangle has corners of its own, as a file for a game has them.
    piece = find_islands(
        points[triangles].reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)
    ).piece
    assert np.array_equal(piece[:, None] == piece, joined)


@given(st.integers(0, 999), st.floats(0.1, 0.6), st.floats(0, 1), st.sampled_from([0.01, 1, 100]))
def test_blades_go_and_the_ground_that_they_are_joined_to_stays(seed, tall, lean, unit):
    rng = np.random.default_rng(seed)
    way = np.exp(1j * rng.uniform(0, 6.3, (40, 1)))
    flat = rng.uniform(0, 2, (40, 1)) + way * (
        np.array([0, 0.01, 0.01, 0]) + 1j * tall * lean * np.array([0, 0, 1, 1])
    )
    blades = np.stack([flat.real, flat.imag, np.tile([0, 0, tall, tall], (40, 1))], -1)
    ground = np.array([[[-1, -1, 0], [3, -1, 0], [3, 1, 0.4], [-1, 1, 0.4]]])
    points = np.concatenate([ground, blades]).reshape(-1, 3)[:, [0, 2, 1]] / unit  # with Y up
    shape = Shape(points, (QUAD + 4 * np.arange(41)[:, None, None]).reshape(-1, 3))
    matrix = np.diag([unit, unit, unit, 1])[[0, 2, 1, 3]]
    (firm,) = Solids([shape], matrix[None]).firm(None, np.eye(3)).shapes
    assert np.array_equal(firm.triangles, QUAD)
