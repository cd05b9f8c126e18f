"""The preset menu, and the panel with the files and Reset All."""

from typing import Any

from bpy.types import Context, Menu

from ..scene.reading.presets import NAMES, own_presets
from .base import SubPanel


class FOOTFALL_MT_presets(Menu):
    bl_label = "Preset"
    bl_description = "Choose a way of walking"

    def draw(self, _context: Context) -> None:
        layout = self.layout
        for name in NAMES:
            apply: Any = layout.operator("footfall.apply_preset", text=name)
            apply.preset = name
        if own := own_presets():
            layout.separator()
        layout.operator_context = "EXEC_DEFAULT"
        for name, path in own.items():
            load: Any = layout.operator("footfall.load_preset", text=name, translate=False)
            load.filepath = str(path)


class FOOTFALL_PT_presets(SubPanel):
    bl_label = "Presets"

    def draw(self, _context: Context) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for name in NAMES:
            apply: Any = grid.operator("footfall.apply_preset", text=name)
            apply.preset = name
        row = self.layout.row(align=True)
        row.operator("footfall.load_preset", text="Load", icon="FILEBROWSER")
        row.operator("footfall.save_preset", text="Save", icon="FILE_TICK")
        self.layout.operator("footfall.reset", text="Reset All", icon="LOOP_BACK")
