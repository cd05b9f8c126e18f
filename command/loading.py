"""Opens an input, and finds the character in it."""

import re
from contextlib import redirect_stderr
from io import StringIO
from operator import attrgetter
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ..core.errors import FootfallError
from ..scene.baking.subject import bake_rig_of
from ..scene.blender.arrays import gather
from ..scene.blender.stored import stored
from ..scene.blender.timeline import MAX_FRAMES
from ..scene.export.exporters import enabled
from ..scene.outfit.members import outfit_of
from ..scene.reading.armature import MAX_BONES

FRAME_RATE = 30  # frames a second, for an input that is not a .blend
MAX_MEGABYTES = {".blend": 8000, ".bvh": 500}  # the size of the largest input of these kinds
MAX_OTHER_MEGABYTES = 2000  # the size of the largest input of any other kind
BVH_HEADER = 16_000_000  # bytes read as a BVH's header: far more than `MAX_BONES` joints take
LYING_RATIO = 2  # a skeleton that is this many times deeper than it is tall is lying down
DAMAGED = "It may be cut short or damaged. Copy, save or export it again."
_GLTF = "io_scene_gltf2", "import_scene.gltf", dict[str, Any]()
# By suffix: the add-on, its operator and that operator's options.
IMPORTERS = {
    **dict.fromkeys((".glb", ".gltf", ".vrm"), _GLTF),
    ".fbx": ("io_scene_fbx", "import_scene.fbx", {}),
    ".bvh": ("io_anim_bvh", "import_anim.bvh", {"update_scene_fps": True}),
}


def open_input(path: Path) -> None:
    """Open a .blend, or import any other input into an empty file, and go to Object Mode."""
    suffix, ops = path.suffix.lower(), bpy.ops
    if not path.is_file():
        raise FootfallError("is not a file. Check its name.")
    if suffix not in (".blend", *IMPORTERS):
        raise FootfallError(f"is of no kind that Footfall reads: .blend, {', '.join(IMPORTERS)}.")
    _check_size(path, suffix)
    try:
        if suffix == ".blend":
            ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False, load_ui=False)
        else:
            _import(path)
            if suffix == ".bvh" and _lies_down(bpy.context.object):
                _import(path, axis_forward="Y", axis_up="Z")
    except RuntimeError as error:
        lines = [e for e in str(error).splitlines() if e and not e.startswith("Location")]
        cause = lines[-1].removeprefix("Error: ").rstrip(".")
        # An importer that runs off the end of a file has only Python's words for it.
        cause = "" if "Traceback" in str(error) else f" ({cause})"
        raise FootfallError(f"cannot be read{cause}. {DAMAGED}") from None
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()


def find_character(name: str | None) -> Object:
    """Find the armature to export: the one that is set up, or else the one humanoid.

    A `name` narrows the search, and armatures that wear a skin are preferred.
    """
    scene = bpy.context.scene
    rigs = [each for each in bpy.context.view_layer.objects if each.type == "ARMATURE"]
    if not rigs:
        raise FootfallError("has no armature. Footfall needs a rigged humanoid.")
    named = [each for each in rigs if name in (None, each.name)]
    if not named:
        raise FootfallError(f'has no armature called "{name}". It has {_names(rigs)}.')
    found, refusals = [each for each in named if stored(each).format], []
    for obj in () if found else named:
        try:
            bake_rig_of(obj, scene)
            found.append(obj)
        except FootfallError as error:
            refusals.append(error.about(obj.name))
    if not found:
        raise FootfallError(f"has no humanoid: {refusals[0]}")
    found = [each for each in found if outfit_of(each, scene)] or found
    if len(found) > 1:
        raise FootfallError(f"has several characters: {_names(found)}. Pick one with --character.")
    return found[0]


def _check_size(path: Path, suffix: str) -> None:
    """Refuse a file that is too large or cut short, before an importer spends minutes on it."""
    maximum = MAX_MEGABYTES.get(suffix, MAX_OTHER_MEGABYTES)
    if path.stat().st_size > maximum * 1_000_000:
        raise FootfallError(f"is larger than {maximum:,} MB. Save the character alone in a file.")
    if suffix == ".bvh":
        try:
            with path.open("rb") as file:
                joints, _, motion = file.read(BVH_HEADER).lower().partition(b"frames:")
                lines = len(motion.splitlines()) + sum(1 for _ in file)
        except OSError as error:
            raise FootfallError(f"cannot be read: {error.strerror}. Choose another file.") from None
        if joints.count(b"channels") > MAX_BONES:
            raise FootfallError(f"has more than {MAX_BONES:,} joints. Export one humanoid alone.")
        if (frames := re.match(rb"\s*(\d{1,18})", motion)) and int(frames[1]) > MAX_FRAMES:
            raise FootfallError(f"has more than {MAX_FRAMES:,} frames. Export a shorter take.")
        if not frames or lines <= int(frames[1]):  # the importer would take what there is
            raise FootfallError(f"cannot be read (its frames are not all there). {DAMAGED}")


def _import(path: Path, **axes: str) -> None:
    add_on, operator, options = IMPORTERS[path.suffix.lower()]
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.render.fps = FRAME_RATE
    with enabled(add_on), redirect_stderr(StringIO()):  # where importers print tracebacks
        attrgetter(operator)(bpy.ops)(filepath=str(path.resolve()), **options, **axes)


def _lies_down(obj: Object) -> bool:
    """Whether an imported BVH skeleton is lying down.

    A BVH file does not say which way is up. Most have Y, and Blender's own have Z.
    """
    _, depth, height = np.ptp(gather(obj.data.bones, "head_local", 3), axis=0)
    return bool(depth > LYING_RATIO * height)


def _names(objects: list[Object]) -> str:
    return ", ".join(f'"{each.name}"' for each in objects)
