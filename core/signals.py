"""Filters over the planning grid.

The smoothing ones look only a stated distance either way, so a stretch of the timeline comes out
the same whether it is computed alone or with the rest.
"""

from functools import cache

import numpy as np

from .arrays import Amount, Bools, Floats

GRID = 1 / 16  # ticks between samples, whatever the frame rate


def smoothstep(x: Amount, start: float = 0, end: float = 1) -> Floats:
    u = clamp((x - start) / (end - start), 0, 1)
    return u * u * (3 - 2 * u)


def clamp(x: Amount, low: Amount, high: Amount) -> Floats:
    return np.minimum(np.maximum(x, low), high)


def lerp(a: Amount, b: Amount, share: Amount) -> Floats:
    return np.add(a, np.multiply(b - a, share))


def smooth(signal: Floats, radius: float) -> Floats:
    """A bell-shaped mean along the last axis, over `radius` ticks either way."""
    bell = _bell(round(radius / GRID))
    padded = _pad(signal, len(bell) // 2)
    rows = [np.convolve(row, bell, "valid") for row in padded.reshape(-1, padded.shape[-1])]
    return np.reshape(rows, signal.shape)


def widen(signal: Floats, radius: float) -> Floats:
    """The greatest value within `radius` ticks either way."""
    samples = round(radius / GRID)
    greatest, covered = _pad(signal, samples), 1
    while shift := min(covered, 2 * samples + 1 - covered):
        greatest = np.maximum(greatest[..., shift:], greatest[..., :-shift])
        covered += shift
    return greatest


def envelope(signal: Floats, radius: float) -> Floats:
    """A smooth curve that is nowhere below the signal."""
    return smooth(widen(signal, radius), radius)


def latch(signal: Floats, low: float, high: float) -> Bools:
    """True from where the signal passes `high` until it falls below `low`, so it cannot flicker."""
    decided = np.where((signal > high) | (signal < low), np.arange(len(signal)), 0)
    return signal[np.maximum.accumulate(decided)] > high


def rate(signal: Floats) -> Floats:
    """Change a tick, along the last axis."""
    rates = np.empty(signal.shape)
    rates[..., 1:-1] = (signal[..., 2:] - signal[..., :-2]) / (2 * GRID)
    rates[..., 0], rates[..., -1] = rates[..., 1], rates[..., -2]
    return rates


def read(signal: Floats, start: float, times: Floats, spacing: float = GRID) -> Floats:
    """A signal that begins at `start`, at any times, with continuous acceleration."""
    place = clamp((times - start) / spacing, 1, signal.shape[-1] - 3)
    index = place.astype(int)
    u = place - index
    before, after = (1 - u) ** 3 / 6, u**3 / 6
    near = 2 / 3 - u * u + 3 * after
    weights = before, near, 1 - before - near - after, after
    return np.sum([signal[..., index + k - 1] * weight for k, weight in enumerate(weights)], 0)


@cache
def _bell(samples: int) -> Floats:
    bell = np.hanning(2 * samples + 3)[1:-1]
    return bell / bell.sum()


def _pad(signal: Floats, samples: int) -> Floats:
    ends = (np.repeat(end, samples, -1) for end in (signal[..., :1], signal[..., -1:]))
    return np.concatenate([next(ends), signal, next(ends)], -1)
