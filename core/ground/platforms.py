"""Ground that moves.

The journey is planned in a space that travels and turns with whatever the character is over, and
stays upright. There that ground is level and still, and one who is carried stands. What is left of
each footstep's own motion, such as a deck's roll, is added to that foot afterwards.
"""

from cmath import rect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import UP, Bools, Floats, Ints
from ..maths.signals import GRID, lerp, smooth, smoothstep
from ..maths.transforms import Placement
from ..settings import Settings
from ..settings.steps import MAX_STEP
from .raycast import Probe, first_floor, no_ground, surface

STILL = -1  # in place of a deck's number
FLUSH = 0.004  # a deck this near the top surface is the one that is stood on
HANDOVER = 1.0  # ticks either way in which a walker takes up a new deck's motion
STRADDLES = 3.0  # ticks for which a foot may stay on one while the body is over another
ROCKS = np.cos(np.radians(25))  # tilted less than this, a deck is taken to be level at rest
WALKING = 0.02, 0.1  # speeds between which a handover goes from sudden to gradual


@dataclass(frozen=True)
class MovingPlatform:
    """Something rigid that moves."""

    placement: Placement
    near: Bools  # at each frame, whether it is near enough to the body to matter
    # How far a ray goes, from a point along a direction within a length in its own space, or NaN.
    cast: Callable[[Sequence[float], Sequence[float], float], float]
    resized: Bools  # at each frame, whether it is no longer of the size that it is taken to be

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        known = self.placement
        origin, rotation = (
            np.stack([np.interp(times, known.times, row) for row in each.T], -1)
            for each in (known.origin, known.rotation)
        )
        return origin, quat.unit(rotation)

    def probe(self, origin: Floats, matrix: Floats) -> Probe:
        """As it would be with this place and these axes."""
        (ox, oy, oz), axes, cast = origin.tolist(), matrix.T.tolist(), self.cast
        down = [-axis[2] for axis in axes]

        def probe(x: float, y: float, top: float, depth: float) -> float:
            x, y, z = x - ox, y - oy, top - oz
            return top - cast([a * x + b * y + c * z for a, b, c in axes], down, depth)

        return probe


class Visit(NamedTuple):
    """A time on one deck, and where that lies meanwhile in the plan's space."""

    platform: int
    start: float
    end: float
    origin: Floats
    rotation: Floats


@dataclass(frozen=True)
class PlatformSpace:
    """From the plan's space to the world, at each frame: a turn about Z and then a shift."""

    times: Floats
    turn: Floats
    shift: Floats  # (frames, 3)
    still: Probe  # in the world
    platforms: Sequence[MovingPlatform]
    over: Ints  # (frames,) the deck that the body is over
    walking: Floats  # (frames,) 0 to 1
    visits: list[Visit]

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """The shift and the rotation."""
        turn, *shift = (np.interp(times, self.times, row) for row in (self.turn, *self.shift.T))
        return np.stack(shift, -1), quat.about_axis(quat.Z, turn)

    def to_world(self, points: Floats, times: Floats) -> Floats:
        shift, rotation = self.at(times)
        return quat.rotate(rotation, points) + shift

    def to_plan(self, points: Floats, times: Floats) -> Floats:
        shift, rotation = self.at(times)
        return quat.rotate(quat.inverse(rotation), points - shift)

    def place(self, world: Placement) -> Placement:
        rotation = quat.multiply(quat.inverse(self.at(world.times)[1]), world.rotation)
        return Placement(world.times, self.to_plan(world.origin, world.times), rotation)

    def probe_at(self, time: float) -> Probe:
        """In the plan's space."""
        return _highest(self._probes(time))

    def platform_under(self, points: Floats, time: float, within: float) -> int:
        """Whichever bears most of these points of the plan's space."""
        probes = self._probes(time)
        ground = _highest(probes)
        found = [
            _bearer(probes[:-1], x, y, top)
            for x, y, z in points.tolist()
            if not isnan(top := ground(x, y, z + within, 2 * within))
        ]
        return max(found, key=found.count, default=STILL)

    def visit_to(self, platform: int, time: float) -> Visit | None:
        near = (
            (off, number)
            for number, each in enumerate(self.visits)
            if each.platform == platform
            and (off := max(each.start - time, time - each.end)) < STRADDLES
        )
        return self.visits[nearest[1]] if (nearest := min(near, default=None)) else None

    def span(self, platform: int, time: float) -> tuple[float, float]:
        """From when to when a foot that was put on this deck then goes on following it."""
        now = min(int(np.searchsorted(self.times, time)), len(self.times) - 1)
        others, ends = np.flatnonzero(self.over != platform), []
        for way, beyond in ((-1, others[others <= now][::-1]), (1, others[others >= now])):
            last = beyond[0] - way * (beyond[0] != now) if len(beyond) else None
            ends.append(
                way * np.inf
                if last is None
                else self.times[last] + way * STRADDLES * self.walking[last]
            )
        return min(ends[0], time), max(ends[1], time)

    def drift(
        self, platform: int, seen: float, times: Floats, pivot: Floats
    ) -> tuple[Floats, Floats]:
        """The shift and rotation, in the plan's space, of a footstep planned on a deck then.

        They are exact for the `pivot`, and for any other point unless the character changes size.
        """
        (planned, rotation), (origin, turned) = (
            self._planned(platform, seen),
            self._really(platform, times),
        )
        turned = quat.multiply(turned, quat.inverse(rotation))
        return origin - quat.rotate(turned, planned), turned

    def _really(self, platform: int, times: Floats) -> tuple[Floats, Floats]:
        shift, rotation = self.at(times)
        origin, turned = (
            self.platforms[platform].at(times) if platform != STILL else (0 * shift, quat.IDENTITY)
        )
        back = quat.inverse(rotation)
        return quat.rotate(back, origin - shift), quat.multiply(back, turned)

    def _planned(self, platform: int, time: float) -> tuple[Floats, Floats]:
        visit = self.visit_to(platform, time)
        return (visit.origin, visit.rotation) if visit else self._really(platform, np.array(time))

    def _probes(self, time: float) -> list[Probe]:
        """One for each deck, and then the still ground's."""
        frame, probes = min(int(self.times.searchsorted(time)), len(self.times) - 1), []
        for number, platform in enumerate(self.platforms):
            origin, rotation = self._planned(number, time) if platform.near[frame] else (UP, None)
            probes.append(
                no_ground if rotation is None else platform.probe(origin, quat.to_matrix(rotation))
            )
        turn, dx, dy, dz = (
            float(np.interp(time, self.times, row)) for row in (self.turn, *self.shift.T)
        )
        still, spin = self.still, rect(1, turn)

        def probe(x: float, y: float, top: float, depth: float) -> float:
            place = complex(x, y) * spin
            return still(place.real + dx, place.imag + dy, top + dz, depth) - dz

        return [*probes, probe]


def find_platform_space(
    placement: Placement, still: Probe, platforms: Sequence[MovingPlatform], settings: Settings
) -> PlatformSpace:
    times, spacing = placement.times, float(placement.times[1] - placement.times[0])
    over, floor = _supports(placement, still, platforms, settings)
    under, radius = np.column_stack([placement.origin[:, :2], floor]), HANDOVER * GRID / spacing
    edges = [0, *(np.flatnonzero(np.diff(over)) + 1).tolist(), len(times)]
    runs = [(first, stop) for first, stop in pairwise(edges) if over[first] != STILL]
    settled = [min(first + round(HANDOVER / spacing) + 1, stop - 1) for first, stop in runs]

    # How each visit's deck would carry the body from each frame to the next: x, y, z and yaw.
    carries, shares = (
        np.zeros((len(runs), len(times) - 1, 4)),
        np.zeros((len(runs), len(times) - 1)),
    )
    poses = []
    for carry, share, (first, stop), frame in zip(carries, shares, runs, settled, strict=True):
        world = platforms[over[first]].placement
        local = quat.rotate(quat.inverse(world.rotation), under - world.origin)
        level = _levelled(world.rotation, frame)
        turn = quat.multiply(level[1:], quat.inverse(level[:-1]))
        carry[:, :3] = np.diff(under, axis=0) - quat.rotate(level[1:], np.diff(local, axis=0))
        carry[:, 3], share[first:stop] = 2 * np.arctan2(turn[:, 3], turn[:, 0]), 1
        poses.append((under[frame] - quat.rotate(level[frame], local[frame]), level[frame]))
    own = np.diff(under, axis=0) - np.einsum("dt,dtk->tk", shares, carries[..., :3])
    walking = smoothstep(smooth(np.hypot(own[:, 0], own[:, 1]) / spacing, radius), *WALKING)
    if runs:
        shares = lerp(shares, smooth(shares, radius), walking)
    carried = np.einsum("dt,dtk->tk", shares, carries)
    # A lift that comes up through the floor takes over between two frames.
    carried[:, 2] += own[:, 2] * (over[1:] != over[:-1]) * (1 - walking)

    turn = np.append(0, np.cumsum(carried[:, 3]))
    back, point = np.exp(-1j * turn), under[:-1, 0] + 1j * under[:-1, 1]
    moved = (point + carried[:, 0] + 1j * carried[:, 1]) * back[1:] - point * back[:-1]
    flat = np.append(0, np.cumsum(moved)) / back
    shift = np.column_stack([flat.real, flat.imag, np.append(0, np.cumsum(carried[:, 2]))])
    visits = []
    for (first, stop), frame, (origin, rotation) in zip(runs, settled, poses, strict=True):
        to_plan, start = quat.about_axis(quat.Z, -turn[frame]), times[first] if first else -np.inf
        origin, rotation = (
            quat.rotate(to_plan, origin - shift[frame]),
            quat.multiply(to_plan, rotation),
        )
        visits.append(Visit(int(over[first]), start, times[stop - 1], origin, rotation))
    return PlatformSpace(
        times, turn, shift, still, platforms, over, np.append(walking, walking[-1]), visits
    )


def _levelled(rotations: Floats, frame: int) -> Floats:
    """With no roll or pitch, unless it is far from level at this frame and keeps that tilt."""
    uprights = quat.to_matrix(rotations[frame])[2]
    axis = int(np.abs(uprights).argmax())
    up = np.eye(3)[axis] * np.sign(uprights[axis]) if abs(uprights[axis]) > ROCKS else uprights
    tilted = quat.rotate(rotations, up)
    return quat.multiply(quat.rotation_between(tilted, UP), rotations)


def _supports(
    placement: Placement, still: Probe, platforms: Sequence[MovingPlatform], settings: Settings
) -> tuple[Ints, Floats]:
    """At each frame, the deck that the body is over, and the height of its surface."""
    over, times = [], placement.times
    floor: list[float] = []
    reaches = settings.at(MAX_STEP, times) + 0 * times
    axes = [quat.to_matrix(platform.placement.rotation) for platform in platforms]
    for frame, (x, y, z, reach) in enumerate(np.column_stack([placement.origin, reaches]).tolist()):
        probes = [
            platform.probe(platform.placement.origin[frame], matrices[frame])
            if platform.near[frame]
            else no_ground
            for platform, matrices in zip(platforms, axes, strict=True)
        ]
        world = _highest([still, *probes])
        last = floor[-1] if floor else first_floor(world, [x, y, z], settings, times[frame])
        looks = (surface(world, x, y, near, reach) for near in (last, z))
        height = next((each for each in looks if not isnan(each)), last)
        over.append(_bearer(probes, x, y, height))
        floor.append(height)
    return np.array(over), np.array(floor)


def _bearer(platforms: list[Probe], x: float, y: float, height: float) -> int:
    bearing = (
        k for k, probe in enumerate(platforms) if not isnan(probe(x, y, height + FLUSH, 2 * FLUSH))
    )
    return next(bearing, STILL)


def _highest(probes: list[Probe]) -> Probe:
    probes = [each for each in probes if each is not no_ground]

    def probe(x: float, y: float, top: float, depth: float) -> float:
        found = (height for each in probes if not isnan(height := each(x, y, top, depth)))
        return max(found, default=np.nan)

    return probe
