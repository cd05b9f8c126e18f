"""The operators that make styles from the sliders, and share sets of them."""

from pathlib import Path
from typing import Any

from bpy.props import StringProperty
from bpy.types import Context, Event, Object, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..core.errors import FootfallError
from ..core.files.styles import read_styles, write_styles
from ..scene.blender.stored import stored
from ..scene.reading import styles
from ..scene.reading.armature import character_at
from ..scene.reading.presets import SHIPPED
from ..scene.rig.setup import check_editable
from .files import JSON_ONLY, load, path_of, save
from .selection import for_active, for_each_character

_NAME = {"name": StringProperty(name="Name", description="Of the style", options={"SKIP_SAVE"})}


class FOOTFALL_OT_add_moods(Operator):
    """Give the selected characters Footfall's own style set: tired, alert and wounded"""

    bl_idname = "footfall.add_moods"
    bl_label = "Add Moods"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        return _use_file(self, context, SHIPPED / "styles" / "Moods.json")


class FOOTFALL_OT_load_styles(Operator, ImportHelper):  # type: ignore[misc]
    """Give the selected characters the style set in a file"""

    bl_idname = "footfall.load_styles"
    bl_label = "Load Style Set"
    bl_options = {"UNDO"}
    __annotations__ = JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        return _use_file(self, context, path_of(self))


class FOOTFALL_OT_save_styles(Operator, ExportHelper):  # type: ignore[misc]
    """Save this character's style set, to use in other files"""

    bl_idname = "footfall.save_styles"
    bl_label = "Save Style Set"
    filename_ext = ".json"
    __annotations__ = JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        def content(obj: Object) -> str:
            if not (own := styles.styles_of(obj)):
                raise FootfallError("has no styles to save. Press New Style first.")
            return write_styles(own)

        return save(self, context, content)


class FOOTFALL_OT_edit_style(Operator):
    """Shape a style with the sliders, then capture it. Your own settings come back afterwards"""

    bl_idname = "footfall.edit_style"
    bl_label = "Edit Style"
    bl_options = {"UNDO"}
    __annotations__ = _NAME.copy()

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            check_editable(obj)
            styles.begin_style(obj, self.properties.name)
            return "Move any sliders, then press Capture"

        return for_active(self, context, work)


class FOOTFALL_OT_capture_style(Operator):
    """Keep how far the sliders are from this character's own settings as a style"""

    bl_idname = "footfall.capture_style"
    bl_label = "Capture Style"
    bl_options = {"UNDO"}
    __annotations__ = _NAME.copy()

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        obj = character_at(context.active_object)
        if obj and stored(obj).style.edited:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self, confirm_text="Capture")

    def draw(self, _context: Context) -> None:
        self.layout.activate_init = True
        self.layout.prop(self.properties, "name")

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            check_editable(obj)
            name = self.properties.name.strip() or stored(obj).style.edited
            style = styles.capture_style(obj, name)
            return f'"{style.name}" changes {len(style.changes)} of the settings'

        return for_active(self, context, work)


class FOOTFALL_OT_cancel_style(Operator):
    """Put the sliders back to this character's own settings, and capture nothing"""

    bl_idname = "footfall.cancel_style"
    bl_label = "Cancel Style"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            styles.cancel_style(obj)
            return f'"{obj.name}" has its own settings again'

        return for_active(self, context, work)


class FOOTFALL_OT_remove_style(Operator):
    """Take this style out of the set, for every character that shares it"""

    bl_idname = "footfall.remove_style"
    bl_label = "Remove Style"
    bl_options = {"UNDO"}
    __annotations__ = _NAME.copy()

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            styles.put_style(obj, styles.style_of(obj, self.properties.name).name, None)
            return f'Removed "{self.properties.name}"'

        return for_active(self, context, work)


def _use_file(operator: Operator, context: Context, path: Path) -> set[Any]:
    if (loaded := load(operator, path, read_styles)) is None:
        return {"CANCELLED"}

    def work(obj: Object) -> str:
        stored(obj).style.set = styles.text_of(path.stem, loaded)
        return f'"{obj.name}" has the styles of "{path.stem}"'

    return for_each_character(operator, context, work)


CLASSES = (
    FOOTFALL_OT_add_moods,
    FOOTFALL_OT_load_styles,
    FOOTFALL_OT_save_styles,
    FOOTFALL_OT_edit_style,
    FOOTFALL_OT_capture_style,
    FOOTFALL_OT_cancel_style,
    FOOTFALL_OT_remove_style,
)
