"""The handlers that pose every live character."""

from contextlib import suppress
from functools import partial
from typing import Any

import bpy
from bpy.types import Depsgraph, Object, Scene

from ...core.errors import FootfallError
from ..blender.handlers import attach, detach
from ..blender.render_thread import (
    on_main_thread,
    render_owns_state,
    run_on_main_thread,
    scenes_shown_by,
)
from ..blender.scratch import Scratch, flush_depsgraph
from ..blender.stored import match_library, stored
from ..motion.pose_cache import PoseCache
from ..reading.fingerprint import revisions
from ..reading.visible_objects import has_live_characters
from ..rig import model_cache
from ..rig.overrides import apply_overrides
from ..rig.pose_writer import take_over
from .character import Character
from .scene_state import SceneState

_scenes: dict[int, SceneState] = {}
_scrubbed: set[Character] = set()
_locked: set[int] = set()  # the scenes in which Lock Interface is the user's to turn off again


class _Edits:
    missed = False  # the viewport has been evaluated while a render had the characters


def character_of(obj: Object, scene: Scene) -> Character | None:
    """As the handlers last saw it."""
    state = _scenes.get(scene.session_uid)
    return state.characters.get(obj.session_uid) if state else None


def characters_of(scene: Scene) -> list[Character]:
    state = _scenes.get(scene.session_uid)
    return list(state.characters.values()) if state else []


def refresh(scene: Scene, graph: Depsgraph) -> None:
    """Take in any edits, and show the pose that they lead to."""
    _after_evaluation(scene, graph, playing=False)
    if not (scene.session_uid in _locked or Scratch.active or render_owns_state()):
        _lock_interface(scene.original)


def _lock_interface(scene: Scene) -> None:
    """As Set Up does, for a scene that got its characters from another or shows one in a strip."""
    _, *shown = scenes_shown_by(scene, strips=True)
    others = (each for each in shown if each.render.use_lock_interface)
    if characters_of(scene) or any(map(has_live_characters, others)):
        _locked.add(scene.session_uid)
        if not scene.render.use_lock_interface:
            scene.render.use_lock_interface = True


def settings_edited(obj: Object) -> None:
    match_library(obj)
    for state in _scenes.values():
        if character := state.characters.get(obj.session_uid):
            character.settings_edited = state.maybe_edited = True


def ground_chosen() -> None:
    for state in _scenes.values():
        state.outdated = True


def pose_cache_of(obj: Object, scene: Scene) -> PoseCache:
    character = character_of(obj, scene)
    if not character:
        raise FootfallError("is not live. Press Set Up first.")
    if not character.pose_cache:
        raise FootfallError(character.error)
    return character.pose_cache


def scrub(obj: Object, scene: Scene, phase: float | None) -> None:
    """Show another phase of the stride in the viewport, until the frame changes."""
    if character := character_of(obj, scene):
        character.scrubbed_to = phase
        _scrubbed.add(character)
        obj.update_tag(refresh={"DATA"})


def switched(obj: Object) -> None:
    for state in _scenes.values():
        state.outdated = True
        state.characters.pop(obj.session_uid, None)
    if obj.pose and not stored(obj).enabled:
        _give_back(obj)


def _give_back(obj: Object) -> None:
    take_over(obj, ())
    apply_overrides(obj, ())


def _before_frame(scene: Scene, _graph: Any) -> None:
    state, frame = _scenes.get(scene.session_uid), scene.frame_current_final
    if not state or Scratch.active or render_owns_state():
        return
    while _scrubbed:
        _scrubbed.pop().scrubbed_to = None
    untouched = on_main_thread() and state.check_pending_edits()
    if not frame % 1:
        # A script may just have deleted something. That is noticed after this evaluation.
        with suppress(ReferenceError):
            for character in state.characters.values():
                character.pose_early(int(frame), untouched)


def _after_frame(scene: Scene, graph: Depsgraph) -> None:
    _after_evaluation(scene, graph, playing=True)


def _after_evaluation(scene: Scene, graph: Depsgraph, playing: bool) -> None:
    if Scratch.active:
        if state := _scenes.get(scene.session_uid):
            state.maybe_edited = True
        return
    if render_owns_state():
        _Edits.missed = True
        return
    if _Edits.missed and graph.mode != "RENDER":
        forget()
    scene = scene.original
    state = _scenes.get(scene.session_uid) or _scenes.setdefault(
        scene.session_uid, SceneState(scene)
    )
    # Two windows on two scenes would take a shared guide from each other without end.
    if (
        state.routes.overruled
        and graph.mode != "RENDER"
        and (playing or scene == bpy.context.scene)
    ):
        state.reclaim_guides()
    with flush_depsgraph(graph):
        # Nothing is edited during a render, and its meshes are subdivided differently.
        affected = (
            state.apply_edits(graph, playing) if state.outdated or graph.mode != "RENDER" else set()
        )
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


def forget_scenes(*_: Any) -> None:
    """An undo replaces every data-block. It reports the meshes that it changes, though."""
    _Edits.missed = False
    _scenes.clear()
    _scrubbed.clear()


def forget(*_: Any) -> None:
    """The measurements too."""
    forget_scenes()
    revisions.clear()
    model_cache.forget()


def _after_load(*_: Any) -> None:
    forget()
    scene = bpy.context.scene
    if has_live_characters(scene):
        refresh(scene, bpy.context.evaluated_depsgraph_get())


def _before_render(scene: Scene, *_: Any) -> None:
    """A scene that no window shows has never been planned, or not since it was edited."""
    shown = {each.scene for manager in bpy.data.window_managers for each in manager.windows}
    for each in () if Scratch.active else scenes_shown_by(scene):
        state = _scenes.get(each.session_uid)
        ready = each in shown and state and state.is_ready_to_render()
        if not ready and has_live_characters(each):
            run_on_main_thread(partial(_prepare_for_render, each))


def _prepare_for_render(scene: Scene) -> None:
    """On the viewport's meshes, as if it were played."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    layer.update()
    if state := _scenes.get(scene.session_uid):
        state.reclaim_guides()
    refresh(scene, layer.depsgraph)


_HANDLERS = {
    "frame_change_pre": _before_frame,
    "frame_change_post": _after_frame,
    "depsgraph_update_post": refresh,
    "load_pre": forget,
    "load_post": _after_load,
    "render_init": _before_render,
} | dict.fromkeys(("undo_pre", "undo_post", "redo_pre", "redo_post"), forget_scenes)


def register() -> None:
    attach(_HANDLERS)


def unregister() -> None:
    detach(_HANDLERS)
    for character in (each for state in _scenes.values() for each in state.characters.values()):
        with suppress(ReferenceError):
            _give_back(character.obj)
    forget()
