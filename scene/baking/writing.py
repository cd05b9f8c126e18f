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

MARKERS = "Foot_L", "Foot_R"
LONGEST_NAME = 59  # bytes, which leaves Blender 4.5 room for a number


@dataclass(frozen=True)
class BakeOptions:
    """What the user asks of any bake."""

    modes: tuple[str, ...]  # the first is the one that plays afterwards
    root: RootOptions
    error: float = 0  # metres at the foot that dropping keys may cost; 0 drops none
    in_nla: bool = False


@dataclass(frozen=True)
class BakeResult:
    action: Action
    title: str
    clip: Clip
    sums: Checksums
    error: float | None  # metres at the foot, if keys were dropped


def write_clips(
    bake_rig: BakeRig, name: str, motion: Motion, output: BakeOptions, rollback: Rollback
) -> Job[list[BakeResult]]:
    """One action for each mode. Nothing plays them yet, and `rollback` can remove them."""
    results = []
    for done, mode in enumerate(output.modes):
        clip = make_clip(bake_rig, motion, replace(output.root, mode=mode))
        bake_state.save_properties(
            bake_rig.obj, {path for path, _ in clip.curve_set.curves}, clip.drivers, rollback
        )
        metres_a_bone_unit = motion.metres_a_unit * float(np.linalg.norm(motion.world[0, :3, 0]))
        job = _write(
            bake_rig, action_title(name, mode), clip, output.error, metres_a_bone_unit, rollback
        )
        shares = (each / len(output.modes) for each in (done, done + 1))
        results.append((yield from part(job, *shares)))
    return results


def update_metadata(results: list[BakeResult], **fields: Any) -> None:
    for each in results:
        write_metadata(each.action, replace(read_metadata(each.action), **fields))


def assign_results(obj: Object, results: list[BakeResult], in_nla: bool) -> None:
    """The first plays. Earlier results of the same names go, unless edited or used elsewhere."""
    own, titles = bake_state.bake_props(obj), {each.title for each in results}
    bake_state.play(obj, (results[0].action, results[0].action.slots[0]), in_nla)
    watch(obj)
    adds_to_set = results[0].clip.facts.kind != "take"
    for index, entry in reversed(list(enumerate(own.clips))):
        old, metadata = entry.action, read_metadata(entry.action)
        superseded = metadata is not None and metadata.title in titles
        spare = superseded and not old.library and old.users == 1 + old.use_fake_user
        if not old or (spare and is_unedited(old)):
            own.clips.remove(index)
            bpy.data.batch_remove([old] if old else [])
        elif superseded or not (adds_to_set and (not metadata or metadata.facts.kind != "take")):
            entry.export = False
    own.active_clip = len(own.clips)
    for each in results:
        action = each.action
        action.name, action.use_fake_user = each.title, True
        bake_state.add_clip(obj, action)
        write_metadata(action, replace(read_metadata(action), digest=digest(action, each.sums)))
    if own.in_strip:
        for strip in (
            each for root_path in obj.animation_data.nla_tracks for each in root_path.strips
        ):
            if strip.action == own.in_strip:
                strip.name = own.in_strip.name


def action_title(name: str, mode: str) -> str:
    for suffix in SUFFIXES.values():
        name = name.removesuffix(suffix)
    room = LONGEST_NAME - len(SUFFIXES[mode])
    head, tail = name.encode()[: room // 2], name.encode()[-(room // 2) :]
    short = name if len(name.encode()) <= room else (head + tail).decode(errors="ignore")
    return short + SUFFIXES[mode]


def _write(
    bake_rig: BakeRig, title: str, clip: Clip, allowed: float, metres: float, rollback: Rollback
) -> Job[BakeResult]:
    """`metres` is the length of one unit of armature space."""
    curve_set, facts, error = clip.curve_set, clip.facts, None
    keys = every_key(curve_set)
    if allowed:
        keys, error = reduce_keys(bake_rig, curve_set, keys, allowed / metres)
        error *= metres
        yield 0.0
    travel = travel_paths(bake_rig)
    keys, seams = keep_outside(bake_rig, clip, keys)
    action = new_action(title, bake_rig.obj.name, curve_set.source)
    rollback.callback(bpy.data.actions.remove, action)
    sums = yield from write_keys(action, keys, travel, seams)
    action.use_frame_range, action.use_cyclic = True, facts.loop
    action.frame_range = facts.first, facts.last
    _mark_contacts(action, facts)
    write_metadata(action, BakeMetadata(title, 0, facts, clip.drivers))
    for curve in channelbag_of(action).fcurves if facts.loop else ():
        if len(curve.keyframe_points) > 1:
            onward = curve.data_path in travel - {SPEED}
            cycles: Any = curve.modifiers.new("CYCLES")
            if onward and abs(facts.turn) < 1e-4:
                cycles.mode_before = cycles.mode_after = "REPEAT_OFFSET"
            curve.update()
    return BakeResult(action, title, clip, sums, error)


def _mark_contacts(action: Action, facts: ClipInfo) -> None:
    markers = action.pose_markers
    for old in [each for each in markers if action.get(KEY) and each.name in MARKERS]:
        markers.remove(old)
    count = facts.last - facts.first + (not facts.loop)
    for side, land, _ in facts.contacts:
        if -0.5 < land < count - 0.5:
            markers.new(MARKERS[side]).frame = facts.first + round(land)
