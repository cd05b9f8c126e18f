"""The Live Stats panel: what the character is doing at this frame."""

from math import degrees

from bpy.types import Context, UILayout

from ..core.analysis.stats import Stats
from ..core.settings import BY_PATH
from ..core.settings.movement import CADENCE
from ..core.settings.styles import PARTS
from ..scene.analysis import reports
from .base import SubPanel, live_plan_cache, note, table_row


class FOOTFALL_PT_stats(SubPanel):
    bl_label = "Live Stats"

    def draw(self, context: Context) -> None:
        layout, frame = self.layout, context.scene.frame_current_final
        if not (plan_cache := live_plan_cache(context)):
            note(layout, context, "Shown while the character is live.")
            return
        stats, table = reports.full_stats(plan_cache, frame), layout.column(align=True)
        gait = ("running" if stats.running else "walking") if stats.stepping else "standing"
        table_row(table, "Speed", f"{stats.speed:.2f} m/s, {gait}")
        table_row(table, "Cadence", f"{stats.cadence:.2f} steps/s")
        table_row(table, "Step", f"{stats.step_length:.2f} m")
        table_row(table, "Phase", f"{stats.phase:.2f}")
        table.separator()
        table_row(table, "", "Left", "Right")
        table_row(table, "Foot", *("down" if down else "in the air" for down in stats.contacts))
        table_row(table, "Hip", *map(_angle, stats.hip_angles))
        table_row(table, "Knee", *map(_angle, stats.knee_angles))
        table.separator()
        table_row(table, "Pelvis", "Fwd", "Left", "Up")
        table_row(table, "Offset, cm", *(f"{100 * each:.1f}" for each in stats.hips_offset))
        table_row(table, "", "Turn", "Roll", "Tilt")
        table_row(table, "Angle", *map(_angle, stats.hips_rotation))
        if stats.overreach:
            note(layout.box(), context, reach_warning(stats), "ERROR")
        for name, shares in reports.style_mix(plan_cache, frame).items():
            _draw_style(layout, name, shares)


def reach_warning(stats: Stats) -> str:
    """A warning that the legs overreach, which names the setting to change if one is the cause."""
    problem = f"The legs overreach, so the hips sink {100 * stats.overreach:.0f} cm."
    if not (setting := BY_PATH.get(stats.overreach_cause)):
        return f"{problem} Slow it down here, or ease the ground."
    if setting is CADENCE:
        return f"{problem} Raise {setting.full_label}."
    return f"{problem} Bring {setting.full_label} nearer {setting.shown(setting.default):g}."


def _draw_style(layout: UILayout, name: str, shares: dict[str, float]) -> None:
    column = layout.column(align=True)
    reached = sum(shares[part] for part in PARTS) / len(PARTS)
    column.label(
        text=f"{name}: {shares['weight']:.0%} asked, {reached:.0%} reached", translate=False
    )
    column.scale_y = 0.8
    for part in PARTS if shares["weight"] else ():
        column.progress(factor=shares[part], text=f"{part.title()} {shares[part]:.0%}")


def _angle(radians: float) -> str:
    return f"{round(degrees(radians))}°"
