"""The Movement panel: weight, timing, and where the rate of steps comes from."""

from typing import Any

from bpy.types import Context

from ..core.settings import movement
from ..core.settings.crouch_and_jump import CROUCH
from ..scene.analysis import reports
from ..scene.blender.stored import stored
from ..scene.motion.plan_cache import PlanCache
from .base import live_plan_cache, note, shown_character
from .sections import Section, form, sliders

RAISED = 1.03  # times the Cadence slider, above which the panel says that it was raised


class FOOTFALL_PT_movement(Section):
    bl_label = "Movement"
    group = "movement"

    def draw(self, context: Context) -> None:
        own, plan_cache = stored(shown_character(context)), live_plan_cache(context)
        column = form(self.layout, own)
        sliders(column, own, movement.WEIGHT)
        on_the_spot = not plan_cache or plan_cache.options.on_the_spot
        sliders(column, own, movement.SIMULATED_SPEED, movement.MOVE_DIRECTION, active=on_the_spot)
        sliders(column, own, movement.CADENCE_FROM_SPEED)
        sliders(column, own, movement.CADENCE, active=not own.movement.cadence_from_speed)
        if plan_cache:
            note(column, context, _rate(plan_cache, own, context.scene.frame_current_final), "TIME")
        sliders(column, own, CROUCH, movement.DUTY_FACTOR, movement.SNAP, movement.PHASE_OFFSET)
        column.use_property_decorate = False
        column.prop(own, "facing")
        column.prop(own, "start_frame")
        column.prop(own, "lead_in")


def _rate(plan_cache: PlanCache, own: Any, frame: float) -> str:
    """A sentence on the rate of steps at this frame, and on what decides it."""
    timing, on_the_spot = reports.timing(plan_cache, frame), plan_cache.options.on_the_spot
    if not timing.stepping:
        if on_the_spot:
            return "Standing. Raise Simulated Speed to walk."
        far = own.idle.step_threshold * plan_cache.units.leg_metres
        return f"Standing, until it is moved {100 * far:.0f} cm (Step Threshold, under Idle)."
    rate = f"{timing.cadence:.2f} steps a second"
    if own.movement.cadence_from_speed:
        source = "Simulated Speed" if on_the_spot else f"its own speed, {timing.speed:.2f} m/s"
        return f"{rate}, from {source}."
    if timing.cadence > RAISED * own.movement.cadence and not own.variation.drift:
        return f"{rate}: more than Cadence, or the legs could not keep up."
    return f"{rate}, from Cadence. Step Length yields to it."
