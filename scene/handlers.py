"""Every handler and standing timer that Footfall gives to Blender."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.app.handlers import persistent

from .baking import switching
from .blender import render_thread
from .live import playback
from .runtime import runtime

Handler = Callable[..., None]


def _tell_listeners(event: str) -> Handler:
    """A handler that passes an event on to whichever modal operators have asked for it."""

    def tell(*arguments: Any) -> None:
        for listener in list(runtime.listeners[event]):
            listener(*arguments)

    return tell


# By event, in the order in which they are called.
HANDLERS: dict[str, tuple[Handler, ...]] = {
    "frame_change_pre": (playback.before_frame, switching.check),
    "frame_change_post": (playback.after_frame, _tell_listeners("frame_change_post")),
    "depsgraph_update_post": (playback.refresh, switching.after_edit),
    "render_init": (render_thread.render_begun, playback.before_render),
    "render_complete": (render_thread.render_ended,),
    "render_cancel": (render_thread.render_ended,),
    "save_pre": (_tell_listeners("save_pre"),),
    "load_pre": (playback.before_load, switching.forget, _tell_listeners("load_pre")),
    "load_post": (playback.after_load, switching.start_over),
    "undo_pre": (playback.around_undo, switching.forget, _tell_listeners("undo_pre")),
    "undo_post": (playback.around_undo, switching.start_over),
    "redo_pre": (playback.around_undo, switching.forget, _tell_listeners("redo_pre")),
    "redo_post": (playback.around_undo, switching.start_over),
}


def register() -> None:
    for event, handlers in HANDLERS.items():
        getattr(bpy.app.handlers, event).extend(map(persistent, handlers))
    bpy.app.timers.register(render_thread.run_tasks, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(render_thread.run_tasks):
        bpy.app.timers.unregister(render_thread.run_tasks)
    for event, handlers in HANDLERS.items():
        for handler in handlers:
            getattr(bpy.app.handlers, event).remove(handler)
    switching.forget()
    playback.release_all()
