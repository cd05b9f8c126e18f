"""The buttons: each checks, calls the scene layer and reports."""

import bpy

from .bake import FOOTFALL_OT_bake
from .mannequin import FOOTFALL_OT_add_mannequin, add_to_menu
from .roles import FOOTFALL_OT_load_roles, FOOTFALL_OT_pick_roles, FOOTFALL_OT_save_roles
from .setup import FOOTFALL_OT_setup

_register, _unregister = bpy.utils.register_classes_factory(
    (
        FOOTFALL_OT_setup,
        FOOTFALL_OT_bake,
        FOOTFALL_OT_add_mannequin,
        FOOTFALL_OT_pick_roles,
        FOOTFALL_OT_save_roles,
        FOOTFALL_OT_load_roles,
    )
)


def register() -> None:
    _register()
    bpy.types.VIEW3D_MT_armature_add.append(add_to_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_armature_add.remove(add_to_menu)
    _unregister()
