"""Times what Footfall has speed goals for: baking, sliders, planning and playback."""

from functools import partial
from typing import Any

import bpy
import numpy as np

from benchmarks.bench import (
    FINGERED,
    PLAIN,
    RIGIFY,
    bake_action,
    crowd_of,
    curves,
    drag,
    live,
    main,
    module,
    ops,
    play,
    show,
    show_edit,
    timed,
)

CROWD = 150


def cold_bake(frames: int, rig: str, **options: object) -> float:
    """Time a bake after an edit to the journey, so that only the measurements are cached."""
    costs = []
    for _ in range(3):
        curves(live(frames, rig))[1].keyframe_points[0].co.y += 0.001
        costs.append(timed(partial(ops.footfall.bake, **options)))
    return min(costs)


def bake() -> None:
    for rig in (FINGERED, PLAIN, RIGIFY):
        theirs = 1000 * bake_action(rig)
        show(f"Bake 1,000 frames, {rig}", cold_bake(1000, rig), "Bake Action", theirs, faster=True)
    show("Bake 10,000 frames", cold_bake(10_000, FINGERED), "1,000", cold_bake(1000, FINGERED))


def sliders() -> None:
    for frames in (250, 2500):
        legs = live(frames).footfall.legs
        bpy.context.scene.frame_set(frames // 2)
        for name in ("step_height", "step_length"):
            show_edit(f"Drag {name.replace('_', ' ').title()}, {frames:,} frames", drag(legs, name))


def in_bulk() -> None:
    frames = 4000
    pose_cache = module("scene.live.registry").pose_cache_of(live(frames), bpy.context.scene)

    def afresh() -> None:
        pose_cache.plan_cache.invalidate(module("core.settings.kinds").Stage.JOURNEY)
        pose_cache.pose_frames(1, frames)

    show_edit("Plan and pose a frame, among 4,000", timed(afresh, 9) / frames)


def play_crowd(count: int, rig: str) -> dict[str, float]:
    """Time a frame on first play, played again, and with a handler that writes a ready pose.

    Such a handler tags the armature's data as a rule. Footfall tags the object, which is cheaper.
    """
    crowd = crowd_of(count, 250, rig)
    bones = len(crowd[0].pose.bones)
    turns, places = np.tile(np.array([1, 0, 0, 0], np.float32), bones), np.zeros(3 * bones, "f")

    def ready_pose(tag: str, *_: object) -> None:
        for each in crowd:
            each.pose.bones.foreach_set("rotation_quaternion", turns)
            each.pose.bones.foreach_set("location", places)
            each.update_tag(refresh={tag})

    handlers: Any = bpy.app.handlers
    ours = list(handlers.frame_change_pre), list(handlers.frame_change_post)
    ways: Any = {tag: ([partial(ready_pose, tag)], []) for tag in ("DATA", "OBJECT")}
    ways["again"] = ours
    costs = {"first": timed(partial(play, 1, 250)) / 250}
    for name, (before, after) in [*ways.items()] * 7:
        handlers.frame_change_pre[:], handlers.frame_change_post[:] = before, after
        costs[name] = min(timed(partial(play, 101, 120)) / 20, costs.get(name, np.inf))
    return costs


def playback() -> None:
    for rig in (PLAIN, FINGERED):
        many, work = play_crowd(CROWD, rig), f"A frame of {CROWD}, {rig}"
        show(f"{work}, first play", many["first"], "Writing a ready pose", many["DATA"])
        show(f"{work}, played again", many["again"], "Writing a ready pose", many["DATA"])
        show("The same", many["again"], "That with the cheaper tag", many["OBJECT"])
    few = play_crowd(CROWD // 10, FINGERED)
    show(f"Blender's share of first play, {CROWD}", many["OBJECT"], "15", few["OBJECT"])
    ours = [each["first"] - each["OBJECT"] for each in (many, few)]
    show(f"Footfall's share of it, {CROWD}", ours[0], "15", ours[1])


if __name__ == "__main__":
    main(bake, sliders, in_bulk, playback)
