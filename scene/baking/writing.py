"""Makes an action of each clip, and gives them to the character in place of earlier results."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.clips.metadata import ClipInfo
from ...core.clips.root_motion import SUFFIXES, RootOptions
from ..actions import bake_state
from ..actions.curves import Clip, Motion
from ..actions.keys import Checksums, channelbag_of, digest, every_key, new_action, write_keys
from ..actions.metadata import KEY, BakeMetadata, is_unedited, read_metadata, write_metadata
from ..blender.jobs import Job, part
from ..blender.rollback import Rollback
from .key_reduction import reduce_keys
from .outside import keep_outside
from .root_motion import SPEED, make_clip, travel_paths
from .subject import BakeRig
from .switching import watch

MARKERS = "Foot_L", "Foot_R"  # the names of the pose markers on which each foot lands
LONGEST_NAME = 59  # bytes, which leaves Blender 4.5 room for a number
NO_TURN = 1e-4  # radians; a loop that turns less than this can repeat its travel with an offset


@dataclass(frozen=True)
class BakeOptions:
    """What the user asks of any bake."""

    modes: tuple[str, ...]  # root motion modes, of which the first plays afterwards
    root: RootOptions
    error: float = 0  # metres at the foot that dropping keys may cost; 0 drops none
    in_nla: bool = False


@dataclass(frozen=True)
class BakeResult:
    """One action that a bake has made, and the clip that it was written from."""

    action: Action
    title: str  # the name that the action is meant to have
    clip: Clip
    checksums: Checksums  # of the curves as they were written
    error: float | None  # metres at the foot, if keys were dropped


def write_clips(
    bake_rig: BakeRig, name: str, motion: Motion, options: BakeOptions, rollback: Rollback
) -> Job[list[BakeResult]]:
    """Write the motion as one action for each mode, and return the results in that order.

    Nothing plays the actions yet, and `rollback` can remove them.
    """
    results = []
    for done, mode in enumerate(options.modes):
        clip = make_clip(bake_rig, motion, replace(options.root, mode=mode))
        paths = {path for path, _ in clip.curve_set.curves}
        bake_state.save_properties(bake_rig.obj, paths, clip.drivers, rollback)
        metres_a_bone_unit = motion.metres_a_unit * float(np.linalg.norm(motion.world[0, :3, 0]))
        title = action_title(name, mode)
        job = _write(bake_rig, title, clip, options.error, metres_a_bone_unit, rollback)
        shares = (each / len(options.modes) for each in (done, done + 1))
        results.append((yield from part(job, *shares)))
    return results


def update_metadata(results: list[BakeResult], **fields: Any) -> None:
    """Change these fields in the metadata of each result's action."""
    for each in results:
        write_metadata(each.action, replace(read_metadata(each.action), **fields))


def assign_results(obj: Object, results: list[BakeResult], in_nla: bool) -> None:
    """Play the first result, and add them all to the clip list.

    Earlier results of the same names are removed, unless they are edited or used elsewhere.
    """
    props, titles = bake_state.bake_props(obj), {each.title for each in results}
    bake_state.play(obj, (results[0].action, results[0].action.slots[0]), in_nla)
    watch(obj)
    adds_to_set = results[0].clip.info.kind != "take"
    for index, entry in reversed(list(enumerate(props.clips))):
        old, metadata = entry.action, read_metadata(entry.action)
        superseded = metadata is not None and metadata.title in titles
        spare = superseded and not old.library and old.users == 1 + old.use_fake_user
        if not old or (spare and is_unedited(old)):
            props.clips.remove(index)
            bpy.data.batch_remove([old] if old else [])
        elif superseded or not (adds_to_set and (not metadata or metadata.facts.kind != "take")):
            entry.export = False
    props.active_clip = len(props.clips)
    for each in results:
        action = each.action
        action.name, action.use_fake_user = each.title, True
        bake_state.add_clip(obj, action)
        write_metadata(
            action, replace(read_metadata(action), digest=digest(action, each.checksums))
        )
    if props.in_strip:
        for strip in (each for track in obj.animation_data.nla_tracks for each in track.strips):
            if strip.action == props.in_strip:
                strip.name = props.in_strip.name


def action_title(name: str, mode: str) -> str:
    """The name with the mode's suffix in place of any other, cut in the middle if too long."""
    for suffix in SUFFIXES.values():
        name = name.removesuffix(suffix)
    room = LONGEST_NAME - len(SUFFIXES[mode])
    head, tail = name.encode()[: room // 2], name.encode()[-(room // 2) :]
    short = name if len(name.encode()) <= room else (head + tail).decode(errors="ignore")
    return short + SUFFIXES[mode]


def _write(
    bake_rig: BakeRig, title: str, clip: Clip, allowed: float, metres: float, rollback: Rollback
) -> Job[BakeResult]:
    """Write one clip as an action, dropping keys within `allowed` metres at the feet.

    `metres` is the length of one unit of armature space.
    """
    curve_set, info, error = clip.curve_set, clip.info, None
    keys = every_key(curve_set)
    if allowed:
        keys, error = reduce_keys(bake_rig, curve_set, keys, allowed / metres)
        error *= metres
        yield 0.0
    travel = travel_paths(bake_rig)
    keys, seams = keep_outside(bake_rig, clip, keys)
    action = new_action(title, bake_rig.obj.name, curve_set.source)
    rollback.callback(bpy.data.actions.remove, action)
    checksums = yield from write_keys(action, keys, travel, seams)
    action.use_frame_range, action.use_cyclic = True, info.loop
    action.frame_range = info.first, info.last
    _mark_contacts(action, info)
    write_metadata(action, BakeMetadata(title, 0, info, clip.drivers))
    for curve in channelbag_of(action).fcurves if info.loop else ():
        if len(curve.keyframe_points) > 1:
            onward = curve.data_path in travel - {SPEED}
            cycles: Any = curve.modifiers.new("CYCLES")
            if onward and abs(info.turn) < NO_TURN:
                cycles.mode_before = cycles.mode_after = "REPEAT_OFFSET"
            curve.update()
    return BakeResult(action, title, clip, checksums, error)


def _mark_contacts(action: Action, info: ClipInfo) -> None:
    """Put a pose marker on each landing, in place of those of an earlier bake."""
    markers = action.pose_markers
    for old in [each for each in markers if action.get(KEY) and each.name in MARKERS]:
        markers.remove(old)
    count = info.last - info.first + (not info.loop)
    for side, land, _ in info.contacts:
        if -0.5 < land < count - 0.5:
            markers.new(MARKERS[side]).frame = info.first + round(land)
