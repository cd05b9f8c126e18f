"""Reads a curve object as a line, and makes one from Bezier points."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Depsgraph, Object

from ...core.errors import FootfallError
from ...core.maths.arrays import Floats
from ...core.paths.splines import bezier_line, nurbs_line, poly_line
from ..blender.arrays import gather
from ..blender.fcurves import animated_channels
from ..reading.motion_sources import moves


def read_line(curve: Object, graph: Depsgraph) -> tuple[Floats, bool]:
    """A curve's first spline as (N, 3) points in its own space, and whether it is closed."""
    data: Any = curve.data
    deformers = [getattr(each, "object", None) for each in curve.modifiers]
    if (
        any(path.startswith("splines") for path, _ in animated_channels(data))
        or (data.shape_keys and animated_channels(data.shape_keys))
        or any(each and moves(each) for each in deformers)
    ):
        raise FootfallError(
            f'has the path "{curve.name}", whose shape is animated. Use a still copy of it.'
        )
    deformed = bool(deformers or data.shape_keys)
    splines = (curve.to_curve(graph, apply_modifiers=True) if deformed else data).splines
    lines = (_line(each) for each in splines if len(each.points) + len(each.bezier_points) > 1)
    line, closed = next(lines, (np.empty((0, 3)), False))
    curve.to_curve_clear()
    if len(line) < 2 or not np.isfinite(line).all():
        raise FootfallError(f'has the path "{curve.name}", which has no line. Add points to it.')
    return line, closed


def add_curve(
    name: str, points: Floats, before: Floats, after: Floats, closed: bool, collection: Collection
) -> Object:
    """Add a Bezier curve from world-space points and handles. Its origin is its first point."""
    data: Any = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    spline = data.splines.new("BEZIER")
    spline.bezier_points.add(len(points) - 1)
    spline.use_cyclic_u = closed
    for point, *places in zip(spline.bezier_points, points, before, after, strict=True):
        point.co, point.handle_left, point.handle_right = places - points[0]
        point.handle_left_type = point.handle_right_type = "ALIGNED"
    curve = bpy.data.objects.new(name, data)
    curve.location, curve.show_in_front = points[0], True  # or the ground would half hide it
    collection.objects.link(curve)
    return curve


def _line(spline: Any) -> tuple[Floats, bool]:
    closed = spline.use_cyclic_u
    if spline.type == "BEZIER":
        names = "co", "handle_left", "handle_right"
        points, before, after = (gather(spline.bezier_points, name, 3) for name in names)
        return bezier_line(points, before, after, closed), closed
    points = gather(spline.points, "co", 4).astype(float)
    if spline.type == "POLY":
        return poly_line(points[:, :3], closed), closed
    ends = spline.use_endpoint_u, spline.use_bezier_u
    return nurbs_line(points, spline.order_u, closed, *ends), closed
