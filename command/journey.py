"""Keys a character along the points of `--journey`."""

from itertools import repeat
from math import ceil

import bpy
import numpy as np

from ..core.body.units import Units
from ..core.maths.arrays import Floats
from ..core.maths.signals import GRID
from ..core.paths.polyline import build_polyline
from ..core.paths.speed_profile import WALKING, Itinerary, profile_at_speed
from ..scene.actions.curves import CurveSet, transform_curves
from ..scene.actions.keys import every_key, new_action, write_keys
from ..scene.baking.bake import check_length
from ..scene.baking.subject import BakeRig
from ..scene.blender.fcurves import TRANSFORMS
from ..scene.blender.jobs import finish
from ..scene.blender.rollback import assign
from ..scene.blender.stored import stored
from ..scene.blender.timeline import MAX_FRAMES
from ..scene.reading.motion_sources import carriers
from ..scene.reading.units import units_of

STANDS = 0.5, 1.5  # seconds before it sets off, and after it arrives
EASE = 0.65  # seconds that it takes to reach an ordinary walk


def key_journey(bake_rig: BakeRig, points: Floats, speed: float) -> None:
    """Key its location from a stand to a stand, on the line and at the pace that Walk Path takes.

    `points` are metres to its right, plus i times metres ahead. Unlike a character on a path, it
    begins facing as it stands, and so the clip starts from its file's own pose.
    """
    obj, scene, units = bake_rig.obj, bake_rig.scene, units_now(bake_rig)
    stand_still(bake_rig)
    ahead = complex(*(np.array(obj.matrix_world) @ bake_rig.from_body)[:2, 0])
    line = points * -1j * ahead / abs(ahead) / units.leg_metres
    polyline = build_polyline(np.column_stack([line.real, line.imag, 0 * line.real]), closed=False)
    itinerary = Itinerary(polyline, 0, polyline.length, acceleration=WALKING * units.tick / EASE)
    longest = float(units.times(np.array(MAX_FRAMES)))
    speeds = repeat(float(units.speed(speed)), ceil(longest / GRID))
    profile = profile_at_speed(itinerary, speeds)
    seconds = sum(STANDS) + min(profile.arrival, longest) * units.tick
    frames = range(1, int(seconds * units.frame_rate) + 2)
    check_length(frames)

    times = units.times(np.arange(len(frames))) - STANDS[0] / units.tick
    places = np.array(obj.location) + polyline.at(polyline.points, profile.at(times)).T * units.leg
    action = new_action("Journey", obj.name)
    finish(write_keys(action, every_key(CurveSet(frames, transform_curves(obj, places), None))))
    assign(obj, action, action.slots[0])
    scene.frame_start, scene.frame_end = frames[0], frames[-1]
    stored(obj).start_frame, stored(obj).facing = frames[0], "TRAVEL"


def units_now(bake_rig: BakeRig) -> Units:
    """A character's units at the size that it has on the current frame."""
    matrix = np.array(bake_rig.obj.matrix_world, float)
    return units_of(bake_rig.obj, bake_rig.scene, bake_rig.body, matrix)


def stand_still(bake_rig: BakeRig) -> None:
    """Take away whatever moves or poses a character, and leave it where it is."""
    obj = bake_rig.obj
    world, data = obj.matrix_world.copy(), obj.animation_data_create()
    data.use_tweak_mode, data.use_nla = False, False
    data.action, data.action_blend_type, data.action_influence = None, "REPLACE", 1
    for driver in data.drivers:
        driver.mute |= driver.data_path in TRANSFORMS
    control = bake_rig.skeleton.names[bake_rig.rigging.root] if bake_rig.rigging.root >= 0 else ""
    for carrier in carriers(obj, control):
        for constraint in carrier.constraints:
            constraint.enabled = False
    obj.parent = None
    obj.matrix_world = world
    bpy.context.view_layer.update()
