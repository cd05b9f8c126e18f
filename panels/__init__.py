"""The Footfall tab of the sidebar, and the viewport overlay."""

import bpy

from . import directing, graph, overlay
from .clips import FOOTFALL_PT_clips, FOOTFALL_UL_clips
from .cues import FOOTFALL_PT_footsteps, FOOTFALL_PT_jump
from .main import FOOTFALL_PT_main
from .movement import FOOTFALL_PT_movement
from .presets import FOOTFALL_MT_presets, FOOTFALL_PT_presets
from .preview import FOOTFALL_PT_preview
from .rig import FOOTFALL_PT_measurements, FOOTFALL_PT_rig
from .sections import heading, section
from .stats import FOOTFALL_PT_stats
from .style import FOOTFALL_PT_style
from .targets import FOOTFALL_PT_layers, FOOTFALL_PT_targets
from .trouble import FOOTFALL_PT_trouble

CLASSES = (
    FOOTFALL_MT_presets,
    FOOTFALL_PT_main,
    FOOTFALL_PT_presets,
    FOOTFALL_PT_style,
    FOOTFALL_PT_movement,
    section("run", "movement", "Run Blend"),
    section("idle", "movement"),
    heading("steps", "Steps and Ground"),
    section("legs", "steps"),
    *(section(group, "legs") for group in ("left_leg", "right_leg")),
    *(section(group, "steps") for group in ("ground", "slope", "knees", "reach")),
    heading("body", "Body and Style"),
    *(section(group, "body") for group in ("pelvis", "torso", "arms")),
    *(section(group, "arms") for group in ("left_arm", "right_arm")),
    *(section(group, "body") for group in ("hands", "head", "balance", "overlap")),
    FOOTFALL_PT_targets,
    FOOTFALL_PT_layers,
    heading("directing", "Directing"),
    *directing.CLASSES,
    FOOTFALL_PT_footsteps,
    FOOTFALL_PT_jump,
    section("variation", "main"),
    FOOTFALL_UL_clips,
    FOOTFALL_PT_clips,
    FOOTFALL_PT_preview,
    FOOTFALL_PT_stats,
    FOOTFALL_PT_trouble,
    FOOTFALL_PT_rig,
    FOOTFALL_PT_measurements,
)
_register, _unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    _register()
    graph.register()
    overlay.register()


def unregister() -> None:
    overlay.unregister()
    graph.unregister()
    _unregister()
