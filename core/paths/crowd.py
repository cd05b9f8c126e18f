"""Gives each member of a crowd its lane, its place there, its speed and its differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import FootfallError
from ..maths.arrays import Floats
from ..maths.signals import clamp, seeded_random
from ..settings import IN_PRESETS, Setting
from ..settings.control import DRIFT, SEED, STYLE_SEED, STYLE_VARIATION
from .polyline import build_polyline

GAP = 1.7  # legs, at least, from each member to the next in its lane
WALKED_SHARE = 0.5  # of a one-way path that each member walks, so that no two end in one place
# How far the most variety takes each of these, either way.
SPEED_VARIETY = 0.3  # of the crowd's speed
SIZE_VARIETY = 0.12  # of the model's size
OFFSET_VARIETY = 0.25  # of a lane's width
SLIDER_VARIETY = 2.0  # times as far as Drift moves each slider
WANDER = 0.6  # the least Drift and style variation that the most variety gives a member

Line = tuple[Floats, bool]  # (N, 3) in legs, and whether it is closed


@dataclass(frozen=True)
class Crowd:
    """What the user asks of a crowd."""

    count: int
    lanes: int  # on each path
    lane_width: float  # legs
    both_ways: bool
    variety: float  # from 0, all alike, to 1
    seed: int


@dataclass(frozen=True)
class Lane:
    """A line beside a path, and which way it is walked."""

    path: int  # which of the lines
    offset: float  # legs to the right of the path, as seen by those who walk it
    reverse: bool
    turn_back: bool  # the lane turns at each end of an open path, and so is a circuit


@dataclass(frozen=True)
class Member:
    """One character of a crowd: which model it copies, where it walks, and how it differs."""

    model: int
    lane: Lane  # with the member's own offset
    start: float  # this and `end` are shares of its polyline's length
    end: float
    speed: float  # times the crowd's
    size: float  # times its model's
    seed: int


def spread(crowd: Crowd, lines: Sequence[Line], models: int) -> list[Member]:
    """The members of a crowd, shared among the lanes of these lines by the room in each.

    Those in one lane take as long over it as each other, so that none walks through another.
    """
    lanes = [lane for path, line in enumerate(lines) for lane in _lanes(crowd, path, line[1])]
    lengths = np.array([_length(lines, lane) for lane in lanes])
    shares = np.array([1 if e.turn_back or lines[e.path][1] else 1 - WALKED_SHARE for e in lanes])
    rooms = lengths * shares
    if crowd.count > (maximum := int((rooms // GAP).sum())):
        raise FootfallError(
            f"has room for only {maximum:,} copies on these paths. "
            "Lower the Count, add Lanes, or lengthen the paths."
        )
    counts = np.zeros(len(lanes), int)
    for _ in range(crowd.count):
        counts[(rooms / (counts + 1)).argmax()] += 1

    def chance(name: str, count: int) -> Floats:
        return 2 * seeded_random(crowd.seed, name, count) - 1

    speeds = 1 + SPEED_VARIETY * crowd.variety * chance("pace", len(lanes))
    phases = chance("phase", len(lanes)) / 2 + 0.5
    along, aside, sizes, order = (chance(e, crowd.count) for e in ("at", "aside", "size", "who"))
    model_of, members = order.argsort() % models, []
    seeds = (
        int(seeded_random(crowd.seed, "seed", 1)[0] * SEED.maximum) + np.arange(crowd.count)
    ) % SEED.maximum
    for number, index in enumerate(np.repeat(np.arange(len(lanes)), counts).tolist()):
        lane, apart = lanes[index], rooms[index] / counts[index]
        circuit, rank = shares[index] == 1, number - counts[:index].sum()
        place = (rank + (phases[index] if circuit else 0.5)) * apart
        start = float((place + along[number] * (apart - GAP) / 2) / lengths[index] % 1)
        offset = lane.offset + OFFSET_VARIETY * crowd.variety * crowd.lane_width * float(
            aside[number]
        )
        own = Lane(lane.path, offset, lane.reverse, lane.turn_back)
        members.append(
            Member(
                int(model_of[number]),
                own,
                start,
                1 if circuit else start + WALKED_SHARE,
                float(speeds[index] * _length(lines, own) / lengths[index]),
                1 + SIZE_VARIETY * crowd.variety * float(sizes[number]),
                int(seeds[number]) + 1,
            )
        )
    return members


def vary(sliders: Mapping[Setting, float], seed: int, variety: float) -> dict[Setting, float]:
    """A member's own values for some of its model's sliders. Its two sides stay alike."""
    varied = {SEED: float(seed), STYLE_SEED: float(seed)}
    varied |= {each: max(sliders[each], WANDER * variety) for each in (DRIFT, STYLE_VARIATION)}
    for each in (each for each in IN_PRESETS if each.drift):
        chance = 2 * seeded_random(seed, each.path.replace("right", "left"), 1)[0] - 1
        value = sliders[each] + SLIDER_VARIETY * variety * each.drift * chance
        varied[each] = float(clamp(value, each.minimum, each.maximum))
    return varied


def _lanes(crowd: Crowd, path: int, closed: bool) -> list[Lane]:
    """The lanes of one path. Where a crowd goes both ways, its members keep to their right."""
    offsets = ((np.arange(crowd.lanes) - (crowd.lanes - 1) / 2) * crowd.lane_width).tolist()
    if not crowd.both_ways:
        return [Lane(path, each, False, False) for each in offsets]
    if closed:
        return [Lane(path, abs(each), each < 0, False) for each in offsets]
    circuits = range((crowd.lanes + 1) // 2)
    return [Lane(path, (each + 0.5) * crowd.lane_width, False, True) for each in circuits]


def _length(lines: Sequence[Line], lane: Lane) -> float:
    points, closed = lines[lane.path]
    return build_polyline(
        points[:: -1 if lane.reverse else 1], closed, lane.offset, lane.turn_back
    ).length
