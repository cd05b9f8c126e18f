"""Styles: named differences from a character's own settings, mixed by weight."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from ..maths.arrays import Amount, Floats
from ..maths.signals import clamp, seeded_random, smoothstep
from . import IN_PRESETS, Setting
from .control import STYLE_SEED, STYLE_VARIATION
from .kinds import Stage, Unit

IN_STYLES = tuple(
    each for each in IN_PRESETS if each.stage is not Stage.JOURNEY and each.unit is not Unit.SWITCH
)
PARTS = ("legs", "pelvis", "torso", "arms", "head")
SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda u: u,
    "smooth": smoothstep,
    "ease_in": lambda u: u * u,
    "ease_out": lambda u: u * (2 - u),
}
MAX_ONSET = 0.9  # the highest weight at which a response may begin
STEEPEST = 6  # the slope that full Snap gives the middle of a straight response
MAX_STRAY = 0.6  # of a weight, either way, at full Variation
MIN_CHANGE = 1e-5  # of a setting's range: a smaller difference is no change
_PART_OF = {"pelvis": "pelvis", "head": "head"}
_PART_OF |= dict.fromkeys(("torso", "idle", "balance", "overlap"), "torso")
_PART_OF |= dict.fromkeys(("arms", "left_arm", "right_arm", "hands"), "arms")


@dataclass(frozen=True)
class Response:
    """How much of a style a weight brings: none at 0, all at 1, and never less for more."""

    shape: str = "linear"  # a key of SHAPES
    onset: float = 0  # the weight up to which none of the style shows
    snap: float = 0  # from 0 to 1, how much the middle is steepened

    def __call__(self, weight: Amount) -> Floats:
        u = SHAPES[self.shape](clamp((weight - self.onset) / (1 - self.onset), 0, 1))
        power = 1 + (STEEPEST - 1) * self.snap
        return u**power / (u**power + (1 - u) ** power)


@dataclass(frozen=True)
class Style:
    """A named set of changes to settings, and how a weight brings them in."""

    name: str
    changes: Mapping[Setting, float]  # what the whole style adds to each setting
    response: Response = Response()
    parts: Mapping[str, Response] = field(default_factory=dict)  # for parts with their own response

    def shares(self, weight: Amount, values: Mapping[Setting, Amount]) -> dict[str, Floats]:
        """How much of the style each part of the body takes on at this weight."""
        variation, seed = (values.get(each, 0) for each in (STYLE_VARIATION, STYLE_SEED))
        strays = np.moveaxis(2 * seeded_random(seed, self.name, len(PARTS)) - 1, -1, 0)
        return {
            part: self.parts.get(part, self.response)(weight * (1 + MAX_STRAY * variation * stray))
            for part, stray in zip(PARTS, strays, strict=True)
        }


def style_part_of(setting: Setting) -> str:
    """Which of PARTS a setting belongs to."""
    return _PART_OF.get(setting.group, "legs")


def differences(
    own: Mapping[Setting, float], styled: Mapping[Setting, float]
) -> dict[Setting, float]:
    """The changes that a style needs in order to turn the `own` values into the `styled` ones."""
    changes = ((each, styled[each] - own[each]) for each in IN_STYLES)
    return {
        each: by for each, by in changes if abs(by) > MIN_CHANGE * (each.maximum - each.minimum)
    }


def mix_styles(
    values: Mapping[Setting, Amount], weighted: Sequence[tuple[Style, Amount]]
) -> dict[Setting, Amount]:
    """The values with each style's changes added by its weight, and kept within their limits."""
    mixed, changed = dict(values), set[Setting]()
    for style, weight in weighted:
        if isinstance(weight, np.ndarray) or weight:
            shares = style.shares(weight, values)
            for each, by in style.changes.items():
                mixed[each] = mixed.get(each, each.default) + by * shares[style_part_of(each)]
            changed.update(style.changes)
    return mixed | {each: clamp(mixed[each], each.minimum, each.maximum) for each in changed}


def conflicts(styles: Sequence[Style]) -> list[tuple[str, str, list[Setting]]]:
    """Each two styles that pull some settings opposite ways, with those settings."""
    pairs = (
        (
            a.name,
            b.name,
            [each for each, by in a.changes.items() if by * b.changes.get(each, 0) < 0],
        )
        for a, b in combinations(styles, 2)
    )
    return [pair for pair in pairs if pair[2]]
