"""Copies objects so that the viewport's evaluation gives the shape that they have in a render."""

from math import log
from typing import Any

import bpy
from bpy.types import Collection, NodeTree, Object, Scene

from .references import nested_trees
from .scratch import Scratch

SUBDIVIDERS = "SUBSURF", "MULTIRES"
MAX_FACES = 4_000_000  # the most that a mesh is subdivided to, whatever its render level
# Modifiers that step through time and keep caches, which a copy must neither read nor write.
SIMULATIONS = "CLOTH", "SOFT_BODY", "FLUID", "DYNAMIC_PAINT"
IS_VIEWPORT = "GeometryNodeIsViewport"


def differs_in_render(obj: Object, scene: Scene) -> bool:
    """Whether an object may have another shape in a render than in the viewport."""
    if (members := _instanced(obj)) is not None:
        return any(differs_in_render(each, scene) for each in members)
    simplified = scene.render.use_simplify and any(m.type in SUBDIVIDERS for m in obj.modifiers)
    return simplified or any(
        getattr(struct, name) != value for struct, name, value in _render_values(obj, scene)
    ) or any(_uses_is_viewport(getattr(m, "node_group", None)) for m in obj.modifiers)  # fmt: skip


def render_levels(obj: Any) -> list[int]:
    """The render level of each of an object's subdivisions. Blender reports no edit to these."""
    return [each.render_levels for each in obj.modifiers if each.type in SUBDIVIDERS]


def rendered_copy(scratch: Scratch, obj: Object, scene: Scene) -> Object:
    """A copy of an object in the scratch scene, shaped as in a render but with no simulation."""
    copy = scratch.copy(obj)
    show_as_rendered(scratch, copy, scene)
    return copy


def show_as_rendered(scratch: Scratch, copy: Object, scene: Scene) -> None:
    """Give a scratch copy its render settings in the viewport, and turn its simulations off."""
    if getattr(copy.data, "render_resolution_u", 0):
        copy.data = scratch.keep(copy.data.copy())
    for struct, name, value in _render_values(copy, scene):
        setattr(struct, name, value)
    modifier: Any
    for modifier in copy.modifiers:
        particles = modifier.type == "PARTICLE_SYSTEM" and modifier.particle_system.settings
        simulated = modifier.type in SIMULATIONS or (particles and _has_physics(particles))
        modifier.show_viewport &= not simulated
        if _uses_is_viewport(getattr(modifier, "node_group", None)):
            modifier.node_group = _tree_for_render(scratch, modifier.node_group)
    if (members := _instanced(copy)) and differs_in_render(copy, scene):
        stand_in: Collection = scratch.keep(bpy.data.collections.new("Footfall Scratch"))
        stand_in.instance_offset = copy.instance_collection.instance_offset
        for member in members:
            stand_in.objects.link(member_copy := scratch.keep(member.copy()))
            member_copy.hide_viewport = False
            show_as_rendered(scratch, member_copy, scene)
        copy.instance_collection = stand_in


def _render_values(obj: Object, scene: Scene) -> list[tuple[Any, str, Any]]:
    """Each setting that has a separate viewport value, with the value that a render uses."""
    values: list[tuple[Any, str, Any]] = []
    modifier: Any
    for modifier in obj.modifiers:
        values.append((modifier, "show_viewport", modifier.show_render))
        if modifier.type in SUBDIVIDERS:
            faces = len(getattr(obj.data, "polygons", ())) or 1
            limits = [modifier.render_levels, max(int(log(MAX_FACES / faces, 4)), modifier.levels)]
            limits += [scene.render.simplify_subdivision_render] * scene.render.use_simplify
            values.append((modifier, "levels", min(limits)))
        elif modifier.type == "SCREW":
            values.append((modifier, "steps", modifier.render_steps))
        elif modifier.type == "OCEAN":
            values.append((modifier, "viewport_resolution", modifier.resolution))
    if resolution := getattr(obj.data, "render_resolution_u", 0):
        values.append((obj.data, "resolution_u", resolution))
    return values


def _instanced(obj: Object) -> list[Object] | None:
    """The objects that render in the collection that an object instances, if it instances one."""
    collection = obj.instance_collection if obj.instance_type == "COLLECTION" else None
    return [each for each in collection.all_objects if not each.hide_render] if collection else None


def _has_physics(particles: Any) -> bool:
    return particles.type == "EMITTER" and particles.physics_type != "NO"


def _uses_is_viewport(tree: NodeTree | None) -> bool:
    return any(node.bl_idname == IS_VIEWPORT for each in nested_trees(tree) for node in each.nodes)


def _tree_for_render(scratch: Scratch, tree: NodeTree) -> Any:
    """A copy of a node tree in which Is Viewport is false."""
    copy: Any = scratch.keep(tree.copy())
    for node in list(copy.nodes):
        if node.bl_idname == IS_VIEWPORT:
            no = copy.nodes.new("FunctionNodeInputBool").outputs[0]
            for socket in [link.to_socket for link in node.outputs[0].links]:
                copy.links.new(no, socket)
        elif _uses_is_viewport(getattr(node, "node_tree", None)):
            node.node_tree = _tree_for_render(scratch, node.node_tree)
    return copy
