"""Takes the whole body through each jump of the plan: wind-up, flight and landing."""

from dataclasses import dataclass, replace

import numpy as np

from ...body.sole import Soles, look_up
from ...gait import stride
from ...maths.arrays import SIDES, Bools, Floats
from ...maths.signals import (
    GRID,
    Spring,
    clamp,
    lerp,
    sample_spline,
    smoothstep,
)
from ...plan.footsteps import Plan
from ...plan.jump_arc import TAKE_OFF, TOUCH_DOWN, JumpArc
from ...settings.crouch_and_jump import TUCK
from ...settings.weight import LOOSE_ARMS, SPINE_LAG, UNEVENNESS
from ..feet.goals import Feet, FootGoals, along_swings
from ..feet.stances import Stances
from ..feet.swings import ARCH, shape_swings
from ..tracks import (
    Angles,
    PoseLayer,
    PoseTracks,
    PoseWindow,
)
from .pelvis import LEANS_WITH_TRUNK, SITS_BACK

DOUBLES_OVER, LEANS_ALOFT = np.radians([46, 5])  # the lean at the bottom of a deep jump, and aloft
SPREAD_ALOFT, ELBOW_ALOFT = np.radians([18, 45])
# The ankle takes up the hips' speed, so that the knee can come to rest as the foot leaves, and can
# start from rest as it lands. The heel rises and sinks in the time that the hips go these legs.
SPRINGS_OVER, FLATTENS_OVER = 0.225, 0.19
SPRING_POWER = 1.9  # the `rise_power` of a foot that pushes off
SLOWEST = 0.45  # a slower launch or impact is timed as if it were this fast
FOLLOWS_THROUGH = np.radians(-14)  # the most that a foot points further once it has left
SPINE, ARMS = Spring(3.4, 0.45), Spring(2.6, 0.35)
RINGS = 0.6  # the share of the trunk's and the arms' motion that comes through those
# How far the left side of a jump from both feet goes beyond the right, as shares and in legs.
UNEVEN_THROW, UNEVEN_TUCK, UNEVEN_SPLIT = 0.12, 0.2, 0.07
UNEVEN_TWIST = np.radians(6)
LEAVES_IN, ARRIVES_IN = 0.32, 0.045  # ticks in which a foot takes up the flight, and ends it
GIVES = 0.5  # of the rate at which the landing bends a leg, that it has as it lands
SKIMS = 0.08  # legs: the nearest that a flying foot comes to the floor in mid-swing
SKIM_SHARPNESS = 4  # how abruptly it is then kept from going lower

# The rows of the tables below: a foot that goes with the other, one that leads, one that trails.
TOGETHER, LEADING, TRAILING = range(3)
# For each free control point of the swing: its share of the way, and of the tuck.
FLYING_WAY = np.array(
    [[0, 0.15, 0.6, 1, 1], [0.15, 0.65, 1.05, 1.15, 1.03], [-0.03, -0.05, 0.3, 0.8, 0.98]]
)
FLYING_ARCH = np.array(
    [[0, 0.6, 1.2, 0.6, 0.15], [0.35, 1.1, 1.1, 0.5, 0.09], [0.15, 0.9, 1.25, 0.8, 0.3]]
)
SPLIT = np.array([0.08, 0.36, -0.18])  # legs by which it is further ahead in mid-air
TUCKS = 0.06  # legs by which the foot is drawn up, for the square of the ticks in the air
MIN_TUCK, MAX_TUCK = np.array([0.05, 0.25, 0.25]), 0.36
TUCK_LIMITS = 0.04, 1.4 * MAX_TUCK  # whatever the Tuck slider says
NO_SPLIT_UP = 0.1, 0.5  # legs of climb over which the split fades, lest a foot kick the ledge
FLYING_PITCH = np.radians(-28)


def jump(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Hand the hips over from the stride to the plan's `jump_arc`. Trunk, arms and feet join in."""
    arc, rows, heading = window.plan.jump_arc, window.rows, window.heading
    assert arc
    share, bend, aloft = arc.share[rows], arc.bend[rows], arc.aloft[rows]
    stoop = DOUBLES_OVER * bend + LEANS_ALOFT * aloft
    settings, times = window.settings, window.times
    # The chest and the arms go on after the hips have stopped, and come back a little too far.
    late = window.sprung(arc.bend, SPINE, early=SPINE.lag / 2) - bend
    late *= DOUBLES_OVER * np.tanh(RINGS * settings.at(SPINE_LAG, times))
    throw, uneven = arc.throw[:, rows], settings.at(UNEVENNESS, times)
    flung = np.array([window.sprung(each, ARMS, early=ARMS.lag) for each in arc.throw])
    throw = lerp(throw, flung, np.tanh(RINGS * settings.at(LOOSE_ARMS, times)))
    throw = throw * (1 + UNEVEN_THROW * SIDES * np.minimum(uneven, 1))

    pelvis, (x, y) = tracks.pelvis, tracks.pelvis.position[:2] - window.plan.journey.path[:2, rows]
    surge = x * np.cos(heading) + y * np.sin(heading)
    back = surge * share + SITS_BACK * bend * (1 - window.phase.striding)
    height = lerp(pelvis.position[2], arc.height[rows], share)
    yaw, roll, pitch = pelvis.angles
    angles = Angles(yaw, roll * (1 - share), pitch + LEANS_WITH_TRUNK * stoop)

    arms = tracks.arms
    return replace(
        tracks,
        feet=_jump_feet(tracks.feet, window, arc),
        grounded=tracks.grounded * (1 - share),
        lean=tracks.lean._replace(
            yaw=-UNEVEN_TWIST * uneven * aloft, pitch=tracks.lean.pitch + stoop + late
        ),
        pelvis=pelvis.moved(heading, -back).at_height(height)._replace(angles=angles),
        arms=arms._replace(
            swing=arms.swing + throw,
            spread=arms.spread + SPREAD_ALOFT * np.maximum(aloft, bend / 2),
            elbow=np.maximum(arms.elbow, lerp(arms.elbow, ELBOW_ALOFT, share)),
        ),
    )


def _jump_feet(goals: FootGoals, window: PoseWindow, arc: JumpArc) -> FootGoals:
    """Feet that leave and land on their toes, and hang from the hips in between."""
    plan, stances = window.plan, _on_toes(goals.stances, window.plan, goals.soles)
    flight = plan.steps.flight[stances.rows]
    flies = flight >= 0
    swings = shape_swings(window.body, window.gait, plan, stances, window.settings)
    pitch = swings.controls[:, 3]
    pitch[:, [1, -2]] = np.maximum(pitch[:, [1, -2]], pitch[:, [0, -1]] + FOLLOWS_THROUGH)
    pitch[:, 2:-2] = lerp(
        lerp(pitch[:, 1:2], pitch[:, -2:-1], stride.SHAPERS), FLYING_PITCH, ARCH**2
    )
    controls = np.where(flies[:, None, None], swings.controls, goals.swings)
    hips = np.array([*plan.journey.path[:2], arc.height])
    edit = _Flying(
        goals.soles,
        stances,
        flies,
        np.array([(each.start + each.end) / 2 for each in plan.ground.flights])[flight],
        _from_hips(window, stances, swings.controls, hips),
        plan.journey.times,
        hips,
        arc.floor,
    )
    return replace(goals, stances=stances, swings=controls).edited(edit)


def _on_toes(stances: Stances, plan: Plan, soles: Soles) -> Stances:
    pushes, alights = plan.steps.pushes[stances.rows], plan.steps.from_flight[stances.rows]
    assert plan.jump_arc
    half, height = (stances.lift - stances.land) / 2, plan.jump_arc.height
    aloft = np.array([stances.lift, stances.land - GRID])
    climbs = (plan.journey.at(height, aloft + GRID) - plan.journey.at(height, aloft)) / GRID
    launch, impact = np.maximum(np.abs(climbs), SLOWEST)
    return replace(
        stances,
        land_pitch=np.where(alights, TOUCH_DOWN / soles.leverage, stances.land_pitch),
        lift_pitch=np.where(pushes, TAKE_OFF / soles.leverage, stances.lift_pitch),
        heel_time=np.where(alights, np.minimum(FLATTENS_OVER / impact, half), stances.heel_time),
        rise_time=np.where(pushes, np.minimum(SPRINGS_OVER / launch, half), stances.rise_time),
        rise_power=np.where(pushes, SPRING_POWER, stances.rise_power),
    )


def _from_hips(window: PoseWindow, stances: Stances, swings: Floats, hips: Floats) -> Floats:
    """(steps, 3, controls) the spline of each flying ankle, measured from the hips."""
    plan, rows = window.plan, stances.rows
    lifted, landed = swings[:, :3, 0], swings[:, :3, -1]
    leaves = lifted - plan.journey.at(hips, stances.lift).T
    lands = landed - plan.journey.at(hips, stances.land[stances.following]).T
    pushes, alights = plan.steps.pushes[rows], plan.steps.from_flight[rows[stances.following]]
    kind = np.where(pushes & alights, TOGETHER, np.where(pushes, TRAILING, LEADING))
    shapers = lerp(leaves[..., None], lands[..., None], FLYING_WAY[kind, None])

    uneven = (
        (kind == TOGETHER) * SIDES[stances.side, 0] * window.settings.at(UNEVENNESS, stances.lift)
    )
    split = (SPLIT[kind] + UNEVEN_SPLIT * uneven) * (
        1 - plan.journey.at(plan.cadence.running, stances.lift) / 2
    )
    split *= 1 - smoothstep(landed[:, 2] - lifted[:, 2], *NO_SPLIT_UP)
    ahead = np.array([np.cos(stances.yaw), np.sin(stances.yaw)]).T[..., None]
    shapers[:, :2] += ahead * split[:, None, None] * ARCH
    duration = np.array([each.duration for each in plan.ground.flights])[plan.steps.flight[rows]]
    tuck = clamp(TUCKS * duration**2, MIN_TUCK[kind], MAX_TUCK)
    tuck = clamp(
        tuck * window.settings.at(TUCK, stances.lift) * (1 + UNEVEN_TUCK * uneven), *TUCK_LIMITS
    )
    shapers[:, 2] += tuck[:, None] * FLYING_ARCH[kind]
    land = stances.land[stances.following]
    falling = (plan.journey.at(hips, land) - plan.journey.at(hips, land - GRID)).T / GRID
    giving = GIVES * (stride.landing_rate(swings[:, :3]) - falling * stances.swing_time[:, None])
    return stride.swing_controls(leaves, 0 * leaves, shapers, lands, giving)


@dataclass(frozen=True)
class _Flying:
    """A `FootEdit` that carries each foot with the hips while it is in a flight."""

    soles: Soles
    stances: Stances
    flies: Bools  # (steps,) the swing after it is part of a flight
    middle: Floats  # (steps,) the time half way through that flight
    from_hips: Floats  # (steps, 3, controls)
    times: Floats  # of the whole plan's grid, which the last two are on
    hips: Floats
    floor: Floats  # that no foot goes below

    def __call__(self, feet: Feet, times: Floats) -> Feet:
        soles, stances, step, swing = self.soles, self.stances, feet.step, feet.swing
        following, flies, airborne = stances.following[step], self.flies[step], swing > 0
        hanging = smoothstep(times - stances.lift[step], 0, LEAVES_IN) * flies
        hanging *= smoothstep(stances.land[following] - times, 0, ARRIVES_IN)
        stiff, bent = (
            look_up(table, stances.side[step], feet.pitch)
            for table in (soles.stiff_height, soles.height)
        )
        over_sole = lerp(stiff, bent, stride.toes_pressed(swing))

        carried = np.tile(sample_spline(self.hips, self.times[0], times).T, (2, 1, 1))
        carried[airborne] += along_swings(self.from_hips, step[airborne], swing[airborne])
        lowest = np.interp(times, self.times, self.floor) + over_sole
        gap = SKIMS * 4 * swing * (1 - swing) + 1e-9
        spare = SKIM_SHARPNESS * ((carried[..., 2] - lowest) / gap - 1)
        carried[..., 2] = lowest + gap * (1 + np.logaddexp(0, spare) / SKIM_SHARPNESS)

        ankle, nearer = feet.ankle.copy(), np.where(swing < 0.5, step, following)
        touching = stances.position[nearer, 2] + over_sole * (stances.slope[nearer] == 0)
        ankle[..., 2] = np.where(hanging > 0, np.maximum(ankle[..., 2], touching), ankle[..., 2])
        floor = stances.position[np.where(times > self.middle[step], following, step), 2]
        return replace(
            feet,
            ankle=lerp(ankle, carried, hanging[..., None]),
            floor=np.where(flies, floor, feet.floor),
            hanging=hanging,
        )


JUMP = PoseLayer(jump, needed=lambda shot: shot.plan.jump_arc)
