"""A render from a window runs on its own thread, while the main thread goes on drawing."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any

import bpy
from bpy.types import Scene

from .handlers import attach, detach

PATIENCE = 30  # seconds for the main thread to take up an errand
IDLE, BUSY = 0.25, 0.01  # seconds between looks for one

_tasks: SimpleQueue[tuple[Callable[[], None], Future[None]]] = SimpleQueue()
_under_way: set[int] = set()  # the scenes that the render's thread has begun and not ended


def on_main_thread() -> bool:
    """By its number, since `current_thread` registers an object for any thread of Blender's."""
    return threading.get_ident() == threading.main_thread().ident


def is_rendering() -> bool:
    """If so, the characters belong to the render's thread, and nothing may ask them anything."""
    return bpy.app.is_job_running("RENDER")


def render_owns_state() -> bool:
    """For handlers, which do have work on the main thread as a render ends."""
    return bool(_under_way) and on_main_thread() and is_rendering() and not _MainThread.on_task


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
    _tasks.put((task, done))
    wait([done], PATIENCE)
    if not done.cancel():  # or else the main thread is waiting for the render to end
        done.result()


class _MainThread:
    on_task = False
    saw_render = False  # at its last look


def _run_tasks() -> float:
    while not _tasks.empty():
        task, done = _tasks.get()
        if done.set_running_or_notify_cancel():
            _MainThread.on_task = True
            try:
                task()
                done.set_result(None)
            except Exception as error:  # it is raised on the thread that asked
                done.set_exception(error)
            _MainThread.on_task = False
    before, _MainThread.saw_render = _MainThread.saw_render, is_rendering()
    if _MainThread.saw_render:
        return BUSY
    for window in bpy.context.window_manager.windows if before else ():
        for area in window.screen.areas:
            area.tag_redraw()  # the panels and the overlay come back
    _under_way.clear()  # a render that fails to start reports no end
    return IDLE


def _begun(scene: Scene, *_: Any) -> None:
    if not on_main_thread():
        _under_way.add(scene.session_uid)


def _ended(scene: Scene, *_: Any) -> None:
    _under_way.discard(scene.session_uid)


_HANDLERS = {"render_init": _begun, "render_complete": _ended, "render_cancel": _ended}


def register() -> None:
    attach(_HANDLERS)
    bpy.app.timers.register(_run_tasks, persistent=True)


def unregister() -> None:
    detach(_HANDLERS)
    if bpy.app.timers.is_registered(_run_tasks):
        bpy.app.timers.unregister(_run_tasks)
