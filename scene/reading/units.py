"""Works out a character's gait units from its size in the scene."""

from bpy.types import Object, Scene

from ...core.body.measure import Body
from ...core.body.units import Units, even_scale, leg_in_metres
from ...core.maths.arrays import Floats
from ..blender.stored import stored
from ..blender.timeline import frame_rate


def units_of(obj: Object, scene: Scene, body: Body, matrix: Floats, walk_start: int = 0) -> Units:
    """The units of a character whose armature has this world matrix. Time 0 is `walk_start`."""
    leg = body.frame.leg * even_scale(matrix)
    metres = leg_in_metres(body, leg, scene.unit_settings.scale_length, stored(obj).real_height)
    return Units(leg, metres, frame_rate(scene), walk_start)
