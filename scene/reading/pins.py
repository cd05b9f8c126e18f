"""Pins: objects in the scene that each say where and when one foot lands."""

from cmath import phase, rect
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..blender.stored import stored
from .motion_sources import moves
from .sampling import sample

FEET = ("LEFT", "RIGHT")
ARROW_LENGTH = 0.8  # the share of the way from a pin's origin to its toe
ARROW_SPREAD = 0.7  # radians between the arrow's shaft and each barb


class PinObject(NamedTuple):
    """What a pin object says, in world space. The foot points along the object's own X."""

    frame: float
    side: int
    place: tuple[float, float, float]
    yaw: float


def read_pin(obj: Object, scene: Scene) -> PinObject:
    """A pin object's place and heading, as they are on the frame that it pins."""
    pin = stored(obj).pin
    if obj.parent or moves(obj):
        frames = range(round(pin.frame), round(pin.frame) + 1)
        matrix = sample(obj, "", scene, frames, ()).matrices[0, 0].tolist()
    else:
        matrix = obj.matrix_basis
    place = matrix[0][3], matrix[1][3], matrix[2][3]
    yaw = phase(complex(matrix[0][0], matrix[1][0]))
    return PinObject(pin.frame, FEET.index(pin.foot), place, yaw)


def signature(obj: Object) -> tuple[object, ...]:
    """A value that differs after any edit to a pin object itself. It is cheaper than `read_pin`."""
    pin = stored(obj).pin
    placement = obj.animation_data or obj.matrix_basis.copy()
    return obj.session_uid, pin.frame, pin.foot, obj.parent, placement


def add_pin_object(
    character: Object,
    pin_object: PinObject,
    outline: list[complex],
    carrier: Object | None,
    scene: Scene,
) -> Object:
    """Add a pin object, drawn as `outline` with an arrow, and parented to `carrier` if given."""
    name = f"{character.name} Pin {FEET[pin_object.side].title()}"
    toe, width = max(each.real for each in outline), max(each.imag for each in outline)
    tip, count = toe * ARROW_LENGTH, len(outline)
    points = [*outline, 0j, tip, tip - rect(width, ARROW_SPREAD), tip - rect(width, -ARROW_SPREAD)]
    edges = [(k, (k + 1) % count) for k in range(count)]
    edges += [(count + 1, count + k) for k in (0, 2, 3)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(each.real, each.imag, 0) for each in points], edges, [])
    obj: Any = bpy.data.objects.new(name, mesh)
    local = (e for e in character.users_collection if e.is_editable and not e.override_library)
    next(local, scene.collection).objects.link(obj)
    obj.location, obj.rotation_euler.z = pin_object.place, pin_object.yaw
    if carrier:
        frames = range(round(pin_object.frame), round(pin_object.frame) + 1)
        carried = np.linalg.pinv(sample(carrier, "", scene, frames, ()).matrices[0, 0])
        obj.parent, obj.matrix_parent_inverse = carrier, Matrix(carried.tolist())
    obj.hide_render, obj.show_in_front = True, True
    obj.lock_rotation = True, True, False
    obj.lock_scale = True, True, True
    obj.lock_location = False, False, True
    own = stored(obj)
    own.not_ground, own.pin.frame, own.pin.foot = True, pin_object.frame, FEET[pin_object.side]
    own.pin.character = character
    return obj
