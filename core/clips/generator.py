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
from ..settings.movement import PHASE_OFFSET
from .contacts import Contact, within
from .root_motion import RootPath

Trajectory = Callable[[Floats], tuple[Floats, Floats]]  # times -> x + iy, and yaw
LEAD_IN = 8  # ticks of a journey before its time 0


@dataclass(frozen=True)
class GeneratedClip:
    """One clip, on whole frames. A loop's last frame is its first again."""

    name: str
    kind: str
    channels: Channels  # against the track, so the same wherever that has got to
    root_path: RootPath  # in legs, from 0
    contacts: list[Contact]
    strained: bool  # a leg could not reach
    lowest: float  # that the hips get

    @property
    def frames(self) -> int:
        return len(self.root_path.yaw) - 1

    @property
    def loops(self) -> bool:
        return self.kind in ("idle", "loop")


@dataclass(frozen=True)
class CrossfadedSettings(Settings):
    """Its variation is one clip's at first and another's at last, each with its time moved."""

    ends: tuple[tuple[Settings, float], ...] = field(default_factory=tuple)
    change: tuple[float, float] = (0, 1)  # the times between which it passes from one to the other

    def waves(
        self, name: str, periods: Floats, times: Floats, pace: Setting | None = None
    ) -> Floats:
        first, last = (each.waves(name, periods, times + ahead, pace) for each, ahead in self.ends)
        return lerp(first, last, smoothstep(times, *self.change))


@dataclass(frozen=True)
class ClipGenerator:
    body: Body
    gait: Gait
    retarget: Retarget
    units: Units
    values: Mapping[Setting, float]

    @property
    def frame(self) -> float:
        """Ticks."""
        return 1 / (self.units.tick * self.units.frame_rate)

    def pace(self, metres_a_second: float) -> float:
        return metres_a_second * self.units.tick / self.units.leg_metres

    def settings(self, loop: float = 0, changed: Mapping[Setting, float] | None = None) -> Settings:
        # With no offset to take up, the steps after a start are as even as the loop's.
        level = {PHASE_OFFSET: -2 * (self.values[SEED] * GOLDEN % 1)}
        return Settings(
            {**self.values, **level, **(changed or {})}, tick=self.units.tick, loop=loop
        )

    def cadence(
        self, path: Trajectory, length: float, settings: Settings
    ) -> tuple[Floats, Cadence]:
        """With the times that it is read at."""
        journey = _shot_input(path, length).journey
        return journey.times, find_cadence(
            self.gait.curves, journey, 0 * journey.times, self.body.hip_half_width, settings
        )

    def plan(self, path: Trajectory, length: float, settings: Settings) -> Plan:
        return plan_shot(self.body, self.gait, _shot_input(path, length), no_ground, settings)

    def make_clip(
        self, name: str, kind: str, path: Trajectory, plan: Plan, settings: Settings, times: Floats
    ) -> GeneratedClip:
        root = _placement(path, times)
        pose = pose_shot(self.body, self.gait, plan, settings, times)
        place, yaw = path(times)
        place = (place - place[0]) * np.exp(-1j * yaw[0])
        root_path = RootPath(np.column_stack([place.real, place.imag, 0 * yaw]), yaw - yaw[0])
        steps = plan.steps
        land, lift = ((each - times[0]) / self.frame for each in (steps.land, steps.lift))
        every = map(Contact, steps.side.tolist(), land.round(2).tolist(), lift.round(2).tolist())
        channels = retarget_pose(self.retarget, pose, root, root)
        contacts = within(list(every), len(times))
        strained, lowest = bool(pose.strained.any()), float(pose.centre[:, 2].min())
        return GeneratedClip(name, kind, channels, root_path, contacts, strained, lowest)


def rows_of(channels: Channels, rows: Floats) -> Channels:
    return Channels(*(each[rows] for each in vars(channels).values()))


def mixed(a: Channels, b: Channels, share: Floats) -> Channels:
    """`share` is (T,), of the second."""
    return replace(
        a,
        rotations=quat.nlerp(a.rotations, b.rotations, share[:, None]),
        locations=lerp(a.locations, b.locations, share[:, None, None]),
        scales=lerp(a.scales, b.scales, share[:, None, None]),
    )


def _placement(path: Trajectory, times: Floats) -> Placement:
    place, yaw = path(times)
    return Placement(
        times, np.column_stack([place.real, place.imag, 0 * yaw]), quat.about_axis(quat.Z, yaw)
    )


def _shot_input(path: Trajectory, length: float) -> ShotInput:
    return ShotInput(
        _placement(path, np.arange(-LEAD_IN, length + LOOK_AHEAD, GRID)), in_place=True
    )
