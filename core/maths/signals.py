"""Filters over the planning grid.

The smoothing ones look only a stated distance either way, so a stretch of the timeline comes out
the same whether it is computed alone or with the rest.
"""

from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .arrays import Amount, Bools, Floats

MIN_SIGMA = 0.01  # rows: a Gaussian this narrow changes nothing
GAUSSIAN_REACH = 4  # sigmas either way

GRID = 1 / 16  # ticks between samples, whatever the frame rate
SPRING_DECAYS = 3.5  # a spring is followed until it has died away by this power of e
SPRING_FADES = 0.6  # the share of that time after which it is faded out
STUTTER_PASSES = 3  # how often `stutter` warps its input
STUTTER_STRENGTH = 0.85  # the share by which each pass slows it; above 1 it would run backwards


def smoothstep(x: Amount, start: Amount = 0, end: Amount = 1) -> Floats:
    """An S-curve that rises from 0 where `x` is at `start` to 1 where it is at `end`."""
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


def running_max(signal: Floats, radius: float) -> Floats:
    """The greatest value within `radius` ticks either way."""
    samples = round(radius / GRID)
    greatest, covered = _pad(signal, samples), 1
    while shift := min(covered, 2 * samples + 1 - covered):
        greatest = np.maximum(greatest[..., shift:], greatest[..., :-shift])
        covered += shift
    return greatest


def envelope(signal: Floats, radius: float) -> Floats:
    """A smooth curve that is nowhere below the signal."""
    return smooth(running_max(signal, radius), radius)


def hysteresis(signal: Floats, low: float, high: float) -> Bools:
    """True from where the signal passes `high` until it falls below `low`, so it cannot flicker."""
    decided = np.where((signal > high) | (signal < low), np.arange(len(signal)), 0)
    return signal[np.maximum.accumulate(decided)] > high


def stutter(x: Floats, amount: Amount) -> Floats:
    """`x` warped so that it lingers at each multiple of a half, and hurries between them."""
    for _ in range(STUTTER_PASSES if np.any(amount) else 0):
        x = x - STUTTER_STRENGTH * amount * np.sin(4 * np.pi * x) / (4 * np.pi)
    return x


def limit_rate(signal: Floats, fastest: Floats) -> Floats:
    """The signal, left behind wherever it changes by more than `fastest` a tick."""
    allowed = np.cumsum(fastest) * GRID
    risen = np.minimum.accumulate(signal - allowed, -1) + allowed
    return np.maximum.accumulate(risen + allowed, -1) - allowed


class Spring(NamedTuple):
    """A damped spring that is dragged along by a signal."""

    period: float  # ticks of one free swing
    damping: float  # 0 swings for ever, and towards 1 it never overshoots

    @property
    def memory(self) -> int:
        """The samples after which it has come to rest."""
        return len(_response(self)) - 1

    @property
    def lag(self) -> float:
        """The ticks by which it trails a steady change."""
        return self.damping * self.period / np.pi

    def follow(self, signal: Floats) -> Floats:
        """Where it is at each sample of a (G,) signal, from sample `memory` on."""
        return np.convolve(signal, _response(self), "valid")


@cache
def _response(spring: Spring) -> Floats:
    """Weights that add up to 1: how the spring answers a blow, faded to nothing at the end."""
    rate = 2 * np.pi / spring.period
    times = np.arange(0, SPRING_DECAYS / (rate * spring.damping), GRID)
    swings = np.sin(rate * np.sqrt(1 - spring.damping**2) * times)
    response = (
        swings
        * np.exp(-rate * spring.damping * times)
        * smoothstep(times, times[-1], SPRING_FADES * times[-1])
    )
    return response / response.sum()


def delay(signal: Floats, ticks: Amount) -> Floats:
    """A (G,) signal played this much later, or below 0 sooner. Its ends are held."""
    rows = np.arange(len(signal))
    return np.interp(rows - ticks / GRID, rows, signal)


def seeded_random(seed: Amount, name: str, count: int) -> Floats:
    """(..., count) numbers from 0 to 1 that look random, and are the same on every machine."""
    bits = np.asarray(seed).astype(np.uint64)[..., None] << np.uint64(32)
    bits = bits + np.arange(count, dtype=np.uint64) + np.uint64(crc32(name.encode()))
    for _ in range(3):
        bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return (bits >> np.uint64(11)) / 2**53


def derivative(signal: Floats) -> Floats:
    """The signal's change a tick, along the last axis."""
    rates = np.empty(signal.shape)
    rates[..., 1:-1] = (signal[..., 2:] - signal[..., :-2]) / (2 * GRID)
    rates[..., 0], rates[..., -1] = rates[..., 1], rates[..., -2]
    return rates


def sample_spline(signal: Floats, start: float, times: Floats, spacing: float = GRID) -> Floats:
    """Read a signal that begins at `start` at any times, with continuous acceleration."""
    place = clamp((times - start) / spacing, 1, signal.shape[-1] - 3)
    index = place.astype(int)
    u = place - index
    before, after = (1 - u) ** 3 / 6, u**3 / 6
    near = 2 / 3 - u * u + 3 * after
    weights = before, near, 1 - before - near - after, after
    a, b, c, d = (signal.take(index + k - 1, -1) * weight for k, weight in enumerate(weights))
    return a + b + c + d


@cache
def _bell(samples: int) -> Floats:
    """Weights that add up to 1, over so many samples either way."""
    bell = np.hanning(2 * samples + 3)[1:-1]
    return bell / bell.sum()


def _pad(signal: Floats, samples: int) -> Floats:
    """The signal with each end value repeated so many more times."""
    count = signal.shape[-1]
    padded = np.empty((*signal.shape[:-1], count + 2 * samples), signal.dtype)
    padded[..., :samples], padded[..., samples + count :] = signal[..., :1], signal[..., -1:]
    padded[..., samples : samples + count] = signal
    return padded


def gaussian(values: Floats, sigma: float) -> Floats:
    """The values blurred along the first axis, by `sigma` rows.

    Each end is mirrored through itself, so it keeps its place and pace.
    """
    reach = int(np.ceil(GAUSSIAN_REACH * sigma))
    if sigma < MIN_SIGMA or len(values) < 3:
        return values
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    columns = (
        np.convolve(np.pad(each, reach, "reflect", reflect_type="odd"), bell / bell.sum(), "valid")
        for each in values.reshape(len(values), -1).T
    )
    return np.column_stack(list(columns)).reshape(values.shape)


def sample_rows(values: Floats, rows: Floats) -> Floats:
    """The values at fractional rows, carried on in a straight line beyond the ends."""
    whole = np.clip(rows.astype(int), 0, len(values) - 2)
    return values[whole] + ((values[whole + 1] - values[whole]).T * (rows - whole)).T
