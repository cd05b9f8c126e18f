"""What the animator asks for besides the journey: cues at chosen moments, and targets.

All are in the space and units of the plan.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..maths.arrays import Floats

TargetPath = Callable[[Floats], Floats]  # from (T,) times to (T, 3) places


class Pin(NamedTuple):
    """A foot is to land here, now."""

    time: float
    side: int
    place: complex
    yaw: float


class Jump(NamedTuple):
    time: float  # of leaving the ground
    height: float  # that the body rises after that


class Cues(NamedTuple):
    """The one-off events of a shot, which change its plan. Each kind is in order of time."""

    pins: tuple[Pin, ...] = ()
    jumps: tuple[Jump, ...] = ()


class Targets(NamedTuple):
    """What the character looks at and reaches for. They change its pose, and never its plan."""

    look_at: TargetPath | None = None
    left_hand: TargetPath | None = None
    right_hand: TargetPath | None = None

    @property
    def hands(self) -> tuple[TargetPath | None, TargetPath | None]:
        return self.left_hand, self.right_hand


NO_CUES, NO_TARGETS = Cues(), Targets()
