"""What Blender says has been edited."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import Depsgraph, Mesh, Object, Scene

from ..blender.fcurves import animated_channels
from ..runtime import runtime

PACKAGE = __package__.rpartition("scene.")[0]
_GRAPH: Any = Depsgraph.bl_rna
_KINDS = _GRAPH.functions["id_type_updated"].parameters["id_type"].enum_items
# The kinds of data-block. The scene is left out, since playing it counts as an edit.
KINDS = [each.identifier for each in _KINDS if each.identifier != "SCENE"]


@dataclass(frozen=True)
class Edits:
    """The objects that have been edited, by `session_uid`."""

    objects: dict[int, Object] = field(default_factory=dict)
    same_shape: set[int] = field(default_factory=set)  # the objects that have at most been moved


def read_edits(graph: Depsgraph, among: Callable[[int], bool] | None = None) -> Edits:
    """The objects that Blender has just updated. A reshaped mesh also gets a new revision.

    A frame change lists all that is animated too. So if `among` is given, an object counts only if
    it passes that test or its mesh was reshaped.
    """
    updates = [(update.id.original, update.is_updated_geometry) for update in graph.updates]
    meshes = {e for e, _ in updates if isinstance(e, Mesh) and not _has_animated_shape_keys(e)}
    edits = Edits()
    for obj, geometry in ((each, flag) for each, flag in updates if isinstance(each, Object)):
        # A mesh is measured again when the user leaves its mode, not at every brush stroke.
        reshaped = bool(meshes) and obj.data in meshes and obj.mode == "OBJECT"
        if reshaped:
            runtime.revisions[obj.data.session_uid] += 1
        if reshaped or among is None or among(obj.session_uid):
            edits.objects[obj.session_uid] = obj
            if not (reshaped or geometry):
                edits.same_shape.add(obj.session_uid)
    return edits


def pending_edits(scene: Scene) -> set[str] | None:
    """The kinds of data-block edited since the last evaluation. Call just before a frame change.

    The result is None if that cannot be told: another handler may edit later, and each view layer's
    evaluation takes the poses that were written for the others as edits.
    """
    handlers, layers, context = bpy.app.handlers, scene.view_layers, bpy.context
    if context.screen and context.screen.is_animation_playing and context.scene == scene:
        graph = context.view_layer.depsgraph
    else:
        every = *handlers.frame_change_pre, *handlers.frame_change_post
        ours = all(str(getattr(each, "__module__", "")).startswith(PACKAGE) for each in every)
        graph = layers[0].depsgraph if ours and len(layers) == 1 else None
    return {kind for kind in KINDS if graph.id_type_updated(kind)} if graph else None


def _has_animated_shape_keys(mesh: Mesh) -> bool:
    return bool(mesh.shape_keys and animated_channels(mesh.shape_keys))
