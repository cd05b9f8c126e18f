"""Ground as a height over x and y, in metres, for single points or arrays."""

import numpy as np


def level(x, _y):
    return 0.0 * x


def slope(along, across):
    return lambda x, y: along * x + across * y


def bumps(size, seed):
    a, b, c, d = np.random.default_rng(seed).uniform(-3, 3, 4)
    return lambda x, y: size * (np.sin(a * x + b * y) + 0.5 * np.sin(c * x + d * y + 1))


def stairs(rise, tread, count=6, start=1.2, skew=0.0):
    """Up for a positive rise. They are turned by `skew` radians from square to X."""

    def height(x, y):
        along = x * np.cos(skew) + y * np.sin(skew) - start
        return rise * np.minimum(np.maximum(np.ceil(along / tread), 0), count)

    return height


def log(height, thickness, at=2.0):
    return lambda x, _y: height * (np.abs(x - at) < thickness / 2)


def gaps(sole, height):
    """Each vertex's height over the ground. Near an edge, the least harmful within 3 mm counts."""
    x, y, z = np.moveaxis(sole, -1, 0)
    near = [z - height(x + dx, y + dy) for dx, dy in ((0, 0), (0.003, 0), (-0.003, 0))]
    return np.where(near[0] < -0.01, np.max(near, 0), near[0])
