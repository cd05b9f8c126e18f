"""Rotations as (..., 4) arrays in Blender's order: w, x, y, z."""

from functools import reduce

import numpy as np

from .arrays import Amount, Floats

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])
X, Y, Z = range(3)


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation that applies `b` and then `a`."""
    # As pairs of complex numbers the product takes four array multiplications, not sixteen.
    p, q = (
        np.ascontiguousarray(a, float).view(complex),
        np.ascontiguousarray(b, float).view(complex),
    )
    p0, p1, q0, q1 = p[..., 0], p[..., 1], q[..., 0], q[..., 1]
    first = p0 * q0 - p1 * q1.conj()
    product = np.empty((*first.shape, 2), complex)
    product[..., 0], product[..., 1] = first, p0 * q1 + p1 * q0.conj()
    return product.view(float)


def chain(*rotations: Floats) -> Floats:
    """The product of the rotations, which applies the last one first."""
    return reduce(multiply, rotations)


def inverse(q: Floats) -> Floats:
    return q * _CONJUGATE


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to a length of 1. A zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-12)[..., None]


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i", a, b)


def rotate(q: Floats, vectors: Floats) -> Floats:
    pure = np.zeros((*vectors.shape[:-1], 4))
    pure[..., 1:] = vectors
    return multiply(multiply(q, pure), inverse(q))[..., 1:]


def about_axis(axis: int, angle: Amount) -> Floats:
    """The rotation by `angle` about the axis `X`, `Y` or `Z`."""
    q = np.zeros((*np.shape(angle), 4))
    q[..., 0], q[..., 1 + axis] = _halved(angle)
    return q


def from_angles(yaw: Amount, roll: Amount, pitch: Amount) -> Floats:
    """Pitch about Y (+ nose down), then roll about X (+ left side up), then yaw (+ to the left)."""
    (cz, sz), (cx, sx), (cy, sy) = _halved(yaw), _halved(roll), _halved(pitch)
    w, x, y, z = cz * cx, cz * sx, sz * sx, sz * cx
    first = w * cy - y * sy
    q = np.empty((*first.shape, 4))
    q[..., 0], q[..., 1] = first, x * cy - z * sy
    q[..., 2], q[..., 3] = y * cy + w * sy, z * cy + x * sy
    return q


def _halved(angle: Amount) -> tuple[Floats, Floats]:
    """The cosine and sine of half the angle."""
    half = np.multiply(angle, 0.5)
    return np.cos(half), np.sin(half)


def nlerp(a: Floats, b: Floats, share: Amount) -> Floats:
    """A blend from `a` at 0 to `b` at 1, the short way round."""
    towards = np.copysign(share, dot(a, b))[..., None]
    return unit(a * (1 - np.abs(towards)) + b * towards)


def slerp(a: Floats, b: Floats, share: Amount) -> Floats:
    """A blend from `a` to `b` at an even rate, as Blender applies a constraint's influence."""
    if np.all(share == 1):
        return b
    angle = np.arccos(np.minimum(np.abs(dot(a, b)), 1)) + 1e-9
    near, far = np.sin(angle * (1 - share)), np.sin(angle * share)
    return nlerp(a, b, far / (near + far))


def rotation_between(start: Floats, end: Floats) -> Floats:
    """The least rotation from one direction to another."""
    start, end = unit(start), unit(end)
    return unit(np.concatenate([1 + dot(start, end)[..., None], np.cross(start, end)], -1))


def to_matrix(q: Floats) -> Floats:
    products = (q[..., :, None] * q[..., None, :]).reshape(*q.shape[:-1], 16)
    return (products @ _PRODUCTS_TO_MATRIX).reshape(*q.shape[:-1], 3, 3)


def from_matrix(matrix: Floats) -> Floats:
    """The rotation of (..., 3, 3) matrices whose columns are unit axes."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrix, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own parts; the largest part is the most exact.
    rows = np.array(
        [
            [1 + a + e + i, h - f, c - g, d - b],
            [h - f, 1 + a - e - i, b + d, c + g],
            [c - g, b + d, 1 - a + e - i, f + h],
            [d - b, c + g, f + h, 1 - a - e + i],
        ]
    )
    largest = np.argmax(np.diagonal(rows), -1)
    return unit(np.moveaxis(np.take_along_axis(rows, np.asarray(largest)[None, None], 0)[0], 0, -1))


def from_transform(matrix: Floats) -> Floats:
    """The rotation of (..., 4, 4) matrices, whatever their scale."""
    return from_matrix(unit(matrix[..., :3, :3].swapaxes(-1, -2)).swapaxes(-1, -2))


def continuous(q: Floats) -> Floats:
    """The same rotations, signed so that neighbours along the first axis interpolate well."""
    alike = dot(q[1:], q[:-1])
    if alike.min(initial=1) > 0:
        return q
    signs = np.ones(q.shape[:-1], q.dtype)
    signs[1:] = np.cumprod(np.copysign(1, alike), axis=0)
    return q * signs[..., None]


def to_euler(q: Floats, order: str) -> Floats:
    """(T, ..., 3) angles about X, Y and Z, applied in `order`, with no jump from row to row."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    parity = 1 if (j - i) % 3 == 1 else -1
    w, x, y, z = q[..., 0], q[..., 1 + i], q[..., 1 + j] * parity, q[..., 1 + k]
    total, difference = np.arctan2(z + x, w - y), np.arctan2(z - x, w + y)
    middle = 2 * np.arctan2(np.hypot(w + y, z - x), np.hypot(w - y, z + x)) - np.pi / 2
    first, last = total - difference, total + difference
    # Passing a quarter turn of the middle axis throws both others half a turn; undo that.
    thrown = sum(np.cos(np.diff(each, axis=0, prepend=each[:1])) for each in (first, last)) < 0
    other = np.cumsum(thrown, 0) % 2
    angles = np.empty((*q.shape[:-1], 3))
    angles[..., i], angles[..., k] = first + np.pi * other, last + np.pi * other
    angles[..., j] = np.where(other, np.pi - middle, middle) * parity
    return np.unwrap((angles + np.pi) % (2 * np.pi) - np.pi, axis=0)


def to_axis_angle(q: Floats) -> Floats:
    """(T, ..., 4) each rotation's angle and axis, with no jump in either from row to row."""
    turned = length(q[..., 1:]) > 1e-6
    # Where there is no turn there is no axis, so it is that of the last turn, or of the first.
    rows = np.arange(len(q)).reshape(-1, *[1] * (q.ndim - 2))
    nearest = np.maximum(np.maximum.accumulate(rows * turned, 0), turned.argmax(0))
    axis = np.take_along_axis(unit(q[..., 1:]), nearest[..., None], 0)
    axis = continuous(np.where(turned.any(0)[..., None], axis, (0, 1, 0)))
    angle = 2 * np.unwrap(np.arctan2(dot(q[..., 1:], axis), q[..., 0]), axis=0)
    return np.concatenate([angle[..., None], axis], -1)


def from_channels(values: Floats, mode: str) -> Floats:
    """The rotation that Blender makes of a transform's channels, by its rotation mode."""
    if mode == "QUATERNION":
        return np.where(length(values)[..., None] > 0, unit(values), IDENTITY)
    if mode == "AXIS_ANGLE":
        half = values[..., :1] / 2
        return unit(np.concatenate([np.cos(half), unit(values[..., 1:]) * np.sin(half)], -1))
    first, second, third = (about_axis(axis, values[..., axis]) for axis in map("XYZ".index, mode))
    return multiply(third, multiply(second, first))


def to_channels(q: Floats, mode: str) -> Floats:
    """(T, 3 or 4) channel values for a rotation mode, continuous over time."""
    if mode == "QUATERNION":
        return continuous(q)
    return to_axis_angle(continuous(q)) if mode == "AXIS_ANGLE" else to_euler(q, mode)


# A matrix is linear in the sixteen products of its quaternion's parts.
_PARTS = np.eye(4)
_PRODUCTS_TO_MATRIX = (
    chain(_PARTS[:, None, None], _PARTS[1:], inverse(_PARTS)[:, None])[..., 1:]
    .swapaxes(2, 3)
    .reshape(16, 9)
)
