"""Writes a character's pose into a new action."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Action, ActionChannelbag, Object
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from ..core.errors import FootfallError
from .channels import Layout, Values
from .character import Character
from .holds import DRIVER, muted_by_us, target_of
from .performance import MOST_FRAMES
from .stored import stored

CONSTANT = 1e-6  # a channel that varies less than this gets one key


def bake(character: Character, first: int, last: int) -> Action:
    """Assign the new action and turn live off. The object's other keys are carried over."""
    if not character.performance:
        raise FootfallError(character.error)
    obj, layout = character.obj, character.layout
    _check(obj, last - first)
    values = character.performance.pose_frames(first, last)
    holds = character.measures.holds(obj)
    stored(obj).enabled = False
    action, bag = _new_action(obj)
    for curve in [
        each for each in bag.fcurves if (each.data_path, each.array_index) in layout.channels
    ]:
        bag.fcurves.remove(curve)
    _write_keys(bag, layout, values, first)
    for struct, name, value in (target_of(obj, hold) for hold in holds):
        path = struct.path_from_id(name)
        curve = bag.fcurves.find(path) or bag.fcurves.new(path)
        curve.keyframe_points.clear()
        curve.keyframe_points.insert(first, value)
    return action


def _check(obj: Object, frames: int) -> None:
    if frames > MOST_FRAMES:
        raise FootfallError(
            f"cannot bake more than {MOST_FRAMES:,} frames at once. Shorten the range."
        )
    if drivers := muted_by_us(obj, DRIVER):
        bone, _ = drivers.pop()
        raise FootfallError(
            f'has a driver on "{bone}", which would overrule baked keys. Remove it.'
        )
    data = obj.animation_data
    if data and data.use_tweak_mode:
        raise FootfallError("has an NLA strip open for editing. Press Tab in the NLA editor first.")
    if data and (data.action_blend_type != "REPLACE" or data.action_influence < 1):
        raise FootfallError(
            "blends its action with the NLA, which would change baked keys. "
            "Push the action down in the NLA editor first."
        )


def _new_action(obj: Object) -> tuple[Action, ActionChannelbag]:
    data = obj.animation_data_create()
    old, old_slot = data.action, data.action_slot
    if old and not old.library:
        old.use_fake_user = True  # or saving would drop it, now that nothing plays it
    if old and old_slot:
        action = old.copy()
        action.use_fake_user = action.use_frame_range = False
        for other in [each for each in action.slots if each.identifier != old_slot.identifier]:
            action.slots.remove(other)
    else:
        action = bpy.data.actions.new("")
        action.slots.new("OBJECT", obj.name)
    action.name = f"{obj.name}_Footfall"
    data.action, data.action_slot = action, action.slots[0]
    if not (bag := action_get_channelbag_for_slot(action, data.action_slot)):
        layer = action.layers[0] if action.layers else action.layers.new("Layer")
        strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
        bag = strip.channelbag(data.action_slot, ensure=True)
    return action, bag


def _write_keys(bag: ActionChannelbag, layout: Layout, values: Values, first: int) -> None:
    keys = np.empty((len(values[0]), 2), np.float32)
    keys[:, 0] = first + np.arange(len(keys))
    groups = [bag.groups.get(name) or bag.groups.new(name) for name in layout.names]
    for column, table in zip(layout.columns, values, strict=True):
        counts = np.where(np.ptp(table, axis=0) < CONSTANT, 1, len(keys)).tolist()
        owners = np.repeat(column.bones, len(column.channels) // len(column.bones))
        for (path, index), bone, count, row in zip(
            column.channels, owners, counts, table.T, strict=True
        ):
            curve = bag.fcurves.new(path, index=index)
            curve.group = groups[bone]
            keys[:, 1] = row
            curve.keyframe_points.add(count)
            curve.keyframe_points.foreach_set("co", keys[:count].ravel())
            curve.update()
