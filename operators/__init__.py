"""The operators. Each checks its arguments, calls the scene layer and reports."""

import bpy

from . import bake, clips, crowd, cues, draw_path, path, presets, preview, styles
from .drive import FOOTFALL_OT_drive
from .export import FOOTFALL_OT_export, add_to_export_menu
from .mannequin import FOOTFALL_OT_add_mannequin, add_to_menu
from .roles import FOOTFALL_OT_load_roles, FOOTFALL_OT_pick_roles, FOOTFALL_OT_save_roles
from .setup import FOOTFALL_OT_setup

_register, _unregister = bpy.utils.register_classes_factory(
    (
        FOOTFALL_OT_setup,
        *bake.CLASSES,
        *clips.CLASSES,
        FOOTFALL_OT_export,
        FOOTFALL_OT_add_mannequin,
        FOOTFALL_OT_pick_roles,
        FOOTFALL_OT_save_roles,
        FOOTFALL_OT_load_roles,
        *presets.CLASSES,
        *styles.CLASSES,
        *preview.CLASSES,
        *cues.CLASSES,
        *path.CLASSES,
        *draw_path.CLASSES,
        FOOTFALL_OT_drive,
        *crowd.CLASSES,
    )
)


def register() -> None:
    _register()
    bpy.types.VIEW3D_MT_armature_add.append(add_to_menu)
    bpy.types.TOPBAR_MT_file_export.append(add_to_export_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_armature_add.remove(add_to_menu)
    bpy.types.TOPBAR_MT_file_export.remove(add_to_export_menu)
    _unregister()
