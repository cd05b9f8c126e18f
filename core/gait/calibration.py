"""Fits a gait's curves to one body.

No body can follow the mean curves exactly with its feet planted: they come from many people, and
its feet are its own. A nearly straight knee turns a millimetre of that misfit into degrees. So
for each pace a least-squares fit shares the misfit among knee, thigh, heel rise, bob and surge,
each by how much people differ in it. The result is what the footsteps and the pelvis then play.
"""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..body.sole import look_up
from ..maths.arrays import Floats
from ..maths.signals import lerp
from . import stride
from .arm_spread import clearing_spreads
from .curves import GaitCurves, harmonics
from .spring_mass import LEG, pair_off_hips, running_centre

SAMPLES = 60  # of one stride
PASSES = 12  # of the least-squares fit
DAMPINGS = np.array([0.3, 10, 300, 10000])  # each pass tries them all and keeps the best
NUDGE = 1e-4  # the step of a finite difference
STRAIGHTEST = np.radians(6)  # the least bend of the knee
LOWEST_RUN = 0.925  # of their standing height: the least mean height of a runner's hips
PUSHES_AT = 0.45  # of the way from the ankle to the tip of the sole, in the middle of a stance
FEET_GAP = 0.035  # the least room between the two soles
WIDEST_HIPS = 0.16  # half the hips' width, beyond which the legs slant inwards no further
LONGEST_FOOT = 0.34  # from ankle to tip; a longer foot is rolled less, or it would be a stilt
# within which the fit keeps those unknowns
HEEL_TIME_RANGE, RISE_POWER_RANGE = (0.15, 0.45), (2, 6)
SHORT_STEP_DIVISOR = 3  # each step of the fit is also tried this many times shorter
# two duty factors, and the share of the stance in which the heel rises at each
RISE_TIME_BY_DUTY = (0.4, 0.56), (0.8, 0.6)
RATE_BLUR = 1.2  # samples either way over which the rate of a curve is read

# The misfit that costs one unit in each curve, walking.
THIGH_SPREAD, KNEE_SPREAD, FOOT_SPREAD = np.radians([3.0, 4.8, 3.2])
BOB_SPREAD, SURGE_SPREAD = 0.005, 0.025
RUNNING_SPREAD = 2  # runners differ about this many times as much
SURGE_WEIGHTS = 1, 1, 4, 4  # the cost of each term of the surge; the quicker ones cost more
# The size of each other fault that costs one unit.
WOBBLE = np.radians(0.7)  # the second difference of the knee's misfit
TOO_STRAIGHT = np.radians(1)  # a knee straighter than `STRAIGHTEST`
TOO_LOW = 0.001  # legs: a swinging foot under its least gap, or hips under `LOWEST_RUN`
OFF_BALANCE = 0.02  # legs: a runner's hips from over `PUSHES_AT`, in mid-stance
UNPHYSICAL = 0.003  # legs: a runner's hips off the path that the floor's push gives them
# legs a stride: an ankle that moves from the hips when it should be furthest ahead
STILL_REACHING = 0.05

# The fit's first guess.
FIRST_BIAS, FIRST_HEEL_TIME, FIRST_RISE_POWER = -0.08, 0.22, 3
FIRST_WALK_LIFT, FIRST_RUN_LIFT = 0.04, 0.2  # legs, in mid-swing
FIRST_SINK = 0.01  # legs below the hips' height that the curves imply
# The size of a fair change in each unknown.
STANCE_SCALES = 0.02, 0.05, 0.1, 0.03, 0.4, 0.01  # in the columns from `BIAS` to `HEIGHT`
HIPS_SCALE = 0.005  # in each term of the bob and the surge
SWING_SCALES = 0.02, 0.02, 0.1  # in a control point's share of the way, height and pitch

# The columns of the unknowns.
BIAS, LAND_PITCH, LIFT_PITCH, HEEL_TIME, RISE_POWER, HEIGHT = range(6)
BOB, SURGE, SWING = slice(6, 10), slice(10, 14), slice(14, None)
TWICE_AND_FOUR_TIMES = [4, 5, 8, 9]  # the terms of a curve that repeat with each step


@dataclass(frozen=True)
class Gait:
    """A gait's curves, with what one body needs to follow them. Each array has a row a pace."""

    curves: GaitCurves
    width: Floats  # from the midline to each foot
    bias: Floats  # how far ahead of the journey a foot stands, half way through its stance
    land_pitch: Floats
    lift_pitch: Floats
    heel_time: Floats  # the share of the stance that the foot takes to come flat
    rise_power: Floats  # the higher, the later and faster the heel rises
    height: Floats  # of the hips
    bob: Floats  # (paces, terms)
    surge: Floats  # (paces, terms)
    drive: Floats  # (paces, terms) the part of a run's surge that is the floor's braking and push
    # For each free control point: its share of the way, its height over that of an ankle
    # rolled to the same pitch, and its pitch.
    swing: Floats  # (paces, 3, shapers)
    arm_spread: Floats  # (2, paces + 1), the last column for standing


def calibrate_gait(body: Body, curves: GaitCurves) -> Gait:
    """Find the foot roll, swing and hip height with which this body best follows the curves."""
    inset = (1 - curves.by_pace.width) * min(body.hip_half_width, WIDEST_HIPS)
    width = np.maximum(body.hip_half_width - inset, body.soles.half_width.mean() + FEET_GAP / 2)
    cycle = _Cycle(body, curves, width)
    x, scale = cycle.first_guess()
    identity = np.eye(x.shape[1])
    nudges = np.vstack([np.zeros(len(identity)), identity]) * scale * NUDGE
    for _ in range(PASSES):
        misfit = cycle.misfit(x[:, None] + nudges)
        slopes = (misfit[:, 1:] - misfit[:, :1]) / NUDGE
        normal = (slopes @ np.swapaxes(slopes, 1, 2))[:, None] + DAMPINGS[:, None, None] * identity
        steps = np.linalg.solve(normal, (slopes @ misfit[:, 0, :, None])[:, None])[..., 0]
        tried = x[:, None] - np.concatenate([steps, steps / SHORT_STEP_DIVISOR], 1) * scale
        tried[..., HEEL_TIME] = tried[..., HEEL_TIME].clip(*HEEL_TIME_RANGE)
        tried[..., RISE_POWER] = tried[..., RISE_POWER].clip(*RISE_POWER_RANGE)
        x = tried[np.arange(len(x)), np.sum(cycle.misfit(tried) ** 2, -1).argmin(1)]
    bob, surge = np.zeros((2, *curves.by_pace.bob.shape))
    bob[:, TWICE_AND_FOUR_TIMES], surge[:, TWICE_AND_FOUR_TIMES] = x[:, BOB], x[:, SURGE]
    swing = x[:, SWING].reshape(len(x), 3, -1)
    return Gait(
        curves,
        width,
        *x[:, : HEIGHT + 1].T,
        bob=bob,
        surge=surge,
        drive=cycle.drive,
        swing=swing,
        arm_spread=clearing_spreads(body, curves),
    )  # type: ignore[misc]


def rise_time(duty: Floats) -> Floats:
    """The share of the stance in which the heel rises."""
    return np.interp(duty, *RISE_TIME_BY_DUTY)


class _Cycle:
    """The left leg through one stride at each pace. Arrays are (paces, trials, samples)."""

    def __init__(self, body: Body, curves: GaitCurves, width: Floats) -> None:
        self.soles, self.paces = body.soles, curves.by_pace
        self.thigh, self.shin = float(body.thigh.mean()), float(body.shin.mean())
        self.stride, self.duty, landing = (
            each[:, None, None] for each in (self.paces.stride, self.paces.duty, self.paces.landing)
        )
        self.since = np.arange(SAMPLES) / SAMPLES  # the share of the cycle since landing
        self.progress = np.maximum(self.since - self.duty, 0) / (1 - self.duty)
        self.basis = np.swapaxes(stride.swing_basis(self.progress[:, 0]), 1, 2)
        self.terms = np.swapaxes(harmonics(landing[:, 0] + self.since), 1, 2)
        self.step_terms = self.terms[:, TWICE_AND_FOUR_TIMES]
        self.tolerance = np.where(self.duty < 0.5, RUNNING_SPREAD, 1)

        self.wanted = {name: self._curve(name) for name in ("thigh", "knee", "foot", "bob")}
        self.wanted["foot"] *= min(1, LONGEST_FOOT / max(self.soles.tip.mean(), 1e-3))
        self.is_run = curves.is_run[:, None, None] > 0
        centre, upper_body = running_centre(curves)
        self.drive = centre.real
        self.hips_and_legs = (centre - upper_body)[:, None, TWICE_AND_FOUR_TIMES]
        self.lowest = LOWEST_RUN * body.hip_height * self.is_run
        twist, roll, half = self._curve("pelvis_twist"), self._curve("pelvis_roll"), body.hips[0, 1]
        self.hip_ahead = self.stride * (self.since - self.duty / 2) + half * np.sin(twist)
        self.hip_out = self._curve("sway") + half - width[:, None, None]
        self.hip_up = half * np.sin(roll)
        self.centre_ahead = self.stride * (self.since - self.duty / 2)
        # Weights that give the rate of a curve at phase 0.
        offset = (self.since + landing + 0.5) % 1 - 0.5
        bell = np.exp(-((offset * SAMPLES / RATE_BLUR) ** 2))
        centred = offset - np.sum(offset * bell, -1, keepdims=True) / bell.sum(-1, keepdims=True)
        self.rate_at_start = centred * bell / np.sum(centred**2 * bell, -1, keepdims=True)

    def _curve(self, name: str) -> Floats:
        """One of the gait's curves, by its name in `Pace`, sampled from the landing on."""
        return getattr(self.paces, name)[:, None] @ self.terms

    def first_guess(self) -> tuple[Floats, Floats]:
        """The unknowns' starting values, and the size of a fair change in each."""
        thigh, knee, foot = (self.wanted[name][:, 0] for name in ("thigh", "knee", "foot"))
        drop = self.thigh * np.cos(thigh) + self.shin * np.cos(thigh - knee)
        ankle_under_hips = look_up(self.soles.height, 0, foot) + drop - self.wanted["bob"][:, 0]
        x = np.zeros((len(foot), SWING.start + 3 * len(stride.SHAPERS)))
        for row, duty in enumerate(self.duty.ravel()):
            pitches = np.interp(duty + stride.SHAPERS * (1 - duty), self.since, foot[row])
            lifts = np.sin(np.pi * stride.SHAPERS) * (
                FIRST_WALK_LIFT if duty > 0.5 else FIRST_RUN_LIFT
            )
            x[row, SWING] = np.concatenate([stride.SHAPERS, lifts, pitches])
            x[row, LIFT_PITCH] = np.interp(duty, self.since, foot[row])
            x[row, HEIGHT] = ankle_under_hips[row, self.since < duty].mean() - FIRST_SINK
        x[:, BIAS], x[:, HEEL_TIME], x[:, RISE_POWER] = (
            FIRST_BIAS,
            FIRST_HEEL_TIME,
            FIRST_RISE_POWER,
        )
        x[:, LAND_PITCH], x[:, BOB] = foot[:, 0], self.paces.bob[:, TWICE_AND_FOUR_TIMES]
        swing = np.repeat(SWING_SCALES, len(stride.SHAPERS))
        return x, np.concatenate([STANCE_SCALES, np.full(8, HIPS_SCALE), swing])

    def misfit(self, x: Floats) -> Floats:
        """The residuals of the unknowns `x`, each scaled so that a fair misfit is 1."""
        ahead, height, pitch = self._ankle(x)
        bob, surge = x[..., BOB] @ self.step_terms, x[..., SURGE] @ self.step_terms
        forward = ahead + x[..., BIAS, None] - self.hip_ahead - surge
        down = x[..., HEIGHT, None] + bob + self.hip_up - height
        # The square of the knee's chord. Past full reach it goes negative, and the knee with it.
        bend = (self.thigh + self.shin) ** 2 - forward**2 - down**2 - self.hip_out**2
        bend /= self.thigh * self.shin
        knee = 2 * np.arcsin(np.minimum(bend / (bend**2 + 1e-5) ** 0.25 / 2, 0.99))
        thigh = np.arctan2(forward, down) + knee * self.shin / (self.thigh + self.shin)

        pressed = stride.toes_pressed(self.progress)
        tables = self.soles.stiff_height, self.soles.height
        gap = height - lerp(*(look_up(table, 0, pitch) for table in tables), pressed)  # type: ignore[call-arg]
        reach = ahead - self.centre_ahead - surge
        wobble = knee - self.wanted["knee"]
        wobble = np.roll(wobble, 1, -1) - 2 * wobble + np.roll(wobble, -1, -1)
        # A walker's hips follow the curves, and a runner's whatever makes the whole body ballistic.
        legs = (
            pair_off_hips(LEG, thigh, thigh - knee) @ self.step_terms.swapaxes(1, 2) * 2 / SAMPLES
        )
        hips = (self.hips_and_legs - legs) * self.is_run
        wanted_bob = np.where(self.is_run, hips.imag @ self.step_terms, self.wanted["bob"])
        return np.concatenate(
            [
                (thigh - self.wanted["thigh"]) / (THIGH_SPREAD * self.tolerance),
                (knee - self.wanted["knee"]) / (KNEE_SPREAD * self.tolerance),
                (pitch - self.wanted["foot"]) / (FOOT_SPREAD * self.tolerance),
                (bob - wanted_bob) / np.where(self.is_run, UNPHYSICAL, BOB_SPREAD),
                ((x[..., SURGE] - hips.real) * SURGE_WEIGHTS)
                @ self.step_terms
                / np.where(self.is_run, UNPHYSICAL, SURGE_SPREAD),
                np.minimum(x[..., HEIGHT, None] - self.lowest, 0) / TOO_LOW,
                (x[..., BIAS, None] + PUSHES_AT * self.soles.tip.mean())
                * self.is_run
                / OFF_BALANCE,
                wobble / (WOBBLE * self.tolerance),
                np.minimum(knee - STRAIGHTEST, 0) / TOO_STRAIGHT,
                np.minimum(gap - stride.least_gap(self.progress, self.soles.size), 0) / TOO_LOW,
                np.sum(reach * self.rate_at_start, -1, keepdims=True) / STILL_REACHING,
            ],
            -1,
        )

    def _ankle(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """The ankle's distance ahead of the footstep, its height, and the foot's pitch."""
        # Four more samples give the places and rates at which the swing meets the stances.
        ends = np.array([0, NUDGE, 1 - NUDGE, 1]) + 0 * self.duty
        through = np.concatenate([np.minimum(self.since / self.duty, 1), ends], -1)
        land, lift, heel, power = (
            x[..., k, None] for k in (LAND_PITCH, LIFT_PITCH, HEEL_TIME, RISE_POWER)
        )
        leaving = 1 - (1 - through) / rise_time(self.duty)
        pitch = stride.stance_pitch(through / heel, leaving, land, lift, power)
        rolled = [look_up(table, 0, pitch) for table in (self.soles.ahead, self.soles.height)]
        stance = np.stack([*rolled, pitch])
        landed, after, before, lifted = np.moveaxis(stance[..., SAMPLES:], -1, 0)
        to_rate = ((1 - self.duty) / self.duty / NUDGE)[..., 0]
        lift_rate, land_rate = (lifted - before) * to_rate, (after - landed) * to_rate
        landed = landed + np.multiply.outer([1, 0, 0], self.stride[..., 0])

        way, over, tilt = np.moveaxis(x[..., SWING].reshape(*x.shape[:2], 3, -1), 2, 0)
        along = lerp(lifted[0, ..., None], landed[0, ..., None], way)
        shapers = np.stack([along, over + look_up(self.soles.height, 0, tilt), tilt])
        swing = stride.swing_controls(lifted, lift_rate, shapers, landed, land_rate) @ self.basis
        ahead, height, pitch = np.where(self.progress > 0, swing, stance[..., :SAMPLES])
        return ahead, height, pitch
