"""Brings what an earlier release stored on a character up to date."""

from collections.abc import Callable

from bpy.types import Object, Scene

from ...core.settings import GROUPS
from ...core.settings.movement import BREATHING, LIVELINESS, WEIGHT_SHIFT
from ...core.settings.steps import WATCH_STEPS
from ...core.settings.weight import BALANCE_LEAN, EFFORT, OVERSHOOT
from ..blender.fcurves import animated_channels
from ..blender.stored import FORMAT, set_quietly, stored
from ..blender.timeline import first_frame
from .motion_sources import turns
from .sliders import channel_of

FACE_AS_OBJECT = 2  # the stored number of the Facing item that faces as the object does
IDLING = BREATHING, WEIGHT_SHIFT
LIFELIKE = LIVELINESS, WATCH_STEPS, BALANCE_LEAN, EFFORT, OVERSHOOT, *GROUPS["overlap"]


def migrate(obj: Object, scene: Scene, root_control: str, lead_in: Callable[[], int]) -> None:
    """Upgrade a character's stored settings, so that it moves as it did in the older format.

    Call this when it is live, since until then a bake may be playing in place of its own keys.

    In format 1, any key on its rotation made Automatic face as the object does. And there was no
    lead-in, which would move the footsteps of a shot that never showed one.

    Up to format 2, no Breathing and no Weight Shift made a machine, as the Robot preset does. It
    stays one, without the life that came later.
    """
    own = stored(obj)
    if own.format >= FORMAT:
        return
    if own.format == 1:
        was_turned = turns(obj, root_control, animated_channels)
        if own.facing == "AUTO" and was_turned and not turns(obj, root_control):
            set_quietly(own, "facing", FACE_AS_OBJECT)
        if lead_in() < own.start_frame <= first_frame(scene):
            set_quietly(own, "lead_in", False)
    keyed = animated_channels(obj)
    if not any(own.path_resolve(each.path) or channel_of(each) in keyed for each in IDLING):
        for setting in LIFELIKE:
            set_quietly(getattr(own, setting.group), setting.name, 0.0)
    set_quietly(own, "format", FORMAT)
