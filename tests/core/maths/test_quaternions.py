import numpy as np
from footfall.core.maths import quaternions as quat
from hypothesis import given
from hypothesis import strategies as st

MODES = ("QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
seeds = st.integers(0, 2**32 - 1)


def rotations(seed):
    half_turns = np.eye(4)
    return np.vstack([half_turns, quat.unit(np.random.default_rng(seed).normal(size=(20, 4)))])


def same(a, b):
    return np.allclose(np.abs(quat.dot(a, b)), 1)


def test_a_quarter_turn_about_z_takes_forward_to_left():
    assert np.allclose(
        quat.rotate(quat.about_axis(quat.Z, np.pi / 2), np.array([1.0, 0, 0])), (0, 1, 0)
    )


@given(seeds)
def test_products_agree_with_matrices(seed):
    a, b = rotations(seed), rotations(seed + 1)[::-1]
    assert np.allclose(quat.to_matrix(quat.multiply(a, b)), quat.to_matrix(a) @ quat.to_matrix(b))
    assert same(quat.from_matrix(quat.to_matrix(a)), a)


@given(seeds, st.sampled_from(MODES))
def test_every_rotation_mode_gives_the_rotation_back(seed, mode):
    q = rotations(seed)
    assert same(quat.from_channels(quat.to_channels(q, mode), mode), q)


@given(st.sampled_from(range(3)), st.sampled_from(MODES[:1] + MODES[2:]))
def test_channels_do_not_jump_through_three_whole_turns(axis, mode):
    q = quat.about_axis(axis, np.linspace(0, 6 * np.pi, 400))
    q *= np.copysign(1, q[:, :1])
    assert np.abs(np.diff(quat.to_channels(q, mode), axis=0)).max() < 0.1
