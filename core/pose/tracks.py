"""The named tracks that a pose is built in, and what a layer that changes them is.

A track holds one value for each sample of a stretch of the planning grid, G in all. Places and
angles are in the plan's space, and a leading axis of two is left, right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..body import leg_ik
from ..body.measure import Body
from ..gait.calibration import Gait
from ..journey.targets import Targets
from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import GRID, Spring, sample_spline
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.movement import SNAP
from ..settings.steps import KNEES_OUT
from ..settings.weight import EFFORT, UNEVENNESS
from .feet.goals import Feet, FootGoals, find_foot_goals
from .feet.stances import GroundCache
from .gait_phase import GaitPhase, find_gait_phase

BASE_REACH = 2 * GRID  # ticks either way that are read in sampling the finished tracks
# The tilt that is as hard as a speed of 1 each way.
SIDEWAYS_EXERTION, BACKWARD_EXERTION = 0.8, 0.4
MAX_EXERTION = 0.3
UNEVEN_WAVES = ("uneven", np.array([6.1, 10.3])), ("askew", np.array([7.3, 13.1]))  # ticks


class Angles(NamedTuple):
    """A segment's turn from its rest pose, as `quat.from_angles` takes it. Each is (G,)."""

    yaw: Floats
    roll: Floats
    pitch: Floats


class Pelvis(NamedTuple):
    position: Floats  # (3, G) between the hip joints
    angles: Angles
    dip: Floats  # (G,) how far it has been lowered for the legs to reach their feet

    def moved(self, heading: Floats, ahead_left: Floats) -> "Pelvis":
        """Shifted level by so much ahead, plus i times so much to the left."""
        shift = ahead_left * np.exp(1j * heading)
        x, y, z = self.position
        return self._replace(position=np.array([x + shift.real, y + shift.imag, z]))

    def at_height(self, height: Floats) -> "Pelvis":
        return self._replace(position=np.array([*self.position[:2], height]))

    def rolled_to(self, roll: Floats) -> "Pelvis":
        return self._replace(angles=self.angles._replace(roll=roll))


class Spine(NamedTuple):
    """Each segment's angles are in the world, and not from its parent's."""

    waist: Angles
    chest: Angles
    neck: Angles
    head: Angles

    def turned(self, shares: tuple[float, ...], yaw: Floats, pitch: Floats) -> "Spine":
        """Each segment turned further by its own share of these angles."""
        return Spine(
            *(
                Angles(a.yaw + share * yaw, a.roll, a.pitch + share * pitch)
                for a, share in zip(self, shares, strict=True)
            )
        )


class Arms(NamedTuple):
    """Angles from hanging straight down, each (2, G) and mirrored on the right."""

    swing: Floats  # + forward
    spread: Floats  # + away from the body
    turn: Floats  # of the upper arm, + inwards
    elbow: Floats  # + bent
    wrist_bend: Floats  # + towards the palm
    wrist_trail: Floats  # + forward, as Wrist Swing bends it
    palm_turn: Floats  # + from the thigh to the back
    collar_forward: Floats
    collar_up: Floats
    finger_trail: Floats  # + closed, at the knuckles


class HandTrack(NamedTuple):
    """How one hand goes to its target."""

    engaged: Floats  # (G,) from 0, swinging, to 1
    swivel: Floats  # (G,) of the elbow, outwards
    push: Floats  # (3, G) of the wrist, round the trunk


class AnkleShifts(NamedTuple):
    """Small moves that put the soles' skin on the ground. They may be on a finer grid."""

    values: Floats  # (2, 3, samples)
    start: float
    spacing: float

    def at(self, times: Floats) -> Floats:
        """(2, T, 3)"""
        return np.swapaxes(sample_spline(self.values, self.start, times, self.spacing), 1, 2)


@dataclass(frozen=True)
class PoseTracks:
    """A pose over a window of time, but for the legs, which are solved from it afterwards."""

    feet: FootGoals
    grounded: Floats  # (G,) how fully the steps carry the body, which they do not in a jump
    lean: Angles  # of the trunk as a whole, which the pelvis and the spine share out
    pelvis: Pelvis
    spine: Spine
    eyes: Floats  # (2, G) their yaw and pitch, from the head's
    arms: Arms
    finger_curl: Floats  # (G,) as its slider counts it
    arm_clearance: Floats  # (2, G) more spread, which keeps each arm off the body
    hands: dict[int, HandTrack]  # by side, for those that have a target
    ankle_shifts: AnkleShifts | None


@dataclass(frozen=True)
class PoseInput:
    """All that a shot's pose is made from."""

    body: Body
    gait: Gait
    plan: Plan
    settings: Settings
    targets: Targets
    span: tuple[float, float]  # the first and last of the times that are wanted


@dataclass(frozen=True)
class PoseWindow(PoseInput):
    """The stretch of the plan's grid that is being posed."""

    rows: slice

    @cached_property
    def times(self) -> Floats:
        return self.plan.journey.times[self.rows]

    @cached_property
    def heading(self) -> Floats:
        """(G,) the way that the hips and feet face."""
        return self.plan.journey.heading[self.rows]

    @cached_property
    def facing(self) -> Floats:
        """(G,) the way that the chest and head face."""
        return self.plan.journey.facing[self.rows]

    @cached_property
    def arm_heading(self) -> Floats:
        """(G,) the direction that the arms swing in."""
        return (self.heading + self.facing) / 2

    @cached_property
    def phase(self) -> GaitPhase:
        return find_gait_phase(self.gait.curves, self.plan, self.rows, self.settings)

    @cached_property
    def upper_phase(self) -> GaitPhase:
        """The phase for all that is above the hips."""
        return self.phase.of_upper_body(self.settings.at(SNAP, self.times))

    @cached_property
    def unevenness(self) -> Floats:
        """(2, G) two slow wanderings of about -1 to 1, by which one stride is not the next."""
        amount = self.settings.at(UNEVENNESS, self.times) * self.phase.stepping
        return amount * [self.settings.waves(*each, self.times) for each in UNEVEN_WAVES]

    @cached_property
    def tilt(self) -> Floats:
        """(G,) the journey's `tilt`, as ahead plus i times left."""
        return self.plan.journey.tilt[self.rows] * np.exp(-1j * self.heading)

    @cached_property
    def exertion(self) -> Floats:
        """(G,) how hard the legs work to steer the body, which is 0 in a steady walk or run.

        It is the square of the `tilt`, with more for going fast sideways or backwards.
        """
        ahead, left = self.plan.journey.velocity[:, self.rows]
        awkward = (SIDEWAYS_EXERTION * left) ** 2 + (BACKWARD_EXERTION * np.minimum(ahead, 0)) ** 2
        exertion = (np.abs(self.tilt) ** 2 + awkward) * self.settings.at(EFFORT, self.times)
        return MAX_EXERTION * np.tanh(exertion / MAX_EXERTION)

    def sprung(self, signal: Floats, spring: Spring, early: float = 0) -> Floats:
        """(G,) a signal of the whole plan as a spring follows it, played so many ticks early.

        Since it does not read a track, it needs no reach.
        """
        rows = np.arange(self.rows.start - spring.memory, self.rows.stop) + round(early / GRID)
        return spring.follow(signal.take(rows, mode="clip"))

    def sprung_tilt(self, spring: Spring, early: float = 0) -> Floats:
        """(G,) the `tilt`, `sprung`."""
        return self.sprung(self.plan.journey.tilt, spring, early) * np.exp(-1j * self.heading)

    def knee_yaws(self, feet: Feet) -> Floats:
        """(2, G) the way that each knee points, given the feet on this grid."""
        return leg_ik.aim_knees(feet.yaw, self.heading, self.settings.at(KNEES_OUT, self.times))


@dataclass(frozen=True)
class PoseLayer:
    """One step in building a pose. It returns new tracks, and changes nothing that it is given.

    Its `reach` is how many ticks either way it reads of the tracks in order to make one sample.
    """

    apply: Callable[[PoseTracks, PoseWindow], PoseTracks]
    reach: float | Callable[[PoseInput], float] = 0
    needed: Callable[[PoseInput], object] = lambda _: True  # or else it is left out

    def reach_in(self, shot: PoseInput) -> float:
        return self.reach(shot) if callable(self.reach) else self.reach


def rest_tracks(window: PoseWindow, cache: GroundCache) -> PoseTracks:
    """What the first layer is given: feet that take the planned steps, under a rigid body."""
    body, plan, zero = window.body, window.plan, np.zeros(len(window.times))
    x, y = plan.journey.path[:2, window.rows]
    position = np.array([x, y, plan.ground.floor[window.rows] + body.hip_height])
    upright, neither = Angles(window.facing, zero, zero), np.zeros((2, len(zero)))
    return PoseTracks(
        feet=find_foot_goals(body, window.gait, plan, window.settings, window.times, cache),
        grounded=zero + 1,
        lean=Angles(zero, zero, zero),
        pelvis=Pelvis(position, Angles(window.heading, zero, zero), zero),
        spine=Spine(upright, upright, upright, upright),
        eyes=neither,
        arms=Arms(*[neither] * len(Arms._fields)),
        finger_curl=zero,
        arm_clearance=neither,
        hands={},
        ankle_shifts=None,
    )


def rotations_of(*segments: Angles) -> Floats:
    """(segments, G, 4)"""
    return quat.from_angles(*np.swapaxes(segments, 0, 1))
