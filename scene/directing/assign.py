"""Puts a character on a path, and gives it stops."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from ...core.errors import FootfallError
from ...core.settings.path import PATH_SPEED
from ..actions import bake_state
from ..blender.fcurves import animated_channels
from ..blender.rollback import Rollback
from ..blender.stored import stored
from ..outfit.members import outfit_of
from ..outfit.rest_pose import is_skinned
from ..reading.motion_sources import lineage
from ..reading.sliders import channel_of
from ..rig.setup import check_editable, set_up

MARKER = "footfall_stop"  # a custom property on the markers that Footfall made
MARKER_SIZE = 0.25  # metres
SET_UP = "format", "start_frame", "enabled"  # the properties that Set Up sets, but for the roles


def check_movable(obj: Object, scene: Scene) -> None:
    """Raise an error unless the character can be edited, and its skins would travel with it."""
    check_editable(obj)
    for mesh in outfit_of(obj, scene):
        if is_skinned(mesh, obj) and obj not in lineage(mesh) and not mesh.constraints:
            raise FootfallError(
                f'would leave its skin "{mesh.name}" behind. Parent that to it with Ctrl+P.'
            )


def make_live(obj: Object, scene: Scene, rollback: Rollback) -> None:
    """Set the character up, or turn Live on if it is set up already."""
    check_movable(obj, scene)
    if bake_state.bake_props(obj).baked:
        raise FootfallError("is baked. Press Back to Live first.")
    if not (own := stored(obj)).format:
        for struct, name in ((scene.render, "use_lock_interface"), *((own, n) for n in SET_UP)):
            rollback.callback(setattr, struct, name, getattr(struct, name))
        set_up(obj, scene, keep_corrections=True)
    elif not own.enabled:
        rollback.set(own, "enabled", True)


def assign_path(
    obj: Object, scene: Scene, curve: Object, options: Mapping[str, Any], rollback: Rollback
) -> str:
    """Put the character on the curve, and return any remark to add to the operator's report.

    `options` are values for the properties of `obj.footfall.path`.
    """
    make_live(obj, scene, rollback)
    path = stored(obj).path
    for name, value in {"curve": curve, **options}.items():
        rollback.set(path, name, value)
    keyed = "speed" in options and channel_of(PATH_SPEED) in animated_channels(obj)
    return ". Its speed is left to its keys" * keyed


def add_stop(obj: Object, place: Sequence[float], seconds: float, collection: Collection) -> Object:
    """Add a stop to the character's path, and return its new marker."""
    check_editable(obj)
    path = stored(obj).path
    if not path.curve:
        raise FootfallError("is on no path to stop on. Use Walk Path or Draw Path first.")
    marker = bpy.data.objects.new("Stop", None)
    marker.empty_display_type, marker.location, marker[MARKER] = "SPHERE", place, True
    marker.empty_display_size = MARKER_SIZE / bpy.context.scene.unit_settings.scale_length
    collection.objects.link(marker)
    stop = path.stops.add()
    stop.marker, stop.seconds = marker, seconds
    obj.update_tag()
    return marker


def remove_stop(obj: Object, index: int) -> None:
    """Remove a stop, and its marker too if Footfall made that and it has no other use."""
    check_editable(obj)
    stops = stored(obj).path.stops
    if index >= len(stops):
        raise FootfallError(f"has no stop number {index}. They count from 0.")
    marker = stops[index].marker
    try:
        stops.remove(index)
    except TypeError:
        raise FootfallError("has that stop from its library. Empty its marker instead.") from None
    unused = marker and marker.users == len(marker.users_collection) and not marker.children
    if unused and marker.get(MARKER) and marker.is_editable:
        bpy.data.objects.remove(marker)
    obj.update_tag()
