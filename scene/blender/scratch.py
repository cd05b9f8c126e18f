"""A throwaway scene in which copies of objects are evaluated without touching the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import bpy
from bpy.types import ID, Depsgraph, Object

from ...core.errors import FootfallError
from ..runtime import runtime
from .render_thread import on_main_thread

Block = TypeVar("Block", bound=ID)


class Scratch:
    """A scratch scene and the data-blocks made for it. Get one from `scratch_scene`."""

    def __init__(self, like: bpy.types.Scene) -> None:
        self.scene = bpy.data.scenes.new("Footfall Scratch")
        self.scene.render.fps, self.scene.render.fps_base = like.render.fps, like.render.fps_base
        self.made: list[ID] = [self.scene]

    def keep(self, block: Block) -> Block:
        """Have a data-block removed along with the scene, and return it."""
        self.made.append(block)
        return block

    def copy(self, obj: Object) -> Object:
        """Copy an object into the scene. Its parents and targets stay out, but are evaluated."""
        copy = self.keep(obj.copy())
        copy.hide_viewport = False
        self.scene.collection.objects.link(copy)
        return copy

    def posable_copy(self, obj: Object) -> Object:
        """Copy an armature so that it shows its pose, even if the original is in Rest Position."""
        copy = self.copy(obj)
        if obj.data.pose_position == "REST":
            copy.data = self.keep(obj.data.copy())
            copy.data.pose_position = "POSE"
        return copy

    def add(self, name: str, data: ID | None) -> Object:
        """Add a new object to the scene. Its data is removed with the scene too."""
        obj = bpy.data.objects.new(name, data)
        self.made += filter(None, (obj, data))
        self.scene.collection.objects.link(obj)
        return obj

    @contextmanager
    def as_context(self, active: Object) -> Iterator[None]:
        """Within this context, operators see only the scratch scene."""
        layer, window = self.scene.view_layers[0], bpy.context.window
        layer.objects.active, shown = active, (window.scene, window.view_layer)
        try:
            with bpy.context.temp_override(
                scene=self.scene, view_layer=layer, active_object=active, object=active
            ):
                yield
        finally:  # the glTF exporter leaves the window on the scene that it exported
            if window.scene != shown[0]:
                window.scene, window.view_layer = shown

    def evaluate(self, frame: int) -> Depsgraph:
        """Go to a frame, and return the evaluated graph."""
        self.scene.frame_set(frame)
        return self.scene.view_layers[0].depsgraph


@contextmanager
def scratch_scene(like: bpy.types.Scene) -> Iterator[Scratch]:
    """Lend a scratch scene with the frame rate of `like`, and remove all of it afterwards."""
    if not on_main_thread():
        raise FootfallError("changed during a render. Show a frame of it, then render again.")
    scratch = Scratch(like)
    runtime.in_scratch = runtime.flush_due = True
    try:
        yield scratch
    finally:
        bpy.data.batch_remove(set(scratch.made))
        runtime.in_scratch = False


def request_flush(scene: bpy.types.Scene) -> None:
    """Have `flush_depsgraph` play the keys that are due, lest they be played over the next pose."""
    if on_main_thread():
        with scratch_scene(scene):
            pass


@contextmanager
def flush_depsgraph(graph: Depsgraph) -> Iterator[None]:
    """If a scratch scene comes and goes within this, have Blender take that in at the end.

    It rebuilds its graph and plays keys again, which would undo a pose written beforehand. An
    update from a handler with no such rebuild can leave Blender's view layer half made, and crash.
    """
    runtime.flush_due = False
    yield
    if runtime.flush_due and graph.mode != "RENDER":
        runtime.in_scratch = True
        try:
            graph.update()
        finally:
            runtime.in_scratch = False
