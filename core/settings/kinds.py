"""What a setting is, and the kinds that there are."""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from math import degrees, radians
from typing import Any


class Unit(Enum):
    """What a setting is measured in, with the words that the reference page uses for it."""

    FACTOR = "times the natural amount"
    SHARE = "share"
    LEGS = "leg lengths"
    ANGLE = "degrees"
    SPEED = "metres a second"
    CADENCE = "steps a second"
    TURNING = "degrees a second"
    STEPS = "steps"
    SWITCH = "off or on"
    SEED = "whole number"


class Stage(IntEnum):
    """The first stage that reads a setting. Changing it leaves the earlier ones as they are."""

    JOURNEY = 0
    STEPS = 1
    POSE = 2
    BLEND = 3


@dataclass(frozen=True, eq=False)
class Setting:
    """The declaration of one setting: its path, limits, unit and tooltip. Angles are in radians."""

    path: str  # group.name, or the name alone
    default: float
    minimum: float
    maximum: float
    unit: Unit
    tooltip: str
    stage: Stage = Stage.POSE
    title: str = ""  # if its name will not do for a label
    in_presets: bool = True  # or else it belongs to the shot, and not to the way of walking
    drift: float = 0  # how far the most Drift moves it
    jitter: float = 0  # how far the most Jitter moves it

    @property
    def group(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def label(self) -> str:
        return self.title or title_of(self.name)

    @property
    def full_label(self) -> str:
        return f"{title_of(self.group)} > {self.label}" if self.group else self.label

    def shown(self, value: float) -> float:
        """A value as panels and files give it, which for an angle is in degrees."""
        return degrees(value) if self.unit is Unit.ANGLE else value

    def from_shown(self, value: float) -> float:
        """The value that a number from a panel or a file stands for."""
        return radians(value) if self.unit is Unit.ANGLE else value


Pair = tuple[Setting, Setting]  # left, right


def title_of(name: str) -> str:
    return name.replace("_", " ").title()


def factor(path: str, minimum: float, maximum: float, tooltip: str, **more: Any) -> Setting:
    """A setting that multiplies the natural amount, and so is 1 by default."""
    return Setting(path, 1, minimum, maximum, Unit.FACTOR, tooltip, **more)


def share(path: str, default: float, tooltip: str, **more: Any) -> Setting:
    """A setting from 0 to 1."""
    return Setting(path, default, 0, 1, Unit.SHARE, tooltip, **more)


def angle(
    path: str, default: float, minimum: float, maximum: float, tooltip: str, **more: Any
) -> Setting:
    """An angle setting. Its default, limits, drift and jitter are all given here in degrees."""
    more |= {name: radians(more[name]) for name in ("drift", "jitter") if name in more}
    minimum, default, maximum = map(radians, (minimum, default, maximum))
    return Setting(path, default, minimum, maximum, Unit.ANGLE, tooltip, **more)


def seed(path: str, tooltip: str) -> Setting:
    """A setting that is a whole number for seeding randomness."""
    return Setting(path, 0, 0, 1_000_000, Unit.SEED, tooltip, Stage.STEPS, in_presets=False)


def sided(setting: Setting) -> Pair:
    """A left and a right copy of a setting, in whose path and tooltip `{}` stands for the side."""
    left, right = (
        replace(setting, path=setting.path.format(side), tooltip=setting.tooltip.format(side))
        for side in ("left", "right")
    )
    return left, right
