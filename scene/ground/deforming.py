"""Ground whose shape may change over time. It is walked on as it is at one frame, and watched."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import ID, Collection, NodeTree, Object, Scene

from ...core.ground.mesh_index import Solids
from ..blender.fcurves import changing_channels, key_frames
from ..blender.references import modifier_references, nested_trees, references_in
from ..reading.motion_sources import changes_place
from ..reading.surfaces import SolidReader

TIMED_MODIFIERS = "WAVE", "BUILD", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE"
SPREAD_SAMPLES = 7  # frames looked at across a range
SPREAD_EXPONENT = 1.1  # spaces those unevenly, lest they all fall on the same phase of a wave
MAX_KEY_SAMPLES = 10  # frames looked at on keys within the range


def may_deform(obj: Object) -> bool:
    """Whether anything could change an object's shape, or show or hide it, from frame to frame."""
    data: Any = obj.data
    is_bare = obj.type == "MESH" and not (obj.modifiers or obj.rigid_body or obj.is_instancer)
    if is_bare and not (data.shape_keys or data.animation_data):  # as thousands of objects are
        return bool(changing_channels(obj, ["hide_render"]))
    return is_simulated(obj) or any(map(_changes_over_time, _inputs(obj)))


def is_simulated(obj: Object) -> bool:
    """Whether an object's shape depends on every frame before, and so cannot be looked up."""
    modifier: Any
    for modifier in obj.modifiers:
        canvas = modifier.type == "DYNAMIC_PAINT" and modifier.canvas_settings
        surfaces = (each for each in canvas.canvas_surfaces if each.is_active) if canvas else ()
        trees = nested_trees(getattr(modifier, "node_group", None))
        if modifier.show_render and (
            modifier.type in ("CLOTH", "SOFT_BODY")
            or any(each.surface_type in ("DISPLACE", "WAVE") for each in surfaces)
            or any(_has_node(tree, "GeometryNodeSimulationOutput") for tree in trees)
        ):
            return True
    body: Any = obj.rigid_body
    keyed = body and any(path.startswith("rigid_body") for path, _ in changing_channels(obj))
    return bool(body and body.type == "ACTIVE" and (keyed or (body.enabled and not body.kinematic)))


class DeformingGround:
    """A ground object that may deform, and the shape planned on. An edit to it makes a new one."""

    def __init__(self, obj: Object, planned: Solids, reader: SolidReader) -> None:
        self.obj, self.planned, self._reader = obj, planned, reader
        self.simulated = is_simulated(obj)
        self._seen: tuple[range, dict[int, Solids]] | None = None

    def has_seen(self, frames: range) -> bool:
        """Whether `shapes` can answer for these frames without a scratch scene."""
        return self.simulated or bool(self._seen and self._seen[0] == frames)

    def shapes(self, frames: range, scene: Scene) -> dict[int, Solids]:
        """The object's shape at some of these frames, in order. A simulated one gives none.

        A shape that is the same as `planned` is that very object. Unless it `has_seen` the frames,
        this takes a scratch scene.
        """
        if not self.has_seen(frames):
            every_key = (frame for each in _inputs(self.obj) for frame in key_frames(each))
            keys = sorted({frame for frame in every_key if frame in frames})
            shares = np.linspace(0, 1, SPREAD_SAMPLES) ** SPREAD_EXPONENT
            spread = (frames[0] + shares * (len(frames) - 1)).round().astype(int).tolist()
            chosen = sorted({*keys[:: len(keys) // MAX_KEY_SAMPLES + 1], *spread})
            read = (each[self.obj] for each in self._reader.read_copies([self.obj], scene, chosen))
            found = zip(chosen, read, strict=True)
            shapes = {f: self.planned if s.same_as(self.planned) else s for f, s in found}
            self._seen = frames, shapes
        return self._seen[1] if self._seen else {}


def _inputs(obj: Object) -> list[ID]:
    """An object, and all the data-blocks that its shape is made from."""
    found: list[Any] = [obj]
    for each in found:
        found += [e for e in dict.fromkeys(_made_from(each)) if e and e not in found]
    return found


def _made_from(block: Any) -> Iterator[Any]:
    if isinstance(block, Object):
        yield from (block.data, getattr(block.data, "shape_keys", None))
        yield block.instance_collection if block.instance_type == "COLLECTION" else None
        yield from (each.target for each in modifier_references(block))
    elif isinstance(block, Collection):
        yield from block.all_objects
    elif isinstance(block, NodeTree):
        yield from (each.target for node in block.nodes for each in references_in(node))


def _changes_over_time(block: Any) -> bool:
    """Whether a data-block can make a shape change from frame to frame."""
    paths = (path for path, _ in changing_channels(block))
    if isinstance(block, NodeTree):
        return _has_node(block, "GeometryNodeInputSceneTime") or any(paths)
    if not isinstance(block, Object):
        return any(path != "eval_time" for path in paths) and block.id_type != "MATERIAL"
    return (
        any(each.type in TIMED_MODIFIERS and each.show_render for each in block.modifiers)
        or any(path.startswith(("modifiers", "hide_render", "pose")) for path in paths)
        or any(changes_place(each) for each in _made_from(block) if isinstance(each, Object))
        or any(map(changes_place, _members(block)))
    )


def _members(obj: Object) -> Iterator[Object]:
    groups = (each for each in _made_from(obj) if isinstance(each, Collection))
    return (member for group in groups for member in group.all_objects)


def _has_node(tree: NodeTree, kind: str) -> bool:
    return any(node.bl_idname == kind for node in tree.nodes)
