"""Takes one input all the way to its export. The input itself is never saved."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from math import radians
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ..core.clips.requests import ClipSetOptions, Cycle
from ..core.clips.root_motion import RootOptions
from ..core.errors import FootfallError
from ..scene.actions import bake_state
from ..scene.baking.bake import convert
from ..scene.baking.clip_set import bake_clip_set, bake_cycle
from ..scene.baking.subject import bake_rig_of
from ..scene.baking.writing import BakeOptions
from ..scene.blender.jobs import Job, part
from ..scene.blender.stored import stored
from ..scene.export.export import ExportOptions, ExportResult, check_files, export
from ..scene.reading.motion_sources import moves
from ..scene.rig.setup import set_up
from .journey import key_journey, stand_still, units_now
from .loading import FRAME_RATE, find_character, open_input


def process_file(
    source: Path, target: Path, options: Namespace, spoken_for: Mapping[Path, str]
) -> Job[ExportResult]:
    root = RootOptions(
        "SMOOTH", options.smoothing, options.start_at_origin, not options.no_yaw, options.vertical
    )
    output = BakeOptions(tuple(dict.fromkeys(options.root_motion or ["SMOOTH"])), root)
    order = ExportOptions(
        target, options.engine, "AUTO", output, True, options.preview, options.overwrite, spoken_for
    )
    check_files(order, [])
    yield 0.0
    open_input(source)
    scene, obj = bpy.context.scene, find_character(options.character)
    yield 0.1
    try:
        notes = yield from part(_animate(obj, scene, options, output, source), 0.1, 0.3)
        done = yield from part(export(obj, scene, replace(order, make_folder=True)), 0.3, 1)
    except FootfallError as error:
        raise FootfallError(f"failed: {error.about(obj.name)}") from None
    return replace(done, notes=notes + done.notes)


def _animate(
    obj: Object, scene: Scene, options: Namespace, output: BakeOptions, source: Path
) -> Job[list[str]]:
    """Leave it live or with its clips ticked, and give any warnings."""
    is_blend = source.suffix.lower() == ".blend"
    if options.height:
        bake_rig = bake_rig_of(obj, scene)
        scene.unit_settings.scale_length = options.height / (
            bake_rig.body.height * units_now(bake_rig).leg
        )
    if options.convert:
        return (yield from convert(obj, scene, None, output))[0].clip.notes
    asked = options.cycle or options.clip_set or options.journey is not None
    own_journey = is_blend and not asked and bool(stored(obj).format or moves(obj))
    if own_journey and options.fps:
        raise FootfallError("has a journey keyed in frames, which --fps would hurry. Leave it out.")
    restyled = options.preset or options.root_motion or output.root != RootOptions("SMOOTH")
    if bake_state.bake_props(obj).baked and not (asked or restyled):
        return []
    if options.fps or not is_blend:
        rate = options.fps or FRAME_RATE
        scene.render.fps, scene.render.fps_base = round(rate), round(rate) / rate
    bake_state.unbake(obj)
    bake_state.bake_props(obj).clips.clear()
    if not is_blend:
        stand_still(bake_rig_of(obj, scene))
        for bone in obj.pose.bones:
            bone.matrix_basis = Matrix()
    if options.journey is not None:
        key_journey(bake_rig_of(obj, scene), options.journey, options.speed or Cycle.speed)
    if stored(obj).format:
        stored(obj).enabled = True
    else:
        set_up(obj, scene, keep_corrections=True)
    if options.preset:
        _apply_preset(obj, options.preset)
    if options.clip_set:
        given = _given(options, "run_speed", "strides", walk_speed="speed")
        set_options = ClipSetOptions(**given)
        if options.turns is not None:
            set_options = replace(set_options, turns=tuple(map(radians, options.turns)))
        yield from bake_clip_set(obj, scene, set_options, output)
    elif not own_journey and options.journey is None:
        angles: dict[str, Any] = {
            name: radians(v) for name, v in _given(options, "direction", "turn").items()
        }
        yield from bake_cycle(
            obj, scene, Cycle(**_given(options, "speed", "strides"), **angles), output
        )
    return []


def _given(options: Namespace, *names: str, **renamed: str) -> dict[str, Any]:
    values = {
        key: getattr(options, name)
        for key, name in (*zip(names, names, strict=True), *renamed.items())
    }
    return {key: value for key, value in values.items() if value is not None}


def _apply_preset(obj: Object, preset: str) -> None:
    ops: Any = bpy.ops.footfall  # type: ignore[attr-defined]
    objects = bpy.context.view_layer.objects
    for each in list(objects.selected):
        each.select_set(False)
    objects.active = obj
    try:
        if preset.lower().endswith(".json"):
            ops.load_preset(filepath=str(Path(preset).resolve()))
        else:
            ops.apply_preset(preset=preset)
    except RuntimeError as error:
        raise FootfallError(
            f"got no preset. {str(error).removeprefix('Error: ').strip()}"
        ) from None
