"""A character's whole travel: the space that it is planned in, cut into shots at each teleport."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...core.body.measure import Body
from ...core.body.units import Units, place_body
from ...core.ground.platforms import MovingPlatform, PlatformSpace, find_platform_space
from ...core.ground.raycast import Probe
from ...core.ground.scaling import find_scaled_space
from ...core.journey.trace import find_cuts, straight_ahead
from ...core.maths.arrays import Floats
from ...core.maths.signals import sample_rows
from ...core.maths.transforms import Placement
from ...core.plan.shot import ShotInput
from ...core.settings import Settings
from ...core.settings.movement import MOVE_DIRECTION, SIMULATED_SPEED
from ..ground.platforms import PlatformObject
from ..outfit.members import leaders_of
from .inputs import MotionOptions
from .sample_cache import SampleCache

SAME_SIZE = 1e-4  # the share by which a scale may vary and count as constant


@dataclass(frozen=True)
class Travel:
    """The second stage of a character's caches. It converts between the world and the plan's space.

    Rows are those of the `SampleCache` that it was found from, and need not be whole.
    """

    body: Body
    units: Units
    in_place: bool  # it is on the spot, and is planned as if it went somewhere
    virtual: Floats  # (rows, 3) how far it has then gone
    platforms: dict[PlatformObject, MovingPlatform]  # the moving ground that it comes near
    space: PlatformSpace | None  # if the ground moves, or its own size changes
    matrices: Floats  # (rows, 4, 4) from armature space to the world
    face_travel: bool

    @cached_property
    def shots(self) -> dict[int, ShotInput]:
        """What each shot is planned from, by its first row."""
        placement = self.place(np.arange(len(self.matrices), dtype=float), self.matrices)
        starts = [0, *([] if self.in_place else find_cuts(placement))]
        return {
            start: ShotInput(
                placement[start:stop], self.face_travel, stop is not None, self.in_place, self.space
            )
            for start, stop in zip(starts, [*starts[1:], None], strict=True)
        }

    def times(self, rows: Floats) -> Floats:
        return self.units.times(self.units.walk_start + rows)

    def place(self, rows: Floats, matrices: Floats) -> Placement:
        """Where the body stands in the plan's space, given its armature's world matrices."""
        placed = place_body(self.body, self.units, self.units.walk_start + rows, matrices)
        if self.space:
            return self.space.place(placed)
        return replace(placed, origin=placed.origin + sample_rows(self.virtual, rows))

    def to_plan(self, points: Floats, rows: Floats) -> Floats:
        """Points of the world, in the plan's space and units."""
        points = points / self.units.leg
        if self.space:
            return self.space.to_plan(points, self.times(rows))
        return points + sample_rows(self.virtual, rows)

    def to_world(self, points: Floats, rows: Floats) -> Floats:
        """Points of the plan's space, in the world and its units."""
        if self.space:
            points = self.space.to_world(points, self.times(rows))
        return (points - sample_rows(self.virtual, rows)) * self.units.leg


def find_travel(
    body: Body,
    samples: SampleCache,
    options: MotionOptions,
    settings: Settings,
    in_place: bool,
    platforms: dict[PlatformObject, MovingPlatform],
    still_ground: Probe,
) -> Travel:
    """The travel of all the frames that have been sampled."""
    units, matrices, times = samples.units, samples.matrices[:, 0], settings.times
    speed = units.speed(settings.at(SIMULATED_SPEED, times))
    facing = place_body(body, units, times[:1], matrices[:1]).rotation[0]
    leftward = -settings.at(MOVE_DIRECTION, times)
    virtual = straight_ahead(facing, times, speed * options.on_the_spot, leftward)

    # Level lengths decide where feet go, so a squash counts by how much it widens.
    sizes = np.linalg.norm(matrices[:, :2, :3], axis=(1, 2))
    grows, space = np.abs(sizes - sizes[0]).max() > SAME_SIZE * sizes[0], None
    if platforms or grows:
        placed = place_body(body, units, samples.frames, matrices)
        if platforms:
            space = find_platform_space(placed, still_ground, list(platforms.values()), settings)
        if grows:
            space = find_scaled_space(placed, sizes / sizes[0], space, still_ground)
    return Travel(body, units, in_place, virtual, platforms, space, matrices, options.face_travel)


def platforms_near(
    obj: Object, body: Body, samples: SampleCache, platforms: list[PlatformObject]
) -> dict[PlatformObject, MovingPlatform]:
    """The motion of each of these platforms that the character comes near."""
    if not platforms:
        return {}
    units, leaders = samples.units, set(leaders_of(obj, for_a_time=True))
    placed = place_body(body, units, samples.frames, samples.matrices[:, 0])
    frames = range(units.walk_start, units.walk_start + len(placed.times))
    motions = {e: e.moving(frames, placed, units.leg, e.obj in leaders) for e in platforms}
    return {platform: motion for platform, motion in motions.items() if motion}
