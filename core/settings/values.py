"""A character's settings at any time, with their keys eased and their variation added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ..maths.arrays import Amount, Floats, Ints
from ..maths.signals import GRID, clamp, seeded_random, smooth, stutter
from .control import DRIFT, JITTER, SEED
from .crouch_and_jump import CROUCH, CROUCHED
from .kinds import Pair, Setting, Stage, Unit
from .movement import SNAP

KEY_EASE = 0.6  # ticks either way, so that even a stepped key does not pop
DRIFT_PERIODS, JITTER_PERIODS = np.array([[7.0, 12.3, 23.0], [0.5, 0.73, 1.2]])  # ticks
# Groups whose drift Snap makes jerky.
SNAPPING = ("torso", "head", "hands", "left_arm", "right_arm")


@dataclass(frozen=True)
class Settings:
    """One character's values for the settings. A setting that is left out is at its default.

    A setting that is keyed or driven has a value for each of `times`, which are evenly spaced.
    """

    values: Mapping[Setting, Amount] = field(default_factory=dict)
    times: Floats = field(default_factory=lambda: np.zeros(1))
    tick: float = 0.294  # seconds
    loop: float = 0  # ticks after which idling and variation repeat; 0 for never
    start: float = 0  # the time of the Start Frame, from which the stride and any waves count
    _eased: dict[Setting, Floats] = field(default_factory=dict, init=False, compare=False)

    def at(self, setting: Setting, times: Floats) -> Amount:
        """A setting at these times, with drift and jitter. One that never changes is one number."""
        value = self._values.get(setting, setting.default)
        if isinstance(value, np.ndarray):
            value = np.interp(times, self.times, self._keyed(setting))
        if not self._varies:
            return value
        for amount, size, periods in (
            (DRIFT, setting.drift, DRIFT_PERIODS),
            (JITTER, setting.jitter, JITTER_PERIODS),
        ):
            if size and self.uses(amount):
                wander = self.waves(setting.path, periods, times)
                if setting.group in SNAPPING and amount is DRIFT:
                    wander = stutter(wander, self.at(SNAP, times))
                value = value + size * self.at(amount, times) * wander
                value = clamp(value, setting.minimum, setting.maximum)
        return value

    def both(self, pair: Pair, times: Floats) -> Floats:
        """The left and the right setting at these times: (2, T), or (2, 1) if neither changes."""
        left, right = (self.at(each, times) for each in pair)
        if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
            return np.array(np.broadcast_arrays(left, right))
        return np.array([[left], [right]], float)

    def by_side(self, pair: Pair, side: Ints, times: Floats) -> Floats:
        """At each time, the value of the left setting where `side` is 0, or else of the right."""
        return np.where(side, self.at(pair[1], times), self.at(pair[0], times))

    def uses(self, *settings: Setting) -> bool:
        """Whether any of these settings is ever off its default."""
        values = ((self.values.get(each, each.default), each.default) for each in settings)
        return any(isinstance(value, np.ndarray) or value != usual for value, usual in values)

    def span(self, setting: Setting) -> tuple[float, float]:
        """Bounds on a setting's value that hold however far its keys have been read."""
        value = self._keyed(setting)
        return (
            (setting.minimum, setting.maximum) if isinstance(value, np.ndarray) else (value, value)
        )

    def waves(
        self, name: str, periods: Floats, times: Floats, rate: Setting | None = None
    ) -> Floats:
        """A wandering signal from -1 to 1, which is the mean of sines with these periods.

        The seed and `name` shift the sines, and the `rate` setting speeds them up.
        """
        speed_up = self._keyed(rate) if rate else 1
        if isinstance(speed_up, np.ndarray):
            gone = (np.cumsum(speed_up) - speed_up[0]) * self._spacing
            gone -= np.interp(self.start, self.times, gone)
            cycles = np.interp(times, self.times, gone)[..., None] / periods
        else:
            rates = speed_up / periods
            if self.loop:
                rates = np.maximum(np.round(rates * self.loop), 1) / self.loop
            cycles = np.asarray(times - self.start)[..., None] * rates
        seed = self._keyed(SEED)
        wave = name, len(periods), bool(rate)
        if isinstance(seed, np.ndarray):  # one seed's waves fade into the next's
            eased = self._ease(_wave_shifts(seed, *wave).T)
            shifts = np.stack([np.interp(times, self.times, row) for row in eased], -1)
        else:
            shifts = _still_wave_shifts(seed, *wave)
        return (np.exp(2j * np.pi * cycles) * shifts).imag.sum(-1) / len(periods)

    def _keyed(self, setting: Setting) -> Amount:
        """A setting's value, or its samples: eased, unless it is one that must be exact."""
        value = self._values.get(setting, setting.default)
        exact = setting.stage in (Stage.JOURNEY, Stage.BLEND) or setting.unit is Unit.SEED
        if exact or not isinstance(value, np.ndarray):
            return value
        if setting not in self._eased:
            self._eased[setting] = self._ease(value)
        return self._eased[setting]

    def _ease(self, values: Floats) -> Floats:
        return smooth(values, KEY_EASE * GRID / self._spacing)

    @cached_property
    def _values(self) -> Mapping[Setting, Amount]:
        """The values with what Crouch adds to them."""
        if not self.uses(CROUCH):
            return self.values
        crouched = (
            (each, self.values.get(each, each.default) + more * self.values[CROUCH])
            for each, more in CROUCHED.items()
        )
        return {**self.values, **{e: clamp(value, e.minimum, e.maximum) for e, value in crouched}}

    @cached_property
    def _varies(self) -> bool:
        return self.uses(DRIFT, JITTER)

    @property
    def _spacing(self) -> float:
        return float(self.times[1] - self.times[0]) if len(self.times) > 1 else GRID


def _wave_shifts(seed: Amount, name: str, count: int, from_seed_zero: bool) -> Floats:
    """(..., count) the phase of each sine of a wave, as a complex number of length 1."""
    turns = seeded_random(seed, name, count) - from_seed_zero * seeded_random(0, name, count)
    return np.exp(2j * np.pi * turns)


_still_wave_shifts = lru_cache(1024)(_wave_shifts)
