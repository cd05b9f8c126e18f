"""The Footfall tab of the sidebar."""

import bpy

from .main import FOOTFALL_PT_main
from .sections import SECTIONS

register, unregister = bpy.utils.register_classes_factory((FOOTFALL_PT_main, *SECTIONS))
