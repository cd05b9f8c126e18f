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

POSING_SHARE = 0.4  # the share of a bake's time that goes on posing


def bake(obj: Object, scene: Scene, frames: range, options: BakeOptions) -> Job[list[BakeResult]]:
    """Bake the live walk on these frames into an action for each mode, and play the first."""
    with Rollback() as rollback:
        results = yield from bake_unassigned(obj, scene, frames, options, rollback)
        rollback.pop_all()
    assign_results(obj, results, options.in_nla)
    return results


def bake_unassigned(
    obj: Object, scene: Scene, frames: range, options: BakeOptions, rollback: Rollback
) -> Job[list[BakeResult]]:
    """Bake these frames into actions that nothing plays yet, and that `rollback` can remove."""
    check_length(frames)
    data = obj.animation_data
    if options.in_nla and data and (not data.use_nla or any(t.is_solo for t in data.nla_tracks)):
        raise FootfallError(
            "would not play a new NLA strip. Turn on its NLA, and unstar any track."
        )
    character = go_live(obj, scene, rollback)
    bake_rig, overrides = bake_rig_of(obj, scene, character.model), character.overrides
    character.follower.key_through(frames[-1])  # the baked character goes on following its guide
    posing = motion_from_live(bake_rig, character.pose_cache, frames)
    motion = yield from part(posing, 0, POSING_SHARE)
    curves = motion.curve_set.curves | override_curves(bake_rig, overrides)
    motion = replace(motion, curve_set=replace(motion.curve_set, curves=curves))
    bake_state.save_pre_bake_state(obj, rollback)
    writing = write_clips(bake_rig, obj.name, motion, options, rollback)
    return (yield from part(writing, POSING_SHARE, 1))


def convert(
    obj: Object, scene: Scene, action: Action | None, options: BakeOptions
) -> Job[list[BakeResult]]:
    """Copy an action with its root motion in each mode, and play the first copy.

    With no `action`, the one that the object plays is converted.
    """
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
        results = yield from write_clips(bake_rig, source[0].name, motion, options, rollback)
        update_metadata(results, converted=True)
        rollback.pop_all()
    assign_results(obj, results, options.in_nla)
    return results


def source_in(obj: Object, action: Action) -> Source:
    """The action, with the slot of it that is meant for this object."""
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
    """Return the live character, ready to bake. A baked one first goes back to its source."""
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
    """Raise an error if there are too many frames for one bake."""
    if len(frames) > MAX_FRAMES + 1:
        raise FootfallError(
            f"cannot bake more than {MAX_FRAMES:,} frames at once. Shorten the range."
        )
