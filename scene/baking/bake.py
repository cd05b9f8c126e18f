"""Bakes a stretch of the timeline, or converts an action."""

from dataclasses import replace

import bpy
from bpy.types import Action, Object, Scene

from ...core.errors import FootfallError
from ..actions import bake_state
from ..actions.curves import Source, playing
from ..blender.jobs import Job, part
from ..blender.rollback import Changes
from ..blender.stored import stored
from ..blender.timeline import MOST_FRAMES
from ..live import playback
from ..live.character import Character
from ..rig.overrides import DRIVER, muted_by_us
from ..rig.setup import check_editable
from .from_action import captured, frames_of
from .from_live import held_curves, walked
from .subject import subject_of
from .writing import Baked, Output, hand_over, restamp, write_clips

POSING = 0.4  # its share of the time that a bake takes


def bake(obj: Object, scene: Scene, frames: range, output: Output) -> Job[list[Baked]]:
    with Changes() as changes:
        results = yield from bake_aside(obj, scene, frames, output, changes)
        changes.pop_all()
    hand_over(obj, results, output.in_nla)
    return results


def bake_aside(
    obj: Object, scene: Scene, frames: range, output: Output, changes: Changes
) -> Job[list[Baked]]:
    check_length(frames)
    data = obj.animation_data
    if output.in_nla and data and (not data.use_nla or any(t.is_solo for t in data.nla_tracks)):
        raise FootfallError(
            "would not play a new NLA strip. Turn on its NLA, and unstar any track."
        )
    character = go_live(obj, scene, changes)
    subject, holds = subject_of(obj, scene, character.measures), character.holds
    posing = walked(subject, character.performance, frames)
    motion = yield from part(posing, 0, POSING)
    curves = motion.take.curves | held_curves(subject, holds)
    motion = replace(motion, take=replace(motion.take, curves=curves))
    bake_state.open_books(obj, changes)
    writing = write_clips(subject, obj.name, motion, output, changes)
    return (yield from part(writing, POSING, 1))


def convert(obj: Object, scene: Scene, action: Action | None, output: Output) -> Job[list[Baked]]:
    """The action that it plays, unless another is given."""
    check_editable(obj)
    bake_state.check_plays_keys(obj)
    if bake_state.books(obj).in_strip:
        raise FootfallError("plays a bake in the NLA. Press Back to Live first.")
    source = source_in(obj, action) if action else playing(obj)
    if not source:
        raise FootfallError("has no action to convert. Assign one, or choose one by name.")
    frames = frames_of(source)
    check_length(frames)
    with Changes() as changes:
        bake_state.admit(obj, source, changes)
        changes.callback(bake_state.suit, obj)
        changes.assign(obj, *source)
        bake_state.suit(obj)
        subject = subject_of(obj, scene)
        motion = captured(subject, source, frames)
        results = yield from write_clips(subject, source[0].name, motion, output, changes)
        restamp(results, converted=True)
        changes.pop_all()
    hand_over(obj, results, output.in_nla)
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


def go_live(obj: Object, scene: Scene, changes: Changes) -> Character:
    """A character that is baked goes back to what it was baked from."""
    check_editable(obj)
    if bake_state.books(obj).baked and stored(obj).format:
        bake_state.suspend(obj, changes)
        changes.set(stored(obj), "enabled", True)
    playback.refresh(scene, bpy.context.evaluated_depsgraph_get())
    playback.performance_of(obj, scene)
    if drivers := muted_by_us(obj, DRIVER):
        bone, _ = drivers.pop()
        raise FootfallError(
            f'has a driver on "{bone}", which would overrule baked keys. Remove it.'
        )
    bake_state.check_plays_keys(obj)
    return playback.character_of(obj, scene)


def check_length(frames: range) -> None:
    if len(frames) > MOST_FRAMES + 1:
        raise FootfallError(
            f"cannot bake more than {MOST_FRAMES:,} frames at once. Shorten the range."
        )
