"""The Style panel: the style set, each style's weight and response, and their conflicts."""

from typing import Any

from bpy.types import Context, UILayout

from ..core.errors import FootfallError
from ..core.settings import GROUPS
from ..core.settings.styles import PARTS, Response, Style, conflicts
from ..scene.blender.stored import stored
from ..scene.reading.styles import styles_of
from .base import note, shown_character
from .graph import graph_icon
from .sections import Section, slider, sliders


class FOOTFALL_PT_style(Section):
    bl_label = "Style"
    group = "style"

    def draw(self, context: Context) -> None:
        obj, layout = shown_character(context), self.layout
        own = stored(obj)
        row = layout.row(align=True)
        row.prop(own.style, "set", text="")
        row.operator("footfall.load_styles", text="", icon="FILEBROWSER")
        row.operator("footfall.save_styles", text="", icon="FILE_TICK")
        try:
            styles = [style for style in styles_of(obj) if style.name in own.styles]
        except FootfallError as error:
            note(layout, context, error.about(obj.name), "ERROR")
            return
        for style in styles:
            _draw_style(layout, style, own.styles[style.name], own.style.set.is_editable)
        for a, b, settings in conflicts([each for each in styles if own.styles[each.name].weight]):
            names = ", ".join(each.full_label for each in settings)
            note(layout.box(), context, f'"{a}" and "{b}" pull opposite ways on {names}.', "ERROR")
        if own.style.editing:
            box = layout.box()
            name = f'"{own.style.edited}"' if own.style.edited else "the new style"
            note(box, context, f"Move any sliders to shape {name}.", "GREASEPENCIL")
            row = box.row(align=True)
            row.operator("footfall.capture_style", text="Capture", icon="CHECKMARK")
            row.operator("footfall.cancel_style", text="Cancel", icon="X")
        else:
            row = layout.row(align=True)
            row.operator("footfall.edit_style", text="New Style", icon="ADD")
            if not own.style.set:
                row.operator("footfall.add_moods")
        if styles:
            sliders(layout, own, *GROUPS["style"])


def _draw_style(layout: UILayout, style: Style, entry: Any, editable: bool) -> None:
    header, body = layout.panel(f"footfall_style_{style.name}", default_closed=True)
    slider(header, entry, "weight", style.name)
    if not body:
        return
    body.enabled = editable
    _draw_response(body, entry, "", style.response)
    title, parts = body.panel(f"footfall_parts_{style.name}", default_closed=True)
    title.label(text="Each Body Part")
    for part in PARTS if parts else ():
        parts.prop(entry, f"{part}_own")
        if part in style.parts:
            _draw_response(parts, entry, f"{part}_", style.parts[part])
    row = body.row(align=True)
    for operator, text, icon in (("edit", "Edit", "GREASEPENCIL"), ("remove", "Remove", "TRASH")):
        button: Any = row.operator(f"footfall.{operator}_style", text=text, icon=icon)  # type: ignore[arg-type]
        button.name = style.name


def _draw_response(layout: UILayout, entry: Any, prefix: str, response: Response) -> None:
    split = layout.split(factor=0.38)
    split.template_icon(graph_icon(response, entry.weight), scale=3.4)
    column = split.column(align=True)
    column.prop(entry, f"{prefix}shape", text="")
    column.prop(entry, f"{prefix}onset")
    column.prop(entry, f"{prefix}snap")
