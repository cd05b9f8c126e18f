"""A render from a window runs on its own thread, while the main thread goes on drawing."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

import bpy
from bpy.types import Scene

from ..runtime import runtime

PATIENCE = 30  # seconds that a render waits for the main thread to start a task
IDLE_INTERVAL = 0.25  # seconds between looks for a task, with no render running
BUSY_INTERVAL = 0.01  # seconds between looks for a task, during a render


def on_main_thread() -> bool:
    """Whether the caller is on Blender's main thread.

    It compares ids, since `current_thread` registers an object for any thread of Blender's.
    """
    return threading.get_ident() == threading.main_thread().ident


def is_rendering() -> bool:
    """Whether a render job is running. Its thread then has the characters, so ask them nothing."""
    return bpy.app.is_job_running("RENDER")


def render_owns_state() -> bool:
    """Whether a handler must do nothing, being on the main thread in the midst of a render.

    This is narrower than `is_rendering`, since handlers have work on that thread as a render ends.
    """
    return (
        bool(runtime.rendering_scenes)
        and on_main_thread()
        and is_rendering()
        and not runtime.on_task
    )


def scenes_shown_by(scene: Scene, strips: bool = False) -> list[Scene]:
    """A scene, the scenes that its compositor renders and, with `strips`, its sequencer's."""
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
    """Have the main thread do a task, and wait for it.

    Never call this from a frame handler, whose caller may hold the GPU.
    """
    if on_main_thread():
        task()
        return
    done: Future[None] = Future()
    runtime.tasks.put((task, done))
    wait([done], PATIENCE)
    if not done.cancel():  # or else the main thread is waiting for the render to end
        done.result()


def run_tasks() -> float:
    """A timer: do the tasks that a render has queued, and return the seconds to the next call."""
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
    was_rendering, runtime.saw_render = runtime.saw_render, is_rendering()
    if runtime.saw_render:
        return BUSY_INTERVAL
    for window in bpy.context.window_manager.windows if was_rendering else ():
        for area in window.screen.areas:
            area.tag_redraw()  # the panels and the overlay come back
    runtime.rendering_scenes.clear()  # a render that fails to start reports no end
    return IDLE_INTERVAL


def render_begun(scene: Scene, *_: Any) -> None:
    if not on_main_thread():
        runtime.rendering_scenes.add(scene.session_uid)


def render_ended(scene: Scene, *_: Any) -> None:
    runtime.rendering_scenes.discard(scene.session_uid)
