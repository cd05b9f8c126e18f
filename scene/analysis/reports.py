"""What panels, the overlay and scripts are told about a character. The last answers are cached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from ...core.analysis import stats
from ...core.analysis.trouble import Trouble, list_trouble, standing_on
from ...core.ground.raycast import no_ground
from ...core.maths.arrays import Bools, Floats
from ...core.settings.styles import PARTS
from ..ground.deforming import DeformingGround
from ..motion.plan_cache import PlanCache
from .changing_ground import changes_underfoot, sampled_deforming_ground
from .footprints import Footprint, outlines_of, to_world

STRIDE_TIMES = np.linspace(0, 3.5, 15)  # ticks after a frame, which cover about one stride
SAME_TIME = 1e-6  # ticks within which a flight starts on the frame of a jump
Query = TypeVar("Query", bound=Callable[..., Any])


@dataclass(frozen=True)
class Trail:
    """A character's path over the floor and its footprints, for drawing. World space."""

    path: Floats  # (frames, 3)
    joined: Bools  # (frames - 1,) false across a cut
    outlines: Floats  # (steps, points, 3) a closed loop round each footprint
    sides: Floats  # (steps,)
    footprints: list[Footprint]


def _cache_last(report: Query) -> Query:
    """Decorate a report so that its last answer is reused until its arguments or plan change."""

    @wraps(report)
    def cached(plan_cache: PlanCache, *arguments: Any) -> Any:
        last_arguments, answer = plan_cache.reports.get(report.__name__, (None, None))
        if last_arguments != arguments:
            answer = report(plan_cache, *arguments)
            plan_cache.reports[report.__name__] = arguments, answer
        return answer

    return cast(Query, cached)


def timing(plan_cache: PlanCache, frame: float) -> stats.Timing:
    """The speed, cadence and phase at a frame, which need no pose."""
    units = plan_cache.units
    return stats.read_timing(*plan_cache.plan_at(frame), units.leg_metres, units.tick)


@_cache_last
def full_stats(plan_cache: PlanCache, frame: float) -> stats.Stats:
    """The timing, contacts and angles at a frame, measured on the poses of the next stride."""
    (plan, now), model = plan_cache.plan_at(frame), plan_cache.model
    settings, times = plan_cache.settings, now + STRIDE_TIMES
    pose = plan_cache.pose(plan, times, settings)
    return stats.read_stats(model.body, plan, settings, pose, times, plan_cache.units.leg_metres)


def style_mix(plan_cache: PlanCache, frame: float) -> dict[str, dict[str, float]]:
    """For each style, its `weight` and how much of it each part of the body has taken on."""
    _, now = plan_cache.plan_at(frame)
    settings, mix = plan_cache.settings, {}
    for style, setting in plan_cache.sliders.styles:
        weight = settings.values[setting]
        shares = {"weight": weight} | style.shares(weight, settings.values)
        mix[style.name] = {
            name: float(np.interp(now, settings.times, shares[name] + 0 * settings.times))
            for name in ("weight", *PARTS)
        }
    return mix


def trouble(plan_cache: PlanCache, first: int, last: int, drawing: bool = False) -> list[Trouble]:
    """The runs of frames in which a foot has no ground or changing ground, or cannot be reached.

    While Blender is `drawing`, ground that has yet to be sampled is left for the next time.
    """
    frames = _frames(plan_cache, first, last)
    span = range(int(frames[0]), int(frames[-1]) + 1)
    return _trouble(plan_cache, first, last, sampled_deforming_ground(plan_cache, span, drawing))


@_cache_last
def _trouble(
    plan_cache: PlanCache, first: int, last: int, deforming: list[DeformingGround]
) -> list[Trouble]:
    frames = _frames(plan_cache, first, last)
    times = plan_cache.units.times(frames)
    groundless, strained = np.zeros((2, len(frames)), bool)
    for plan, part in plan_cache.plans_over(frames - plan_cache.options.walk_start):
        pose = plan_cache.pose(plan, times[part], plan_cache.settings)
        expects_ground = bool(plan_cache.terrain) and plan.ground.probe is not no_ground
        groundless[part] = standing_on(plan, plan.steps.missed & expects_ground, times[part])
        strained[part] = pose.strained
    start = int(frames[0])
    runs = [
        *list_trouble(start, groundless, "NO_GROUND"),
        *list_trouble(start, strained, "OUT_OF_REACH"),
    ]
    for name, changes in changes_underfoot(plan_cache, frames, deforming):
        runs += list_trouble(start, changes, "CHANGING_GROUND", name)
    return sorted(runs)


@_cache_last
def trail(plan_cache: PlanCache, first: int, last: int) -> Trail:
    """The path and footprints over these frames.

    On the spot it is the virtual trail, which starts under the character.
    """
    frames = _frames(plan_cache, first, last)
    times, joined = plan_cache.units.times(frames), np.ones(len(frames), bool)
    paths, outlines, footprints = [], [], []
    for plan, part in plan_cache.plans_over(frames - plan_cache.options.walk_start):
        journey, steps, during = plan.journey, plan.steps, times[part]
        path = journey.at(np.array([*journey.path[:2], plan.ground.floor]), during).T
        paths.append(to_world(plan_cache, path, during))
        joined[part.stop - 1] = False
        shown = np.flatnonzero((steps.lift >= during[0]) & (steps.land <= during[-1]))
        outlines.append(outlines_of(plan_cache, plan, shown))
        footprints += [Footprint(plan, step) for step in shown.tolist()]
    sides = np.array([each.plan.steps.side[each.step] for each in footprints])
    return Trail(np.vstack(paths), joined[:-1], np.vstack(outlines), sides, footprints)


def jumps_on(plan_cache: PlanCache, frame: int, last: int) -> bool:
    """Whether the jump asked for on this frame is made. A jump after `last` is taken to be."""
    if frame > last or frame < plan_cache.options.walk_start:
        return frame > last
    plan, now = plan_cache.plan_at(frame)
    return any(abs(flight.start - now) < SAME_TIME for flight in plan.ground.flights)


def _frames(plan_cache: PlanCache, first: int, last: int) -> Floats:
    """The frames of this range from the character's first, which are sampled if need be."""
    first = max(first, plan_cache.options.walk_start)
    plan_cache.sample_through(max(first, last))
    return np.arange(first, max(first, last) + 1)
