"""What a character looks at and reaches for, in the space and units of the plan."""

from collections.abc import Callable
from typing import NamedTuple

from ..maths.arrays import Floats

TargetPath = Callable[[Floats], Floats]  # from (T,) times to (T, 3) places


class Targets(NamedTuple):
    """Where each target is over time. Targets change a pose, and never a plan."""

    look_at: TargetPath | None = None
    left_hand: TargetPath | None = None
    right_hand: TargetPath | None = None

    @property
    def hands(self) -> tuple[TargetPath | None, TargetPath | None]:
        return self.left_hand, self.right_hand


NO_TARGETS = Targets()
