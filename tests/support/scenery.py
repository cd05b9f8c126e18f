"""Builds the untidy things that scenes have: grass, fog, water, node trees and rigged props."""

import bpy
import numpy as np
from stage import soles


def lowest(obj, frames=range(1, 70, 3)):
    """The height of the lower sole on each frame."""
    return np.minimum(*(sole[..., 2].min(1) for sole in soles(obj, frames)))


def add_mesh(name, points, faces, linked=True):
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj.data.from_pydata(np.reshape(points, (-1, 3)).tolist(), [], np.asarray(faces).tolist())
    if linked:
        bpy.context.collection.objects.link(obj)
    return obj


def add_box(west, south, bottom, size):
    bpy.ops.mesh.primitive_cube_add(size=1, scale=size)
    bpy.context.object.location = np.add((west, south, bottom), np.divide(size, 2))
    return bpy.context.object


def add_hill():
    """Half a metre high, with its top at y = -3."""
    bpy.ops.mesh.primitive_grid_add(size=16, x_subdivisions=8, y_subdivisions=64)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z = 0.5 * np.exp(-(((vertex.co.y + 3) / 2) ** 2))
    return bpy.context.object


def tuft(kind):
    """In no collection, and about 25 cm tall."""
    turns = np.exp(1j * np.random.default_rng(0).uniform(0, 6.3, 9))[:, None]
    across, out, up = {
        "blades": ([-0.006, 0.006, 0.002, -0.002], [0, 0, 0.12, 0.12], [0, 0, 0.25, 0.25]),
        "cards": ([-0.2, 0.2, 0.2, -0.2], [0, 0, 0.1, 0.1], [0, 0, 0.25, 0.25]),
        "leaves": ([-0.04, 0.04, 0.04, -0.04], [0.05, 0.05, 0.15, 0.15], [0.05, 0.05, 0.25, 0.25]),
    }[kind]
    flat, up = (np.array(across) + 1j * np.array(out)) * turns, np.tile(up, (9, 1))
    up[:4] = 0.2 if kind == "leaves" else up[:4]  # some lie level, in the air
    points = np.stack([flat.real, flat.imag, up], -1)
    return add_mesh("Tuft", points, np.arange(36).reshape(-1, 4), linked=False)


class Nodes:
    """A Geometry Nodes modifier. `add` takes inputs by name or number, as sockets or values."""

    def __init__(self, obj):
        self.tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
        for way in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        self.source = self.add("NodeGroupInput")[0]
        obj.modifiers.new("Nodes", "NODES").node_group = self.tree

    def add(self, kind, *inputs, **named):
        node = self.tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        for name, value in (*enumerate(inputs), *named.items()):
            socket = node.inputs[0 if kind == "JoinGeometry" else name]
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node.outputs

    def give(self, geometry):
        self.add("NodeGroupOutput", geometry)


def scatter(ground, thing, density=60, wind=False, realized=False):
    nodes = Nodes(ground)
    points = nodes.add("DistributePointsOnFaces", nodes.source, Density=density)[0]
    gust = (
        nodes.add("ShaderNodeMapRange", nodes.add("InputSceneTime")[0], 0, 2, -0.15, 0.15)[0]
        if wind
        else None
    )
    sway = {"Rotation": gust} if wind else {}
    shape = nodes.add("ObjectInfo", thing)["Geometry"]
    plants = nodes.add("InstanceOnPoints", points, Instance=shape, **sway)[0]
    plants = nodes.add("RealizeInstances", plants)[0] if realized else plants
    nodes.give(nodes.add("JoinGeometry", nodes.source, plants)[0])


def paint(obj, surface=None, volume=None, **inputs):
    """Gives it a material of these shader nodes, and returns the surface's."""
    material = bpy.data.materials.new("Material")
    if not material.node_tree:
        material.use_nodes = True
    tree, node = material.node_tree, None
    tree.links.clear()
    for socket, kind in (("Volume", volume), ("Surface", surface)):
        if kind:
            node = tree.nodes.new(f"ShaderNode{kind}")
            tree.links.new(node.outputs[0], tree.get_output_node("ALL").inputs[socket])
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    obj.data.materials.append(material)
    return node


def add_prop_rig(*meshes):
    """An armature of one bone, called Bone, which deforms these wholly."""
    bpy.ops.object.armature_add(location=(0, 0, 0))
    rig = bpy.context.object
    for mesh in meshes:
        mesh.vertex_groups.new(name="Bone").add(range(len(mesh.data.vertices)), 1, "REPLACE")
        mesh.modifiers.new("Rig", "ARMATURE").object = rig
    return rig
