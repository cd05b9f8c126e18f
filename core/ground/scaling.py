"""A character whose scale is animated.

It is planned in a space that grows and shrinks about it, in which it keeps its size. There the
ground closes in on it or spreads, so each footstep drifts just as one on a moving deck does.
"""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import clamp
from ..maths.transforms import Placement
from .platforms import STILL, PlatformSpace
from .raycast import Probe

MIN_SIZE = 0.05  # of its first size. One that vanishes is planned as if it were this large
MAX_CHANGE = 1.7  # the factor by which it may grow or shrink before planted feet go with it


@dataclass(frozen=True)
class ScaledSpace(PlatformSpace):
    """A ride, and then a change of size about the body, between the world and the plan's space."""

    size: Floats  # (frames,) 1 at the first
    body: Floats  # (frames, 3) in the ride's own space
    planned: Floats  # (frames, 3) the same in the plan's

    def _about(self, times: Floats) -> tuple[Floats, Floats, Floats]:
        rows = (self.size, *self.body.T, *self.planned.T)
        values = np.stack([np.interp(times, self.times, row) for row in rows], -1)
        return values[..., :1], values[..., 1:4], values[..., 4:]

    def _unscaled(self, points: Floats, times: Floats) -> Floats:
        size, body, planned = self._about(times)
        return body + (points - planned) * size

    def to_world(self, points: Floats, times: Floats) -> Floats:
        return super().to_world(self._unscaled(points, times), times)

    def to_plan(self, points: Floats, times: Floats) -> Floats:
        size, body, planned = self._about(times)
        return planned + (super().to_plan(points, times) - body) / size

    def _probes(self, time: float) -> list[Probe]:
        size = float(self._about(np.array(time))[0][0])
        dx, dy, dz = self._unscaled(np.zeros(3), np.array(time)).tolist()

        def resized(probe: Probe) -> Probe:
            return lambda x, y, top, depth: (
                (probe(x * size + dx, y * size + dy, top * size + dz, depth * size) - dz) / size
            )

        return list(map(resized, super()._probes(time)))

    def drift(
        self, platform: int, seen: float, times: Floats, pivot: Floats
    ) -> tuple[Floats, Floats]:
        point, first = self._unscaled(pivot, np.array(seen)), self._about(np.array(seen))[0]
        shift, turn = super().drift(platform, seen, times, point)
        size, body, planned = self._about(times)
        size = clamp(size, first / MAX_CHANGE, first * MAX_CHANGE)
        now = planned + (quat.rotate(turn, point) + shift - body) / size
        return now - quat.rotate(turn, pivot), turn


def find_scaled_space(
    placement: Placement, sizes: Floats, space: PlatformSpace | None, still: Probe
) -> ScaledSpace:
    """`placement` is in the world, and `sizes` is its scale at each frame, over the first."""
    times, none = placement.times, np.zeros(len(sizes))
    space = space or PlatformSpace(
        times, none, 0 * placement.origin, still, (), STILL + none.astype(int), none, []
    )
    body, sizes = space.to_plan(placement.origin, times), np.maximum(sizes, MIN_SIZE)
    steps = np.diff(body, axis=0) / (sizes[1:, None] + sizes[:-1, None]) * 2
    return ScaledSpace(
        **vars(space), size=sizes, body=body, planned=np.cumsum([body[0], *steps], 0)
    )
