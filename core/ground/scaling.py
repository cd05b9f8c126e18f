"""A character whose scale is animated.

It is planned in a space that grows and shrinks about it, in which it keeps its size. There the
ground closes in on it or spreads, so each footstep drifts just as one on a moving platform does.
"""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import clamp
from ..maths.transforms import Placement
from .platforms import STILL, PlatformSpace
from .raycast import Probe

MIN_SIZE = 0.05  # of its first size: a character that vanishes is planned as if it were this large
MAX_CHANGE = 1.7  # the factor by which a body may change size before planted feet go with it


@dataclass(frozen=True)
class ScaledSpace(PlatformSpace):
    """A platform space, and then a change of size about the body, from the world to the plan."""

    size: Floats  # (frames,) the character's scale, which is 1 on the first frame
    body: Floats  # (frames, 3) the body's place in platform space
    planned: Floats  # (frames, 3) the body's place in the plan's space

    def _scaling_at(self, times: Floats) -> tuple[Floats, Floats, Floats]:
        """`size`, `body` and `planned` at these times."""
        rows = (self.size, *self.body.T, *self.planned.T)
        values = np.stack([np.interp(times, self.times, row) for row in rows], -1)
        return values[..., :1], values[..., 1:4], values[..., 4:]

    def _unscaled(self, points: Floats, times: Floats) -> Floats:
        """Take points from the plan's space to platform space."""
        size, body, planned = self._scaling_at(times)
        return body + (points - planned) * size

    def to_world(self, points: Floats, times: Floats) -> Floats:
        return super().to_world(self._unscaled(points, times), times)

    def to_plan(self, points: Floats, times: Floats) -> Floats:
        size, body, planned = self._scaling_at(times)
        return planned + (super().to_plan(points, times) - body) / size

    def _probes(self, time: float) -> list[Probe]:
        size = float(self._scaling_at(np.array(time))[0][0])
        dx, dy, dz = self._unscaled(np.zeros(3), np.array(time)).tolist()

        def resized(probe: Probe) -> Probe:
            return lambda x, y, top, depth: (
                (probe(x * size + dx, y * size + dy, top * size + dz, depth * size) - dz) / size
            )

        return list(map(resized, super()._probes(time)))

    def drift(
        self, platform: int, seen: float, times: Floats, pivot: Floats
    ) -> tuple[Floats, Floats]:
        point, first = self._unscaled(pivot, np.array(seen)), self._scaling_at(np.array(seen))[0]
        shift, turn = super().drift(platform, seen, times, point)
        size, body, planned = self._scaling_at(times)
        size = clamp(size, first / MAX_CHANGE, first * MAX_CHANGE)
        now = planned + (quat.rotate(turn, point) + shift - body) / size
        return now - quat.rotate(turn, pivot), turn


def find_scaled_space(
    placement: Placement, sizes: Floats, space: PlatformSpace | None, still: Probe
) -> ScaledSpace:
    """The space in which a character that changes size keeps its first size.

    `placement` is in the world, and `sizes` is its scale at each frame, over the first. `space` is
    the platform space if any ground moves, and `still` probes the ground that does not.
    """
    times, zeros = placement.times, np.zeros(len(sizes))
    space = space or PlatformSpace(
        times, zeros, 0 * placement.origin, still, (), STILL + zeros.astype(int), zeros, []
    )
    body, sizes = space.to_plan(placement.origin, times), np.maximum(sizes, MIN_SIZE)
    steps = np.diff(body, axis=0) / (sizes[1:, None] + sizes[:-1, None]) * 2
    return ScaledSpace(
        **vars(space), size=sizes, body=body, planned=np.cumsum([body[0], *steps], 0)
    )
