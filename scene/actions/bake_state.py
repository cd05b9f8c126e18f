"""Puts a bake in place of what an object played, and keeps what it takes to go back."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import bpy
from bpy.types import Action, ActionSlot, NlaTrack, Object

from ...core.errors import FootfallError
from ..blender.data_paths import bone_path, property_of, set_path
from ..blender.fcurves import keyed_channels, playing_curves
from ..blender.rollback import Rollback, assign
from ..blender.stored import stored
from ..blender.timeline import first_frame, last_frame
from .curves import Source, playing
from .keys import new_action
from .metadata import plays_conversion, read_metadata

TRACK = "Footfall"
BONE = re.compile(r'^pose\.bones\["(?:[^"\\]|\\.)*"\]')


@dataclass
class PreBakeState:
    was_live: bool = False
    source_slot: str = ""
    found: dict[str, Any] = field(default_factory=dict)  # by data path; None if there was none
    drivers: list[list[Any]] = field(default_factory=list)  # path and index of those we may mute
    track: str = ""  # ours in the NLA, which stays if it has others above it
    polish_slot: str = ""
    polish_tracks: list[str] = field(default_factory=list)  # muted until the next bake to the NLA


def bake_props(obj: Object) -> Any:
    """Its property group, which is made at run time and so has no type to check against."""
    return obj.footfall_bake  # type: ignore[attr-defined]


def read_saved(obj: Object) -> PreBakeState:
    return PreBakeState(**json.loads(bake_props(obj).saved or "{}"))


def rename_bones(obj: Object, renames: Mapping[str, str]) -> None:
    """In the data paths of what is to be given back."""
    bones = {bone_path(old): bone_path(new) for old, new in renames.items()}

    def now(path: str) -> str:
        return BONE.sub(lambda bone: bones.get(bone[0], bone[0]), path)

    if bake_props(obj).saved:
        saved = read_saved(obj)
        saved.found = {now(path): value for path, value in saved.found.items()}
        saved.drivers = [[now(path), index] for path, index in saved.drivers]
        bake_props(obj).saved = _text(saved)


def clips_of(obj: Object) -> list[Action]:
    return [each.action for each in bake_props(obj).clips if each.action]


def add_clip(obj: Object, action: Action) -> None:
    """Ticked. A library override finds what it has added to a list by name, so each has its own."""
    entry = bake_props(obj).clips.add()
    entry.name, entry.action, entry.export = uuid4().hex, action, True


def check_plays_keys(obj: Object) -> None:
    check_not_tweaking(obj)
    data = obj.animation_data
    if data and (data.action_blend_type != "REPLACE" or data.action_influence < 1):
        raise FootfallError(
            "blends its action with the NLA, which would change new keys. "
            "Push the action down in the NLA editor first."
        )


def check_not_tweaking(obj: Object) -> None:
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise FootfallError("has an NLA strip open for editing. Press Tab in the NLA editor first.")


def save_pre_bake_state(obj: Object, rollback: Rollback) -> None:
    """Note what plays now as the thing to go back to, and turn Live off."""
    own, saved, source = bake_props(obj), read_saved(obj), playing(obj)
    if not own.baked:
        saved.was_live, saved.found, saved.drivers = stored(obj).enabled, {}, []
        saved.source_slot = source[1].identifier if source else ""
        rollback.set(own, "source", obj.animation_data.action if obj.animation_data else None)
        rollback.set(own, "saved", _text(saved))
        if saved.was_live:
            rollback.set(stored(obj), "enabled", False)
        rollback.set(own, "baked", True)


def save_properties(
    obj: Object, paths: Iterable[str], drivers: Iterable[Any], rollback: Rollback
) -> None:
    """Save these properties before any key has changed them."""
    saved = read_saved(obj)
    saved.found = {path: property_of(obj, path) for path in paths} | saved.found
    saved.drivers += [list(each) for each in set(drivers) if list(each) not in saved.drivers]
    rollback.set(bake_props(obj), "saved", _text(saved))


def prepare_to_play(obj: Object, source: Source, rollback: Rollback) -> None:
    """Make ready to play an action that was not baked just now."""
    metadata, paths = read_metadata(source[0]), {each.data_path for each in playing_curves(*source)}
    save_pre_bake_state(obj, rollback)
    save_properties(obj, paths, metadata.drivers if metadata else (), rollback)


def play(obj: Object, source: Source, in_nla: bool) -> None:
    own, saved, data = bake_props(obj), read_saved(obj), obj.animation_data_create()
    action = source[0]
    for old in (own.source, data.action):
        protect_action(old)
    track = _clear_strip(obj, saved, keep_track=in_nla)
    if in_nla:
        track = track or data.nla_tracks.new(prev=data.nla_tracks[-1] if data.nla_tracks else None)
        _lay_strip(track, action)
        saved.track, own.in_strip = track.name, action
        for each in data.nla_tracks:
            each.mute &= each.name not in (track.name, *saved.polish_tracks)
        saved.polish_tracks = []
        polish = own.polish or new_action(f"{obj.name}_Polish", obj.name)
        assign(obj, polish, _slot(polish, saved.polish_slot) or next(iter(polish.slots), None))
        own.polish, data.action_blend_type = None, "COMBINE"
    else:
        assign(obj, *source)
    own.saved = _text(saved)
    restore_unkeyed(obj)


def restore_unkeyed(obj: Object) -> None:
    """Give back whatever a bake has changed and nothing keys now."""
    saved, keyed = read_saved(obj), {path for path, _ in keyed_channels(obj)}
    _give_back(obj, {path: value for path, value in saved.found.items() if path not in keyed})
    for path in keyed.intersection(_added(saved)):
        if property_of(obj, path) is None:
            set_path(obj, path, 0.0)
    metadata = read_metadata(current_clip(obj))
    for driver in _drivers(obj, saved):
        driver.mute = (
            metadata is not None and (driver.data_path, driver.array_index) in metadata.drivers
        )


def current_clip(obj: Object) -> Action | None:
    return bake_props(obj).in_strip or (obj.animation_data.action if obj.animation_data else None)


def suspend(obj: Object, rollback: Rollback, keep_conversion: bool = True) -> None:
    """Play what it played before the bake, in a way that `rollback` can take back.

    A converted action is the user's own motion, and so may stay as the journey to walk on.
    """
    own, saved, data = bake_props(obj), read_saved(obj), obj.animation_data_create()
    check_not_tweaking(obj)
    back = bool(own.in_strip or data.action in (None, *clips_of(obj)) or read_metadata(data.action))
    back = back and not (keep_conversion and plays_conversion(obj))
    if own.in_strip:
        tracks = list(data.nla_tracks)
        ours = _track(obj, saved)
        heard = [each for each in tracks[tracks.index(ours) :] if not each.mute] if ours else []
        for track in heard:
            rollback.set(track, "mute", True)
        saved.polish_tracks = [each.name for each in heard if each != ours]
        saved.polish_slot = data.action_slot.identifier if data.action_slot else ""
        rollback.set(own, "polish", data.action)
        rollback.set(data, "action_blend_type", "REPLACE")
        rollback.set(data, "action_influence", 1)
    if back:  # or else the user has since chosen another action to walk on
        rollback.assign(obj, own.source, _slot(own.source, saved.source_slot))
    for driver in _drivers(obj, saved):
        rollback.set(driver, "mute", False)
    _give_back(obj, saved.found)
    for path in _added(saved):
        if (value := obj.pop(path[2:-2], None)) is not None:
            rollback.callback(set_path, obj, path, value)
    rollback.set(own, "saved", _text(saved))
    rollback.set(own, "baked", False)
    obj.update_tag(refresh={"OBJECT", "DATA", "TIME"})


def unbake(obj: Object, keep_conversion: bool = True) -> None:
    """Everything but turning Live on. The clips stay in the file."""
    own = bake_props(obj)
    if not own.baked:
        return
    if obj.animation_data:
        obj.animation_data.use_tweak_mode = False
    with Rollback() as rollback:
        suspend(obj, rollback, keep_conversion)
        rollback.pop_all()
    saved = read_saved(obj)
    _clear_strip(obj, saved, keep_track=False)
    if own.polish and own.polish.users == 1 and not (own.polish.layers or saved.polish_tracks):
        bpy.data.actions.remove(own.polish)  # the empty one that the bake gave it
    saved.found, saved.drivers = {}, []
    own.source, own.saved = None, _text(saved)


def _added(saved: PreBakeState) -> list[str]:
    """The custom properties that the object has only for the sake of a bake's curves."""
    return [path for path, value in saved.found.items() if value is None and path.startswith('["')]


def protect_action(action: Action | None) -> None:
    """Saving would drop an action that nothing plays."""
    if action and not action.library and not read_metadata(action):
        action.use_fake_user = True


def _give_back(obj: Object, found: dict[str, Any]) -> None:
    for path, value in found.items():
        now = property_of(obj, path)
        if None not in (value, now) and now != (tuple(value) if isinstance(value, list) else value):
            set_path(obj, path, value)


def _drivers(obj: Object, saved: PreBakeState) -> list[Any]:
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    return [each for each in drivers if [each.data_path, each.array_index] in saved.drivers]


def _slot(action: Action | None, identifier: str) -> ActionSlot | None:
    """If it has been renamed, an action's only slot is still the one."""
    slots: Any = action.slots if action and identifier else {}
    return slots.get(identifier) or (slots[0] if len(slots) == 1 else None)


def _track(obj: Object, saved: PreBakeState) -> NlaTrack | None:
    tracks, action = obj.animation_data.nla_tracks, bake_props(obj).in_strip
    holding = (each for each in tracks if action and any(s.action == action for s in each.strips))
    emptied = (each for each in tracks if each.name == saved.track and not each.strips)
    return next(holding, None) or next(emptied, None)


def _clear_strip(obj: Object, saved: PreBakeState, keep_track: bool) -> NlaTrack | None:
    own, tracks, track = bake_props(obj), obj.animation_data.nla_tracks, _track(obj, saved)
    for strip in [each for each in track.strips if each.action == own.in_strip] if track else ():
        track.strips.remove(strip)
    own.in_strip, saved.track = None, track.name if track else ""
    if track and not (keep_track or track.strips) and track == tracks[-1]:
        tracks.remove(track)
        saved.track = ""
    return track if keep_track and track and not track.strips else None


def _lay_strip(track: NlaTrack, action: Action) -> None:
    """Over all its keys and the whole scene, so that it plays as it would if it were assigned."""
    if track.name.startswith("NlaTrack"):
        track.name = TRACK
    scene, (first, last) = bpy.context.scene, action.curve_frame_range[:]
    first, last = min(first, first_frame(scene)), max(last, last_frame(scene))
    strip = track.strips.new(action.name, int(first), action)
    strip.action_slot, strip.use_sync_length = action.slots[0], False
    strip.action_frame_end, strip.action_frame_start = last, first
    strip.frame_start_ui = first


def _text(saved: PreBakeState) -> str:
    return json.dumps(vars(saved))
