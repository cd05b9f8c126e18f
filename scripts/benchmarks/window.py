"""Times drawing the panels and the overlay, in a Blender that has a window."""

import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import bpy
from tooling import extension

from benchmarks.bench import crowd_of, live, module, show, timed

spent = [0.0]  # milliseconds in Footfall's drawing


def clocked(draw: Callable[..., None], *arguments: Any) -> None:
    start = time.perf_counter()
    draw(*arguments)
    spent[0] += 1000 * (time.perf_counter() - start)


def open_every_panel() -> None:
    panels = module("panels")
    panels.unregister()
    for panel in (each for each in panels.CLASSES if issubclass(each, bpy.types.Panel)):
        panel.bl_options = getattr(panel, "bl_options", set()) - {"DEFAULT_CLOSED"}
        panel.draw = (lambda draw: lambda self, context: clocked(draw, self, context))(panel.draw)
    draw = panels.overlay._draw
    panels.overlay._draw = lambda: clocked(draw)
    panels.register()


def redraws(name: str, edit: Callable[[], None]) -> None:
    ours, whole = [], []
    for _ in range(9):
        edit()
        bpy.context.view_layer.update()
        for area in bpy.context.screen.areas:
            area.tag_redraw()
        spent[0] = 0
        whole.append(timed(lambda: bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=1)))
        ours.append(spent[0])
    show(name, sorted(ours)[4], "Redrawing the window", sorted(whole)[4])


def steps() -> Iterator[None]:
    for count, frames in ((1, 250), (1, 2500), (50, 250)):
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            crowd = crowd_of(count, frames) if count > 1 else [live(frames)]
        yield
        window = bpy.context.window_manager.windows[0]
        area: Any = next(each for each in window.screen.areas if each.type == "VIEW_3D")
        area.spaces.active.show_region_ui = True
        sidebar = next(each for each in area.regions if each.type == "UI")
        while sidebar.is_property_readonly("active_panel_category"):  # until it has been drawn
            yield
        sidebar.active_panel_category = "Footfall"
        for preview in (each.footfall.preview for each in crowd):
            preview.path = preview.footprints = preview.trouble = True
        yield

        def advance(scene: Any = window.scene) -> None:
            scene.frame_set(scene.frame_current + 1)

        def nudge(legs: Any = crowd[0].footfall.legs) -> None:
            legs.step_length *= 0.99

        with bpy.context.temp_override(window=window):
            what = f"Every panel and {count} overlay{'s' * (count > 1)}, {frames:,} frames"
            redraws(f"{what}, playing", advance)
            redraws(f"{what}, dragging", nudge)


def step(script: Iterator[None] = steps()) -> float:  # noqa: B008
    try:
        with module("command.quiet").quiet_stdout():
            next(script)
    except StopIteration:
        extension.leave(0)
    except Exception:  # Blender would print it and stay open
        traceback.print_exc()
        extension.leave(1)
    return 0.5


if __name__ == "__main__":
    bpy.context.preferences.view.show_splash = False
    extension.enable()
    open_every_panel()
    bpy.app.timers.register(step, persistent=True)
