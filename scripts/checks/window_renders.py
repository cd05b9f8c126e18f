"""Renders from a window, or compares the pictures, inside the Blender that window_check.py starts.

Its arguments are `window FOLDER` or `compare FOLDER`.
"""

import faulthandler
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from checks.render_scenes import FRAMES, NAMES, build_edit, build_shot, select

STUCK = 120  # seconds with no frame rendered
CANCEL_AT, SHORT = 20, range(100, 131)
# Each folder of pictures, the one that it must match, and how many pixels of an outline may differ.
# Between frames a bake is a straight line, which the live pose is not quite.
MATCHES = {
    "cancelled": ("live", 0),
    "baked": ("live", 2),
    "baked-blur": ("live-blur", 12),
    "strip": ("live", 0),
    "appended": ("live", 0),
    "farm": ("live", 0),
    "farm-strip": ("live", 0),
}


def in_a_window(folder: Path) -> Iterator[None]:
    """Render the shot in each way that a window can. A yield lets Blender handle events."""
    bpy.ops.wm.read_homefile(use_empty=True)
    yield
    edit = build_edit(build_shot())
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    _window().scene = edit
    yield
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "edit.blend"))

    bpy.ops.wm.open_mainfile(filepath=str(folder / "edit.blend"))
    yield
    yield from _render(folder / "strip", SHORT)

    bpy.ops.wm.read_homefile(use_empty=True)
    libraries: Any = bpy.data.libraries
    with libraries.load(str(folder / "shot.blend")) as (_, appended):
        appended.scenes = ["Shot"]
    _window().scene = bpy.data.scenes["Shot"]
    _window().scene.render.use_lock_interface = False
    yield from _show_sidebar()
    yield from _render(folder / "appended", SHORT)

    bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"))
    yield from _show_sidebar()
    # Blender cancels a render whose frame it cannot save, as it does for Esc.
    (blocked := folder / "cancelled" / f"{CANCEL_AT:04}.png").mkdir(parents=True)
    yield from _render(blocked.parent)
    blocked.rmdir()
    for name in ("live", "baked"):
        if name == "baked":
            select(*(bpy.data.objects[each] for each in NAMES))
            bpy.ops.footfall.bake()  # type: ignore[attr-defined]
        for blur in (False, True):
            _window().scene.render.use_motion_blur = blur
            yield from _render(folder / (name + "-blur" * blur))


def compare(folder: Path) -> bool:
    pictures = {each.name: _outlines(each) for each in folder.iterdir() if each.is_dir()}
    live, passed = pictures["live"], True
    step = np.median([np.sum(live[frame] != live[frame + 1]) for frame in range(1, FRAMES)])
    print(f"check: from one frame to the next, {step:.0f} pixels differ")
    for name, (other, maximum) in MATCHES.items():
        worst = max(np.sum(each != pictures[other][n]) for n, each in pictures[name].items())
        print(f"check: {name}, {len(pictures[name])} frames, {worst} pixels off {other}")
        passed &= bool(worst <= maximum < step)
    counts = [len(pictures[name]) for name in ("live", "live-blur", "baked", "baked-blur")]
    return passed and counts == [FRAMES] * 4 and len(pictures["cancelled"]) == CANCEL_AT - 1


def _window() -> Any:
    return bpy.context.window_manager.windows[0]


def _show_sidebar() -> Iterator[None]:
    """Open the Footfall tab and every overlay, so that the main thread draws all that it can."""
    yield
    area = next(each for each in _window().screen.areas if each.type == "VIEW_3D")
    area.spaces.active.show_region_ui = True
    select(*(cast := [bpy.data.objects[name] for name in NAMES]))
    for obj in cast:
        preview = obj.footfall.preview  # type: ignore[attr-defined]
        preview.path = preview.footprints = preview.trouble = True
    sidebar = next(each for each in area.regions if each.type == "UI")
    while sidebar.is_property_readonly("active_panel_category"):  # until it has been drawn
        yield
    sidebar.active_panel_category = "Footfall"
    yield


def _render(folder: Path, frames: range = range(1, FRAMES + 1)) -> Iterator[None]:
    print(f"check: rendering {folder.name}", flush=True)
    scene = _window().scene
    scene.render.filepath, scene.frame_start, scene.frame_end = f"{folder}/", frames[0], frames[-1]
    yield
    with bpy.context.temp_override(window=_window()):
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
    while bpy.app.is_job_running("RENDER"):
        for area in _window().screen.areas:
            area.tag_redraw()
        yield


def _outlines(folder: Path) -> dict[int, NDArray[np.bool_]]:
    outlines = {}
    for path in folder.glob("*.png"):
        image: Any = bpy.data.images.load(str(path))
        outlines[int(path.stem)] = np.array(image.pixels[:])[3::4] > 0.5
        bpy.data.images.remove(image)
    return outlines


def _step(steps: Iterator[None]) -> float:
    try:
        next(steps)
    except StopIteration:
        _leave(0)
    except Exception:  # Blender would print it and stay open
        traceback.print_exc()
        _leave(1)
    return 0.5


def _still_going(*_: Any) -> None:
    """Restart the timer that ends a deadlocked run and shows where each thread was."""
    faulthandler.dump_traceback_later(STUCK, exit=True)


def _leave(code: int) -> None:
    sys.stdout.flush()
    os._exit(code)


if __name__ == "__main__":
    task, place = sys.argv[-2], Path(sys.argv[-1])
    if task == "compare":
        _leave(int(not compare(place)))
    preferences = bpy.context.preferences
    preferences.use_preferences_save = preferences.view.show_splash = False
    preferences.view.render_display_type = "NONE"  # so that the viewport stays in sight
    _still_going()
    handlers: Any = bpy.app.handlers
    handlers.render_write.append(handlers.persistent(_still_going))
    script = in_a_window(place)
    bpy.app.timers.register(lambda: _step(script), persistent=True)
