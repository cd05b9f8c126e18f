"""The operators that set many sliders at once: presets, their files, resets and layers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event, Object, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..core.files.presets import read_preset, write_preset
from ..core.settings import GROUPS, SETTINGS, Setting
from ..core.settings.control import PART_SHARES
from ..core.settings.kinds import title_of
from ..scene.blender.fcurves import animated_channels
from ..scene.blender.stored import stored
from ..scene.reading.presets import every_preset, own_folder
from ..scene.reading.sliders import channel_of, read_sliders, set_sliders, store_style_base
from .files import JSON_ONLY, load, path_of, save
from .selection import fail, for_each_character

MAX_NAMED = 4  # keyed sliders that a report names
# A group's Reset also resets the groups that are shown inside it.
SUBGROUPS = {
    "legs": ("left_leg", "right_leg"),
    "arms": ("left_arm", "right_arm"),
    "movement": ("",),
}


class FOOTFALL_OT_apply_preset(Operator):
    """Give the selected characters this way of walking. Keys, targets and layers are left alone"""

    bl_idname = "footfall.apply_preset"
    bl_label = "Apply Preset"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "preset": StringProperty(
            name="Preset",
            description="One of Footfall's, or one of your own",
            default="Neutral",
            search=lambda _operator, _context, _text: list(every_preset()),
        )
    }

    def execute(self, context: Context) -> set[Any]:
        name, presets = self.properties.preset, every_preset()
        wanted = name.strip().casefold()
        alike = (path for each, path in presets.items() if each.casefold() == wanted)
        if not (path := presets.get(name) or next(alike, None)):
            return fail(
                self, f'There is no preset called "{name}". Choose from {", ".join(presets)}.'
            )
        return _apply_file(self, context, path)


class FOOTFALL_OT_load_preset(Operator, ImportHelper):  # type: ignore[misc]
    """Give the selected characters the way of walking in a file"""

    bl_idname = "footfall.load_preset"
    bl_label = "Load Preset"
    bl_options = {"UNDO"}
    __annotations__ = JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        return _apply_file(self, context, path_of(self))


class FOOTFALL_OT_save_preset(Operator, ExportHelper):
    """Save this way of walking. In the folder that opens, it joins the preset menu"""

    bl_idname = "footfall.save_preset"
    bl_label = "Save Preset"
    filename_ext = ".json"
    __annotations__ = JSON_ONLY.copy()

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        self.filepath = str((own_folder(create=True) or Path()) / "My Walk.json")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[Any]:
        return save(self, context, lambda obj: write_preset(read_sliders(obj)))


class FOOTFALL_OT_reset(Operator):
    bl_idname = "footfall.reset"
    bl_label = "Reset"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "group": StringProperty(
            name="Group",
            description="The first word of its settings' paths. Empty is all but targets and path",
            options={"SKIP_SAVE", "HIDDEN"},
        )
    }

    @classmethod
    def description(cls, _context: Context, properties: Any) -> str:
        group = properties.group
        what = f"the sliders of {title_of(group)}" if group else "every slider"
        return f"Put {what} back to Neutral. Keys, targets and roles are left alone"

    def execute(self, context: Context) -> set[Any]:
        group = self.properties.group
        if group not in GROUPS:
            names = ", ".join(filter(None, GROUPS))
            return fail(self, f'There is no group called "{group}". Choose from {names}.')
        groups = (
            (group, *SUBGROUPS.get(group, ())) if group else GROUPS.keys() - {"targets", "path"}
        )
        values = {each: each.default for each in SETTINGS if each.group in groups}

        def work(obj: Object) -> str:
            for entry in stored(obj).styles if "style" in groups else ():
                entry.weight = 0
            if group:
                return _set_unkeyed(obj, values, f"Reset {title_of(group)}")
            return set_as_preset(obj, values, "Neutral")

        return for_each_character(self, context, work)


class FOOTFALL_OT_set_layers(Operator):
    bl_idname = "footfall.set_layers"
    bl_label = "Set Layers"
    bl_options = {"REGISTER", "UNDO"}
    CHOICES = (
        ("LEGS", "Legs Only", "Footfall walks, and everything above the hips is your own keys"),
        ("ALL", "Whole Body", "Footfall poses every part"),
    )
    __annotations__ = {"parts": EnumProperty(name="Parts", items=CHOICES)}

    @classmethod
    def description(cls, _context: Context, properties: Any) -> str:
        return next(tooltip for key, _, tooltip in cls.CHOICES if key == properties.parts)

    def execute(self, context: Context) -> set[Any]:
        values = dict.fromkeys(PART_SHARES, float(self.properties.parts == "ALL")) | {
            PART_SHARES[0]: 1
        }
        return for_each_character(
            self, context, lambda obj: _set_unkeyed(obj, values, "Set the layers")
        )


def _apply_file(operator: Operator, context: Context, path: Path) -> set[Any]:
    if (values := load(operator, path, read_preset)) is None:
        return {"CANCELLED"}
    return for_each_character(operator, context, lambda obj: set_as_preset(obj, values, path.stem))


def set_as_preset(obj: Object, values: Mapping[Setting, float], name: str, done: str = "") -> str:
    """Make these values the character's own settings, under a preset's name; return the report.

    `done` opens the report, if it is given.
    """
    report, own = _set_unkeyed(obj, values, done or f"Applied {name}"), stored(obj)
    own.preset, own.style.editing, own.style.edited = name, False, ""
    store_style_base(obj)
    return report


def _set_unkeyed(obj: Object, values: Mapping[Setting, float], done: str) -> str:
    """Set the sliders that are not animated, and return a report that names those that are."""
    animated = animated_channels(obj)
    keyed = [each for each in values if channel_of(each) in animated]
    set_sliders(obj, {each: value for each, value in values.items() if each not in keyed})
    names = ", ".join(each.full_label for each in keyed[:MAX_NAMED])
    more = f" and {len(keyed) - MAX_NAMED} more" * (len(keyed) > MAX_NAMED)
    return f'{done} on "{obj.name}"' + f". Left to their keys: {names}{more}" * bool(keyed)


CLASSES = (
    FOOTFALL_OT_apply_preset,
    FOOTFALL_OT_load_preset,
    FOOTFALL_OT_save_preset,
    FOOTFALL_OT_reset,
    FOOTFALL_OT_set_layers,
)
