"""Takes one input all the way to its export. The input itself is never saved."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..core.body.units import even_scale, leg_in_metres
from ..core.clips.requests import ClipSetOptions, Cycle
from ..core.clips.root_motion import RootOptions
from ..core.clips.route import follow
from ..core.errors import FootfallError
from ..core.maths.arrays import Floats
from ..scene.actions import bake_state
from ..scene.actions.curves import CurveSet, transform_curves
from ..scene.actions.keys import every_key, new_action, write_keys
from ..scene.baking.bake import check_length, convert
from ..scene.baking.clip_set import bake_clip_set, bake_cycle
from ..scene.baking.subject import BakeRig, bake_rig_of
from ..scene.baking.writing import BakeOptions
from ..scene.blender.fcurves import TRANSFORMS
from ..scene.blender.jobs import Job, finish, part
from ..scene.blender.rollback import assign
from ..scene.blender.stored import stored
from ..scene.export.export import ExportOptions, ExportResult, check_files, export
from ..scene.reading.motion_sources import carriers, moves
from ..scene.rig.setup import set_up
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
        scene.unit_settings.scale_length = options.height / (bake_rig.body.height * _leg(bake_rig))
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
        _stand_still(obj, bake_rig_of(obj, scene))
        for bone in obj.pose.bones:
            bone.matrix_basis = Matrix()
    if options.journey is not None:
        _send(bake_rig_of(obj, scene), options.journey, options.speed or Cycle.speed)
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


def _leg(bake_rig: BakeRig) -> float:
    return bake_rig.body.frame.leg * even_scale(np.array(bake_rig.obj.matrix_world, float))


def _stand_still(obj: Object, bake_rig: BakeRig) -> None:
    """Take away whatever moves it or poses it, and leave it where it is."""
    world, data = obj.matrix_world.copy(), obj.animation_data_create()
    data.use_tweak_mode, data.use_nla = False, False
    data.action, data.action_blend_type, data.action_influence = None, "REPLACE", 1
    for driver in data.drivers:
        driver.mute |= driver.data_path in TRANSFORMS
    control = bake_rig.skeleton.names[bake_rig.rigging.root] if bake_rig.rigging.root >= 0 else ""
    for carrier in carriers(obj, control):
        for constraint in carrier.constraints:
            constraint.enabled = False
    obj.parent = None
    obj.matrix_world = world
    bpy.context.view_layer.update()


def _send(bake_rig: BakeRig, points: Floats, speed: float) -> None:
    obj, scene, leg = bake_rig.obj, bake_rig.scene, _leg(bake_rig)
    _stand_still(obj, bake_rig)
    metres = leg_in_metres(
        bake_rig.body, leg, scene.unit_settings.scale_length, stored(obj).real_height
    )
    ahead = complex(*(np.array(obj.matrix_world) @ bake_rig.from_body)[:2, 0])
    path = follow(points, speed, bake_rig.frame_rate) * -1j * ahead / abs(ahead) * leg / metres
    frames = range(1, len(path) + 1)
    check_length(frames)
    places = np.array(obj.location) + np.column_stack([path.real, path.imag, 0 * path.real])
    action = new_action("Journey", obj.name)
    finish(write_keys(action, every_key(CurveSet(frames, transform_curves(obj, places), None))))
    assign(obj, action, action.slots[0])
    scene.frame_start, scene.frame_end = frames[0], frames[-1]
    stored(obj).start_frame, stored(obj).facing = frames[0], "TRAVEL"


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
