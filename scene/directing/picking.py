"""Finds the ground under the mouse."""

from bpy.types import Context
from mathutils import Vector

from ..blender.materials import Substance, substance_of
from ..ground.classify import is_ground

MAX_HITS = 32  # characters and props that a ray goes through
PAST = 1e-3
GRAZING = 0.02  # a ray that is more level than this meets the floor too far away to be meant


def ground_under(
    context: Context, origin: Vector, direction: Vector, level: float
) -> Vector | None:
    """The first surface that is not a character or fog, or else the plane at this height."""
    graph, start = context.evaluated_depsgraph_get(), origin
    for _ in range(MAX_HITS):
        hit, place, _, _, obj, _ = context.scene.ray_cast(graph, start, direction)
        if not hit:
            break
        shown = [substance_of(each.material) for each in obj.material_slots] or [Substance.SOLID]
        if is_ground(obj) and Substance.SOLID in shown:
            return place
        start = place + direction * PAST
    if direction.z > -GRAZING:
        return None
    return origin + direction * ((level - origin.z) / direction.z)
