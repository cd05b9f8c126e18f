"""What the operators that take over the mouse or the keyboard share."""

from collections.abc import Callable
from typing import Any

from bpy.types import Context, Region, Window

from ..scene.blender.rollback import Rollback
from ..scene.runtime import runtime

NAVIGATION = "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NUMPAD", "NDOF"  # how such events' types begin


class ModalCleanup(Rollback):
    """Parts of the interface, which closing this gives back."""

    interrupted = False

    def status(self, context: Context, text: str, cursor: Any = None) -> None:
        context.workspace.status_text_set(text)
        self.callback(context.workspace.status_text_set, None)
        if cursor:
            context.window.cursor_modal_set(cursor)
            self.callback(context.window.cursor_modal_restore)

    def timer(self, context: Context, seconds: float) -> None:
        manager = context.window_manager
        timer = manager.event_timer_add(seconds, window=context.window)
        self.callback(manager.event_timer_remove, timer)

    def listen(self, event: str, listener: Callable[..., None]) -> None:
        """Have it called on one of the events that `scene.handlers` passes on."""
        runtime.listeners[event].append(listener)
        self.callback(runtime.listeners[event].remove, listener)

    def before_history(self, let_go: Callable[[], None]) -> None:
        """Another window can undo or save meanwhile, and an undo frees whatever is being held."""

        def interrupt(*_: Any) -> None:
            if not self.interrupted:
                self.interrupted = True
                let_go()

        for event in ("undo_pre", "redo_pre", "load_pre", "save_pre"):
            self.listen(event, interrupt)


def views_of(window: Window) -> list[Region]:
    areas = (each for each in window.screen.areas if each.type == "VIEW_3D")
    return [region for area in areas for region in area.regions if region.type == "WINDOW"]


def view_at(window: Window, x: int, y: int) -> Region | None:
    views = views_of(window)
    return next((e for e in views if 0 <= x - e.x < e.width and 0 <= y - e.y < e.height), None)
