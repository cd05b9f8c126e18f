"""The handlers that pose every live character."""

from contextlib import suppress
from functools import partial
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..blender.render_thread import (
    on_main_thread,
    render_owns_state,
    run_on_main_thread,
    scenes_shown_by,
)
from ..blender.scratch import flush_depsgraph
from ..reading.visible_objects import has_live_characters
from ..runtime import runtime
from .registry import characters_of, give_back
from .scene_state import SceneState


def refresh(scene: Scene, graph: Depsgraph) -> None:
    """Take in any edits, and show the pose that they lead to."""
    _after_evaluation(scene, graph, playing=False)
    locked = scene.session_uid in runtime.locked_scenes
    if not (locked or runtime.in_scratch or render_owns_state()):
        _lock_interface(scene.original)


def _lock_interface(scene: Scene) -> None:
    """Turn on Lock Interface, as Set Up does, in a scene that shows live characters.

    This is for a scene that got its characters from another, or shows that other in a strip.
    """
    _, *shown = scenes_shown_by(scene, strips=True)
    others = (each for each in shown if each.render.use_lock_interface)
    if characters_of(scene) or any(map(has_live_characters, others)):
        runtime.locked_scenes.add(scene.session_uid)
        if not scene.render.use_lock_interface:
            scene.render.use_lock_interface = True


def before_frame(scene: Scene, _graph: Any) -> None:
    """Before Blender evaluates a whole frame, pose every character that can be posed early."""
    state, frame = runtime.scenes.get(scene.session_uid), scene.frame_current_final
    if not state or runtime.in_scratch or render_owns_state():
        return
    while runtime.scrubbed:
        runtime.scrubbed.pop().scrubbed_to = None
    untouched = on_main_thread() and state.check_pending_edits()
    if not frame % 1:
        # A script may just have deleted something. That is noticed after this evaluation.
        with suppress(ReferenceError):
            for character in state.characters.values():
                character.pose_early(int(frame), untouched)


def after_frame(scene: Scene, graph: Depsgraph) -> None:
    """After Blender evaluates a frame, take in edits and pose the characters that had to wait."""
    _after_evaluation(scene, graph, playing=True)


def _after_evaluation(scene: Scene, graph: Depsgraph, playing: bool) -> None:
    if runtime.in_scratch:
        if state := runtime.scenes.get(scene.session_uid):
            state.maybe_edited = True
        return
    if render_owns_state():
        runtime.missed_edits = True
        return
    if runtime.missed_edits and graph.mode != "RENDER":
        runtime.forget_all()
    scene = scene.original
    if not (state := runtime.scenes.get(scene.session_uid)):
        state = runtime.scenes.setdefault(scene.session_uid, SceneState(scene))
    in_viewport = graph.mode != "RENDER"
    # Two windows on two scenes would take a shared guide from each other without end.
    if state.routes.guide_taken and in_viewport and (playing or scene == bpy.context.scene):
        state.reclaim_guides()
    with flush_depsgraph(graph):
        # Nothing is edited during a render, and its meshes are subdivided differently.
        affected = state.apply_edits(graph, playing) if state.outdated or in_viewport else set()
        frame = scene.frame_current_final
        posed_early = playing and not frame % 1
        poses = {
            character: character.pose_for(frame, graph, playing)
            for character in state.characters.values()
            if character.pose_cache
            and (not posed_early or character.waits_at(frame) or character in affected)
        }
    for character, pose in poses.items():
        if pose:
            character.pose_late(pose, graph)


def around_undo(*_: Any) -> None:
    """Forget every scene, since an undo replaces every data-block.

    Rig models are kept, since an undo does report the meshes that it changes.
    """
    runtime.forget_scenes()


def before_load(*_: Any) -> None:
    runtime.forget_all()


def after_load(*_: Any) -> None:
    runtime.forget_all()
    scene = bpy.context.scene
    if has_live_characters(scene):
        refresh(scene, bpy.context.evaluated_depsgraph_get())


def before_render(scene: Scene, *_: Any) -> None:
    """Have the main thread plan each scene of a render that is not ready for it.

    A scene that no window shows has never been planned, or not since it was edited.
    """
    shown = {each.scene for manager in bpy.data.window_managers for each in manager.windows}
    for each in () if runtime.in_scratch else scenes_shown_by(scene):
        state = runtime.scenes.get(each.session_uid)
        ready = each in shown and state and state.is_ready_to_render()
        if not ready and has_live_characters(each):
            run_on_main_thread(partial(_prepare_for_render, each))


def _prepare_for_render(scene: Scene) -> None:
    """Plan a scene's characters on the viewport's meshes, as if it were played."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    layer.update()
    if state := runtime.scenes.get(scene.session_uid):
        state.reclaim_guides()
    refresh(scene, layer.depsgraph)


def release_all() -> None:
    """Give every live character its own pose back, as the extension is disabled."""
    for state in runtime.scenes.values():
        for character in state.characters.values():
            with suppress(ReferenceError):
                give_back(character.obj)
    runtime.forget_all()
