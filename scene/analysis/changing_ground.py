"""Finds the frames on which the ground under a foot is not as the walk was planned on it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import bpy
import numpy as np
from bpy.types import Scene

from ...core.analysis.trouble import standing_on
from ...core.ground.mesh_index import Solids
from ...core.ground.raycast import surfaces
from ...core.maths.arrays import Bools, Floats
from ...core.plan.footsteps import Plan
from ...core.settings.steps import MAX_STEP
from ..blender.render_thread import is_rendering
from ..blender.scratch import settling
from ..ground.deforming import Deforming
from ..ground.platforms import Platform
from ..ground.tiles import Tiles
from ..motion.pose_cache import Performance
from .footprints import to_world

MOVED = 0.004  # legs by which the ground may rise or fall and count as still
UNDER_SOLE = 0.04  # legs below a sole's middle, within which a surface may bear it

_due: set[Deforming] = set()  # to be looked over by a timer


def looked_over(performance: Performance, frames: range, drawing: bool) -> list[Deforming]:
    """All its ground that may deform, and whose shapes over these frames are known.

    No scratch scene can be made while Blender is `drawing`, so then a timer looks at the rest.
    """
    every = [*performance.terrain.deforming.values(), *(e.deforming for e in performance.decks)]
    for each in filter(None, every):
        if not drawing:
            each.shapes(frames, performance.scene)
        elif not (each.has_seen(frames) or each in _due):
            _due.add(each)
            bpy.app.timers.register(partial(_look_over, each, frames, performance.scene))
    return [each for each in every if each and each.has_seen(frames)]


def _look_over(ground: Deforming, frames: range, scene: Scene) -> None:
    _due.discard(ground)
    if not is_rendering():
        with suppress(ReferenceError), settling(bpy.context.evaluated_depsgraph_get()):
            ground.shapes(frames, scene)
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()


def changes_underfoot(
    performance: Performance, frames: Floats, deforming: list[Deforming]
) -> Iterator[tuple[str, Bools]]:
    """Objects' names, each with whether it is changing under a foot at each of these frames."""
    span, rows = (
        range(int(frames[0]), int(frames[-1]) + 1),
        frames - performance.options.start_frame,
    )
    times = performance.units.times(frames)
    for each in deforming:
        if each.obj.session_uid in performance.terrain.deforming:
            flags = np.zeros(len(frames), bool)
            for plan, part in performance.shots(rows):
                flags[part] = _changes_under(performance, plan, each, span, times[part])
            yield each.obj.name, flags
    for number, (platform, deck) in enumerate(performance.decks.items()):
        reshaped = platform.deforming in deforming and _is_reshaped(performance, platform, span)
        aboard = performance.ride.over == number
        yield platform.obj.name, (aboard & (deck.resized | reshaped))[rows.astype(int)]


def _changes_under(
    performance: Performance, plan: Plan, ground: Deforming, span: range, times: Floats
) -> Bools:
    steps, units = plan.steps, performance.units
    places = np.column_stack([steps.place.real, steps.place.imag, steps.height])
    x, y, z = to_world(performance, places, steps.seen).T / units.leg
    if performance.is_imagined:  # it stands on one spot
        x, y = (np.full(len(z), each) for each in plan.journey.path[:2, plan.journey.start])
    rays = np.array([x, y, z, performance.settings.at(MAX_STEP, steps.seen) + 0 * z])

    def heights(solids: Solids) -> Floats:
        """Of whatever could bear each foot. What is hidden under other ground could not."""
        found = surfaces(Tiles(lambda: [solids]).probe(units.leg, set()), rays)
        return np.where(found > z - np.where(steps.missed, rays[3], UNDER_SOLE), found, -1e9)

    planned = heights(ground.planned)
    if ground.simulated:
        return standing_on(plan, planned > -1e9, times)
    shapes, flags = ground.shapes(span, performance.scene), np.zeros(len(times), bool)
    looks = units.times(np.array([span[0], *shapes, span[-1]]))
    for solids, since, until in zip(shapes.values(), looks, looks[2:], strict=False):
        if solids is not ground.planned:
            moved = standing_on(plan, np.abs(heights(solids) - planned) > MOVED, times)
            flags |= moved & (times >= since) & (times <= until)
    return flags


def _is_reshaped(performance: Performance, platform: Platform, span: range) -> bool:
    ground, firm = platform.deforming, partial(platform.firm_triangles, leg=performance.units.leg)
    others = (e for e in ground.shapes(span, performance.scene).values() if e is not ground.planned)
    planned = firm(ground.planned)
    return ground.simulated or any(
        each.shape != planned.shape or not np.allclose(each, planned, atol=1e-4)
        for each in map(firm, others)
    )
