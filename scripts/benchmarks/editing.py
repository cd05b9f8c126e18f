"""Times Set Up, and the edits that an animator makes afterwards."""

from functools import partial
from typing import Any

import bpy

from benchmarks.bench import (
    FINGERED,
    RIGIFY,
    active,
    bake_action,
    curves,
    drag,
    live,
    main,
    module,
    ops,
    play,
    select,
    show,
    show_edit,
    timed,
    walker,
)

CROWD = 100


def set_up() -> None:
    bake_action(FINGERED), bake_action(RIGIFY)
    for levels, applied in ((0, False), (2, False), (2, True)):
        obj = walker(250)
        if levels:
            select(obj.children[0])
            active().modifiers.new("Dense", "SUBSURF").levels = levels
            if applied:
                ops.object.modifier_move_to_index(modifier="Dense", index=0)
                ops.object.modifier_apply(modifier="Dense")
            select(obj)
        count = len(
            obj.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
        )
        name = f"{count:,} vertices" + " from a modifier" * (levels and not applied)
        show_edit(f"Set Up, {name}", timed(ops.footfall.setup))
    undo("that")
    obj = walker(250, RIGIFY)
    show_edit("Set Up, Rigify", timed(ops.footfall.setup), RIGIFY)
    show_edit("Drag Step Length, Rigify", drag(obj.footfall.legs, "step_length"), RIGIFY)


def undo(name: str) -> None:
    def step_back() -> float:
        ops.ed.undo_push()
        active().footfall.legs.step_height += 0.1
        bpy.context.view_layer.update()
        ops.ed.undo_push()
        return timed(ops.ed.undo)  # which evaluates the scene too

    cost = min(step_back() for _ in range(3))
    active().footfall.enabled = False
    show(f"Undo a slider on {name}", cost, "With Live off", min(step_back() for _ in range(3)))


def controls() -> None:
    obj = live(250)
    own, target = obj.footfall, bpy.data.objects.new("Target", None)
    ops.footfall.add_moods()
    bpy.context.scene.frame_set(125)
    bpy.context.scene.collection.objects.link(target)
    target.parent, target.location = obj, (0.2, -0.4, 1.3)
    show_edit("Drag a key of the journey", drag(curves(obj)[1].keyframe_points[1].co, "y"))
    show_edit("Drag a style's weight", drag(own.styles[0], "weight"))
    for name in ("look_at", "left_hand"):
        setattr(own.targets, name, target)
        show_edit(f"Drag a {name.replace('_', ' ').title()} target", drag(target, "location"))
        setattr(own.targets, name, None)
    show_edit("Apply a preset", timed(partial(ops.footfall.apply_preset, preset="Horror")))


def keyed() -> None:
    for frames in (250, 2500):
        obj = live(frames)
        own, target = obj.footfall, bpy.data.objects.new("Target", None)
        ops.footfall.add_moods()
        bpy.context.scene.collection.objects.link(target)
        own.targets.look_at = own.targets.left_hand = target
        sliders = (own.legs, "step_height"), (own.legs, "step_length"), (own.arms, "swing")
        for frame, value in ((1, 0.8), (frames, 1.0)):
            for holder, name in (*sliders, *((each, "weight") for each in own.styles)):
                setattr(holder, name, value)
                holder.keyframe_insert(name, frame=frame)
            target.location = 0.4, -0.4 - 0.04 * frame, 1.3
            target.keyframe_insert("location", frame=frame)
        bpy.context.scene.frame_set(frames // 2)
        cost = drag(own.legs, "step_width")
        show_edit(f"Drag Step Width among keyed settings and targets, {frames:,} frames", cost)
    theirs = frames * bake_action(FINGERED)
    show("Bake that", timed(ops.footfall.bake), "Bake Action", theirs, faster=True)


def on_a_ring(frames: int, radius: float) -> tuple[Any, Any]:
    obj = live(frames)
    obj.animation_data_clear()
    ops.curve.primitive_bezier_circle_add(radius=radius)
    obj.select_set(True)
    return obj, active()


def paths() -> None:
    for frames in (250, 2500):
        for kind in ("Walk Path", "Follow Path"):
            obj, ring = on_a_ring(frames, frames / 150)
            if kind == "Walk Path":
                ops.footfall.walk_path()
            else:
                follow = obj.constraints.new("FOLLOW_PATH")
                follow.target, follow.use_fixed_location, obj.location = ring, True, (0, 0, 0)
                for frame in (1, frames):
                    follow.offset_factor = frame / frames
                    follow.keyframe_insert("offset_factor", frame=frame)
            bpy.context.scene.frame_set(frames // 2)
            cost = drag(ring.data.splines[0].bezier_points[1].co, "y")
            show_edit(f"Drag a point of a {kind} curve, {frames:,} frames", cost)


def takes() -> None:
    for frames in (250, 2500):
        obj, scene = on_a_ring(frames, 1)[0], bpy.context.scene
        scene.frame_set(1)
        plan_cache, held = module("scene.live.registry").plan_cache_of(obj, scene), {"FORWARD"}
        take = module("scene.directing.drive").DriveRecording(obj, scene, plan_cache)
        take.steer(1, held)

        def press(take: Any = take, held: set[str] = held, frame: int = frames // 2) -> None:
            held ^= {"LEFT"}
            take.steer(frame, held)
            bpy.context.scene.frame_set(frame + 1)

        show_edit(f"A key press while driving, {frames:,} frames", timed(press, 7))


def crowds() -> None:
    on_a_ring(250, 15)
    cost = timed(partial(ops.footfall.make_crowd, count=CROWD, lanes=4))
    first, again = timed(partial(play, 1, 250)) / 250, timed(partial(play, 1, 250), 2) / 250
    for each in bpy.context.scene.objects:
        if each.type == "ARMATURE":
            each.select_set(True)
    ops.footfall.bake()
    baked = timed(partial(play, 1, 250), 2) / 250
    show_edit(f"Make Crowd, each of {CROWD}", cost / CROWD)
    show("A frame of that crowd, played for the first time", first, "Baked", baked)
    show("A frame of that crowd, played again", again, "Baked", baked)


if __name__ == "__main__":
    main(set_up, controls, keyed, paths, takes, crowds)
