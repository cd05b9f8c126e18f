"""Pins: handles in the scene that each say where and when one foot lands."""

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


class PinObject(NamedTuple):
    """World space. It points along its own X."""

    frame: float
    side: int
    place: tuple[float, float, float]
    yaw: float


def read_pin(obj: Object, scene: Scene) -> PinObject:
    pin = stored(obj).pin
    if obj.parent or moves(obj):
        frames = range(round(pin.frame), round(pin.frame) + 1)
        matrix = sample(obj, "", scene, frames, ()).matrices[0, 0].tolist()
    else:
        matrix = obj.matrix_basis
    place = matrix[0][3], matrix[1][3], matrix[2][3]
    return PinObject(
        pin.frame, FEET.index(pin.foot), place, phase(complex(matrix[0][0], matrix[1][0]))
    )


def signature(obj: Object) -> tuple[object, ...]:
    """Cheaper than reading it, and differs after any edit to the handle itself."""
    pin = stored(obj).pin
    return (
        obj.session_uid,
        pin.frame,
        pin.foot,
        obj.parent,
        obj.animation_data or obj.matrix_basis.copy(),
    )


def add_pin_object(
    character: Object,
    pin_object: PinObject,
    outline: list[complex],
    carrier: Object | None,
    scene: Scene,
) -> Object:
    """It is drawn as `outline`, with an arrow, and rides on `carrier` if there is one."""
    name = f"{character.name} Pin {FEET[pin_object.side].title()}"
    tip, width = max(each.real for each in outline), max(each.imag for each in outline)
    points = [*outline, 0j, tip * 0.8, tip * 0.8 - rect(width, 0.7), tip * 0.8 - rect(width, -0.7)]
    count = len(outline)
    edges = [(k, (k + 1) % count) for k in range(count)] + [
        (count + 1, count + k) for k in (0, 2, 3)
    ]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(each.real, each.imag, 0) for each in points], edges, [])
    obj: Any = bpy.data.objects.new(name, mesh)
    collections = (
        each
        for each in character.users_collection
        if each.is_editable and not each.override_library
    )
    next(collections, scene.collection).objects.link(obj)
    obj.location, obj.rotation_euler.z = pin_object.place, pin_object.yaw
    if carrier:
        frames = range(round(pin_object.frame), round(pin_object.frame) + 1)
        carried = np.linalg.pinv(sample(carrier, "", scene, frames, ()).matrices[0, 0])
        obj.parent, obj.matrix_parent_inverse = carrier, Matrix(carried.tolist())
    obj.hide_render, obj.show_in_front = True, True
    obj.lock_rotation, obj.lock_scale, obj.lock_location = (
        (True, True, False),
        (True,) * 3,
        (False, False, True),
    )
    own = stored(obj)
    own.not_ground, own.pin.frame, own.pin.foot = True, pin_object.frame, FEET[pin_object.side]
    own.pin.character = character
    return obj
