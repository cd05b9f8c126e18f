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

OPENED, ANIMATED = 0.1, 0.3  # the share of a file's work that is done after each of these steps


def process_file(
    source: Path, target: Path, options: Namespace, protected: Mapping[Path, str]
) -> Job[ExportResult]:
    """Open `source`, animate its character as the options ask, and export it to `target`.

    `protected` has the files that must not be replaced, each with what it is. The result lists the
    files written and any warnings.
    """
    root = RootOptions(
        "SMOOTH", options.smoothing, options.start_at_origin, not options.no_yaw, options.vertical
    )
    bake_options = BakeOptions(tuple(dict.fromkeys(options.root_motion or ["SMOOTH"])), root)
    export_options = ExportOptions(
        target,
        options.engine,
        "AUTO",
        bake_options,
        preview=options.preview,
        overwrite=options.overwrite,
        protected=protected,
        make_folder=True,
    )
    check_files(export_options, [])
    yield 0.0
    open_input(source)
    scene, obj = bpy.context.scene, find_character(options.character)
    yield OPENED
    try:
        animating = _animate(obj, scene, options, bake_options, source)
        notes = yield from part(animating, OPENED, ANIMATED)
        done = yield from part(export(obj, scene, export_options), ANIMATED, 1)
    except FootfallError as error:
        raise FootfallError(f"failed: {error.about(obj.name)}") from None
    return replace(done, notes=notes + done.notes)


def _animate(
    obj: Object, scene: Scene, options: Namespace, bake_options: BakeOptions, source: Path
) -> Job[list[str]]:
    """Leave the character live or with its clips ticked, ready to export; return any warnings."""
    is_blend = source.suffix.lower() == ".blend"
    if options.height:
        bake_rig = bake_rig_of(obj, scene)
        height = bake_rig.body.height * units_now(bake_rig).leg
        scene.unit_settings.scale_length = options.height / height
    if options.convert:
        return (yield from convert(obj, scene, None, bake_options))[0].clip.notes
    asked = options.cycle or options.clip_set or options.journey is not None
    own_journey = is_blend and not asked and bool(stored(obj).format or moves(obj))
    if own_journey and options.fps:
        raise FootfallError("has a journey keyed in frames, which --fps would hurry. Leave it out.")
    restyled = options.preset or options.root_motion or bake_options.root != RootOptions("SMOOTH")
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
        yield from bake_clip_set(obj, scene, _clip_set_options(options), bake_options)
    elif not own_journey and options.journey is None:
        yield from bake_cycle(obj, scene, _cycle(options), bake_options)
    return []


def _clip_set_options(options: Namespace) -> ClipSetOptions:
    given = _given(options, "run_speed", "strides", walk_speed="speed")
    if options.turns is not None:
        given["turns"] = tuple(map(radians, options.turns))
    return ClipSetOptions(**given)


def _cycle(options: Namespace) -> Cycle:
    given = _given(options, "speed", "strides")
    for name, degrees in _given(options, "direction", "turn").items():
        given[name] = radians(degrees)
    return Cycle(**given)


def _given(options: Namespace, *names: str, **renamed: str) -> dict[str, Any]:
    """The named options that the user gave, as keyword arguments. `renamed` is keyword=option."""
    pairs = *zip(names, names, strict=True), *renamed.items()
    values = {key: getattr(options, name) for key, name in pairs}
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
