"""Exports the files that gltf/play.js plays, and notes where Blender has the feet in each."""

import json
import sys
from math import radians
from pathlib import Path
from typing import Any

from tooling import extension

extension.isolate()

import bpy  # noqa: E402

ops: Any = bpy.ops
RATE = 30


def mannequin() -> tuple[Any, str]:
    ops.footfall.add_mannequin()
    return bpy.context.object, ""


def rigify() -> tuple[Any, str]:
    ops.preferences.addon_enable(module="rigify")
    ops.object.armature_basic_human_metarig_add()
    ops.pose.rigify_generate()
    ops.object.mode_set(mode="OBJECT")
    return bpy.context.object, "DEF-"


def exported(obj: Any, prefix: str, path: Path, laps: int) -> dict[str, Any]:
    ops.footfall.export(filepath=str(path), clips="CURRENT", clip_list=False)
    feet: dict[str, Any] = {
        f"{prefix}{part}.{side}": [] for part in ("foot", "toe") for side in "LR"
    }
    first, last = map(round, obj.animation_data.action.frame_range)
    for frame in range(first, last + 1):
        bpy.context.scene.frame_set(frame)
        for name, places in feet.items():
            places.append((obj.matrix_world @ obj.pose.bones[name].head)[:])
    return {"file": path.name, "rate": RATE, "feet": feet, "laps": laps}


def main(folder: Path) -> None:
    extension.enable()
    expected = []
    for build in (mannequin, rigify):
        ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = RATE
        obj, prefix = build()
        for frame, place in ((1, (1, 1, 0)), (90, (2, -2, 0)), (180, (9, -3, 0))):
            obj.location = place
            obj.keyframe_insert("location", frame=frame)
        ops.footfall.setup()
        ops.footfall.bake(root_motion="SMOOTH")
        expected.append(exported(obj, prefix, folder / f"{build.__name__}_journey.glb", 0))
        ops.footfall.bake_cycle(turn=radians(90), root_motion="SMOOTH", start_at_origin=True)
        expected.append(exported(obj, prefix, folder / f"{build.__name__}_quarter.glb", 4))
    (folder / "expected.json").write_text(json.dumps(expected), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    extension.leave(0)
