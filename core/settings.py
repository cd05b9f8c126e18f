"""Every setting, declared once. The properties, panels and reference page come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from math import radians

import numpy as np

from .arrays import Amount, Floats


class Unit(Enum):
    FACTOR = "times the natural amount"
    SHARE = "share"
    LEGS = "leg lengths"
    ANGLE = "degrees (radians in scripts)"
    SPEED = "metres a second"


class Stage(IntEnum):
    """The first stage that reads a setting. Changing it leaves the earlier ones as they are."""

    JOURNEY = 0
    STEPS = 1
    POSE = 2


@dataclass(frozen=True, eq=False)
class Setting:
    path: str  # group.name, or the name alone
    default: float
    least: float
    most: float
    unit: Unit
    tooltip: str
    stage: Stage = Stage.POSE

    @property
    def group(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


WEIGHT = Setting(
    "weight", 1, 0, 1, Unit.SHARE, "0 is the pose without Footfall and 1 is all Footfall"
)
SIMULATED_SPEED = Setting(
    "movement.simulated_speed",
    1.3,
    0,
    12,
    Unit.SPEED,
    "How fast a character with no journey walks on the spot. 0 stands",
    Stage.JOURNEY,
)
MOVE_DIRECTION = Setting(
    "movement.move_direction",
    0,
    radians(-360),
    radians(360),
    Unit.ANGLE,
    "Which way a character on the spot walks: 0 ahead, 90 to its right, 180 backwards",
    Stage.JOURNEY,
)
STEP_LENGTH = Setting(
    "legs.step_length",
    1,
    0.5,
    1.4,
    Unit.FACTOR,
    "Longer, slower steps or shorter, quicker ones at the same speed",
    Stage.STEPS,
)
STEP_HEIGHT = Setting(
    "legs.step_height", 1, 0, 4, Unit.FACTOR, "How high each foot is lifted as it swings"
)
STEP_WIDTH = Setting(
    "legs.step_width", 1, 0.7, 3, Unit.FACTOR, "How far apart the feet land", Stage.STEPS
)
TOE_OUT = Setting(
    "legs.toe_out",
    radians(7),
    radians(-20),
    radians(40),
    Unit.ANGLE,
    "How far the feet point outwards",
    Stage.STEPS,
)
HEEL_STRIKE = Setting(
    "legs.heel_strike", 1, 0, 1.6, Unit.FACTOR, "How high the toes are as the heel lands"
)
BOB = Setting("pelvis.bob", 1, 0, 3, Unit.FACTOR, "How far the hips rise and fall with each step")
SWAY = Setting("pelvis.sway", 1, 0, 3, Unit.FACTOR, "How far the hips shift over the standing foot")
SURGE = Setting(
    "pelvis.surge", 1, 0, 3, Unit.FACTOR, "How much the hips speed up and slow down in each step"
)
PELVIS_TWIST = Setting(
    "pelvis.twist", 1, 0, 3, Unit.FACTOR, "How far the hips turn with the leading leg"
)
PELVIS_ROLL = Setting(
    "pelvis.roll", 1, 0, 3, Unit.FACTOR, "How far the hip drops on the side of the swinging leg"
)
LEAN = Setting(
    "torso.lean",
    0,
    radians(-20),
    radians(45),
    Unit.ANGLE,
    "Forward lean, on top of the lean that comes with speed",
)
TORSO_TWIST = Setting(
    "torso.twist", 1, 0, 4, Unit.FACTOR, "How far the shoulders turn against the hips"
)
ARM_SWING = Setting("arms.swing", 1, 0, 3, Unit.FACTOR, "How far the arms swing")
ARM_SPREAD = Setting(
    "arms.spread",
    0,
    radians(-10),
    radians(60),
    Unit.ANGLE,
    "How far the arms are held out, beyond what clears the body",
)
ELBOW_BEND = Setting(
    "arms.elbow_bend",
    0,
    radians(-30),
    radians(90),
    Unit.ANGLE,
    "Bend of the elbows, on top of the bend that comes with speed",
)
STEADINESS = Setting(
    "head.steadiness",
    0.85,
    0,
    1,
    Unit.SHARE,
    "1 holds the head level and facing the way ahead. 0 lets it move with the chest",
)
MAX_STEP = Setting(
    "ground.max_step",
    0.48,
    0.05,
    1,
    Unit.LEGS,
    "The highest ledge that counts as ground, in leg lengths. Higher things are not climbed",
    Stage.STEPS,
)
LOOK_DOWN = Setting(
    "ground.look_down",
    3,
    0,
    20,
    Unit.LEGS,
    "How far below its soles the character looks for a floor at the start, in leg lengths",
    Stage.STEPS,
)
LOOK_UP = Setting(
    "ground.look_up",
    1.5,
    0,
    20,
    Unit.LEGS,
    "How far above its soles it then looks, if there is none below, in leg lengths",
    Stage.STEPS,
)
HIP_TILT = Setting(
    "ground.hip_tilt",
    radians(6),
    0,
    radians(20),
    Unit.ANGLE,
    "The most that the hips tilt when one foot stands higher than the other",
)

SETTINGS = tuple(each for each in globals().values() if isinstance(each, Setting))
GROUPS = {
    group: tuple(each for each in SETTINGS if each.group == group)
    for group in dict.fromkeys(each.group for each in SETTINGS)
}


@dataclass(frozen=True)
class Settings:
    """A character's values. One that is keyed or driven has a value for each of `times`."""

    values: Mapping[Setting, Amount] = field(default_factory=dict)
    times: Floats = field(default_factory=lambda: np.zeros(1))

    def at(self, setting: Setting, times: Floats) -> Amount:
        value = self.values.get(setting, setting.default)
        return np.interp(times, self.times, value) if isinstance(value, np.ndarray) else value
