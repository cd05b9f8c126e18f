"""The Footfall tab of the sidebar."""

import bpy

from .main import FOOTFALL_PT_main
from .rig import FOOTFALL_PT_measurements, FOOTFALL_PT_rig
from .sections import SECTIONS
from .trouble import FOOTFALL_PT_trouble

register, unregister = bpy.utils.register_classes_factory(
    (FOOTFALL_PT_main, *SECTIONS, FOOTFALL_PT_trouble, FOOTFALL_PT_rig, FOOTFALL_PT_measurements)
)
