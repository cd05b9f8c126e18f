"""Builds scenes in real Blender, and reads what Blender evaluates."""

import importlib

import bpy
import numpy as np
from tooling import extension

JOINTS = ("hips", "head", "hand.L", "hand.R", "shin.L", "shin.R", "foot.L", "foot.R", "toe.L")


def add_mannequin(**proportions):
    bpy.ops.footfall.add_mannequin(**proportions)
    return bpy.context.object


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


def set_up(obj):
    select(obj)
    assert bpy.ops.footfall.setup() == {"FINISHED"}
    return obj


def curves(owner):
    data = owner.animation_data
    return data.action.layers[0].strips[0].channelbag(data.action_slot).fcurves


def key(struct, path, values, linear=True):
    """`values` maps frames to values."""
    for frame, value in values.items():
        setattr(struct, path, value)
        struct.keyframe_insert(path, frame=frame)
    for curve in curves(struct.id_data) if linear else ():
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"


def send_ahead(obj, speed=1.3, seconds=20):
    frames = round(seconds * bpy.context.scene.render.fps)
    x, y, z = obj.location
    key(obj, "location", {1: (x, y, z), 1 + frames: (x, y - speed * seconds, z)})
    return obj


def walker(**proportions):
    return set_up(send_ahead(add_mannequin(**proportions)))


def add_floor(height=0.0, size=80):
    bpy.ops.mesh.primitive_plane_add(size=size, location=(0, 0, height))
    return bpy.context.object


def add_path(obj, radius=3.0):
    bpy.ops.curve.primitive_bezier_circle_add(radius=radius)
    path = bpy.context.object
    path.data.resolution_u = 64
    follow = obj.constraints.new("FOLLOW_PATH")
    follow.target, follow.use_fixed_location = path, True
    key(follow, "offset_factor", {1: 0, 1 + 15 * bpy.context.scene.render.fps: 1})
    return path


def seek(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return bpy.context.evaluated_depsgraph_get()


def joints(obj, graph=None, names=JOINTS):
    """Where the bones stand now, in the world."""
    posed = obj.evaluated_get(graph or bpy.context.evaluated_depsgraph_get())
    return np.array([posed.matrix_world @ posed.pose.bones[name].head for name in names])


def record(obj, frames, names=JOINTS):
    return np.array([joints(obj, seek(frame), names) for frame in frames])


def skin(mesh, graph):
    posed = mesh.evaluated_get(graph)
    points = np.empty((len(posed.data.vertices), 3), np.float32)
    posed.data.attributes["position"].data.foreach_get("vector", points.ravel())
    matrix = np.array(posed.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def soles(obj, frames):
    """The left and the right, each (frames, vertices, 3)."""
    mesh = obj.children[0]
    rest = np.array([vertex.co for vertex in mesh.data.vertices])
    low = rest[:, 2] < 0.005 * rest[:, 2].max()
    posed = np.array([skin(mesh, seek(frame))[low] for frame in frames])
    return posed[:, rest[low, 0] > 0], posed[:, rest[low, 0] < 0]


def channels(obj):
    return np.array([bone.matrix_basis for bone in obj.pose.bones])


def apart(a, b):
    return np.abs(np.subtract(a, b)).max()


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def part_of_footfall(name):
    """A module of the copy that Blender has loaded."""
    return importlib.import_module(f"{extension.MODULE}.{name}")


def status(obj):
    """What the panel is drawn from."""
    return part_of_footfall("scene.live.registry").character_of(obj, bpy.context.scene)


def override(linked):
    """Blender 5.3 overrides only what is in a scene."""
    scene = bpy.context.scene
    scene.collection.children.link(linked)
    linked.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    scene.collection.children.unlink(linked)
