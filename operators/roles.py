"""The operators that start, save and load a role map."""

from typing import Any

from bpy.types import Context, Object, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..core.errors import FootfallError
from ..core.files.roles import read_roles, write_roles
from ..scene.blender.stored import role_entries, stored_roles
from ..scene.rig.setup import check_editable
from .files import JSON_ONLY, load, path_of, save
from .selection import for_each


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
    __annotations__ = JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        def content(obj: Object) -> str:
            if not stored_roles(obj):
                raise FootfallError("has no roles to save. Press Set Up first.")
            return write_roles(stored_roles(obj))

        return save(self, context, content)


class FOOTFALL_OT_load_roles(Operator, ImportHelper):  # type: ignore[misc]
    """Give the selected characters the roles in a file"""

    bl_idname = "footfall.load_roles"
    bl_label = "Load Roles"
    bl_options = {"UNDO"}
    __annotations__ = JSON_ONLY.copy()

    def execute(self, context: Context) -> set[Any]:
        path = path_of(self)
        if (roles := load(self, path, read_roles)) is None:
            return {"CANCELLED"}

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
