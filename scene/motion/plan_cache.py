"""One character's samples, settings and footsteps. Each is made when it is first asked for."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np
from bpy.types import Object, Scene

from ...core.body.units import Units, even_scale, leg_in_metres, place_body
from ...core.errors import FootfallError
from ...core.ground.mesh_index import Tile
from ...core.ground.platforms import MovingPlatform, PlatformSpace, find_platform_space
from ...core.ground.scaling import find_scaled_space
from ...core.journey.cues import Cues, Jump, Pin
from ...core.journey.trace import LOOK_AHEAD, find_cuts, straight_ahead
from ...core.maths.arrays import Amount, Floats
from ...core.maths.signals import clamp, sample_rows
from ...core.maths.transforms import Placement
from ...core.plan.footsteps import Plan
from ...core.plan.shot import ShotInput, plan_shot
from ...core.retarget.apply import Retarget
from ...core.settings import Setting, Settings
from ...core.settings.kinds import Stage
from ...core.settings.movement import MOVE_DIRECTION, SIMULATED_SPEED
from ...core.settings.steps import FOR_GROUND, LOOK_UP
from ...core.settings.styles import mix_styles
from ..blender.timeline import MAX_FRAMES, SPARE_FRAMES, last_frame
from ..ground.platforms import PlatformObject
from ..ground.terrain import Terrain
from ..outfit.members import leaders_of
from ..reading.lead_in import FIRST_FRAME
from ..reading.pins import PinObject
from ..reading.presets import channel_of
from ..reading.sampling import Samples, check_finite, needs_scratch, sample
from ..reading.switches import sample_switches
from ..rig.model import RigModel
from .inputs import MotionOptions, Sliders

MAX_TICKS = 50_000  # the same limit, for a slow frame rate or a tiny character
NEAR_THE_END = 384  # frames: so near the scene's last, all are sampled, so as to plan but once
SAME_SIZE = 1e-4

_STAGES = ("virtual_travel", "nearby_platforms", "space", "shot_inputs", "pins", "plans")
_FIRST_READ_BY = {Stage.JOURNEY: 0, Stage.STEPS: 4, Stage.POSE: 6, Stage.BLEND: 6}


class Directing(Protocol):
    """What keys a character's path, as far as it is asked to."""

    needs_scratch: bool

    def key_through(self, frame: int) -> None: ...


class PlanCache:
    """Rows count frames from the first of the walk: the Start Frame, or that of a lead-in."""

    follower: Directing

    def __init__(
        self, obj: Object, scene: Scene, terrain: Terrain, model: RigModel, options: MotionOptions
    ) -> None:
        self._obj, self.scene = obj, scene
        self.terrain, self.model, self.options = terrain, model, options
        self.tiles: set[Tile] = set()  # the ground that it has read
        self.sliders = Sliders({}, ())
        self.platforms: list[PlatformObject] = []
        self.pin_objects: dict[int, PinObject] = {}  # of its pins, by their objects

    def change_settings(self, sliders: Sliders) -> None:
        still, before = sliders.still, self.sliders.still
        moved = [each for each in still if still[each] != before.get(each)]
        changed = [each.stage for each in moved]
        if not set(FOR_GROUND).isdisjoint(moved):
            self.ground_changed()
        listed = (sliders.styles, sliders.jumps) != (self.sliders.styles, self.sliders.jumps)
        if changed := changed + [Stage.STEPS] * listed:
            self.redo(min(changed))
        self.sliders = sliders

    def change_platforms(self, platforms: list[PlatformObject]) -> bool:
        """Whether any that matters to it has come, gone or been edited."""
        if platforms == self.platforms:
            return False
        before, self.platforms = vars(self).pop("nearby_platforms", None), platforms
        if changed := before is not None and before.keys() != self.nearby_platforms.keys():
            self.redo(Stage.JOURNEY)
        return changed

    def ground_changed(self) -> None:
        self.redo(Stage.JOURNEY if vars(self).get("space") else Stage.STEPS)

    def redo(self, stage: Stage) -> None:
        self._forget(stage)

    @property
    def start_frame(self) -> int:
        """The Start Frame itself, from which its stride is counted."""
        return self.options.start_frame + self.options.lead_in

    @cached_property
    def needs_scratch(self) -> bool:
        retarget = self.model.retarget
        unplain = needs_scratch(self._obj, retarget.root_control, self.options.sampled)
        return (
            self.follower.needs_scratch or unplain or bool(retarget.definition.constraints.switches)
        )

    def retarget_at(self, rows: Floats) -> Retarget:
        """With the rig's keyed switches as they are at these rows."""
        retarget, values = self.model.retarget, self.samples.values
        switches = retarget.definition.constraints.switches
        return retarget.switched({each: values[each, 0][rows.astype(int)] for each in switches})

    def holds_its_place(self, frame: float) -> bool:
        """Whether this is before the walk, when the object may move and the body must not."""
        start, moves = self.options.start_frame, not self.options.on_the_spot
        return moves and frame < (start if self.options.moves_earlier else min(start, FIRST_FRAME))

    def matrices(self, frames: range) -> Floats:
        """As in `Samples`, at any frames that it has sampled through."""
        matrices = self.samples.matrices[np.maximum(np.array(frames) - self.options.start_frame, 0)]
        if self.holds_its_place(frames[0]):
            early = range(frames[0], min(frames.stop, self.options.start_frame))
            control = self.model.retarget.root_control
            matrices[: len(early)] = sample(self._obj, control, self.scene, early, ()).matrices
            check_finite(matrices, frames, "a place")
        return matrices

    @cached_property
    def samples(self) -> Samples:
        return self._sample(0, 1)

    @cached_property
    def units(self) -> Units:
        body, options = self.model.body, self.options
        leg = body.frame.leg * even_scale(self.samples.matrices[0, 0])
        metres = leg_in_metres(body, leg, options.metres_a_unit, options.real_height)
        return Units(leg, metres, options.frame_rate, options.start_frame)

    @cached_property
    def settings(self) -> Settings:
        values: dict[Setting, Amount] = dict(self.sliders.still)
        for each in self.options.keyed:
            values[each] = clamp(self.samples.values[channel_of(each)], each.minimum, each.maximum)
        # Some files rest with their feet far under their origin, which is what stands on the floor.
        values[LOOK_UP] = values[LOOK_UP] + max(self.model.body.frame.to_body(np.zeros(3))[2], 0)
        weighted = [(style, values[weight]) for style, weight in self.sliders.styles]
        times, start = self.units.times(self._frames), self.units.times(np.array(self.start_frame))
        return Settings(mix_styles(values, weighted), times, self.units.tick, start=float(start))

    @cached_property
    def virtual_travel(self) -> Floats:
        """(frames, 3) how far along an imagined journey a character on the spot has gone."""
        times, units = self.settings.times, self.units
        speed = self.settings.at(SIMULATED_SPEED, times) * units.tick / units.leg_metres
        first = place_body(self.model.body, units, times[:1], self.samples.matrices[:1, 0])
        leftward = -self.settings.at(MOVE_DIRECTION, times)
        return straight_ahead(first.rotation[0], times, speed * self.options.on_the_spot, leftward)

    @property
    def in_place(self) -> bool:
        return self.options.on_the_spot and self.sliders.still.get(SIMULATED_SPEED) != 0

    @cached_property
    def nearby_platforms(self) -> dict[PlatformObject, MovingPlatform]:
        """The platforms that it comes near."""
        if self.in_place or not self.platforms:
            return {}
        start, body = self.options.start_frame, self._in_the_world
        frames = range(start, start + len(body.times))
        leg, leaders = self.units.leg, set(leaders_of(self._obj, for_a_time=True))
        nearby_platforms = {
            e: e.moving(frames, body, leg, e.obj in leaders) for e in self.platforms
        }
        return {platform: moving for platform, moving in nearby_platforms.items() if moving}

    @cached_property
    def space(self) -> PlatformSpace | None:
        """The space that it is planned in, if the ground moves or its own size changes."""
        # Level lengths decide where feet go, so a squash counts by how much it widens.
        sizes = np.linalg.norm(self.samples.matrices[:, 0, :2, :3], axis=(1, 2))
        grows = np.abs(sizes - sizes[0]).max() > SAME_SIZE * sizes[0]
        if not (self.nearby_platforms or grows):
            return None
        body, nearby_platforms = self._in_the_world, list(self.nearby_platforms.values())
        still = self.terrain.probe(self.units.leg, self.tiles)
        space = (
            find_platform_space(body, still, nearby_platforms, self.settings)
            if nearby_platforms
            else None
        )
        return find_scaled_space(body, sizes / sizes[0], space, still) if grows else space

    @cached_property
    def pins(self) -> dict[int, Pin]:
        pins, units = {}, self.units
        for uid, (frame, side, place, yaw) in self.pin_objects.items():
            point, when = np.array(place) / units.leg, units.times(np.array(round(frame)))
            if self.space:
                point, yaw = (
                    self.space.to_plan(point, when),
                    yaw - float(np.interp(when, self.space.times, self.space.turn)),
                )
            pins[uid] = Pin(
                float(units.times(np.array(frame))), side, complex(*point[:2]), float(yaw)
            )
        return pins

    @cached_property
    def shot_inputs(self) -> dict[int, ShotInput]:
        """One for each shot, by its first row."""
        placement = self.place(self._frames - self.options.start_frame, self.samples.matrices[:, 0])
        virtual_travel = self.in_place
        starts = [0, *([] if virtual_travel else find_cuts(placement))]
        return {
            start: ShotInput(
                placement[start:stop],
                self.options.face_travel,
                stop is not None,
                virtual_travel,
                self.space,
            )
            for start, stop in zip(starts, [*starts[1:], None], strict=True)
        }

    @cached_property
    def plans(self) -> dict[int, Plan]:
        """Those of the shots that have been posed."""
        return {}

    def shots(self, rows: Floats) -> Iterator[tuple[Plan, slice]]:
        """The plans that these rows fall in."""
        body, gait, starts = self.model.body, self.model.gait, list(self.shot_inputs)
        edges = [*np.searchsorted(rows, starts).tolist(), len(rows)]
        for start, first, stop in zip(starts, edges, edges[1:], strict=False):
            if first < stop:
                if start not in self.plans:
                    probe = self.terrain.probe(self.units.leg, self.tiles)
                    cues = self._cues(self.shot_inputs[start])
                    self.plans[start] = plan_shot(
                        body, gait, self.shot_inputs[start], probe, self.settings, cues
                    )
                yield self.plans[start], slice(first, stop)

    def plan_at(self, frame: float) -> tuple[Plan, float]:
        """The plan of the shot that holds this frame, and the frame's time."""
        frame = max(frame, self.options.start_frame)
        self.sample_through(int(frame) + 1)
        plan, _ = next(self.shots(np.array([frame - self.options.start_frame])))
        return plan, float(self.units.times(np.array(frame)))

    def place(self, rows: Floats, matrices: Floats) -> Placement:
        frames = self.options.start_frame + rows
        placed = place_body(self.model.body, self.units, frames, matrices)
        if self.space:
            return self.space.place(placed)
        return replace(placed, origin=placed.origin + sample_rows(self.virtual_travel, rows))

    def to_plan(self, points: Floats, rows: Floats) -> Floats:
        """From the world and its units."""
        points = points / self.units.leg
        if self.space:
            return self.space.to_plan(points, self.units.times(self.options.start_frame + rows))
        return points + sample_rows(self.virtual_travel, rows)

    def to_world(self, points: Floats, rows: Floats) -> Floats:
        if self.space:
            points = self.space.to_world(points, self.units.times(self.options.start_frame + rows))
        return (points - sample_rows(self.virtual_travel, rows)) * self.units.leg

    @property
    def most_frames(self) -> int:
        return min(MAX_FRAMES, self.units.frames(MAX_TICKS))

    def sample_through(self, frame: int) -> None:
        """Make the samples reach far enough past this frame to pose it."""
        frame = max(frame, self.start_frame)
        played = frame - self.options.start_frame
        if played > self.most_frames + NEAR_THE_END + SPARE_FRAMES + self.units.frames(LOOK_AHEAD):
            raise FootfallError(
                f"would walk for more than {self.most_frames:,} frames. "
                "Move its Start Frame nearer."
            )
        have, needed = len(self.samples.matrices), played + self.units.frames(LOOK_AHEAD) + 3
        if have < needed:
            # Twice as many each time, but while it is in the scene, no more than that needs.
            to_end = last_frame(self.scene) + SPARE_FRAMES - frame
            more = max(2 * have - needed, 0)
            if to_end >= 0:
                more = to_end if to_end < NEAR_THE_END else min(more, to_end)
            self.samples = self.samples.then(self._sample(have, needed + more))
            self._forget(Stage.JOURNEY)  # poses stand: they read nothing past the old samples

    def _cues(self, shot: ShotInput) -> Cues:
        first, last = shot.placement.times[[0, -1]].tolist()
        units = self.units
        jumps = (
            Jump(float(units.times(np.array(frame))), height / units.leg_metres)
            for frame, height in self.sliders.jumps
        )
        # The first shot's first footprints were made before it began.
        pins = (
            pin
            for pin in self.pins.values()
            if pin.time <= last and (pin.time >= first or not first)
        )
        in_order = sorted(pins if not shot.in_place else (), key=lambda pin: pin.time)
        return Cues(tuple(in_order), tuple(jump for jump in jumps if first <= jump.time <= last))

    @property
    def _in_the_world(self) -> Placement:
        return place_body(self.model.body, self.units, self._frames, self.samples.matrices[:, 0])

    def _forget(self, stage: Stage) -> None:
        for name in ("settings", *_STAGES[_FIRST_READ_BY[stage] :]):
            vars(self).pop(name, None)

    @property
    def _frames(self) -> Floats:
        return self.options.start_frame + np.arange(len(self.samples.matrices), dtype=float)

    def _sample(self, first: int, stop: int) -> Samples:
        frames = range(self.options.start_frame + first, self.options.start_frame + stop)
        root_control = self.model.retarget.root_control
        self.follower.key_through(frames.stop)
        samples = sample(self._obj, root_control, self.scene, frames, self.options.sampled)
        for each in (samples.matrices, *samples.values.values()):
            check_finite(each, frames, "a place or a setting")
        switches = self.model.retarget.definition.constraints.switches
        samples.values.update(sample_switches(self._obj, self.scene, frames, switches))
        return samples
