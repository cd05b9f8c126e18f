"""Curves to walk along, and measures of a walk along one."""

import bpy
import numpy as np
from contact import assert_no_slip
from stage import add_mannequin, seek, select, soles
from terrains import level

ops = bpy.ops.footfall
DOG_LEG = [(0, 0), (0, -3), (3, -3)]


def add_curve(points, kind="POLY", closed=False, name="Route"):
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions, spline = "3D", data.splines.new(kind)
    places = [(*point, 0)[:3] for point in points]
    if kind == "BEZIER":
        spline.bezier_points.add(len(points) - 1)
        for point, place in zip(spline.bezier_points, places, strict=True):
            point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    else:
        spline.points.add(len(points) - 1)
        for point, place in zip(spline.points, places, strict=True):
            point.co = *place, 1
        spline.order_u, spline.use_endpoint_u = 4, not closed
    spline.use_cyclic_u = closed
    curve = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(curve)
    return curve


def show_skin(obj, shown):
    """Skinning is most of the cost of a frame."""
    for each in obj.children:
        each.hide_viewport = not shown


def on_path(curve, obj=None, **options):
    """Any options but the operator's own are set on `obj.footfall.path`."""
    obj = obj or add_mannequin()
    select(obj)
    show_skin(obj, False)
    given = {name: options.pop(name) for name in ("speed", "arrive_frame") if name in options}
    assert ops.walk_path(curve=curve.name, **given) == {"FINISHED"}
    for name, value in options.items():
        setattr(obj.footfall.path, name, value)
    return obj


def course(obj, frames):
    """Where it is, as x + iy, and the direction that the mannequin faces."""
    matrices = np.array([obj.evaluated_get(seek(frame)).matrix_world.copy() for frame in frames])
    ahead = -matrices[:, 0, 1] - 1j * matrices[:, 1, 1]
    return matrices[:, 0, 3] + 1j * matrices[:, 1, 3], ahead / np.abs(ahead)


def speeds(places):
    return np.abs(np.diff(places)) * bpy.context.scene.render.fps


def assert_no_slip_between(obj, first, last, height=level):
    """Bound the slide and the scuff of both soles, sampled 60 times a second."""
    frames = np.arange(first, last, bpy.context.scene.render.fps / 60).tolist()
    show_skin(obj, True)
    both = soles(obj, frames)
    show_skin(obj, False)
    assert_no_slip(both, height)
