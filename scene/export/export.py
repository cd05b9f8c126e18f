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
from ...core.clips.engines import ENGINES, clip_paths, companion_path, distinct_names
from ...core.clips.game_skeleton import GameSkeleton
from ...core.clips.metadata import clip_entry, clip_list
from ...core.errors import FootfallError
from ..actions import bake_state
from ..baking.bake import bake_unassigned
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
BAKED, SAMPLED = 0.1, 0.5  # the share of an export that is done after each of these steps
CURVE_DIGITS = 5  # decimal places of the speed and distance curves in the list of clips


@dataclass(frozen=True)
class ExportOptions:
    """What the user asks of an export."""

    path: Path
    engine: str  # a key of `ENGINES`
    clips: str  # "AUTO", "CURRENT" or "TICKED"
    bake_options: BakeOptions  # for a character that is live
    clip_list: bool = True
    preview: bool = False
    overwrite: bool = False
    protected: Mapping[Path, str] = field(default_factory=dict)  # files never replaced, and why
    make_folder: bool = False


@dataclass(frozen=True)
class ExportResult:
    """What an export has written."""

    files: list[Path]
    clips: list[str]  # the clips' names in the files
    notes: list[str]  # warnings, which follow the character's name


def export(obj: Object, scene: Scene, options: ExportOptions) -> Job[ExportResult]:
    """Write the character and its clips to the files that the engine expects, and list them.

    The scene is left as it was, and so are the files unless all of them can be written.
    """
    bake_state.check_not_tweaking(obj)
    character = obj.name  # read first, since the copy takes this name for a while
    check_files(options, [])
    if not (options.make_folder or options.path.parent.is_dir()):
        raise FootfallError(f'cannot go in "{options.path.parent}". Make that folder first.')
    with Rollback() as rollback:
        actions, names, notes = yield from _actions_to_export(obj, scene, options, rollback)
        paths, files = check_files(options, names, character)
        bake_rig, outfit = bake_rig_of(obj, scene), read_outfit(obj, scene)
        game = bones_for_game(bake_rig, outfit)
        plays_shapes = options.path.suffix.lower() == ".glb"
        shaped = outfit.animated_shapes if plays_shapes else []
        sampled_clips = yield from _sample_clips(bake_rig, game, actions, names, shaped, options)
    try:
        options.path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=options.path.parent, prefix=".footfall-") as name:
            folder = Path(name)
            with Rollback() as renaming, scratch_scene(scene) as scratch:
                space = _export_space(options)
                at_origin = options.bake_options.root.start_at_origin
                at_origin |= options.engine != "GENERIC"
                game_rig = make_game_rig(
                    scratch, bake_rig, game, outfit.worn, sampled_clips, space, at_origin
                )
                add_shape_tracks(scratch, game_rig, sampled_clips)
                notes += left_out(outfit, game_rig.skins, plays_shapes)
                scratch.scene.unit_settings.scale_length = 1 / space.units_a_metre
                _name_copies(scratch, game_rig, obj, sampled_clips, options, renaming)
                yield from part(_write(scratch, game_rig, options, paths, folder), SAMPLED, 1)
                if options.preview:
                    render_preview(scratch, game_rig, folder / files[-1].name, f"{character}_")
            if options.clip_list:
                text = _clip_list(bake_rig, sampled_clips, paths)
                (folder / companion_path(options.path, ".json").name).write_text(text, "utf-8")
            for file in files:
                # The exporters put the suffix in lower case.
                (folder / file.with_suffix(file.suffix.lower()).name).replace(file)
    except OSError as error:
        raise FootfallError(
            f'cannot be written to "{options.path}": {error.strerror}. Choose another place.'
        ) from None
    notes += _size_notes(bake_rig, sampled_clips[0])
    return ExportResult(files, [each.name for each in sampled_clips], notes)


def _actions_to_export(
    obj: Object, scene: Scene, options: ExportOptions, rollback: Rollback
) -> Job[tuple[list[Action], list[str], list[str]]]:
    """The actions to export, a distinct name for each, and any warnings.

    A live character is baked, or has Live turned off, until `rollback` closes.
    """
    if stored(obj).enabled and options.clips != "TICKED":
        frames = range(first_frame(scene), last_frame(scene) + 1)
        baking = bake_unassigned(obj, scene, frames, options.bake_options, rollback)
        baked = yield from part(baking, 0, BAKED)
        names = distinct_names([each.title for each in baked])
        return [each.action for each in baked], names, list(baked[0].clip.notes)
    actions = _chosen_actions(obj, options.clips)
    if stored(obj).enabled:
        rollback.set(stored(obj), "enabled", False)
    return actions, distinct_names([each.name for each in actions]), []


def _sample_clips(
    bake_rig: BakeRig,
    game: GameSkeleton,
    actions: list[Action],
    names: list[str],
    shaped: list[Object],
    options: ExportOptions,
) -> Job[list[SampledClip]]:
    """Sample each action under its name, with the engine's mark on the name of a loop."""
    check_size(game, sum(len(frames_in(bake_rig.obj, each)) for each in actions))
    shares, sampled_clips = np.linspace(BAKED, SAMPLED, len(actions) + 1).tolist(), []
    for action, name, *share in zip(actions, names, shares, shares[1:], strict=False):
        sampled = yield from part(sample_clip(bake_rig, game, action, shaped), *share)
        mark = ENGINES[options.engine].loop_mark * sampled.info.loop
        sampled_clips.append(replace(sampled, name=name.removesuffix(mark) + mark))
    return sampled_clips


def _chosen_actions(obj: Object, which: str) -> list[Action]:
    """The ticked clips or the action that plays, as `ExportOptions.clips` asks."""
    current = bake_state.current_clip(obj)
    entries = bake_state.bake_props(obj).clips
    ticked = [each.action for each in entries if each.export and each.action]
    if which == "TICKED" or (which == "AUTO" and ticked and current in (None, *ticked)):
        if not ticked:
            raise FootfallError("has no clip ticked. Tick one in the Game Clips panel.")
        return list(dict.fromkeys(ticked))
    if not current:
        raise FootfallError("has no animation to export. Press Set Up, or assign an action.")
    return [current]


def check_files(
    options: ExportOptions, clips: list[str], character: str = ""
) -> tuple[list[Path], list[Path]]:
    """Return each clip's file, and every file that will be written, with the preview last.

    Raises an error if any of them may not be replaced.
    """
    path = options.path
    paths = clip_paths(ENGINES[options.engine], path, character, clips)
    extras = [companion_path(path, ".json")] * options.clip_list + [
        companion_path(path, ".png")
    ] * options.preview
    files = list(dict.fromkeys([path, *paths, *extras]))
    for file in files:
        if why := options.protected.get(file.resolve()):
            raise FootfallError(f'would replace "{file}", which is {why}. Choose another name.')
        if file.is_dir() or (file.exists() and not options.overwrite):
            raise FootfallError(
                f'would replace "{file}". Choose another name, or ask to overwrite it.'
            )
    return paths, files


def _export_space(options: ExportOptions) -> ExportSpace:
    engine = ENGINES[options.engine]
    if options.path.suffix.lower() == ".glb":
        return ExportSpace(1, stored_y_up=False, root_y_up=True)
    return ExportSpace(engine.units_a_metre, stored_y_up=not engine.z_up, root_y_up=not engine.z_up)


def _name_copies(
    scratch: Scratch,
    game_rig: GameRig,
    obj: Object,
    sampled_clips: list[SampledClip],
    options: ExportOptions,
    rollback: Rollback,
) -> None:
    """Give the copies their names for the file, since the exporters write Blender's names.

    An original that has such a name gets it back when `rollback` closes.
    """

    def take_name(copy: ID, name: str, holders: Any) -> None:
        # A copy of linked data may hold the name, but will be gone when names are given back.
        if (holder := holders.get((name, None))) and holder not in scratch.made:
            rollback.callback(holder.rename, name, mode="ALWAYS")
        copy.rename(name, mode="ALWAYS")  # an override's name cannot simply be set

    is_fbx = options.path.suffix.lower() == ".fbx"
    names = [(is_fbx and ENGINES[options.engine].armature_name) or obj.name]
    names += [each.name for each in game_rig.skins]
    for copy, name in zip(
        [game_rig.rig, *game_rig.skins.values()], distinct_names(names), strict=True
    ):
        take_name(copy, name, bpy.data.objects)
        if copy.type == "MESH":
            take_name(copy.data, name, bpy.data.meshes)
    take_name(scratch.scene, "Scene", bpy.data.scenes)
    for track, sampled in zip(game_rig.tracks, sampled_clips, strict=True):
        track.name = track.strips[0].name = sampled.name


def _write(
    scratch: Scratch, game_rig: GameRig, options: ExportOptions, paths: list[Path], folder: Path
) -> Job[None]:
    """Write each file into `folder` with its own clips. Only the main file gets the skins."""
    files = list(dict.fromkeys([options.path, *paths]))
    objects = scratch.scene.collection.objects
    for skin in game_rig.skins.values():
        skin.modifiers[0].show_viewport = False  # or every frame would skin it, for nothing
    for done, file in enumerate(files):
        for track, path in zip(game_rig.tracks, paths, strict=True):
            track.mute = path != file
        skins = [] if file == options.path else list(game_rig.skins.values())
        for skin in skins:
            objects.unlink(skin)
        scratch.evaluate(REST_FRAME)
        with scratch.as_context(game_rig.rig):
            name = file.with_suffix(file.suffix.lower()).name
            write_file(folder / name, ENGINES[options.engine], file in paths, game_rig.scaled)
        for skin in skins:
            objects.link(skin)
        yield (done + 1) / len(files)


def _clip_list(bake_rig: BakeRig, sampled_clips: list[SampledClip], paths: list[Path]) -> str:
    """The JSON that describes each clip, in the file's metres."""
    entries = []
    for sampled, path in zip(sampled_clips, paths, strict=True):
        scale = bake_rig.scene.unit_settings.scale_length / sampled.info.metres_a_unit
        curves = {
            name: (each * scale).round(CURVE_DIGITS).tolist()
            for name, each in sampled.curves.items()
        }
        known = clip_entry(sampled.name, sampled.info, scale, sampled.measured)
        entries.append(known | {"file": path.name} | ({"curves": curves} if curves else {}))
    return clip_list(entries)


def _size_notes(bake_rig: BakeRig, sampled: SampledClip) -> list[str]:
    """A warning if the character's height in the file is implausible."""
    unit = np.linalg.norm(sampled.carried[0, 0, :3, 0]) * bake_rig.scene.unit_settings.scale_length
    height = bake_rig.body.height * bake_rig.body.frame.leg * unit
    if PLAUSIBLE_HEIGHTS[0] <= height <= PLAUSIBLE_HEIGHTS[1]:
        return []
    return [
        f"is {height:.3g} m tall in the file. To change that, set Unit Scale, or give --height."
    ]
