"""Bakes a stretch of the timeline, or converts an action."""

from dataclasses import replace

import bpy
from bpy.types import Action, Object, Scene

from ...core.errors import FootfallError
from ..actions import bake_state
from ..actions.curves import Source, playing
from ..blender.jobs import Job, part
from ..blender.rollback import Rollback
from ..blender.stored import stored
from ..blender.timeline import MAX_FRAMES
from ..live import playback, registry
from ..live.character import Character
from ..rig.overrides import DRIVER, muted_by_us
from ..rig.setup import check_editable
from .from_action import frames_of, motion_from_action
from .from_live import motion_from_live, override_curves
from .subject import bake_rig_of
from .writing import BakeOptions, BakeResult, assign_results, update_metadata, write_clips

POSING = 0.4  # its share of the time that a bake takes


def bake(obj: Object, scene: Scene, frames: range, output: BakeOptions) -> Job[list[BakeResult]]:
    with Rollback() as rollback:
        results = yield from bake_aside(obj, scene, frames, output, rollback)
        rollback.pop_all()
    assign_results(obj, results, output.in_nla)
    return results


def bake_aside(
    obj: Object, scene: Scene, frames: range, output: BakeOptions, rollback: Rollback
) -> Job[list[BakeResult]]:
    check_length(frames)
    data = obj.animation_data
    if output.in_nla and data and (not data.use_nla or any(t.is_solo for t in data.nla_tracks)):
        raise FootfallError(
            "would not play a new NLA strip. Turn on its NLA, and unstar any track."
        )
    character = go_live(obj, scene, rollback)
    bake_rig, overrides = bake_rig_of(obj, scene, character.model), character.overrides
    character.follower.key_through(frames[-1])  # the baked character goes on following its guide
    posing = motion_from_live(bake_rig, character.pose_cache, frames)
    motion = yield from part(posing, 0, POSING)
    curves = motion.curve_set.curves | override_curves(bake_rig, overrides)
    motion = replace(motion, curve_set=replace(motion.curve_set, curves=curves))
    bake_state.save_pre_bake_state(obj, rollback)
    writing = write_clips(bake_rig, obj.name, motion, output, rollback)
    return (yield from part(writing, POSING, 1))


def convert(
    obj: Object, scene: Scene, action: Action | None, output: BakeOptions
) -> Job[list[BakeResult]]:
    """The action that it plays, unless another is given."""
    check_editable(obj)
    bake_state.check_plays_keys(obj)
    if bake_state.bake_props(obj).in_strip:
        raise FootfallError("plays a bake in the NLA. Press Back to Live first.")
    source = source_in(obj, action) if action else playing(obj)
    if not source:
        raise FootfallError("has no action to convert. Assign one, or choose one by name.")
    frames = frames_of(source)
    check_length(frames)
    with Rollback() as rollback:
        bake_state.prepare_to_play(obj, source, rollback)
        rollback.callback(bake_state.restore_unkeyed, obj)
        rollback.assign(obj, *source)
        bake_state.restore_unkeyed(obj)
        bake_rig = bake_rig_of(obj, scene)
        motion = motion_from_action(bake_rig, source, frames)
        results = yield from write_clips(bake_rig, source[0].name, motion, output, rollback)
        update_metadata(results, converted=True)
        rollback.pop_all()
    assign_results(obj, results, output.in_nla)
    return results


def source_in(obj: Object, action: Action) -> Source:
    """With the slot that is meant for this object."""
    now = playing(obj)
    if now and now[0] == action:
        return now
    slots = [each for each in action.slots if each.target_id_type in ("OBJECT", "UNSPECIFIED")]
    named = [each for each in slots if each.name_display == obj.name] or slots
    if len(named) != 1:
        raise FootfallError(
            f'has no slot of its own in "{action.name}". Assign that action and a slot to it first.'
        )
    return action, named[0]


def go_live(obj: Object, scene: Scene, rollback: Rollback) -> Character:
    """A character that is baked goes back to what it was baked from."""
    check_editable(obj)
    if bake_state.bake_props(obj).baked and stored(obj).format:
        bake_state.suspend(obj, rollback)
        rollback.set(stored(obj), "enabled", True)
    playback.refresh(scene, bpy.context.evaluated_depsgraph_get())
    registry.pose_cache_of(obj, scene)
    if drivers := muted_by_us(obj, DRIVER):
        bone, _ = drivers.pop()
        raise FootfallError(
            f'has a driver on "{bone}", which would overrule baked keys. Remove it.'
        )
    bake_state.check_plays_keys(obj)
    return registry.character_of(obj, scene)


def check_length(frames: range) -> None:
    if len(frames) > MAX_FRAMES + 1:
        raise FootfallError(
            f"cannot bake more than {MAX_FRAMES:,} frames at once. Shorten the range."
        )
