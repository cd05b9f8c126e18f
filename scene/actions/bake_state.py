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

TRACK = "Footfall"  # the name of the NLA track that a bake is put on
# The start of a data path that names a pose bone.
BONE = re.compile(r'^pose\.bones\["(?:[^"\\]|\\.)*"\]')


@dataclass
class PreBakeState:
    """What Back to Live restores. It is stored as JSON, with its fields' names as the keys."""

    was_live: bool = False
    source_slot: str = ""  # the identifier of the slot that played
    found: dict[str, Any] = field(default_factory=dict)  # values by data path; None if absent
    drivers: list[list[Any]] = field(default_factory=list)  # path and index of each a bake may mute
    track: str = ""  # the name of the bake's NLA track, which stays if it has others above it
    polish_slot: str = ""  # the identifier of the slot of the polish action
    polish_tracks: list[str] = field(default_factory=list)  # muted until the next bake to the NLA


def bake_props(obj: Object) -> Any:
    """`obj.footfall_bake`, which is made at run time and so has no type to check against."""
    return obj.footfall_bake  # type: ignore[attr-defined]


def read_saved(obj: Object) -> PreBakeState:
    return PreBakeState(**json.loads(bake_props(obj).saved or "{}"))


def rename_bones(obj: Object, renames: Mapping[str, str]) -> None:
    """Rename bones in the data paths of the saved pre-bake state."""
    bones = {bone_path(old): bone_path(new) for old, new in renames.items()}

    def renamed(path: str) -> str:
        return BONE.sub(lambda bone: bones.get(bone[0], bone[0]), path)

    if bake_props(obj).saved:
        saved = read_saved(obj)
        saved.found = {renamed(path): value for path, value in saved.found.items()}
        saved.drivers = [[renamed(path), index] for path, index in saved.drivers]
        bake_props(obj).saved = _to_json(saved)


def clips_of(obj: Object) -> list[Action]:
    """The actions in the object's clip list."""
    return [each.action for each in bake_props(obj).clips if each.action]


def add_clip(obj: Object, action: Action) -> None:
    """Add the action to the clip list, ticked for export.

    Each entry has a unique name, since a library override finds its added entries by name.
    """
    entry = bake_props(obj).clips.add()
    entry.name, entry.action, entry.export = uuid4().hex, action, True


def check_plays_keys(obj: Object) -> None:
    """Raise an error unless keys in the object's action would play exactly as they are written."""
    check_not_tweaking(obj)
    data = obj.animation_data
    if data and (data.action_blend_type != "REPLACE" or data.action_influence < 1):
        raise FootfallError(
            "blends its action with the NLA, which would change new keys. "
            "Push the action down in the NLA editor first."
        )


def check_not_tweaking(obj: Object) -> None:
    """Raise an error if one of the object's NLA strips is open for editing."""
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise FootfallError("has an NLA strip open for editing. Press Tab in the NLA editor first.")


def save_pre_bake_state(obj: Object, rollback: Rollback) -> None:
    """Save what plays as the state to go back to, and turn Live off, unless already baked."""
    props, saved, source = bake_props(obj), read_saved(obj), playing(obj)
    if not props.baked:
        saved.was_live, saved.found, saved.drivers = stored(obj).enabled, {}, []
        saved.source_slot = source[1].identifier if source else ""
        rollback.set(props, "source", obj.animation_data.action if obj.animation_data else None)
        rollback.set(props, "saved", _to_json(saved))
        if saved.was_live:
            rollback.set(stored(obj), "enabled", False)
        rollback.set(props, "baked", True)


def save_properties(
    obj: Object, paths: Iterable[str], drivers: Iterable[Any], rollback: Rollback
) -> None:
    """Add these properties' values and these drivers to the pre-bake state.

    Call it before any key has changed them. A value that is already saved is kept.
    """
    saved = read_saved(obj)
    saved.found = {path: property_of(obj, path) for path in paths} | saved.found
    saved.drivers += [list(each) for each in set(drivers) if list(each) not in saved.drivers]
    rollback.set(bake_props(obj), "saved", _to_json(saved))


def prepare_to_play(obj: Object, source: Source, rollback: Rollback) -> None:
    """Save the state that playing an existing action would change, as a bake does."""
    metadata, paths = read_metadata(source[0]), {each.data_path for each in playing_curves(*source)}
    save_pre_bake_state(obj, rollback)
    save_properties(obj, paths, metadata.drivers if metadata else (), rollback)


def play(obj: Object, source: Source, in_nla: bool) -> None:
    """Make the object play a baked action, directly or as an NLA strip under a polish action."""
    props, saved, data = bake_props(obj), read_saved(obj), obj.animation_data_create()
    action = source[0]
    for old in (props.source, data.action):
        protect_action(old)
    track = _clear_strip(obj, saved, keep_track=in_nla)
    if in_nla:
        track = track or data.nla_tracks.new(prev=data.nla_tracks[-1] if data.nla_tracks else None)
        _add_strip(track, action)
        saved.track, props.in_strip = track.name, action
        for each in data.nla_tracks:
            each.mute &= each.name not in (track.name, *saved.polish_tracks)
        saved.polish_tracks = []
        polish = props.polish or new_action(f"{obj.name}_Polish", obj.name)
        assign(obj, polish, _find_slot(polish, saved.polish_slot) or next(iter(polish.slots), None))
        props.polish, data.action_blend_type = None, "COMBINE"
    else:
        assign(obj, *source)
    props.saved = _to_json(saved)
    restore_unkeyed(obj)


def restore_unkeyed(obj: Object) -> None:
    """Restore each property that a bake has changed and that nothing keys any more.

    The saved drivers are muted or unmuted to suit the clip that plays.
    """
    saved, keyed = read_saved(obj), {path for path, _ in keyed_channels(obj)}
    _restore_properties(
        obj, {path: value for path, value in saved.found.items() if path not in keyed}
    )
    for path in keyed.intersection(_added_properties(saved)):
        if property_of(obj, path) is None:
            set_path(obj, path, 0.0)
    metadata = read_metadata(current_clip(obj))
    for driver in _saved_drivers(obj, saved):
        channel = driver.data_path, driver.array_index
        driver.mute = metadata is not None and channel in metadata.drivers


def current_clip(obj: Object) -> Action | None:
    """The action in the bake's NLA strip, or else the object's own action."""
    return bake_props(obj).in_strip or (obj.animation_data.action if obj.animation_data else None)


def suspend(obj: Object, rollback: Rollback, keep_conversion: bool = True) -> None:
    """Make the object play what it did before the bake, in a way that `rollback` can undo.

    A converted action is the user's own motion, and so may stay as the journey to walk on.
    """
    props, saved, data = bake_props(obj), read_saved(obj), obj.animation_data_create()
    check_not_tweaking(obj)
    plays_clip = props.in_strip or data.action in (None, *clips_of(obj))
    restores_source = bool(plays_clip or read_metadata(data.action))
    restores_source = restores_source and not (keep_conversion and plays_conversion(obj))
    if props.in_strip:
        tracks = list(data.nla_tracks)
        ours = _bake_track(obj, saved)
        unmuted = [each for each in tracks[tracks.index(ours) :] if not each.mute] if ours else []
        for track in unmuted:
            rollback.set(track, "mute", True)
        saved.polish_tracks = [each.name for each in unmuted if each != ours]
        saved.polish_slot = data.action_slot.identifier if data.action_slot else ""
        rollback.set(props, "polish", data.action)
        rollback.set(data, "action_blend_type", "REPLACE")
        rollback.set(data, "action_influence", 1)
    if restores_source:  # otherwise the user has since chosen another action to walk on
        rollback.assign(obj, props.source, _find_slot(props.source, saved.source_slot))
    for driver in _saved_drivers(obj, saved):
        rollback.set(driver, "mute", False)
    _restore_properties(obj, saved.found)
    for path in _added_properties(saved):
        if (value := obj.pop(path[2:-2], None)) is not None:
            rollback.callback(set_path, obj, path, value)
    rollback.set(props, "saved", _to_json(saved))
    rollback.set(props, "baked", False)
    obj.update_tag(refresh={"OBJECT", "DATA", "TIME"})


def unbake(obj: Object, keep_conversion: bool = True) -> None:
    """Do all that Back to Live does except turn Live on. The clips stay in the file."""
    props = bake_props(obj)
    if not props.baked:
        return
    if obj.animation_data:
        obj.animation_data.use_tweak_mode = False
    with Rollback() as rollback:
        suspend(obj, rollback, keep_conversion)
        rollback.pop_all()
    saved = read_saved(obj)
    _clear_strip(obj, saved, keep_track=False)
    if (
        props.polish
        and props.polish.users == 1
        and not (props.polish.layers or saved.polish_tracks)
    ):
        bpy.data.actions.remove(props.polish)  # the empty polish action that the bake made
    saved.found, saved.drivers = {}, []
    props.source, props.saved = None, _to_json(saved)


def _added_properties(saved: PreBakeState) -> list[str]:
    """The custom properties that the object has only for the sake of a bake's curves."""
    return [path for path, value in saved.found.items() if value is None and path.startswith('["')]


def protect_action(action: Action | None) -> None:
    """Give the user's own action a fake user, since saving drops an action that nothing plays."""
    if action and not action.library and not read_metadata(action):
        action.use_fake_user = True


def _restore_properties(obj: Object, found: dict[str, Any]) -> None:
    for path, value in found.items():
        current = property_of(obj, path)
        if None not in (value, current) and current != (
            tuple(value) if isinstance(value, list) else value
        ):
            set_path(obj, path, value)


def _saved_drivers(obj: Object, saved: PreBakeState) -> list[Any]:
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    return [each for each in drivers if [each.data_path, each.array_index] in saved.drivers]


def _find_slot(action: Action | None, identifier: str) -> ActionSlot | None:
    """The action's slot with this identifier, or else its only slot, which has been renamed."""
    slots: Any = action.slots if action and identifier else {}
    return slots.get(identifier) or (slots[0] if len(slots) == 1 else None)


def _bake_track(obj: Object, saved: PreBakeState) -> NlaTrack | None:
    """The NLA track that holds the bake's strip, or the empty track that last held it."""
    tracks, action = obj.animation_data.nla_tracks, bake_props(obj).in_strip
    holding = (each for each in tracks if action and any(s.action == action for s in each.strips))
    emptied = (each for each in tracks if each.name == saved.track and not each.strips)
    return next(holding, None) or next(emptied, None)


def _clear_strip(obj: Object, saved: PreBakeState, keep_track: bool) -> NlaTrack | None:
    """Remove the bake's NLA strip, and return its emptied track if `keep_track` is set."""
    props, tracks, track = bake_props(obj), obj.animation_data.nla_tracks, _bake_track(obj, saved)
    for strip in [each for each in track.strips if each.action == props.in_strip] if track else ():
        track.strips.remove(strip)
    props.in_strip, saved.track = None, track.name if track else ""
    if track and not (keep_track or track.strips) and track == tracks[-1]:
        tracks.remove(track)
        saved.track = ""
    return track if keep_track and track and not track.strips else None


def _add_strip(track: NlaTrack, action: Action) -> None:
    """Add a strip over all the action's keys and the whole scene, so it plays as if assigned."""
    if track.name.startswith("NlaTrack"):
        track.name = TRACK
    scene, (first, last) = bpy.context.scene, action.curve_frame_range[:]
    first, last = min(first, first_frame(scene)), max(last, last_frame(scene))
    strip = track.strips.new(action.name, int(first), action)
    strip.action_slot, strip.use_sync_length = action.slots[0], False
    strip.action_frame_end, strip.action_frame_start = last, first
    strip.frame_start_ui = first


def _to_json(saved: PreBakeState) -> str:
    return json.dumps(vars(saved))
