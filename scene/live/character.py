"""One live character: it watches its inputs, and starts its performance afresh when they change."""

from collections.abc import Iterable, Mapping
from typing import Any

from bpy.types import Depsgraph, Object, Scene, Text

from ...core.errors import FootfallError
from ...core.ground.mesh_index import Tile
from ...core.rig.roles import Part
from ...core.settings import SETTINGS
from ...core.settings.control import LAYERS
from ...core.settings.kinds import Stage
from ...core.settings.styles import Style
from ..blender.fcurves import animated_channels
from ..blender.scratch import settle_first
from ..blender.stored import stored, stored_roles
from ..ground.terrain import Terrain
from ..motion.inputs import Animation, read_animation, read_options, read_settings
from ..motion.pose_cache import Performance
from ..motion.targets import TARGETS, Aim, Live, Spot, find_spots
from ..motion.user_torso import read_torso
from ..paths.follower import Director, Routes
from ..reading.fingerprint import Fingerprint
from ..reading.lead_in import lead_in
from ..reading.migration import migrate
from ..reading.pins import read_handle, signature
from ..reading.presets import channel_of
from ..reading.styles import add_weights, styles_of
from ..rig.model import Measures
from ..rig.model_cache import measure
from ..rig.overrides import Hold, hold
from ..rig.pose_writer import Layout, Shown, carry_over, take_over
from ..rig.user_bones import find_released
from .renames import follow_renames


class Character:
    layout: Layout
    animation: Animation

    def __init__(self, obj: Object, scene: Scene, routes: Routes) -> None:
        self.obj, self._scene = obj, scene
        self.director = Director(obj, scene, routes)
        self.error = ""  # completes a sentence that starts with its name
        self.settings_edited = True
        self.shown = True  # or else disabled in viewports, and posed only for renders
        self.scrubbed_to: float | None = None  # a phase that the viewport shows instead
        self.performance: Performance | None = None
        self.measures: Measures | None = None
        self.aims: dict[str, Aim] = {}
        self.handles: list[Object] = []  # of its pins
        self._skin_places: list[Any] = []
        self._pinned: list[Any] = []
        self._fingerprint = Fingerprint()
        self._motion: list[Any] = []
        self.style_set: Text | None = None
        self._styles: tuple[Style, ...] = ()
        self._first: tuple[Any, int] = (
            None,
            0,
        )  # what its first frame was found from, and that frame
        self._posed = False  # ever
        self._rig_read = False  # since the motion was

    def waits_at(self, frame: float) -> bool:
        """Whether it can be posed only once Blender has evaluated the frame."""
        early = frame < self.performance.options.start_frame and self.performance.holds_its_place(
            frame
        )
        return early or bool(self.animation.contested) or not self.shown

    @property
    def holds(self) -> list[Hold]:
        return self.measures.holds(self.obj, self.layout)

    @property
    def has_targets(self) -> bool:
        return any(getattr(stored(self.obj).targets, name) for name in TARGETS)

    def ground_changed(self, tiles: set[Tile]) -> bool:
        """Whether it has stood on any of them."""
        self.director.ground_changed(tiles)
        if stood := bool(self.performance and tiles & self.performance.tiles):
            self.performance.ground_changed()
        return stood

    def skin_moved(self, meshes: Iterable[Object]) -> bool:
        """Since its rig was read. On a frame change, Blender reports every skin as moved."""
        return self._skin_places != _places(meshes)

    def read_rig(self, meshes: list[Object]) -> None:
        follow_renames(self.obj)
        self._skin_places = _places(meshes)
        try:
            self.measures = measure(self.obj, stored_roles(self.obj), meshes, self._scene)
            self._rig_read = True
        except FootfallError as error:
            self.measures = None
            self._break(error)

    def read_motion(self, graph: Depsgraph, terrain: Terrain, timing: object) -> bool:
        """Drop what edits have made stale, and say whether there were any.

        `timing` stands for the scene's frame rate and units.
        """
        obj, scene, edited = self.obj, self._scene, self.settings_edited
        self.settings_edited, self.style_set = False, stored(obj).style.set
        if not self.measures:
            return False
        try:
            styles = styles_of(obj)
        except FootfallError as error:
            return self._break(error)
        root_control = self.measures.fitting.root_control
        motion = self._fingerprint.take(obj, root_control, graph, but=stored(obj).path.guide)
        motion += terrain, timing, self.director.inputs(graph, edited)
        if moved := motion != self._motion:
            self._motion, self._animated = motion, frozenset(animated_channels(obj))
            migrate(obj, scene, root_control, self._lead_in)
        # With its bones released, posing the torso changes nothing else that is read here.
        edited |= self._rig_read and bool(self.performance and self.performance.options.torso)
        if (moved or self._rig_read) and (self._claim_bones() or moved):
            self.performance = None
            try:
                self.director.direct(graph, terrain, self.measures.body)
            except FootfallError as error:
                return self._break(error)
            self.animation = read_animation(obj, root_control, self._animated, self.layout.channels)
        elif styles is self._styles and not edited:
            return False
        if styles is not self._styles:
            self._styles = styles
            add_weights(obj)
        sliders = read_settings(obj, self.animation, styles)
        cues = stored(obj).start_frame, stored(obj).lead_in, sliders.jumps
        if moved or cues != self._first[0]:
            self._first = cues, self._lead_in() if stored(obj).lead_in else stored(obj).start_frame
        shared = self.has_targets and sliders.still.get(LAYERS[Part.TORSO]) != 1
        torso = read_torso(obj, self.measures.fitting, self._animated) if shared else ()
        options = read_options(obj, scene, self.animation, sliders, self._first[1], torso)
        if not self.performance or options != self.performance.options:
            self.performance = Performance(obj, scene, terrain, self.measures, self.layout, options)
            self.performance.aims, self._pinned = self.aims, []
            self.performance.director = self.director
        self.performance.change_settings(sliders)
        return True

    def _lead_in(self) -> int:
        keyed = [key for key in map(channel_of, SETTINGS) if key in self._animated]
        root_control, sources = self.measures.fitting.root_control, self._fingerprint.sources
        return lead_in(self.obj, root_control, self._scene, sources, keyed)

    def read_facing(self, graph: Depsgraph, terrain: Terrain, timing: object) -> bool:
        """Once every route is known. Says whether it faces a character whose route is new."""
        try:
            if not self.director.face_afresh():
                return False
        except FootfallError as error:
            return self._break(error)
        self.performance, self.settings_edited = None, True
        return self.read_motion(graph, terrain, timing)

    def read_targets(self, graph: Depsgraph, cast: Mapping[int, Live], look_again: bool) -> bool:
        """Whether they have changed. Unless told to `look_again`, they are the same objects."""
        if not (self.performance and (self.aims or look_again)):
            return False
        spots: dict[str, Spot] = {name: aim.spot for name, aim in self.aims.items()}
        try:
            spots = find_spots(self.obj, cast) if look_again else spots
        except FootfallError as error:
            return self._break(error)
        aims, start = {}, self.performance.options.start_frame
        for name, spot in spots.items():
            aim = self.aims.get(name)
            holds = aim and (aim.spot, aim.start) == (spot, start) and not aim.is_stale(graph)
            aims[name] = aim if aim and holds else Aim(spot, self._scene, start, graph)
        if changed := aims != self.aims:
            self.performance.aims = self.aims = aims
            self.performance.redo(Stage.POSE)
        return changed

    def read_pins(self, look_again: bool) -> bool:
        """Whether they have changed."""
        pinned = list(map(signature, self.handles))
        if not self.performance or (pinned == self._pinned and not look_again):
            return False
        self._pinned = pinned
        handles = {each.session_uid: read_handle(each, self._scene) for each in self.handles}
        if changed := handles != self.performance.handles:
            self.performance.handles = handles
            self.performance.redo(Stage.STEPS)
        return changed

    def _claim_bones(self) -> bool:
        """Take over those that are ours, and say whether they are other than before."""
        obj, fitting, self._rig_read = self.obj, self.measures.fitting, False
        layout: Layout | None = vars(self).get("layout")
        if layout and not (layout.fitting is fitting and layout.fits(obj)):
            layout = None
        released = find_released(obj, fitting, self._animated, layout)
        if changed := not layout or layout.released != released:
            self.layout = Layout(obj, fitting, released)
        if take_over(obj, self.layout.names):
            settle_first(self._scene)
        hold(obj, self.holds)
        return changed

    def _break(self, error: FootfallError) -> bool:
        """It keeps the message for the panel, and is read afresh until it is mended."""
        self.error, self.performance, self.aims, self._motion = str(error), None, {}, []
        return True

    def pose_early(self, frame: int, untouched: bool) -> None:
        """Before Blender evaluates the frame: the cheap way, which loses to keys on the bones.

        It is `untouched` if its bones are as they were last written.
        """
        performance = self.performance
        if not performance or self.settings_edited or self.waits_at(frame):
            return
        if untouched and (held := performance.held_at(frame)) and self.obj.mode != "EDIT":
            self.error = ""
            self.layout.advance(self.obj, *held)
        elif pose := self.pose_for(frame):
            self.layout.write(self.obj, *pose)

    def pose_for(
        self, frame: float, graph: Depsgraph | None = None, playing: bool = True
    ) -> Shown | None:
        """A broken character keeps its message for the panel, and does not stop the others."""
        if not self.performance or self.obj.mode == "EDIT":
            return None
        self.error = ""
        try:
            if graph and graph.mode != "RENDER":
                self.director.key_to_the_end()
                self.performance.prepare_for_render()
                if not self.shown:
                    return None
                if self.scrubbed_to is not None:
                    return self.performance.pose_in_cycle(frame, self.scrubbed_to)
            if frame % 1 or (graph and self.performance.holds_its_place(frame)):
                return self.performance.pose_between(frame, self.obj.evaluated_get(graph))
            edited, self._posed = self._posed or not playing, True
            return self.performance.pose_at(int(frame), edited)
        except FootfallError as error:
            self.error = str(error)
            return None

    def pose_late(self, pose: Shown, graph: Depsgraph) -> None:
        """After Blender has evaluated the frame, and only if it came out wrong."""
        evaluated = self.obj.evaluated_get(graph)
        if self.layout.differs(evaluated, *pose):
            if graph.mode == "RENDER":
                carry_over(self.obj, evaluated, {path for path, _ in self.animation.channels})
            self.layout.write(self.obj, *pose)


def _places(meshes: Iterable[Object]) -> list[Any]:
    return [each.animation_data or each.matrix_basis.copy() for each in meshes]
