"""A throwaway scene in which copies of objects are evaluated without touching the user's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import ID, Depsgraph, Object

from ..core.errors import FootfallError


class Scratch:
    active = False  # stepping the scene fires every handler, and ours must sit that out
    unsettled = False

    def __init__(self, like: bpy.types.Scene) -> None:
        self.scene = bpy.data.scenes.new("Footfall Scratch")
        self.scene.render.fps, self.scene.render.fps_base = like.render.fps, like.render.fps_base
        self.made: list[ID] = [self.scene]

    def copy(self, obj: Object) -> Object:
        """Its parents and targets are evaluated with it, though they are not in this scene."""
        copy = obj.copy()
        copy.hide_viewport = False
        self.made.append(copy)
        self.scene.collection.objects.link(copy)
        return copy

    def evaluate(self, frame: int) -> Depsgraph:
        self.scene.frame_set(frame)
        return self.scene.view_layers[0].depsgraph


@contextmanager
def scratch_scene(like: bpy.types.Scene) -> Iterator[Scratch]:
    if threading.current_thread() is not threading.main_thread():
        raise FootfallError("changed during a render. Show a frame of it, then render again.")
    scratch = Scratch(like)
    Scratch.active = Scratch.unsettled = True
    try:
        yield scratch
    finally:
        bpy.data.batch_remove(scratch.made)
        Scratch.active = False


@contextmanager
def settling(graph: Depsgraph) -> Iterator[None]:
    """If a scratch scene comes and goes within this, have Blender take that in at the end.

    It rebuilds its graph and plays keys again, which would undo a pose written beforehand. An
    update from a handler with no such rebuild can leave Blender's view layer half made, and crash.
    """
    Scratch.unsettled = False
    yield
    if Scratch.unsettled and graph.mode != "RENDER":
        Scratch.active = True
        try:
            graph.update()
        finally:
            Scratch.active = False
