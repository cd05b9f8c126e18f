"""What the animator asks for besides the journey: cues at chosen moments, and targets.

All are in the space and units of the plan.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..maths.arrays import Floats

TargetPath = Callable[[Floats], Floats]  # from (T,) times to (T, 3) places


class Pin(NamedTuple):
    """A place and a time at which the animator wants a foot to land."""

    time: float
    side: int  # 0 left, 1 right
    place: complex  # x + iy
    yaw: float


class Jump(NamedTuple):
    """A jump that the animator has asked for."""

    time: float  # of leaving the ground
    height: float  # by which the body rises after leaving the ground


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
