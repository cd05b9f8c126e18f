"""Chooses the clips, and writes the files that an engine expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, Object, Scene

from ...core.body.units import PLAUSIBLE_HEIGHTS
from ...core.clips.engines import ENGINES, beside, clip_paths, distinct
from ...core.clips.metadata import clip_list, entry
from ...core.errors import FootfallError
from ..actions import bake_state
from ..baking.bake import bake_aside
from ..baking.subject import BakeRig, bake_rig_of
from ..baking.writing import BakeOptions
from ..blender.jobs import Job, part
from ..blender.rollback import Rollback
from ..blender.scratch import Scratch, scratch_scene
from ..blender.stored import stored
from ..blender.timeline import first_frame, last_frame
from .exporters import write_file
from .game_rig import ExportSpace, GameRig, add_shape_tracks, bones_for_game, make_game_rig
from .preview import render_preview
from .sampled_clips import SampledClip, check_size, frames_in, sample_clip
from .skins import left_out, read_outfit

REST_FRAME = -10  # before every strip, so the FBX exporter finds the bones at rest


@dataclass(frozen=True)
class ExportOptions:
    path: Path
    engine: str
    clips: str  # "AUTO", "CURRENT" or "TICKED"
    output: BakeOptions  # for a character that is live
    clip_list: bool = True
    preview: bool = False
    overwrite: bool = False
    spoken_for: Mapping[Path, str] = field(default_factory=dict)  # never replaced, and why not
    make_folder: bool = False


@dataclass(frozen=True)
class ExportResult:
    files: list[Path]
    clips: list[str]
    notes: list[str]


def export(obj: Object, scene: Scene, order: ExportOptions) -> Job[ExportResult]:
    """The scene is left as it was, and so are the files unless all of them can be written."""
    bake_state.check_not_tweaking(obj)
    character = obj.name  # which the copy borrows
    check_files(order, [])
    if not (order.make_folder or order.path.parent.is_dir()):
        raise FootfallError(f'cannot go in "{order.path.parent}". Make that folder first.')
    with Rollback() as rollback:
        names, notes = None, []
        if stored(obj).enabled and order.clips != "TICKED":
            frames = range(first_frame(scene), last_frame(scene) + 1)
            baked = yield from part(bake_aside(obj, scene, frames, order.output, rollback), 0, 0.1)
            actions, names = [each.action for each in baked], [each.title for each in baked]
            notes += baked[0].clip.notes
        else:
            actions = _chosen(obj, order.clips)
            if stored(obj).enabled:
                rollback.set(stored(obj), "enabled", False)
        names = distinct(names or [each.name for each in actions])
        paths, files = check_files(order, names, character)
        bake_rig, outfit = bake_rig_of(obj, scene), read_outfit(obj, scene)
        game, sampled_clips = bones_for_game(bake_rig, outfit), []
        plays_shapes = order.path.suffix.lower() == ".glb"
        shaped = outfit.animated_shapes if plays_shapes else []
        check_size(game, sum(len(frames_in(obj, each)) for each in actions))
        shares = np.linspace(0.1, 0.5, len(actions) + 1).tolist()
        for action, name, *share in zip(actions, names, shares, shares[1:], strict=False):
            sampled = yield from part(sample_clip(bake_rig, game, action, shaped), *share)
            mark = ENGINES[order.engine].loop_mark * sampled.facts.loop
            sampled_clips.append(replace(sampled, name=name.removesuffix(mark) + mark))
    try:
        order.path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=order.path.parent, prefix=".footfall-") as name:
            folder = Path(name)
            with Rollback() as renaming, scratch_scene(scene) as scratch:
                space, at_origin = _space(order), order.output.root.start_at_origin
                at_origin |= order.engine != "GENERIC"
                game_rig = make_game_rig(
                    scratch, bake_rig, game, outfit.worn, sampled_clips, space, at_origin
                )
                add_shape_tracks(scratch, game_rig, sampled_clips)
                notes += left_out(outfit, game_rig.skins, plays_shapes)
                scratch.scene.unit_settings.scale_length = 1 / space.units_a_metre
                _name(scratch, game_rig, obj, sampled_clips, order, renaming)
                yield from part(_write(scratch, game_rig, order, paths, folder), 0.5, 1)
                if order.preview:
                    render_preview(scratch, game_rig, folder / files[-1].name, f"{character}_")
            if order.clip_list:
                text = _clip_list(bake_rig, sampled_clips, paths)
                (folder / beside(order.path, ".json").name).write_text(text, "utf-8")
            for file in files:
                # The exporters put the suffix in lower case.
                (folder / file.with_suffix(file.suffix.lower()).name).replace(file)
    except OSError as error:
        raise FootfallError(
            f'cannot be written to "{order.path}": {error.strerror}. Choose another place.'
        ) from None
    return ExportResult(
        files,
        [each.name for each in sampled_clips],
        notes + _size_notes(bake_rig, sampled_clips[0]),
    )


def _chosen(obj: Object, which: str) -> list[Action]:
    current = bake_state.current_clip(obj)
    ticked = [
        each.action for each in bake_state.bake_props(obj).clips if each.export and each.action
    ]
    if which == "TICKED" or (which == "AUTO" and ticked and current in (None, *ticked)):
        if not ticked:
            raise FootfallError("has no clip ticked. Tick one in the Game Clips panel.")
        return list(dict.fromkeys(ticked))
    if not current:
        raise FootfallError("has no animation to export. Press Set Up, or assign an action.")
    return [current]


def check_files(
    order: ExportOptions, clips: list[str], character: str = ""
) -> tuple[list[Path], list[Path]]:
    """Each clip's file, and all that will be written, the preview last."""
    path = order.path
    paths = clip_paths(ENGINES[order.engine], path, character, clips)
    extras = [beside(path, ".json")] * order.clip_list + [beside(path, ".png")] * order.preview
    files = list(dict.fromkeys([path, *paths, *extras]))
    for file in files:
        if why := order.spoken_for.get(file.resolve()):
            raise FootfallError(f'would replace "{file}", which is {why}. Choose another name.')
        if file.is_dir() or (file.exists() and not order.overwrite):
            raise FootfallError(
                f'would replace "{file}". Choose another name, or ask to overwrite it.'
            )
    return paths, files


def _space(order: ExportOptions) -> ExportSpace:
    engine = ENGINES[order.engine]
    if order.path.suffix.lower() == ".glb":
        return ExportSpace(1, stored_y_up=False, root_y_up=True)
    return ExportSpace(engine.units_a_metre, stored_y_up=not engine.z_up, root_y_up=not engine.z_up)


def _name(
    scratch: Scratch,
    game_rig: GameRig,
    obj: Object,
    sampled_clips: list[SampledClip],
    order: ExportOptions,
    rollback: Rollback,
) -> None:
    """The exporters write each thing's name in Blender, so the originals lend theirs."""

    def lend(copy: ID, name: str, holders: Any) -> None:
        # A copy of linked data may hold the name, but will be gone when names are given back.
        if (holder := holders.get((name, None))) and holder not in scratch.made:
            rollback.callback(holder.rename, name, mode="ALWAYS")
        copy.rename(name, mode="ALWAYS")  # an override's name cannot simply be set

    is_fbx = order.path.suffix.lower() == ".fbx"
    names = [(is_fbx and ENGINES[order.engine].armature_name) or obj.name]
    names += [each.name for each in game_rig.skins]
    for copy, name in zip([game_rig.rig, *game_rig.skins.values()], distinct(names), strict=True):
        lend(copy, name, bpy.data.objects)
        if copy.type == "MESH":
            lend(copy.data, name, bpy.data.meshes)
    lend(scratch.scene, "Scene", bpy.data.scenes)
    for track, sampled in zip(game_rig.tracks, sampled_clips, strict=True):
        track.name = track.strips[0].name = sampled.name


def _write(
    scratch: Scratch, game_rig: GameRig, order: ExportOptions, paths: list[Path], folder: Path
) -> Job[None]:
    files = list(dict.fromkeys([order.path, *paths]))
    objects = scratch.scene.collection.objects
    for skin in game_rig.skins.values():
        skin.modifiers[0].show_viewport = False  # or it is skinned on every frame, for nothing
    for done, file in enumerate(files):
        for track, path in zip(game_rig.tracks, paths, strict=True):
            track.mute = path != file
        skins = [] if file == order.path else list(game_rig.skins.values())
        for skin in skins:
            objects.unlink(skin)
        scratch.evaluate(REST_FRAME)
        with scratch.as_context(game_rig.rig):
            name = file.with_suffix(file.suffix.lower()).name
            write_file(folder / name, ENGINES[order.engine], file in paths, game_rig.scaled)
        for skin in skins:
            objects.link(skin)
        yield (done + 1) / len(files)


def _clip_list(bake_rig: BakeRig, sampled_clips: list[SampledClip], paths: list[Path]) -> str:
    entries = []
    for sampled, path in zip(sampled_clips, paths, strict=True):
        scale = bake_rig.scene.unit_settings.scale_length / sampled.facts.metres_a_unit
        curves = {name: (each * scale).round(5).tolist() for name, each in sampled.curves.items()}
        known = entry(sampled.name, sampled.facts, scale, sampled.measured)
        entries.append(known | {"file": path.name} | ({"curves": curves} if curves else {}))
    return clip_list(entries)


def _size_notes(bake_rig: BakeRig, sampled: SampledClip) -> list[str]:
    unit = np.linalg.norm(sampled.carried[0, 0, :3, 0]) * bake_rig.scene.unit_settings.scale_length
    height = bake_rig.body.height * bake_rig.body.frame.leg * unit
    if PLAUSIBLE_HEIGHTS[0] <= height <= PLAUSIBLE_HEIGHTS[1]:
        return []
    return [
        f"is {height:.3g} m tall in the file. To change that, set Unit Scale, or give --height."
    ]
