"""Finds the ground under the mouse."""

from bpy.types import Context
from mathutils import Vector

from ..blender.materials import Substance, substance_of
from ..ground.classify import is_ground

MAX_HITS = 32  # characters and props that a ray goes through
STEP_PAST = 1e-3  # scene units beyond a hit at which the ray goes on
GRAZING = 0.02  # a ray that is more level than this meets the floor too far away to be meant


def ground_under(
    context: Context, origin: Vector, direction: Vector, level: float
) -> Vector | None:
    """Where the ray first hits ground that is not a character or fog, or else the plane `level`."""
    graph, start = context.evaluated_depsgraph_get(), origin
    for _ in range(MAX_HITS):
        hit, place, _, _, obj, _ = context.scene.ray_cast(graph, start, direction)
        if not hit:
            break
        substances = [substance_of(each.material) for each in obj.material_slots] or [
            Substance.SOLID
        ]
        if is_ground(obj) and Substance.SOLID in substances:
            return place
        start = place + direction * STEP_PAST
    if direction.z > -GRAZING:
        return None
    return origin + direction * ((level - origin.z) / direction.z)
