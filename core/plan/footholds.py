"""Finds a place near where a foot is wanted on which it can really stand."""

from cmath import rect
from functools import lru_cache
from math import inf, isnan
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..body.sole import Soles
from ..ground.floor import Ground
from ..ground.raycast import surface
from ..maths.arrays import Floats
from ..maths.signals import lerp

ROOM = 0.025  # kept between the sole and a riser
FEET_GAP = 0.01  # kept between the two soles
PLANE = 3e-4  # ground this near to flat under a sole is a plane
BUMPY = 0.018  # ground further than this from flat under a sole has an edge
STEEPEST = 1.0  # the slope that a sole lies on; anything steeper is an edge
PROBE_SPACING, SPACING = 0.06, 0.015  # between the probes of a first look, and of a search
CROWDED = 0.12  # a rise this near the heel or the toes makes the swing abrupt
AROUND = 4  # probes beyond the heel and the toes, which look for a crowding rise
REACH = 0.36  # how far along itself a foot may be moved; across, half as far
BALL = 0.55, 0.92  # of the way from heel to tip: the part of the sole that a foot rolls on
PROBED_WIDTH = 0.8  # the share of the sole's width that is probed
EDGE_PROBES = 12  # in each of two passes, to find where a tread ends
ASIDE_RAILS = 7  # lines of probes from heel to tip; with fewer, short stairs pass for a ramp
LOOKS_BACK_UP = 0.5  # of the highest step, by which a search starts nearer the last foothold
KINK = 0.007  # a bend this large between three probes of a first look is an edge
# What counts against a foothold, beside a move of the whole reach, which costs 1.
OVERHANG_COST, NO_BALL_COST, HEEL_CROWDED, TOES_CROWDED = 2.0, 9.0, 0.3, 2.0
EASY_CLIMB = 0.22  # legs that a step may climb or drop at no cost
CLIMB_COST, DROP_COST = 20, 90  # times the square of any climb or drop beyond `EASY_CLIMB`
CLIMB_CHANGE_COST = 14  # times the square of the change in climb from the last stair
NO_GROUND_COST = 100  # of a foothold with nothing under it
SIDEWAYS_COST = 1  # of moving the foot across itself, and not along
WELL_BORNE = 0.5  # a foothold that costs less has no edge under the ball
GOOD_ENOUGH = 4  # a foothold that costs more is looked for sideways as well


class Foothold(NamedTuple):
    """A place on the ground for one foot, and the lie of the ground there."""

    place: complex  # x + iy of the sole under the ankle
    height: float
    slope: complex  # the ground's rise along X and Y
    bumps: float = 0  # how far from that plane the sole follows the ground
    missed: bool = False  # there was no ground
    edge: float = inf  # how far ahead of `place` the ground ends, if that is under the ball


class FootholdFinder:
    """Finds footholds for one step after another, each in the light of the steps before it."""

    def __init__(self, soles: Soles, ground: Ground, times: Floats) -> None:
        self._ground, self._times = ground, times
        self._extents = np.array(
            [soles.heel, soles.tip, soles.half_width * PROBED_WIDTH]
        ).T.tolist()
        self._probe_offsets = [_probe_offsets(*extent) for extent in self._extents]
        self._last: Foothold | None = None
        self._soles: dict[int, tuple[complex, complex]] = {}
        self._room = float(soles.half_width.sum()) + FEET_GAP
        self._climb = 0.0  # of the last step, if it was up or down a stair

    def find(
        self, side: int, place: complex, yaw: float, sample: int, running: bool, flown: bool = False
    ) -> Foothold:
        """The best foothold near `place`.

        `sample` is where on the grid the journey is while the foot stands there. A foot that has
        `flown` there in a jump takes no account of the last step's height.
        """
        self._ground = self._ground.at(self._times[sample])
        near, reach = float(self._ground.floor[sample]), float(self._ground.max_step[sample])
        last = (not flown and self._last) or Foothold(place, near, 0)
        # Going down steep stairs, the riser behind the heel may top out beyond reach of the floor.
        near += min(max(last.height - near, 0), reach * LOOKS_BACK_UP)
        self._climb *= not flown
        ahead = rect(1, yaw)
        if not running:  # a runner's other foot has gone by then
            place = self._beside_other_foot(side, place, ahead)
        foothold = self._foothold_at(side, place, ahead, near, reach)
        if not foothold:
            heel, tip, half = self._extents[side]
            sole = _Sole(ahead, heel, tip, np.array([-half, 0, half]), REACH)
            cost, foothold = self._search_along(sole, place, near, reach, last.height)
            if cost > GOOD_ENOUGH:
                across = _Sole(
                    ahead * 1j, -half, half, -np.linspace(heel - ROOM, tip, ASIDE_RAILS), REACH / 2
                )
                aside_cost, aside = self._search_along(across, place, near, reach, last.height)
                foothold = aside if aside_cost + SIDEWAYS_COST < cost else foothold
            if not foothold.slope and cost > WELL_BORNE:
                foothold = foothold._replace(edge=self._find_edge(sole, foothold, reach))
        self._climb = 0 if foothold.slope or last.slope else foothold.height - last.height
        self._last, self._soles[side] = foothold, self._middle_line(side, foothold.place, ahead)
        return foothold

    def resume(self, *steps: tuple[int, Foothold, float]) -> None:
        """Forget all the steps so far but these, each a side, a foothold and a yaw."""
        self._last, self._soles, self._climb = None, {}, 0
        for side, self._last, yaw in steps:
            self._soles[side] = self._middle_line(side, self._last.place, rect(1, yaw))

    def _middle_line(self, side: int, place: complex, ahead: complex) -> tuple[complex, complex]:
        """The ends of a sole's middle line. The sole is all within half its width of that line."""
        heel, tip, half = self._extents[side]
        return place + (heel + half) * ahead, place + max(tip - half, heel + half + 1e-3) * ahead

    def _beside_other_foot(self, side: int, place: complex, ahead: complex) -> complex:
        """The nearest place at which the sole does not tread on the other."""
        if other := self._soles.get(1 - side):
            own = self._middle_line(side, place, ahead)
            if (
                abs(own[0] - other[0])
                > abs(own[1] - own[0]) + abs(other[1] - other[0]) + self._room
            ):
                return place
            gaps = [
                *(_from_line(end, *other) for end in own),
                *(-_from_line(end, *own) for end in other),
            ]
            if 0 < abs(gap := min(gaps, key=abs)) < self._room:
                return place + gap * (self._room / abs(gap) - 1)
        return place

    def _foothold_at(
        self, side: int, place: complex, ahead: complex, near: float, reach: float
    ) -> Foothold | None:
        """A foothold at the place itself, or None if the ground there or nearby has an edge."""
        offsets, probe = self._probe_offsets[side], self._ground.probe
        points = (place + offset * ahead for offset in offsets)
        found = [surface(probe, point.real, point.imag, near, reach) for point in points]
        if isnan(sum(found)):
            return Foothold(place, near, 0, missed=True) if all(map(isnan, found)) else None
        a, b, c, d = found[:4]
        rise = (c + d - a - b) / (2 * (offsets[2] - offsets[0]).real)
        tilt = (a + c - b - d) / (4 * offsets[0].imag + 1e-9)
        levels = [h - rise * at.real - tilt * at.imag for h, at in zip(found, offsets, strict=True)]
        under, around = levels[:-AROUND], levels[-AROUND:]
        unevenness, line = max(under) - min(under), [(a + b) / 2, *found[4:-AROUND], (c + d) / 2]
        if unevenness > PLANE and np.abs(np.diff(line, 2)).max() > KINK:
            return None
        if (
            unevenness > BUMPY
            or max(around) > max(under) + 2 * BUMPY
            or abs(complex(rise, tilt)) > STEEPEST
        ):
            return None
        return Foothold(
            place,
            sum(under) / len(under),
            complex(rise, tilt) * ahead,
            2 * BUMPY * (unevenness > PLANE),
        )

    def _search_along(
        self, sole: "_Sole", place: complex, near: float, reach: float, last_height: float
    ) -> tuple[float, Foothold]:
        """The cost of the best foothold along the sole's axis, and that foothold."""
        max_shift, extra, rails = round(sole.reach / SPACING), round(CROWDED / SPACING), sole.rails
        window = np.arange(
            np.floor((sole.back - ROOM) / SPACING), np.ceil((sole.front + ROOM) / SPACING) + 1
        )
        line = (
            np.arange(window[0] - max_shift - extra, window[-1] + max_shift + extra + 1) * SPACING
        )
        found = self._ground.heights(place + (line + 1j * rails[:, None]) * sole.axis, near, reach)
        found = np.where(np.isnan(found), near - 2 * reach, found)
        # (rails, shifts, window) the ground under and round the sole, at each shift.
        wide = sliding_window_view(found, len(window) + 2 * extra, axis=1)
        views, window = wide[..., extra:-extra], window * SPACING
        shifts = np.arange(-max_shift, max_shift + 1) * SPACING

        # Medians see through the jump at an edge: a tread is level, and a ramp is not.
        rise = np.median(np.diff(views, axis=2), (0, 2)) / SPACING
        tilt = np.median(np.diff(views, axis=0), (0, 2)) / (rails[1] - rails[0] + 1e-9)
        rise, tilt = (np.where(np.abs(each) < STEEPEST, each, 0) for each in (rise, tilt))
        levels = views - rise[:, None] * window - tilt[:, None] * rails[:, None, None]
        top = levels.max((0, 2))
        bears = levels > top[:, None] - BUMPY / 2
        under = (window > sole.back) & (window < sole.front) | (window == 0)
        if sole.reach == REACH:
            start, end = lerp(sole.back, sole.front, np.array(BALL))
            ball = bears[:, :, (window > start - SPACING) & (window < end + SPACING)].mean((0, 2))
        else:
            way = np.linspace(0, 1, len(rails))
            ball = bears[(way > BALL[0]) & (way < BALL[1])][..., under].mean((0, 2))
        rises = (wide > views.max((0, 2))[:, None] + 2 * BUMPY).mean(0)
        climb = top - last_height
        hard_climb = np.maximum(np.abs(climb) - EASY_CLIMB, 0)
        cost = (shifts / sole.reach) ** 2 + np.where(
            climb > 0, CLIMB_COST, DROP_COST
        ) * hard_climb**2
        if abs(self._climb) > 2 * BUMPY:  # once on stairs, keep to the same number at a time
            cost += CLIMB_CHANGE_COST * (climb - self._climb) ** 2
        cost += rises[:, :extra].mean(1) * HEEL_CROWDED + rises[:, -extra:].mean(1) * TOES_CROWDED
        cost += OVERHANG_COST * (1 - bears[:, :, under].mean((0, 2))) + NO_BALL_COST * (1 - ball)
        best = int(np.argmin(cost + NO_GROUND_COST * (top < near - 1.5 * reach)))
        slope = complex(rise[best], tilt[best]) * sole.axis
        return cost[best], Foothold(place + shifts[best] * sole.axis, top[best], slope, BUMPY / 2)

    def _find_edge(self, sole: "_Sole", foothold: Foothold, reach: float) -> float:
        """How far ahead of a level foothold its ground ends, if that is under the sole."""
        edge, length = 0.0, sole.front
        for _ in range(2):  # first along the whole sole, and then between two of those probes
            line, length = np.linspace(edge, edge + length, EDGE_PROBES, retstep=True)
            places = foothold.place + (line + 1j * sole.rails[:, None]) * sole.axis
            depths = foothold.height - self._ground.heights(places, foothold.height, reach)
            edge = float(line[(depths < BUMPY / 2).any(0)].max(initial=edge))
            if not 0 < edge < sole.front:
                return inf
        # Ground that only falls away gently is a bump, which the sole follows.
        return inf if (depths[:, -1] < 2 * BUMPY).all() else edge


class _Sole(NamedTuple):
    """A sole's extent, as seen along the line that it may be moved on."""

    axis: complex
    back: float
    front: float
    rails: Floats  # lines of probes, to the left of the axis
    reach: float  # how far it may be moved either way


def _from_line(point: complex, start: complex, end: complex) -> complex:
    """The offset to a point from the nearest point of the line from `start` to `end`."""
    along = min(max(((point - start) / (end - start)).real, 0), 1)
    return point - start - (end - start) * along


@lru_cache(64)
def _probe_offsets(heel: float, tip: float, half: float) -> list[complex]:
    """Where a first look probes: the sole's corners, its middle line, and just beyond each end."""
    back, front = heel - ROOM, tip + ROOM
    corners = [complex(end, side * half) for end in (back, front) for side in (1, -1)]
    middle = np.linspace(back, front, int((front - back) / PROBE_SPACING) + 2)[1:-1]
    beyond = np.linspace(0, CROWDED, AROUND // 2 + 1)[1:]
    return corners + [complex(each) for each in (*middle, *(back - beyond), *(front + beyond))]
