"""One live character: it watches its inputs, drops the caches that they make stale, and poses."""

from collections.abc import Iterable, Mapping
from typing import Any

from bpy.types import Depsgraph, Object, Scene, Text

from ...core.errors import FootfallError
from ...core.gait.human import HUMAN
from ...core.ground.mesh_index import Tile
from ...core.rig.roles import Part
from ...core.settings import SETTINGS
from ...core.settings.control import PART_SHARES
from ...core.settings.styles import Style
from ..blender.fcurves import Channel, animated_channels
from ..blender.scratch import request_flush
from ..blender.stored import stored, stored_roles
from ..blender.timeline import last_frame
from ..ground.classify import GroundSet
from ..motion.inputs import Animation, Sliders, read_animation, read_options, read_settings
from ..motion.plan_cache import PlanCache
from ..motion.pose_cache import PoseCache
from ..motion.targets import (
    TARGETS,
    TargetCarrier,
    TargetSampler,
    find_target_sources,
)
from ..motion.user_torso import read_torso
from ..paths.follower import PathFollower, Routes
from ..reading.fingerprint import Fingerprint
from ..reading.lead_in import lead_in
from ..reading.migration import migrate
from ..reading.pins import read_pin, signature
from ..reading.sliders import channel_of
from ..reading.styles import add_weights, styles_of
from ..rig.model import RigModel
from ..rig.model_cache import model_of
from ..rig.overrides import RigOverride, apply_overrides
from ..rig.pose_writer import PoseRow, PoseWriter, copy_animated_values, take_over
from ..rig.user_bones import find_user_bones
from .renames import follow_renames


class Character:
    """One live armature with its caches.

    `SceneState` calls the `read_` methods after an edit. All but `read_rig` return whether anything
    changed.
    """

    def __init__(self, obj: Object, scene: Scene, routes: Routes) -> None:
        self.obj, self._scene = obj, scene
        self.follower = PathFollower(obj, scene, routes)
        self.error = ""  # completes a sentence that starts with its name
        self.settings_edited = True
        self.shown = True  # False if disabled in viewports: it is then posed only for renders
        self.scrubbed_to: float | None = None  # a phase that the viewport shows instead
        self.pin_objects: list[Object] = []

        # What has been read. There is a `pose_cache` only if all the reading succeeded.
        self.model: RigModel | None = None
        self.writer: PoseWriter | None = None
        self.animation: Animation | None = None
        self.style_set: Text | None = None
        self.targets: dict[str, TargetSampler] = {}
        self.pose_cache: PoseCache | None = None

        # What was last seen, from which an edit is told.
        self._fingerprint = Fingerprint()
        self._motion: list[Any] = []
        self._animated: frozenset[Channel] = frozenset()
        self._skin_places: list[Any] = []
        self._pin_signatures: list[Any] = []
        self._styles: tuple[Style, ...] = ()
        self._start_inputs: object = None  # what `_first_frame` was found from
        self._first_frame = 0  # the first frame of the walk
        self._ever_posed = False
        self._rig_is_newer = False  # the rig has been read since the motion was

    @property
    def plan_cache(self) -> PlanCache | None:
        return self.pose_cache.plan_cache if self.pose_cache else None

    def waits_at(self, frame: float) -> bool:
        """Whether the character can be posed only once Blender has evaluated this frame."""
        early = frame < self._first_frame and self.plan_cache.samples.holds_its_place(frame)
        return early or bool(self.animation.contested) or not self.shown

    @property
    def overrides(self) -> list[RigOverride]:
        return self.model.overrides(self.obj, self.writer)

    @property
    def has_targets(self) -> bool:
        return any(getattr(stored(self.obj).targets, name) for name in TARGETS)

    def ground_changed(self, tiles: set[Tile]) -> bool:
        """Drop the plan if it used any of these ground tiles, and say whether it did."""
        self.follower.ground_changed(tiles)
        if used := bool(self.plan_cache and tiles & self.plan_cache.tiles):
            self.plan_cache.ground_changed()
        return used

    def skin_moved(self, meshes: Iterable[Object]) -> bool:
        """Whether a skinned mesh has moved since the rig was measured.

        Blender cannot say: on a frame change, it reports every skin as moved.
        """
        return self._skin_places != _places(meshes)

    def read_rig(self, meshes: list[Object]) -> None:
        """Measure the armature and these meshes, unless a rig like it has been measured."""
        follow_renames(self.obj)
        self._skin_places = _places(meshes)
        try:
            self.model = model_of(self.obj, stored_roles(self.obj), meshes, self._scene)
            self._rig_is_newer = True
        except FootfallError as error:
            self.model = None
            self._fail(error)

    def read_motion(self, graph: Depsgraph, ground: GroundSet, timing: object) -> bool:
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
            return self._fail(error)
        root_control = self.model.retarget.root_control
        motion = self._fingerprint.take(obj, root_control, graph, but=stored(obj).path.guide)
        motion += ground.terrain, timing, self.follower.inputs(graph, edited)
        if moved := motion != self._motion:
            self._motion, self._animated = motion, frozenset(animated_channels(obj))
            migrate(obj, scene, root_control, self._lead_in)
        # Targets are aimed from the user's pose of the torso, and an edit to that shows only as
        # an update of the rig.
        edited |= self._rig_is_newer and bool(self.plan_cache and self.plan_cache.options.torso)
        if (moved or self._rig_is_newer) and (self._take_over_bones() or moved):
            self.pose_cache = None
            try:
                self.follower.find_route(graph, ground.terrain, self.model.body)
            except FootfallError as error:
                return self._fail(error)
            self.animation = read_animation(obj, root_control, self._animated, self.writer.channels)
        elif styles is self._styles and not edited:
            return False
        if styles is not self._styles:
            self._styles = styles
            add_weights(obj)
        self._apply_sliders(read_settings(obj, self.animation, styles), ground, moved)
        return True

    def _apply_sliders(self, sliders: Sliders, ground: GroundSet, moved: bool) -> None:
        """Pass the sliders to the caches, or make new caches if more than sliders has changed."""
        obj, scene, own, model = self.obj, self._scene, stored(self.obj), self.model
        start_inputs = own.start_frame, own.lead_in, sliders.jumps
        if moved or start_inputs != self._start_inputs:
            self._start_inputs = start_inputs
            self._first_frame = self._lead_in() if own.lead_in else own.start_frame
        shared = self.has_targets and sliders.still.get(PART_SHARES[Part.TORSO]) != 1
        torso = read_torso(obj, model.retarget, self._animated) if shared else ()
        options = read_options(obj, scene, self.animation, sliders, self._first_frame, torso)
        if self.plan_cache and options == self.plan_cache.options:
            self.plan_cache.change_sliders(sliders)
            return
        gait = model.gait(HUMAN)
        plans = PlanCache(obj, scene, model, gait, options, sliders, ground, self.follower)
        self.pose_cache, self._pin_signatures = PoseCache(plans, self.writer, self.targets), []

    def _lead_in(self) -> int:
        keyed = [key for key in map(channel_of, SETTINGS) if key in self._animated]
        root_control, sources = self.model.retarget.root_control, self._fingerprint.sources
        return lead_in(self.obj, root_control, self._scene, sources, keyed)

    def read_facing(self, graph: Depsgraph, ground: GroundSet, timing: object) -> bool:
        """Turn to a faced character whose route is new. Call once every route is known."""
        try:
            if not self.follower.update_facing():
                return False
        except FootfallError as error:
            return self._fail(error)
        self.pose_cache, self.settings_edited = None, True
        return self.read_motion(graph, ground, timing)

    def read_targets(
        self, graph: Depsgraph, characters: Mapping[int, TargetCarrier], look_again: bool
    ) -> bool:
        """Look for edits to the targets. Without `look_again`, they are the same objects."""
        if not (self.pose_cache and (self.targets or look_again)):
            return False
        sources = {name: sampler.source for name, sampler in self.targets.items()}
        try:
            sources = find_target_sources(self.obj, characters) if look_again else sources
        except FootfallError as error:
            return self._fail(error)
        targets, start = {}, self._first_frame
        for name, source in sources.items():
            old = self.targets.get(name)
            same = old and (old.source, old.start) == (source, start) and not old.is_stale(graph)
            targets[name] = old if same else TargetSampler(source, self._scene, start, graph)
        if changed := targets != self.targets:
            self.targets = targets
            self.pose_cache.change_targets(targets)
        return changed

    def read_pins(self, look_again: bool) -> bool:
        """Read the pins if one has been moved, or if told to `look_again`."""
        signatures = list(map(signature, self.pin_objects))
        if not self.plan_cache or (signatures == self._pin_signatures and not look_again):
            return False
        self._pin_signatures = signatures
        pins = {each.session_uid: read_pin(each, self._scene) for each in self.pin_objects}
        return self.plan_cache.change_pins(pins)

    def _take_over_bones(self) -> bool:
        """Take over the bones that Footfall poses, and say whether the pose writer is new."""
        obj, retarget, self._rig_is_newer = self.obj, self.model.retarget, False
        writer = self.writer
        if writer and not (writer.retarget is retarget and writer.fits(obj)):
            writer = None
        user_bones = find_user_bones(obj, retarget, self._animated, writer)
        if changed := not writer or writer.user_bones != user_bones:
            self.writer = PoseWriter(obj, retarget, user_bones)
        if take_over(obj, self.writer.names):
            request_flush(self._scene)
        apply_overrides(obj, self.overrides)
        return changed

    def _fail(self, error: FootfallError) -> bool:
        """Keep the message for the panel, and read everything afresh until it is mended."""
        self.error, self.pose_cache, self.targets, self._motion = str(error), None, {}, []
        return True

    def pose_early(self, frame: int, untouched: bool) -> None:
        """Write the pose before Blender evaluates the frame. That is cheap, but loses to bone keys.

        `untouched` says that the bones are as they were last written.
        """
        pose_cache = self.pose_cache
        if not pose_cache or self.settings_edited or self.waits_at(frame):
            return
        cached = untouched and frame <= self.follower.keyed_for and pose_cache.held_at(frame)
        if cached and self.obj.mode != "EDIT":
            self.error = ""
            self.writer.advance(self.obj, *cached)
        elif pose := self.pose_for(frame):
            self.writer.write(self.obj, *pose)

    def pose_for(
        self, frame: float, graph: Depsgraph | None = None, playing: bool = True
    ) -> PoseRow | None:
        """The pose to show at a frame. If that fails, `error` says why and the others go on."""
        if not self.pose_cache or self.obj.mode == "EDIT":
            return None
        self.error = ""
        try:
            self.follower.key_through(frame)
            if graph and graph.mode != "RENDER":
                self.follower.key_through(last_frame(self._scene))
                self.pose_cache.prepare_for_render()
                if not self.shown:
                    return None
                if self.scrubbed_to is not None:
                    return self.pose_cache.pose_in_cycle(frame, self.scrubbed_to)
            if frame % 1 or (graph and self.plan_cache.samples.holds_its_place(frame)):
                return self.pose_cache.pose_between(frame, self.obj.evaluated_get(graph))
            just_edited, self._ever_posed = self._ever_posed or not playing, True
            return self.pose_cache.pose_at(int(frame), just_edited)
        except FootfallError as error:
            self.error = str(error)
            return None

    def pose_late(self, pose: PoseRow, graph: Depsgraph) -> None:
        """Write the pose after Blender has evaluated the frame, if the bones came out otherwise."""
        evaluated = self.obj.evaluated_get(graph)
        if self.writer.differs(evaluated, *pose):
            if graph.mode == "RENDER":
                paths = {path for path, _ in self.animation.channels}
                copy_animated_values(self.obj, evaluated, paths)
            self.writer.write(self.obj, *pose)


def _places(meshes: Iterable[Object]) -> list[Any]:
    return [each.animation_data or each.matrix_basis.copy() for each in meshes]
