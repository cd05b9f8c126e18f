"""One character's settings, travel and footsteps. Each is made when it is first asked for."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...core.body.units import Units
from ...core.gait.calibration import Gait
from ...core.ground.mesh_index import Tile
from ...core.ground.platforms import MovingPlatform
from ...core.ground.raycast import Probe
from ...core.journey.cues import Cues, Jump, Pin
from ...core.journey.targets import NO_TARGETS, Targets
from ...core.maths.arrays import Amount, Floats
from ...core.maths.signals import clamp
from ...core.plan.footsteps import Plan
from ...core.plan.shot import ShotInput, plan_shot
from ...core.pose.feet.stances import GroundCache
from ...core.pose.solve import Pose, pose_shot
from ...core.settings import Setting, Settings
from ...core.settings.kinds import Stage
from ...core.settings.movement import SIMULATED_SPEED
from ...core.settings.steps import FOR_GROUND, LOOK_UP
from ...core.settings.styles import mix_styles
from ..ground.classify import GroundSet
from ..ground.platforms import PlatformObject
from ..paths.follower import PathFollower
from ..reading.pins import PinObject
from ..reading.sliders import channel_of
from ..rig.model import RigModel
from .inputs import MotionOptions, Sliders
from .sample_cache import SampleCache
from .travel import Travel, find_travel, platforms_near


class PlanCache:
    """The stages from a character's samples to its footsteps, and which an edit makes stale.

        samples -> settings -> travel -> pins -> plans

    An edit to the character's keys or to its `MotionOptions` takes a new cache altogether.
    """

    def __init__(
        self,
        obj: Object,
        scene: Scene,
        model: RigModel,
        gait: Gait,
        options: MotionOptions,
        sliders: Sliders,
        ground: GroundSet,
        follower: PathFollower,
    ) -> None:
        self.obj, self.scene, self.model, self.gait = obj, scene, model, gait
        self.options, self.sliders = options, sliders
        self.terrain, self.platforms = ground.terrain, ground.platforms
        self.pin_objects: dict[int, PinObject] = {}  # by `session_uid`
        self.tiles: set[Tile] = set()  # the ground that it has read
        self.revision = 0  # how often it has been made stale, and all poses with it
        self.reports: dict[str, tuple[Any, Any]] = {}  # by kind, the last question and its answer

        self.samples = SampleCache(obj, scene, model, options, follower)
        self._settings: Settings | None = None
        self._travel: Travel | None = None
        self._pins: dict[int, Pin] | None = None
        self._plans: dict[int, Plan] = {}  # of the shots that have been asked for, by first row
        self._ground_caches: dict[Plan, GroundCache] = defaultdict(GroundCache)

    def invalidate(self, stage: Stage) -> None:
        """Drop this stage and all that come after it."""
        self._drop(stage)
        self.revision += 1
        self.reports.clear()

    def change_sliders(self, sliders: Sliders) -> None:
        before, self.sliders = self.sliders, sliders
        moved = [each for each, value in sliders.still.items() if value != before.still.get(each)]
        stages = [each.stage for each in moved]
        if (sliders.styles, sliders.jumps) != (before.styles, before.jumps):
            stages.append(Stage.STEPS)
        if not set(FOR_GROUND).isdisjoint(moved):
            self.ground_changed()
        if stages:
            self.invalidate(min(stages))

    def change_pins(self, pin_objects: dict[int, PinObject]) -> bool:
        """Take these pins, and say whether they differ from the last."""
        if changed := pin_objects != self.pin_objects:
            self.pin_objects = pin_objects
            self.invalidate(Stage.STEPS)
        return changed

    def change_platforms(self, platforms: list[PlatformObject]) -> bool:
        """Take the scene's platforms, and say whether one near the character is new or gone."""
        if platforms == self.platforms:
            return False
        self.platforms = platforms
        if self._travel and self._travel.platforms.keys() == self._platforms_near().keys():
            return False
        self.invalidate(Stage.JOURNEY)
        return True

    def ground_changed(self) -> None:
        """Drop all that has read the still ground."""
        self.invalidate(Stage.JOURNEY if self._travel and self._travel.space else Stage.STEPS)

    def sample_through(self, frame: int) -> None:
        """Make the samples reach far enough past this frame to pose it."""
        if self.samples.extend(frame):
            self._drop(Stage.JOURNEY)  # poses stand: they read nothing past the old samples

    @property
    def units(self) -> Units:
        return self.samples.units

    @property
    def start_frame(self) -> int:
        """The Start Frame itself, from which the stride is counted. A lead-in comes before it."""
        return self.options.walk_start + self.options.lead_in

    @property
    def settings(self) -> Settings:
        """The sliders on every sampled frame, with their keys and the styles mixed in."""
        self._settings = self._settings or self._mix_settings()
        return self._settings

    @property
    def travel(self) -> Travel:
        self._travel = self._travel or find_travel(
            self.model.body,
            self.samples,
            self.options,
            self.settings,
            self._in_place,
            self._platforms_near(),
            self._probe(),
        )
        return self._travel

    @property
    def pins(self) -> dict[int, Pin]:
        """The pins in the plan's space, by the `session_uid` of their objects."""
        if self._pins is None:
            self._pins = {uid: self._to_pin(each) for uid, each in self.pin_objects.items()}
        return self._pins

    def plans_over(self, rows: Floats) -> Iterator[tuple[Plan, slice]]:
        """The plan of each shot that these rising rows fall in, and which of the rows do."""
        shots = self.travel.shots
        edges = [*np.searchsorted(rows, list(shots)).tolist(), len(rows)]
        for (start, shot), first, stop in zip(shots.items(), edges, edges[1:], strict=False):
            if first < stop:
                if start not in self._plans:
                    inputs = shot, self._probe(), self.settings, self._cues(shot)
                    self._plans[start] = plan_shot(self.model.body, self.gait, *inputs)
                yield self._plans[start], slice(first, stop)

    def plan_at(self, frame: float) -> tuple[Plan, float]:
        """The plan of the shot that holds this frame, and the frame's time."""
        frame = max(frame, self.options.walk_start)
        self.sample_through(int(frame) + 1)
        plan, _ = next(self.plans_over(np.array([frame - self.options.walk_start])))
        return plan, float(self.units.times(np.array(frame)))

    def pose(
        self, plan: Plan, times: Floats, settings: Settings, targets: Targets = NO_TARGETS
    ) -> Pose:
        """Pose one of its plans, with what earlier poses found of the ground under it."""
        cache = self._ground_caches[plan]
        return pose_shot(self.model.body, self.gait, plan, settings, times, targets, cache)

    def _drop(self, stage: Stage) -> None:
        self._settings = None
        if stage <= Stage.JOURNEY:
            self._travel = None
        if stage <= Stage.STEPS:
            self._pins, self._plans = None, {}
            self._ground_caches.clear()

    @property
    def _in_place(self) -> bool:
        return self.options.on_the_spot and self.sliders.still.get(SIMULATED_SPEED) != 0

    def _probe(self) -> Probe:
        return self.terrain.probe(self.units.leg, self.tiles)

    def _platforms_near(self) -> dict[PlatformObject, MovingPlatform]:
        platforms = [] if self._in_place else self.platforms
        return platforms_near(self.obj, self.model.body, self.samples, platforms)

    def _mix_settings(self) -> Settings:
        values: dict[Setting, Amount] = dict(self.sliders.still)
        for each in self.options.keyed:
            values[each] = clamp(self.samples.values[channel_of(each)], each.minimum, each.maximum)
        # Some files rest with their feet far under their origin, which is what stands on the floor.
        values[LOOK_UP] = values[LOOK_UP] + max(self.model.body.frame.to_body(np.zeros(3))[2], 0)
        weighted = [(style, values[weight]) for style, weight in self.sliders.styles]
        units = self.units
        times, start = units.times(self.samples.frames), units.times(np.array(self.start_frame))
        return Settings(mix_styles(values, weighted), times, units.tick, start=float(start))

    def _to_pin(self, pin: PinObject) -> Pin:
        units, space = self.units, self.travel.space
        point, yaw = np.array(pin.place) / units.leg, pin.yaw
        if space:
            when = units.times(np.array(round(pin.frame)))
            point = space.to_plan(point, when)
            yaw -= float(np.interp(when, space.times, space.turn))
        time = float(units.times(np.array(pin.frame)))
        return Pin(time, pin.side, complex(*point[:2]), float(yaw))

    def _cues(self, shot: ShotInput) -> Cues:
        """The pins and jumps that fall within one shot."""
        (first, last), units = shot.placement.times[[0, -1]].tolist(), self.units
        jumps = (
            Jump(float(units.times(np.array(frame))), height / units.leg_metres)
            for frame, height in self.sliders.jumps
        )
        # The first shot's first footprints were made before it began.
        pins = (e for e in self.pins.values() if e.time <= last and (e.time >= first or not first))
        in_order = sorted(pins if not shot.in_place else (), key=lambda pin: pin.time)
        return Cues(tuple(in_order), tuple(jump for jump in jumps if first <= jump.time <= last))
