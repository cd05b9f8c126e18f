"""A stretch of the timeline with no teleport in it, planned alone."""

from dataclasses import dataclass
from functools import cached_property

from ..body.measure import Body
from ..gait.calibration import Gait
from ..ground.floor import find_ground
from ..ground.platforms import PlatformSpace
from ..ground.raycast import Probe
from ..journey.cues import NO_CUES, Cues
from ..journey.trace import Journey, trace_journey
from ..maths.transforms import Placement
from ..settings import Settings
from .footsteps import Plan, plan_footsteps


@dataclass(frozen=True)
class ShotInput:
    """What a shot's journey is traced from."""

    placement: Placement
    face_travel: bool = False
    cut_short: bool = False  # another shot follows
    in_place: bool = False  # the character stays on the spot, and its travel is virtual
    space: PlatformSpace | None = None  # if any ground moves; the placement is then in this space

    @cached_property
    def journey(self) -> Journey:
        return trace_journey(self.placement, self.face_travel, self.cut_short)


def plan_shot(
    body: Body, gait: Gait, shot: ShotInput, probe: Probe, settings: Settings, cues: Cues = NO_CUES
) -> Plan:
    """Find the ground along the shot's journey with `probe`, and every footstep on it."""
    ground = find_ground(shot.journey, probe, settings, shot.in_place, shot.space, cues.jumps)
    return plan_footsteps(body, gait, shot.journey, ground, settings, cues.pins)
