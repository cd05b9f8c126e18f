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
from ..blender.scratch import flush_depsgraph
from ..ground.deforming import DeformingGround
from ..ground.platforms import PlatformObject
from ..ground.tiles import Tiles
from ..motion.plan_cache import PlanCache
from ..runtime import runtime
from .footprints import to_world

MOVED = 0.004  # legs by which the ground may rise or fall and count as still
UNDER_SOLE = 0.04  # legs below a sole's middle, within which a surface may bear it
NO_SURFACE = -1e9  # stands for the height under a foot that the object does not bear
SAME_SHAPE = 1e-4  # how far a platform's corners may move and still count as the same shape


def sampled_deforming_ground(
    plan_cache: PlanCache, frames: range, drawing: bool
) -> list[DeformingGround]:
    """The character's ground that may deform, and whose shapes over these frames are known.

    No scratch scene can be made while Blender is `drawing`, so then a timer samples the rest.
    """
    on_platforms = (each.deforming for each in plan_cache.travel.platforms)
    every = [*plan_cache.terrain.deforming.values(), *on_platforms]
    for each in filter(None, every):
        if not drawing:
            each.shapes(frames, plan_cache.scene)
        elif not (each.has_seen(frames) or each in runtime.ground_to_check):
            runtime.ground_to_check.add(each)
            bpy.app.timers.register(partial(_sample_later, each, frames, plan_cache.scene))
    return [each for each in every if each and each.has_seen(frames)]


def _sample_later(ground: DeformingGround, frames: range, scene: Scene) -> None:
    """Sample the ground's shapes from a timer, and have the windows redrawn."""
    runtime.ground_to_check.discard(ground)
    if not is_rendering():
        with suppress(ReferenceError), flush_depsgraph(bpy.context.evaluated_depsgraph_get()):
            ground.shapes(frames, scene)
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()


def changes_underfoot(
    plan_cache: PlanCache, frames: Floats, deforming: list[DeformingGround]
) -> Iterator[tuple[str, Bools]]:
    """Yield each ground object's name, and whether it is changing under a foot on each frame."""
    span = range(int(frames[0]), int(frames[-1]) + 1)
    rows = frames - plan_cache.options.walk_start
    times = plan_cache.units.times(frames)
    for each in deforming:
        if each.obj.session_uid in plan_cache.terrain.deforming:
            flags = np.zeros(len(frames), bool)
            for plan, part in plan_cache.plans_over(rows):
                flags[part] = _changes_under(plan_cache, plan, each, span, times[part])
            yield each.obj.name, flags
    for number, (platform, moving) in enumerate(plan_cache.travel.platforms.items()):
        reshaped = platform.deforming in deforming and _is_reshaped(plan_cache, platform, span)
        aboard = plan_cache.travel.space.over == number
        yield platform.obj.name, (aboard & (moving.resized | reshaped))[rows.astype(int)]


def _changes_under(
    plan_cache: PlanCache, plan: Plan, ground: DeformingGround, span: range, times: Floats
) -> Bools:
    """(T,) whether a foot stands where this ground is not at its planned height."""
    steps, units = plan.steps, plan_cache.units
    places = np.column_stack([steps.place.real, steps.place.imag, steps.height])
    x, y, z = to_world(plan_cache, places, steps.seen).T / units.leg
    if plan_cache.travel.in_place:  # the character stands on one spot
        x, y = (np.full(len(z), each) for each in plan.journey.path[:2, plan.journey.start])
    reach = plan_cache.settings.at(MAX_STEP, steps.seen) + 0 * z
    rays = np.array([x, y, z, reach])

    def heights(solids: Solids) -> Floats:
        """The height of the surface that could bear each foot, unless other ground hides it."""
        found = surfaces(Tiles(lambda: [solids]).probe(units.leg, set()), rays)
        return np.where(found > z - np.where(steps.missed, reach, UNDER_SOLE), found, NO_SURFACE)

    planned = heights(ground.planned)
    if ground.simulated:
        return standing_on(plan, planned > NO_SURFACE, times)
    shapes, flags = ground.shapes(span, plan_cache.scene), np.zeros(len(times), bool)
    sample_times = units.times(np.array([span[0], *shapes, span[-1]]))
    for solids, since, until in zip(shapes.values(), sample_times, sample_times[2:], strict=False):
        if solids is not ground.planned:
            moved = standing_on(plan, np.abs(heights(solids) - planned) > MOVED, times)
            flags |= moved & (times >= since) & (times <= until)
    return flags


def _is_reshaped(plan_cache: PlanCache, platform: PlatformObject, span: range) -> bool:
    """Whether the platform is simulated, or has another shape on any of these frames."""
    ground, firm = platform.deforming, partial(platform.firm_triangles, leg=plan_cache.units.leg)
    others = (e for e in ground.shapes(span, plan_cache.scene).values() if e is not ground.planned)
    planned = firm(ground.planned)
    return ground.simulated or any(
        each.shape != planned.shape or not np.allclose(each, planned, atol=SAME_SHAPE)
        for each in map(firm, others)
    )
