"""Times root motion, clip sets, export and the command line."""

import logging
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from tooling.environment import ROOT

from benchmarks.bench import (
    FINGERED,
    RIGIFY,
    bake_action,
    live,
    main,
    ops,
    show,
    timed,
    walker,
)
from benchmarks.goals import cold_bake

BLENDER_ALONE = """
import bpy, os, sys
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[1])
bpy.ops.export_scene.gltf(filepath=sys.argv[2])
os._exit(0)
"""


def root_motion() -> None:
    for rig, name, options in (
        (FINGERED, "Smooth", {"root_motion": "SMOOTH"}),
        (FINGERED, "Exact", {"root_motion": "EXACT"}),
        (FINGERED, "Smooth, keys reduced to 1 mm", {"root_motion": "SMOOTH", "key_error": 1}),
        (RIGIFY, "Smooth, Rigify", {"root_motion": "SMOOTH"}),
        (RIGIFY, "Exact, Rigify", {"root_motion": "EXACT"}),
    ):
        theirs, cost = 1000 * bake_action(rig), cold_bake(1000, rig, **options)
        show(f"Bake 1,000 frames, {name}", cost, "Bake Action", theirs, faster=True)
    live(1000)
    ops.footfall.bake()
    cost, theirs = timed(ops.footfall.convert_action), 1000 * bake_action(FINGERED)
    show("Convert an action of 1,000 frames", cost, "Bake Action", theirs, faster=True)


def clip_set() -> None:
    obj = live(250)
    cost = timed(ops.footfall.bake_clip_set)
    ranges = [each.action.frame_range for each in obj.footfall_bake.clips]
    frames = sum(last - first + 1 for first, last in ranges)
    theirs = frames * bake_action(FINGERED)
    show(f"Bake Clip Set, {len(ranges)} clips", cost, "Bake Action", theirs, faster=True)


def exports() -> None:
    logging.disable()  # the glTF exporter's chatter
    with TemporaryDirectory() as folder:
        for suffix, exporter in ((".glb", ops.export_scene.gltf), (".fbx", ops.export_scene.fbx)):
            walker(1000)
            ops.footfall.setup()
            path = f"{folder}/walk{suffix}"
            cost = timed(partial(ops.footfall.export, filepath=path, overwrite=True), 2)
            ops.footfall.bake()
            theirs = timed(partial(exporter, filepath=path), 2)
            show(f"Export 1,000 live frames to {suffix}", cost, "Exporting a bake", theirs)


def command_line() -> None:
    def run(*words: object) -> float:
        command = [sys.executable, "-c", *map(str, words)]
        return timed(
            partial(subprocess.run, command, cwd=folder, check=True, capture_output=True), 3
        )

    with TemporaryDirectory() as folder:
        Path(folder, "footfall").symlink_to(ROOT)
        walker(250).animation_data_clear()
        bpy.data.objects.remove(bpy.data.objects["Plane"])
        ops.export_scene.gltf(filepath=f"{folder}/figure.glb")
        ours = "from footfall.command.standalone import main; main()", "figure.glb", "--overwrite"
        for name, words in (("a cycle", ()), ("a clip set", ("--clip-set",))):
            cost = run(*ours, "-o", "out.glb", *words)
            theirs = run(BLENDER_ALONE, "out.glb", "again.glb")
            show(f"The command line, {name}", cost, "Importing and exporting that", theirs)


if __name__ == "__main__":
    main(root_motion, clip_set, exports, command_line)
