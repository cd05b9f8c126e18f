"""Where each foot belongs at each moment of the journey."""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..gait.calibration import Gait
from ..journey.trace import Journey
from ..maths.arrays import SIDES, Floats
from ..maths.signals import GRID, clamp, delay, envelope, lerp, smoothstep
from ..settings import Settings
from ..settings.steps import FORWARD_BIAS, LEG_STEP_LENGTH, LEG_TOE_OUT, STEP_WIDTH, TOE_OUT
from ..settings.weight import BRACE
from .cadence import Cadence

STANDING_BIAS = -0.035  # people stand with the ankles a little behind the hips
# Of the forward bias, walking and running: a foot that lands on its toes cannot reach as far.
BACKWARD_BIAS = 0.4, 0.6
BRACES = 0.9  # legs by which the feet land against the journey's `tilt`, for each unit of it
WIDE_BASE_BY_STRIDE = (0.8, 2.2), (0.5, 0.15)  # more width for each unit of sideways `tilt`
GENTLE = 0.02, 0.25  # the forward `tilt` over which a foot must move in order to give it
USUAL_WIDTH = 0.1  # legs from the midline to a standing foot
UNDER_WAY = 2  # ticks either way over which travel counts towards `_while_under_way`
MAX_BIAS = 0.24  # the most legs by which the settings move one foot ahead or behind
MAX_UNEVEN = 1.7  # the length of stride beyond which the steps grow no more unequal
TOE_OUT_RANGE = np.radians([-25, 60])
OBLIQUE_ROOM = 0.1  # more width for feet that pass each other askew
OBLIQUE_MIN_STRIDE = 0.5  # legs: a shorter stride takes only a part of `OBLIQUE_ROOM`
TURNING_ROOM = 0.1  # more width for each radian turned in a stride
RUNNER_CLOSES = 0.6  # the share of all that room that is not needed by feet that pass in the air
WIDTH_EASE = 1  # ticks either way over which the feet move apart to make room


@dataclass(frozen=True)
class FootTargets:
    """Where each foot would stand, and which way it would point, on the journey's grid."""

    place: Floats  # (2, G) x + iy
    yaw: Floats  # (2, G)
    width: Floats  # (G,) from the midline to each foot
    straddle: Floats  # (G,) how much of that is the body's own, beyond a person's


def find_foot_targets(
    body: Body, gait: Gait, journey: Journey, cadence: Cadence, settings: Settings
) -> FootTargets:
    """Where each foot belongs if it is in mid-stance at each sample, whatever the ground there."""
    mix = gait.curves.mix(cadence.stride, cadence.running)
    turn = np.exp(1j * journey.heading)
    tilt = journey.tilt / turn
    forward, sideways = journey.velocity / cadence.rate
    striding = np.minimum(np.abs(forward) / gait.curves.slowest.stride, 1)
    standing = max(body.hip_half_width, gait.width[0])
    width = lerp(standing, mix @ gait.width, smoothstep(striding))
    width *= settings.at(STEP_WIDTH, journey.times)
    straddle = np.maximum(width - USUAL_WIDTH, 0)
    # In a sidestep the feet close by half a stride, so their targets open by as much.
    oblique = np.abs(sideways) / np.maximum(cadence.stride, OBLIQUE_MIN_STRIDE) * striding
    turned = np.abs(journey.turning) / cadence.rate * (1 - smoothstep(striding))
    turning = TURNING_ROOM * np.minimum(turned, 1) * body.soles.size / 2
    rooms = np.array([cadence.sidestep / 4 + OBLIQUE_ROOM * oblique, turning])
    opening, turning = envelope(rooms, WIDTH_EASE) * (1 - RUNNER_CLOSES * cadence.running)
    width += turning
    # Pushed sideways, a body keeps one foot under it and drives with the other.
    wide = np.interp(np.abs(forward), *WIDE_BASE_BY_STRIDE) * settings.at(BRACE, journey.times)
    opening += wide * np.abs(tilt.imag)
    backward = lerp(*BACKWARD_BIAS, cadence.running)
    ahead = lerp(STANDING_BIAS, mix @ gait.bias * np.where(forward < 0, backward, 1), striding)
    lengths = settings.both(LEG_STEP_LENGTH, journey.times)
    uneven = (lengths / lengths.sum(0) - 0.5) * clamp(forward, -MAX_UNEVEN, MAX_UNEVEN) / 2
    shift = clamp(uneven + settings.at(FORWARD_BIAS, journey.times), -MAX_BIAS, MAX_BIAS)
    ahead = ahead + shift * cadence.slack
    # A gentle change of speed only moves the push along the sole.
    brace = lerp(1j * tilt.imag, tilt, smoothstep(np.abs(tilt.real), *GENTLE))
    brace *= -BRACES * settings.at(BRACE, journey.times) * turn
    place = journey.path[0] + 1j * journey.path[1] + (ahead + 1j * SIDES * width) * turn
    place += _while_under_way(journey, brace + 1j * SIDES * opening * turn)
    toe_out = settings.at(TOE_OUT, journey.times) + settings.both(LEG_TOE_OUT, journey.times)
    toe_out = clamp(toe_out, *TOE_OUT_RANGE) * (1 - cadence.running / 2)
    return FootTargets(place, journey.heading + SIDES * toe_out, width + opening, straddle)


def _while_under_way(journey: Journey, shifts: Floats) -> Floats:
    """Shifts of the feet's targets, cut down to how far the body has just gone and is yet to go.

    So a body that sets off falls away from its feet, which do not step back for it, and one that
    stops comes to rest over them.
    """
    travelled = np.cumsum(journey.speed) * GRID
    gone, to_go = (np.abs(delay(travelled, way * UNDER_WAY) - travelled) for way in (1, -1))
    return shifts * np.minimum(np.minimum(gone, to_go) / (np.abs(shifts) + 1e-9), 1)
