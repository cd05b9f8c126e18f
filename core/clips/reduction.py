"""Chooses the keys that a curve can do without."""

import numpy as np

from ..maths.arrays import Floats, Ints

LONG_SPAN = 64  # rows; a longer span that is too far off is also split in the middle


def slopes_of(values: Floats) -> Floats:
    """The change in the values from row to row, at each row of the first axis."""
    return np.gradient(values, axis=0, edge_order=min(len(values) - 1, 2))  # type: ignore[call-overload]


def through_keys(values: Floats, slopes: Floats | None, keys: Ints) -> Floats:
    """(T, channels) the values rebuilt from the `keys` rows alone.

    The keys are joined by cubics with these slopes, or with no slopes by straight lines.
    """
    rows = np.arange(len(values))
    span = np.minimum(np.searchsorted(keys, rows, "right"), len(keys) - 1)
    first, last = keys[span - 1], keys[span]
    width, change = (last - first)[:, None], values[last] - values[first]
    u = (rows - first)[:, None] / width
    line = values[first] + change * u
    if slopes is None:
        return line
    leaving, arriving = slopes[first] * width - change, slopes[last] * width - change
    return line + u * (1 - u) * (leaving * (1 - u) - arriving * u)


def needed_keys(values: Floats, slopes: Floats | None, tolerance: float) -> Ints:
    """The rows of (T, channels) to key, so that `through_keys` is within `tolerance` on every row.

    Every span that is too far off is split at its worst row, all at once, until none is.
    """
    kept = np.zeros(len(values), bool)
    kept[[0, -1]] = True
    while True:
        keys = np.flatnonzero(kept)
        error = np.sum((through_keys(values, slopes, keys) - values) ** 2, 1) * ~kept
        span = np.cumsum(kept) - 1
        worst = np.maximum.reduceat(error, keys)[span]
        splits = np.flatnonzero((error == worst) & (worst > tolerance**2))
        if not len(splits):
            return keys
        kept[splits[np.diff(span[splits], prepend=-1) > 0]] = True
        # A long span of a repeating curve would otherwise give up one stride in each round.
        long = (np.diff(keys) > LONG_SPAN) & (worst[keys[:-1]] > tolerance**2)
        kept[(keys[:-1] + keys[1:])[long] // 2] = True


def changing_keys(values: Floats) -> Ints:
    """The rows to key so as to lose nothing: all but those within a run of equal values."""
    changes = np.diff(values) != 0
    return np.flatnonzero(np.append(True, changes) | np.append(changes, True))
