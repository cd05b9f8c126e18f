"""Walks a character along made-up journeys, on a bare floor and with its settings held still.

Lengths and times are in gait units, and every journey starts out facing +X.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..body.measure import Body
from ..body.units import Units
from ..gait.calibration import Gait
from ..ground.raycast import no_ground
from ..journey.trace import LOOK_AHEAD
from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import GRID, lerp, smoothstep
from ..maths.transforms import Placement
from ..plan.cadence import GOLDEN, Cadence, find_cadence
from ..plan.footsteps import Plan
from ..plan.shot import ShotInput, plan_shot
from ..pose.solve import pose_shot
from ..retarget.apply import Channels, Retarget, retarget_pose
from ..settings import Setting, Settings
from ..settings.control import SEED
from ..settings.movement import FOOT_MOVES, GLANCES, PHASE_OFFSET
from .contacts import Contact, within
from .root_motion import RootPath

Trajectory = Callable[[Floats], tuple[Floats, Floats]]  # times -> x + iy, and yaw
ONE_OFFS = {GLANCES: 0, FOOT_MOVES: 0}  # which would show each time that a loop came round
LEAD_IN = 8  # ticks of a journey before its time 0


@dataclass(frozen=True)
class GeneratedClip:
    """One clip, on whole frames. A loop's last frame is its first again."""

    name: str
    kind: str  # "idle", "loop", "start", "stop" or "turn"
    channels: Channels  # relative to the root path, so the same wherever that has got to
    root_path: RootPath  # in legs, from 0
    contacts: list[Contact]
    strained: bool  # a leg could not reach
    dip: float  # legs: the most that the hips are lowered for the legs to reach

    @property
    def frames(self) -> int:
        """The clip's length in frames, which is one less than its rows."""
        return len(self.root_path.yaw) - 1

    @property
    def loops(self) -> bool:
        return self.kind in ("idle", "loop")


@dataclass(frozen=True)
class CrossfadedSettings(Settings):
    """Settings whose variation fades from one loop's to another's, so as to meet both."""

    # The settings of the first loop and of the last, each with the ticks that its time is ahead.
    ends: tuple[tuple[Settings, float], ...] = field(default_factory=tuple)
    change: tuple[float, float] = (0, 1)  # the times between which the variation fades

    def waves(
        self, name: str, periods: Floats, times: Floats, rate: Setting | None = None
    ) -> Floats:
        first, last = (each.waves(name, periods, times + ahead, rate) for each, ahead in self.ends)
        return lerp(first, last, smoothstep(times, *self.change))


@dataclass(frozen=True)
class ClipGenerator:
    """Plans, poses and retargets one character along any trajectory, with fixed setting values."""

    body: Body
    gait: Gait
    retarget: Retarget
    units: Units
    values: Mapping[Setting, float]

    @property
    def frame(self) -> float:
        """The length of one frame, in ticks."""
        return 1 / (self.units.tick * self.units.frame_rate)

    def gait_speed(self, metres_a_second: float) -> float:
        """A speed in legs a tick."""
        return float(self.units.speed(metres_a_second))

    def settings(self, loop: float = 0, changed: Mapping[Setting, float] | None = None) -> Settings:
        """The character's settings with some `changed`, and variation that repeats every `loop`."""
        # With no offset to take up, the steps after a start are as even as the loop's.
        no_offset = {PHASE_OFFSET: -2 * (self.values[SEED] * GOLDEN % 1)}
        values = {**self.values, **no_offset, **ONE_OFFS, **(changed or {})}
        return Settings(values, tick=self.units.tick, loop=loop)

    def cadence(
        self, trajectory: Trajectory, length: float, settings: Settings
    ) -> tuple[Floats, Cadence]:
        """The times of a journey `length` ticks long, and the cadence at those times."""
        journey = _shot_input(trajectory, length).journey
        return journey.times, find_cadence(
            self.gait.curves, journey, 0 * journey.times, self.body.hip_half_width, settings
        )

    def plan(self, trajectory: Trajectory, length: float, settings: Settings) -> Plan:
        """The footsteps of a journey `length` ticks long, on a bare floor."""
        return plan_shot(self.body, self.gait, _shot_input(trajectory, length), no_ground, settings)

    def make_clip(
        self,
        name: str,
        kind: str,
        trajectory: Trajectory,
        plan: Plan,
        settings: Settings,
        times: Floats,
    ) -> GeneratedClip:
        """The clip of a planned journey, with one frame at each of `times`."""
        root = _placement(trajectory, times)
        pose = pose_shot(self.body, self.gait, plan, settings, times)
        place, yaw = trajectory(times)
        place = (place - place[0]) * np.exp(-1j * yaw[0])
        root_path = RootPath(np.column_stack([place.real, place.imag, 0 * yaw]), yaw - yaw[0])
        steps = plan.steps
        land, lift = ((each - times[0]) / self.frame for each in (steps.land, steps.lift))
        every = map(Contact, steps.side.tolist(), land.round(2).tolist(), lift.round(2).tolist())
        channels = retarget_pose(self.retarget, pose, root, root)
        contacts = within(list(every), len(times))
        strained, dip = bool(pose.strained.any()), float(np.max(pose.dip))
        return GeneratedClip(name, kind, channels, root_path, contacts, strained, dip)


def channel_rows(channels: Channels, rows: Floats) -> Channels:
    """The channels on these rows alone."""
    return Channels(channels.rotations[rows], channels.locations[rows], channels.scales[rows])


def mix_channels(a: Channels, b: Channels, share: Floats) -> Channels:
    """A blend of two sets of channels, in which `b` has this (T,) share."""
    return replace(
        a,
        rotations=quat.nlerp(a.rotations, b.rotations, share[:, None]),
        locations=lerp(a.locations, b.locations, share[:, None, None]),
        scales=lerp(a.scales, b.scales, share[:, None, None]),
    )


def _placement(trajectory: Trajectory, times: Floats) -> Placement:
    place, yaw = trajectory(times)
    return Placement(
        times, np.column_stack([place.real, place.imag, 0 * yaw]), quat.about_axis(quat.Z, yaw)
    )


def _shot_input(trajectory: Trajectory, length: float) -> ShotInput:
    return ShotInput(
        _placement(trajectory, np.arange(-LEAD_IN, length + LOOK_AHEAD, GRID)), in_place=True
    )
