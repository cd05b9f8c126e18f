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
from ..blender.scratch import request_flush
from ..blender.stored import stored, stored_roles
from ..ground.terrain import Terrain
from ..motion.inputs import Animation, read_animation, read_options, read_settings
from ..motion.pose_cache import PoseCache
from ..motion.targets import TARGETS, Carrying, TargetSampler, TargetSource, find_target_sources
from ..motion.user_torso import read_torso
from ..paths.follower import PathFollower, Routes
from ..reading.fingerprint import Fingerprint
from ..reading.lead_in import lead_in
from ..reading.migration import migrate
from ..reading.pins import read_pin, signature
from ..reading.presets import channel_of
from ..reading.styles import add_weights, styles_of
from ..rig.model import RigModel
from ..rig.model_cache import model_of
from ..rig.overrides import RigOverride, apply_overrides
from ..rig.pose_writer import PoseRow, PoseWriter, copy_animated_values, take_over
from ..rig.user_bones import find_user_bones
from .renames import follow_renames


class Character:
    writer: PoseWriter
    animation: Animation

    def __init__(self, obj: Object, scene: Scene, routes: Routes) -> None:
        self.obj, self._scene = obj, scene
        self.follower = PathFollower(obj, scene, routes)
        self.error = ""  # completes a sentence that starts with its name
        self.settings_edited = True
        self.shown = True  # or else disabled in viewports, and posed only for renders
        self.scrubbed_to: float | None = None  # a phase that the viewport shows instead
        self.pose_cache: PoseCache | None = None
        self.model: RigModel | None = None
        self.targets: dict[str, TargetSampler] = {}
        self.pin_objects: list[Object] = []  # of its pins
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
        early = frame < self.pose_cache.options.start_frame and self.pose_cache.holds_its_place(
            frame
        )
        return early or bool(self.animation.contested) or not self.shown

    @property
    def overrides(self) -> list[RigOverride]:
        return self.model.overrides(self.obj, self.writer)

    @property
    def has_targets(self) -> bool:
        return any(getattr(stored(self.obj).targets, name) for name in TARGETS)

    def ground_changed(self, tiles: set[Tile]) -> bool:
        """Whether it has stood on any of them."""
        self.follower.ground_changed(tiles)
        if stood := bool(self.pose_cache and tiles & self.pose_cache.tiles):
            self.pose_cache.ground_changed()
        return stood

    def skin_moved(self, meshes: Iterable[Object]) -> bool:
        """Since its rig was read. On a frame change, Blender reports every skin as moved."""
        return self._skin_places != _places(meshes)

    def read_rig(self, meshes: list[Object]) -> None:
        follow_renames(self.obj)
        self._skin_places = _places(meshes)
        try:
            self.model = model_of(self.obj, stored_roles(self.obj), meshes, self._scene)
            self._rig_read = True
        except FootfallError as error:
            self.model = None
            self._break(error)

    def read_motion(self, graph: Depsgraph, terrain: Terrain, timing: object) -> bool:
        """Drop what edits have made stale, and say whether there were any.

        `timing` stands for the scene's frame rate and units.
        """
        obj, scene, edited = self.obj, self._scene, self.settings_edited
        self.settings_edited, self.style_set = False, stored(obj).style.set
        if not self.model:
            return False
        try:
            styles = styles_of(obj)
        except FootfallError as error:
            return self._break(error)
        root_control = self.model.retarget.root_control
        motion = self._fingerprint.take(obj, root_control, graph, but=stored(obj).path.guide)
        motion += terrain, timing, self.follower.inputs(graph, edited)
        if moved := motion != self._motion:
            self._motion, self._animated = motion, frozenset(animated_channels(obj))
            migrate(obj, scene, root_control, self._lead_in)
        # With its bones released, posing the torso changes nothing else that is read here.
        edited |= self._rig_read and bool(self.pose_cache and self.pose_cache.options.torso)
        if (moved or self._rig_read) and (self._claim_bones() or moved):
            self.pose_cache = None
            try:
                self.follower.direct(graph, terrain, self.model.body)
            except FootfallError as error:
                return self._break(error)
            self.animation = read_animation(obj, root_control, self._animated, self.writer.channels)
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
        torso = read_torso(obj, self.model.retarget, self._animated) if shared else ()
        options = read_options(obj, scene, self.animation, sliders, self._first[1], torso)
        if not self.pose_cache or options != self.pose_cache.options:
            self.pose_cache = PoseCache(obj, scene, terrain, self.model, self.writer, options)
            self.pose_cache.targets, self._pinned = self.targets, []
            self.pose_cache.follower = self.follower
        self.pose_cache.change_settings(sliders)
        return True

    def _lead_in(self) -> int:
        keyed = [key for key in map(channel_of, SETTINGS) if key in self._animated]
        root_control, sources = self.model.retarget.root_control, self._fingerprint.sources
        return lead_in(self.obj, root_control, self._scene, sources, keyed)

    def read_facing(self, graph: Depsgraph, terrain: Terrain, timing: object) -> bool:
        """Once every route is known. Says whether it faces a character whose route is new."""
        try:
            if not self.follower.face_afresh():
                return False
        except FootfallError as error:
            return self._break(error)
        self.pose_cache, self.settings_edited = None, True
        return self.read_motion(graph, terrain, timing)

    def read_targets(
        self, graph: Depsgraph, characters: Mapping[int, Carrying], look_again: bool
    ) -> bool:
        """Whether they have changed. Unless told to `look_again`, they are the same objects."""
        if not (self.pose_cache and (self.targets or look_again)):
            return False
        sources: dict[str, TargetSource] = {
            name: sampler.source for name, sampler in self.targets.items()
        }
        try:
            sources = find_target_sources(self.obj, characters) if look_again else sources
        except FootfallError as error:
            return self._break(error)
        targets, start = {}, self.pose_cache.options.start_frame
        for name, source in sources.items():
            sampler = self.targets.get(name)
            overrides = (
                sampler
                and (sampler.source, sampler.start) == (source, start)
                and not sampler.is_stale(graph)
            )
            targets[name] = (
                sampler
                if sampler and overrides
                else TargetSampler(source, self._scene, start, graph)
            )
        if changed := targets != self.targets:
            self.pose_cache.targets = self.targets = targets
            self.pose_cache.redo(Stage.POSE)
        return changed

    def read_pins(self, look_again: bool) -> bool:
        """Whether they have changed."""
        pinned = list(map(signature, self.pin_objects))
        if not self.pose_cache or (pinned == self._pinned and not look_again):
            return False
        self._pinned = pinned
        pin_objects = {each.session_uid: read_pin(each, self._scene) for each in self.pin_objects}
        if changed := pin_objects != self.pose_cache.pin_objects:
            self.pose_cache.pin_objects = pin_objects
            self.pose_cache.redo(Stage.STEPS)
        return changed

    def _claim_bones(self) -> bool:
        """Take over those that are ours, and say whether they are other than before."""
        obj, retarget, self._rig_read = self.obj, self.model.retarget, False
        writer: PoseWriter | None = vars(self).get("writer")
        if writer and not (writer.retarget is retarget and writer.fits(obj)):
            writer = None
        user_bones = find_user_bones(obj, retarget, self._animated, writer)
        if changed := not writer or writer.user_bones != user_bones:
            self.writer = PoseWriter(obj, retarget, user_bones)
        if take_over(obj, self.writer.names):
            request_flush(self._scene)
        apply_overrides(obj, self.overrides)
        return changed

    def _break(self, error: FootfallError) -> bool:
        """It keeps the message for the panel, and is read afresh until it is mended."""
        self.error, self.pose_cache, self.targets, self._motion = str(error), None, {}, []
        return True

    def pose_early(self, frame: int, untouched: bool) -> None:
        """Before Blender evaluates the frame: the cheap way, which loses to keys on the bones.

        It is `untouched` if its bones are as they were last written.
        """
        pose_cache = self.pose_cache
        if not pose_cache or self.settings_edited or self.waits_at(frame):
            return
        if untouched and (held := pose_cache.held_at(frame)) and self.obj.mode != "EDIT":
            self.error = ""
            self.writer.advance(self.obj, *held)
        elif pose := self.pose_for(frame):
            self.writer.write(self.obj, *pose)

    def pose_for(
        self, frame: float, graph: Depsgraph | None = None, playing: bool = True
    ) -> PoseRow | None:
        """A broken character keeps its message for the panel, and does not stop the others."""
        if not self.pose_cache or self.obj.mode == "EDIT":
            return None
        self.error = ""
        try:
            if graph and graph.mode != "RENDER":
                self.follower.key_to_the_end()
                self.pose_cache.prepare_for_render()
                if not self.shown:
                    return None
                if self.scrubbed_to is not None:
                    return self.pose_cache.pose_in_cycle(frame, self.scrubbed_to)
            if frame % 1 or (graph and self.pose_cache.holds_its_place(frame)):
                return self.pose_cache.pose_between(frame, self.obj.evaluated_get(graph))
            edited, self._posed = self._posed or not playing, True
            return self.pose_cache.pose_at(int(frame), edited)
        except FootfallError as error:
            self.error = str(error)
            return None

    def pose_late(self, pose: PoseRow, graph: Depsgraph) -> None:
        """After Blender has evaluated the frame, and only if it came out wrong."""
        evaluated = self.obj.evaluated_get(graph)
        if self.writer.differs(evaluated, *pose):
            if graph.mode == "RENDER":
                copy_animated_values(
                    self.obj, evaluated, {path for path, _ in self.animation.channels}
                )
            self.writer.write(self.obj, *pose)


def _places(meshes: Iterable[Object]) -> list[Any]:
    return [each.animation_data or each.matrix_basis.copy() for each in meshes]
