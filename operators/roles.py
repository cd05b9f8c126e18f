"""Starting, saving and loading a role map."""

from pathlib import Path
from typing import Any

from bpy.path import abspath
from bpy.props import StringProperty
from bpy.types import Context, Object, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..core.errors import FootfallError
from ..core.mapping.role_file import MOST_BYTES, read_roles, write_roles
from ..scene.rig import armature_of
from ..scene.setup import check_editable
from ..scene.stored import role_entries, stored_roles
from .selection import for_each

_JSON_ONLY = {"filter_glob": StringProperty(default="*.json", options={"HIDDEN"})}


class FOOTFALL_OT_pick_roles(Operator):
    """List the roles, to pick each bone yourself before Set Up"""

    bl_idname = "footfall.pick_roles"
    bl_label = "Pick Bones by Hand"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            check_editable(obj)
            role_entries(obj)
            return f'Pick the hips, legs and arms of "{obj.name}", then press Set Up'

        return for_each(self, context, work)


class FOOTFALL_OT_save_roles(Operator, ExportHelper):  # type: ignore[misc]
    """Save which bone plays which role, for other characters on the same skeleton"""

    bl_idname = "footfall.save_roles"
    bl_label = "Save Roles"
    filename_ext = ".json"
    __annotations__ = _JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        obj, path = armature_of(context.active_object), _path(self)
        if not (obj and stored_roles(obj)):
            return _fail(self, "There are no roles to save. Select a character and press Set Up.")
        try:
            path.write_text(write_roles(stored_roles(obj)), "utf-8")
        except OSError as error:
            return _fail(
                self, f'"{path}" cannot be written: {error.strerror}. Choose another place.'
            )
        return {"FINISHED"}


class FOOTFALL_OT_load_roles(Operator, ImportHelper):  # type: ignore[misc]
    """Give the selected characters the roles in a file"""

    bl_idname = "footfall.load_roles"
    bl_label = "Load Roles"
    bl_options = {"UNDO"}
    __annotations__ = _JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        path = _path(self)
        try:
            with path.open("rb") as file:
                roles = read_roles(file.read(MOST_BYTES + 1))
        except OSError as error:
            return _fail(self, f'"{path}" cannot be read: {error.strerror}. Choose another file.')
        except FootfallError as error:
            return _fail(self, error.about(path.name))

        def work(obj: Object) -> str:
            check_editable(obj)
            for role, bone in roles.items():
                if bone and bone not in obj.data.bones:
                    raise FootfallError(
                        f'has no bone called "{bone}", which "{path.name}" gives for {role}. '
                        "Load a file made for this skeleton."
                    )
            for entry in role_entries(obj):
                entry.bone = roles.get(entry.name, entry.bone)
            return f'Loaded {len(roles)} roles onto "{obj.name}"'

        return for_each(self, context, work)


def _path(operator: Any) -> Path:
    return Path(abspath(operator.filepath))


def _fail(operator: Operator, message: str) -> set[Any]:
    operator.report({"ERROR"}, message)
    return {"CANCELLED"}
