"""Ground that moves.

The journey is planned in a space that travels and turns with whatever the character is over, and
stays upright. There that ground is level and still, and one who is carried stands. What is left of
each footstep's own motion, such as a ship's roll, is added to that foot afterwards.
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

STILL = -1  # in place of a platform's number, for ground that does not move
FLUSH = 0.004  # legs: a platform this near the top surface is the one that is stood on
HANDOVER = 1.0  # ticks either way in which a walker takes up a new platform's motion
STRADDLES = 3.0  # ticks for which a foot may stay on a platform that the body has left
ROCKS = np.cos(np.radians(25))  # a platform tilted less than this is taken to be level at rest
WALKING = 0.02, 0.1  # speeds between which a handover goes from sudden to gradual


@dataclass(frozen=True)
class MovingPlatform:
    """A rigid piece of ground that moves."""

    placement: Placement
    near: Bools  # at each frame, whether it is near enough to the body to matter
    # How far a ray goes, from a point along a direction within a length in its own space, or NaN.
    cast: Callable[[Sequence[float], Sequence[float], float], float]
    resized: Bools  # at each frame, whether it is no longer of the size that it is taken to be

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """The platform's origin and rotation in the world at these times."""
        known = self.placement
        origin, rotation = (
            np.stack([np.interp(times, known.times, row) for row in each.T], -1)
            for each in (known.origin, known.rotation)
        )
        return origin, quat.unit(rotation)

    def probe(self, origin: Floats, matrix: Floats) -> Probe:
        """A probe of the platform as it would be with this origin and these axes."""
        (ox, oy, oz), axes, cast = origin.tolist(), matrix.T.tolist(), self.cast
        down = [-axis[2] for axis in axes]

        def probe(x: float, y: float, top: float, depth: float) -> float:
            x, y, z = x - ox, y - oy, top - oz
            return top - cast([a * x + b * y + c * z for a, b, c in axes], down, depth)

        return probe


class Visit(NamedTuple):
    """A spell on one platform, and where the platform lies meanwhile in the plan's space."""

    platform: int
    start: float
    end: float
    origin: Floats
    rotation: Floats


@dataclass(frozen=True)
class PlatformSpace:
    """The space that travels with the platforms under the body, in which the steps are planned.

    From it to the world, at each frame, is a turn about Z and then a shift.
    """

    times: Floats
    turn: Floats
    shift: Floats  # (frames, 3)
    still: Probe  # of the ground that does not move, in the world
    platforms: Sequence[MovingPlatform]
    over: Ints  # (frames,) the platform that the body is over, or `STILL`
    walking: Floats  # (frames,) from 0, only carried, to 1, moving over the ground
    visits: list[Visit]

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """The shift and the rotation from the plan's space to the world at these times."""
        turn, *shift = (np.interp(times, self.times, row) for row in (self.turn, *self.shift.T))
        return np.stack(shift, -1), quat.about_axis(quat.Z, turn)

    def to_world(self, points: Floats, times: Floats) -> Floats:
        shift, rotation = self.at(times)
        return quat.rotate(rotation, points) + shift

    def to_plan(self, points: Floats, times: Floats) -> Floats:
        shift, rotation = self.at(times)
        return quat.rotate(quat.inverse(rotation), points - shift)

    def place(self, world: Placement) -> Placement:
        """Take a placement from the world to the plan's space."""
        rotation = quat.multiply(quat.inverse(self.at(world.times)[1]), world.rotation)
        return Placement(world.times, self.to_plan(world.origin, world.times), rotation)

    def probe_at(self, time: float) -> Probe:
        """A probe of all the ground at this time, in the plan's space."""
        return _highest_of(self._probes(time))

    def platform_under(self, points: Floats, time: float, within: float) -> int:
        """The platform that bears most of these points of the plan's space, or `STILL`."""
        probes = self._probes(time)
        ground = _highest_of(probes)
        found = [
            _platform_at(probes[:-1], x, y, top)
            for x, y, z in points.tolist()
            if not isnan(top := ground(x, y, z + within, 2 * within))
        ]
        return max(found, key=found.count, default=STILL)

    def visit_to(self, platform: int, time: float) -> Visit | None:
        """The visit to this platform that is nearest in time, if one is within `STRADDLES`."""
        near = (
            (off, number)
            for number, each in enumerate(self.visits)
            if each.platform == platform
            and (off := max(each.start - time, time - each.end)) < STRADDLES
        )
        return self.visits[nearest[1]] if (nearest := min(near, default=None)) else None

    def span(self, platform: int, time: float) -> tuple[float, float]:
        """From when to when a foot that was put on this platform at `time` follows it."""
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
        """The shift and rotation, in the plan's space, of a footstep planned at the time `seen`.

        They are exact for the `pivot`, and for any other point unless the character changes size.
        """
        (planned, rotation), (origin, turned) = (
            self._planned_pose(platform, seen),
            self._true_pose(platform, times),
        )
        turned = quat.multiply(turned, quat.inverse(rotation))
        return origin - quat.rotate(turned, planned), turned

    def _true_pose(self, platform: int, times: Floats) -> tuple[Floats, Floats]:
        """A platform's true origin and rotation in the plan's space."""
        shift, rotation = self.at(times)
        origin, turned = (
            self.platforms[platform].at(times) if platform != STILL else (0 * shift, quat.IDENTITY)
        )
        back = quat.inverse(rotation)
        return quat.rotate(back, origin - shift), quat.multiply(back, turned)

    def _planned_pose(self, platform: int, time: float) -> tuple[Floats, Floats]:
        """The origin and rotation that the plan takes a platform to have: fixed, in a visit."""
        visit = self.visit_to(platform, time)
        return (
            (visit.origin, visit.rotation) if visit else self._true_pose(platform, np.array(time))
        )

    def _probes(self, time: float) -> list[Probe]:
        """A probe for each platform and then one for the still ground, in the plan's space."""
        frame, probes = min(int(self.times.searchsorted(time)), len(self.times) - 1), []
        for number, platform in enumerate(self.platforms):
            origin, rotation = (
                self._planned_pose(number, time) if platform.near[frame] else (UP, None)
            )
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


class _Spell(NamedTuple):
    """A run of frames over one platform."""

    platform: int
    first: int
    stop: int
    settled: int  # the frame by which the body has taken up the platform's motion


def find_platform_space(
    placement: Placement, still: Probe, platforms: Sequence[MovingPlatform], settings: Settings
) -> PlatformSpace:
    """The space that goes with whichever platform the body is over, at each frame.

    `placement` is the body's in the world, and `still` probes the ground that does not move.
    """
    times, spacing = placement.times, float(placement.times[1] - placement.times[0])
    over, floor = _supports(placement, still, platforms, settings)
    under = np.column_stack([placement.origin[:, :2], floor])
    edges = [0, *(np.flatnonzero(np.diff(over)) + 1).tolist(), len(times)]
    spells = [
        _Spell(int(over[first]), first, stop, min(first + round(HANDOVER / spacing) + 1, stop - 1))
        for first, stop in pairwise(edges)
        if over[first] != STILL
    ]
    carries, shares, poses = _platform_motions(platforms, spells, under)
    carried, walking = _hand_over(carries, shares, under, over, spacing)
    turn, shift = _accumulate(carried, under)
    visits = []
    for spell, (origin, rotation) in zip(spells, poses, strict=True):
        to_plan = quat.about_axis(quat.Z, -turn[spell.settled])
        origin = quat.rotate(to_plan, origin - shift[spell.settled])
        start, end = times[spell.first] if spell.first else -np.inf, times[spell.stop - 1]
        visits.append(Visit(spell.platform, start, end, origin, quat.multiply(to_plan, rotation)))
    return PlatformSpace(
        times, turn, shift, still, platforms, over, np.append(walking, walking[-1]), visits
    )


def _platform_motions(
    platforms: Sequence[MovingPlatform], spells: list[_Spell], under: Floats
) -> tuple[Floats, Floats, list[tuple[Floats, Floats]]]:
    """How each spell's platform would carry the point `under` the body from frame to frame.

    Returns those moves, as (spells, frames - 1, 4) of x, y, z and yaw; (spells, frames - 1) of 1
    during each spell; and each platform's levelled origin and rotation on its `settled` frame.
    """
    shares = np.zeros((len(spells), len(under) - 1))
    carries, poses = np.zeros((*shares.shape, 4)), []
    for carry, share, spell in zip(carries, shares, spells, strict=True):
        world, frame = platforms[spell.platform].placement, spell.settled
        local = quat.rotate(quat.inverse(world.rotation), under - world.origin)
        level = _levelled(world.rotation, frame)
        turn = quat.multiply(level[1:], quat.inverse(level[:-1]))
        carry[:, :3] = np.diff(under, axis=0) - quat.rotate(level[1:], np.diff(local, axis=0))
        carry[:, 3], share[spell.first : spell.stop] = 2 * np.arctan2(turn[:, 3], turn[:, 0]), 1
        poses.append((under[frame] - quat.rotate(level[frame], local[frame]), level[frame]))
    return carries, shares, poses


def _hand_over(
    carries: Floats, shares: Floats, under: Floats, over: Ints, spacing: float
) -> tuple[Floats, Floats]:
    """Blend the platforms' moves into one: gradually for a walker, at once for one who stands.

    Returns the (frames - 1, 4) moves, and how fully the body is walking during each.
    """
    radius = HANDOVER * GRID / spacing
    own = np.diff(under, axis=0) - np.einsum("dt,dtk->tk", shares, carries[..., :3])
    walking = smoothstep(smooth(np.hypot(own[:, 0], own[:, 1]) / spacing, radius), *WALKING)
    if len(shares):
        shares = lerp(shares, smooth(shares, radius), walking)
    carried = np.einsum("dt,dtk->tk", shares, carries)
    # A lift that comes up through the floor takes over between two frames.
    carried[:, 2] += own[:, 2] * (over[1:] != over[:-1]) * (1 - walking)
    return carried, walking


def _accumulate(carried: Floats, under: Floats) -> tuple[Floats, Floats]:
    """The space's turn and shift at each frame, from its moves about the point under the body."""
    turn = np.append(0, np.cumsum(carried[:, 3]))
    back, point = np.exp(-1j * turn), under[:-1, 0] + 1j * under[:-1, 1]
    moved = (point + carried[:, 0] + 1j * carried[:, 1]) * back[1:] - point * back[:-1]
    flat = np.append(0, np.cumsum(moved)) / back
    return turn, np.column_stack([flat.real, flat.imag, np.append(0, np.cumsum(carried[:, 2]))])


def _levelled(rotations: Floats, frame: int) -> Floats:
    """A platform's rotations with no roll or pitch, but for a steep tilt that it has at `frame`."""
    uprights = quat.to_matrix(rotations[frame])[2]
    axis = int(np.abs(uprights).argmax())
    up = np.eye(3)[axis] * np.sign(uprights[axis]) if abs(uprights[axis]) > ROCKS else uprights
    tilted = quat.rotate(rotations, up)
    return quat.multiply(quat.rotation_between(tilted, UP), rotations)


def _supports(
    placement: Placement, still: Probe, platforms: Sequence[MovingPlatform], settings: Settings
) -> tuple[Ints, Floats]:
    """At each frame, the platform that the body is over, and the height of its surface."""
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
        world = _highest_of([still, *probes])
        last = floor[-1] if floor else first_floor(world, [x, y, z], settings, times[frame])
        looks = (surface(world, x, y, near, reach) for near in (last, z))
        height = next((each for each in looks if not isnan(each)), last)
        over.append(_platform_at(probes, x, y, height))
        floor.append(height)
    return np.array(over), np.array(floor)


def _platform_at(platforms: list[Probe], x: float, y: float, height: float) -> int:
    """The number of the first platform with a surface at this point, or `STILL`."""
    bearing = (
        k for k, probe in enumerate(platforms) if not isnan(probe(x, y, height + FLUSH, 2 * FLUSH))
    )
    return next(bearing, STILL)


def _highest_of(probes: list[Probe]) -> Probe:
    """A probe that finds the highest surface that any of these probes finds."""
    probes = [each for each in probes if each is not no_ground]

    def probe(x: float, y: float, top: float, depth: float) -> float:
        found = (height for each in probes if not isnan(height := each(x, y, top, depth)))
        return max(found, default=np.nan)

    return probe
