"""One live character: it watches its inputs, and starts its performance afresh when they change."""

from typing import Any

from bpy.types import Depsgraph, Object, Scene

from ..core.errors import FootfallError
from .channels import Layout, Values, carry_over, take_over
from .fingerprint import Fingerprint
from .holds import hold
from .inputs import Animation, read_animation, read_options, read_still_settings
from .measure import Measures, measure
from .performance import Performance
from .stored import stored_roles
from .terrain import Terrain


class Character:
    layout: Layout
    animation: Animation

    def __init__(self, obj: Object, scene: Scene) -> None:
        self.obj, self._scene = obj, scene
        self.error = ""  # completes a sentence that starts with its name
        self.settings_edited = True
        self.shown = True  # or else disabled in viewports, and posed only for renders
        self.performance: Performance | None = None
        self.measures: Measures | None = None
        self._fingerprint = Fingerprint()
        self._motion: list[Any] = []

    @property
    def waits(self) -> bool:
        """Whether it can be posed only once Blender has evaluated the frame."""
        return bool(self.animation.contested) or not self.shown

    def read_rig(self, meshes: list[Object]) -> None:
        obj = self.obj
        try:
            measures = measure(obj, stored_roles(obj), meshes, self._scene)
        except FootfallError as error:
            self.error, self.measures, self.performance = str(error), None, None
            return
        names = measures.fitting.names
        take_over(obj, names)
        hold(obj, measures.holds(obj))
        if measures is not self.measures or not self.layout.fits(obj):
            self.measures, self.layout, self._motion = measures, Layout(obj, measures.fitting), []

    def read_motion(self, graph: Depsgraph, terrain: Terrain, timing: object) -> bool:
        """Drop what edits have made stale, and say whether there were any.

        `timing` stands for the scene's frame rate and units.
        """
        obj, scene, edited = self.obj, self._scene, self.settings_edited
        self.settings_edited = False
        if not self.measures:
            return False
        motion = self._fingerprint.take(obj, self.measures.fitting.root_control, graph)
        motion += terrain, timing
        if motion != self._motion:
            self._motion, self.performance = motion, None
            self.animation = read_animation(
                obj, self.measures.fitting.root_control, self.layout.channels
            )
        elif not edited:
            return False
        still = read_still_settings(obj, self.animation)
        options = read_options(obj, scene, self.animation, still)
        if not self.performance or options != self.performance.options:
            self.performance = Performance(
                obj,
                scene,
                terrain,
                self.measures,
                self.layout,
                options,
                self.animation.on_the_spot,
            )
        self.performance.change_settings(still)
        return True

    def pose_early(self, frame: int) -> None:
        """Before Blender evaluates the frame: the cheap way, which loses to keys on the bones."""
        if (
            self.performance
            and not (self.settings_edited or self.waits)
            and (pose := self.pose_for(frame))
        ):
            self.layout.write(self.obj, *pose, moving_only=not self.performance.options.sampled)

    def pose_for(self, frame: float, graph: Depsgraph | None = None) -> tuple[Values, int] | None:
        """A broken character keeps its message for the panel, and does not stop the others."""
        if not self.performance or self.obj.mode == "EDIT":
            return None
        self.error = ""
        try:
            if graph and graph.mode != "RENDER":
                self.performance.prepare_for_render()
                if not self.shown:
                    return None
            if frame % 1:
                return self.performance.pose_between(frame, self.obj.evaluated_get(graph))
            return self.performance.pose_at(int(frame))
        except FootfallError as error:
            self.error = str(error)
            return None

    def pose_late(self, pose: tuple[Values, int], graph: Depsgraph) -> None:
        """After Blender has evaluated the frame, and only if it came out wrong."""
        evaluated = self.obj.evaluated_get(graph)
        if self.layout.differs(evaluated, *pose):
            if graph.mode == "RENDER":
                carry_over(self.obj, evaluated, {path for path, _ in self.animation.channels})
            self.layout.write(self.obj, *pose)
