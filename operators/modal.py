"""What the operators that take over the mouse or the keyboard share."""

from collections.abc import Callable
from typing import Any

from bpy.types import Context, Region, Window

from ..scene.blender.rollback import Rollback
from ..scene.runtime import runtime

# How the types of the events that move the view begin.
NAVIGATION = "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NUMPAD", "NDOF"


class ModalCleanup(Rollback):
    """A modal operator's changes to the interface, which are undone when this is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.interrupted = False  # an undo, load or save has come while the operator ran

    def status(self, context: Context, text: str, cursor: Any = None) -> None:
        """Show this text in the status bar, and this cursor if one is given."""
        context.workspace.status_text_set(text)
        self.callback(context.workspace.status_text_set, None)
        if cursor:
            context.window.cursor_modal_set(cursor)
            self.callback(context.window.cursor_modal_restore)

    def timer(self, context: Context, seconds: float) -> None:
        """Send the window a timer event at this interval."""
        manager = context.window_manager
        timer = manager.event_timer_add(seconds, window=context.window)
        self.callback(manager.event_timer_remove, timer)

    def listen(self, event: str, listener: Callable[..., None]) -> None:
        """Have the listener called on one of the events that `scene.handlers` passes on."""
        runtime.listeners[event].append(listener)
        self.callback(runtime.listeners[event].remove, listener)

    def before_history(self, release: Callable[[], None]) -> None:
        """Call `release` once, and set `interrupted`, before any undo, redo, load or save.

        Another window can do those while an operator is modal, and an undo frees whatever it holds.
        """

        def interrupt(*_: Any) -> None:
            if not self.interrupted:
                self.interrupted = True
                release()

        for event in ("undo_pre", "redo_pre", "load_pre", "save_pre"):
            self.listen(event, interrupt)


def views_of(window: Window) -> list[Region]:
    """The main region of each 3D viewport in the window."""
    areas = (each for each in window.screen.areas if each.type == "VIEW_3D")
    return [region for area in areas for region in area.regions if region.type == "WINDOW"]


def view_at(window: Window, x: int, y: int) -> Region | None:
    """The region of the 3D viewport at this pixel of the window, if there is one."""
    views = views_of(window)
    return next((e for e in views if 0 <= x - e.x < e.width and 0 <= y - e.y < e.height), None)
