"""A render from a window runs on its own thread, while the main thread goes on drawing."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

import bpy
from bpy.types import Scene

from ..runtime import runtime

PATIENCE = 30  # seconds for the main thread to take up an errand
IDLE, BUSY = 0.25, 0.01  # seconds between looks for one


def on_main_thread() -> bool:
    """By its number, since `current_thread` registers an object for any thread of Blender's."""
    return threading.get_ident() == threading.main_thread().ident


def is_rendering() -> bool:
    """If so, the characters belong to the render's thread, and nothing may ask them anything."""
    return bpy.app.is_job_running("RENDER")


def render_owns_state() -> bool:
    """For handlers, which do have work on the main thread as a render ends."""
    return (
        bool(runtime.rendering_scenes)
        and on_main_thread()
        and is_rendering()
        and not runtime.on_task
    )


def scenes_shown_by(scene: Scene, strips: bool = False) -> list[Scene]:
    """It, those that its compositor renders and, if asked for, those of its sequencer."""
    scenes = [scene]
    for each in scenes:
        editor = strips and each.sequence_editor
        nodes = (node for tree in _compositors(each) if tree for node in tree.nodes)
        for user in (*nodes, *(editor.strips_all if editor else ())):
            if (used := getattr(user, "scene", None)) and used not in scenes:
                scenes.append(used)
    return scenes


def _compositors(scene: Any) -> list[Any]:
    if bpy.app.version >= (5, 3, 0):
        return [each.node_group for each in scene.compositor_effects]
    return [scene.compositing_node_group if bpy.app.version >= (5, 0, 0) else scene.node_tree]


def run_on_main_thread(task: Callable[[], None]) -> None:
    """Wait while it does this. Not from a frame handler, whose caller may hold the GPU."""
    if on_main_thread():
        task()
        return
    done: Future[None] = Future()
    runtime.tasks.put((task, done))
    wait([done], PATIENCE)
    if not done.cancel():  # or else the main thread is waiting for the render to end
        done.result()


def run_tasks() -> float:
    """A timer: do what a render has asked of the main thread, and say when to look again."""
    while not runtime.tasks.empty():
        task, done = runtime.tasks.get()
        if done.set_running_or_notify_cancel():
            runtime.on_task = True
            try:
                task()
                done.set_result(None)
            except Exception as error:  # it is raised on the thread that asked
                done.set_exception(error)
            runtime.on_task = False
    before, runtime.saw_render = runtime.saw_render, is_rendering()
    if runtime.saw_render:
        return BUSY
    for window in bpy.context.window_manager.windows if before else ():
        for area in window.screen.areas:
            area.tag_redraw()  # the panels and the overlay come back
    runtime.rendering_scenes.clear()  # a render that fails to start reports no end
    return IDLE


def render_begun(scene: Scene, *_: Any) -> None:
    if not on_main_thread():
        runtime.rendering_scenes.add(scene.session_uid)


def render_ended(scene: Scene, *_: Any) -> None:
    runtime.rendering_scenes.discard(scene.session_uid)
