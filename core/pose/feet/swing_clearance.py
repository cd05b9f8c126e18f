"""Bends each swing, by as little as will do, to clear the ground and the other foot."""

import numpy as np

from ...body.sole import Soles
from ...gait import stride
from ...ground.slopes import rise_along
from ...maths import quaternions as quat
from ...maths.arrays import Bools, Floats, Ints
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footholds import PROBED_WIDTH
from ...plan.footsteps import Plan
from .stances import GroundCache, Stances
from .swings import Swings

CHECKS = np.linspace(0.04, 0.96, 24)  # the shares of each swing at which it is checked
SPACING = 0.05  # between the probes under a swing
FINE_SPACING = 0.015  # between the probes under a swing where the ground has an edge
MAX_PROBES = 400  # in one line
STEP_UP = 0.05  # legs
EDGE = 0.02  # a kink this large between three probes is an edge
SHORT_SWING = 0.2  # legs: a shorter swing is probed along the foot more than along its travel
GAP_SHARE = 0.75  # of the gap that the gait was fitted to, so that a plain stride is left alone
MAX_RAISE, MAX_ASIDE = 0.7, 0.3  # the most legs by which a control point is moved up, and aside
FEET_GAP = 0.012  # legs between the soles as one passes the other
PASSING_WIDTH = 0.9  # the share of the soles' widths that counts as they pass
PASSING_POINTS = 4  # along the swinging sole
PASSING_TAPER = 3  # legs less room that is needed, for each leg beyond the standing foot's ends
# A swing moves aside by at most the gain times its share from the nearer end, to the power.
END_GAIN, END_POWER = 2, 1.5
PASSES = 8  # of mending each swing's worst shortfall
FLAT = 5e-4  # ground this near a plane is that plane
HEMMED_IN = 0.008, 0.06  # how far the ground pushes up a swing's first or last free control point
# For a swing hemmed in at one end: where along the way each free point goes, and how fully.
LEAVING_LATE = np.array([[-0.02, -0.04, 0.26, 0.8, 1], [1, 1, 0.7, 0, 0]])
ARRIVING_EARLY = np.array([[0, 0.5, 1.02, 1.1, 1.01], [0, 0.5, 0.8, 1, 1]])

_AT_CHECKS = stride.swing_basis(CHECKS)
_FREE = _AT_CHECKS[:, 2:-2]
# The least change of the free control points that moves the curve by 1 at each check.
_LEVERS = _FREE / np.sum(_FREE**2, 1, keepdims=True)
_TURNED = smoothstep(CHECKS)


def keep_clear(
    soles: Soles, plan: Plan, stances: Stances, swings: Swings, cache: GroundCache
) -> Floats:
    """The swings' control points, moved to clear the ground and the other foot."""
    controls, walking = swings.controls.copy(), 1 - swings.running
    cluttered = ~_is_open(soles, plan, stances, swings.bow, cache)
    clear = _pass_other_foot(soles, plan, stances, controls)
    higher = _raise_over_ground(soles, plan, stances, clear, cluttered)
    hemmed = smoothstep(higher[:, [0, -1]], *HEMMED_IN) * (walking * cluttered)[:, None]
    if (again := hemmed.any(1)).any():
        # With an edge just beyond one end, the foot travels less there and so need not jump.
        start, end, free = controls[:, :2, :1], controls[:, :2, -1:], controls[:, :2, 2:-2]
        for share, (way, fully) in zip(hemmed.T, (LEAVING_LATE, ARRIVING_EARLY), strict=True):
            free[:] = lerp(free, lerp(start, end, way), share[:, None, None] * fully)
        clear = _pass_other_foot(soles, plan, stances, controls)
        higher[again] = _raise_over_ground(soles, plan, stances, clear, again)[again]
    clear[:, 2, 2:-2] += higher
    return clear


def _is_open(soles: Soles, plan: Plan, stances: Stances, bow: Floats, cache: GroundCache) -> Bools:
    """(steps,) whether there is nothing under each swing but the plane that it leaves from."""
    rows, bows, known = stances.rows.tolist(), bow.tolist(), cache.open_swings
    swinging = np.flatnonzero(stances.following != np.arange(len(rows))).tolist()
    new = [e for e in swinging if rows[e] not in known or known[rows[e]][0] != bows[e]]
    is_open = np.ones(len(rows), bool)
    # Ground that moves is looked at as each foot leaves. All else is looked at in one go.
    batches = [new] if new else []
    if stances.space:
        batches = [[step] for step in new if not _is_unsteady(stances, step)]
        # A step up onto it has an edge to clear, wherever that has got to.
        is_open = stances.position[stances.following, 2] < stances.position[:, 2] + STEP_UP
    for steps in map(np.array, batches):
        is_open[steps] = _finds_only_plane(soles, plan, stances, steps, bow[steps])
    known.update((rows[step], (bows[step], bool(is_open[step]))) for step in new)
    is_open[swinging] = [known[rows[step]][1] for step in swinging]
    return is_open


def _finds_only_plane(
    soles: Soles, plan: Plan, stances: Stances, steps: Ints, bow: Floats
) -> Bools:
    """Whether a line of probes under each of these swings finds only its plane."""
    following, places, heights = stances.following[steps], stances.place, stances.position[:, 2]
    chord, slope, lift = (
        places[following] - places[steps],
        stances.slope[steps],
        stances.lift[steps],
    )
    counts = np.minimum((np.abs(chord) / SPACING).astype(int) + 2, MAX_PROBES)
    firsts, own = np.cumsum(counts) - counts, np.repeat(np.arange(len(steps)), counts)
    way = (np.arange(len(own)) - firsts[own]) / (counts - 1)[own]
    middle = soles.tip[0] / 2 * np.exp(1j * stances.yaw[steps])
    line = middle[own] + chord[own] * way + bow[own] * (4 * way * (1 - way))
    plane = heights[steps][own] + rise_along(slope[own], line)
    reach = plan.journey.at(plan.ground.max_step, lift)[own]
    found = plan.ground.at(lift[0]).heights(places[steps][own] + line, plane, reach)
    end = heights[following] - heights[steps] - rise_along(slope, chord)
    level = np.maximum(np.abs(end), np.abs(stances.slope[following] - slope)) <= FLAT
    return level & ~np.logical_or.reduceat(np.abs(found - plane) > FLAT, firsts)


def _is_unsteady(stances: Stances, step: int) -> bool:
    """Whether the ground under a swing moves in the plan's space, so that one look will not do."""
    space, ends = stances.space, [step, stances.following[step]]
    assert space
    supports = [stances.supports[end] for end in ends]
    leaves, lands = (space.visit_to(each.platform, each.seen) for each in supports)
    if leaves and leaves is lands:
        return False
    during = np.array([stances.lift[step], stances.land[ends[1]]])
    for support, position in zip(supports, stances.position[ends], strict=True):
        shift, turn = space.drift(support.platform, support.seen, during, position)
        if np.abs(quat.rotate(turn, position) + shift - position).max() > FLAT:
            return True
    return False


def _raise_over_ground(
    soles: Soles, plan: Plan, stances: Stances, controls: Floats, cluttered: Bools
) -> Floats:
    """(steps, shapers) how much higher the free control points must be."""
    side, following = stances.side[:, None], stances.following
    x, y, z, pitch = (controls @ _AT_CHECKS.T).swapaxes(0, 1)
    slope = _between(stances.slope, following)[..., None]
    forward = np.exp(1j * _between(stances.yaw, following))[..., None]
    # The sole from the side, as complex numbers: ahead of the ankle and above it.
    bend = stances.toe_bend(soles, np.arange(len(side))[:, None], pitch, CHECKS)
    foot, toes = np.moveaxis(soles.profile[side], 2, 0)
    tilted = np.exp(1j * (pitch[..., None] + np.arctan(rise_along(slope, forward))))
    sole = (foot + toes * np.exp(1j * bend)[..., None]) * tilted
    across = rise_along(slope, 1j * forward)
    places = (x + 1j * y)[..., None] + (sole.real - 1j * sole.imag * across) * forward
    heights = z[..., None] + sole.imag / np.hypot(1, across)

    under = stances.position[:, 2, None, None] + rise_along(
        slope, places - stances.place[:, None, None]
    )
    for step in np.flatnonzero(cluttered).tolist():
        under[step] = _ground_under(soles, plan, stances, step, places[step])
    shortfall = (under - heights).max(2) + GAP_SHARE * stride.least_gap(CHECKS, soles.size)
    return _least_push(shortfall, MAX_RAISE)


def _pass_other_foot(soles: Soles, plan: Plan, stances: Stances, controls: Floats) -> Floats:
    """The control points, with the free ones moved outwards as far as they must be."""
    duration = stances.swing_time
    steps, own = plan.steps, 1 - 2 * stances.side[:, None]
    middle = stances.lift + duration / 2
    last = np.maximum(np.searchsorted(steps.land, middle) - 1, 1)
    other = np.where(steps.side[last] == stances.side, last - 1, last)
    standing = steps.lift[other, None] > stances.lift[:, None] + duration[:, None] * CHECKS

    # As the standing foot sees it: ahead of its ankle, and out towards the swinging foot's side.
    x, y, _, pitch = (controls @ _AT_CHECKS.T).swapaxes(0, 1)
    along = np.linspace(soles.heel.mean(), soles.tip.mean(), PASSING_POINTS)
    forward = np.exp(1j * _between(stances.yaw, stances.following))
    sole = (x + 1j * y)[..., None] + along * np.cos(pitch)[..., None] * forward[..., None]
    frame = np.exp(1j * steps.yaw[other, None])
    sole = (sole - steps.place[other, None, None]) / frame[..., None]
    past = np.maximum(soles.heel.mean() - sole.real, sole.real - soles.tip.mean())
    room = soles.half_width.sum() * PASSING_WIDTH + FEET_GAP
    shortfall = (room - sole.imag * own[..., None] - PASSING_TAPER * np.maximum(past, 0)).max(2)
    # Where the footsteps themselves are close, the swing cannot mend it at its very ends.
    shortfall = np.minimum(shortfall, END_GAIN * np.minimum(CHECKS, 1 - CHECKS) ** END_POWER)
    beside = standing & (steps.side[other] != stances.side)[:, None]
    aside = _least_push(np.where(beside, shortfall, -1), MAX_ASIDE) * 1j * frame * own
    moved = controls.copy()
    moved[:, :2, 2:-2] += np.stack([aside.real, aside.imag], 1)
    return moved


def _between(values: Floats, following: Floats) -> Floats:
    """(steps, checks) a value of the stances, eased from each stance to the next over its swing."""
    return lerp(values[:, None], values[following, None], _TURNED)


def _least_push(shortfall: Floats, limit: float) -> Floats:
    """(steps, shapers) the small moves of the free control points that make up these shortfalls.

    The worst shortfall of each swing is mended again and again, and then whatever is left at once.
    """
    push, rows = np.zeros((len(shortfall), _FREE.shape[1])), np.arange(len(shortfall))
    for _ in range(PASSES):
        left = shortfall - push @ _FREE.T
        if left.max() <= 0:
            break
        # A shortfall in the middle is cheap to mend, and may mend one at an end with it.
        worst = (left * _FREE.sum(1)).argmax(1)
        push += np.maximum(left[rows, worst], 0)[:, None] * _LEVERS[worst]
    left = np.maximum(shortfall - push @ _FREE.T, 0)
    return clamp(push + (left[..., None] * _LEVERS).max(1), 0, limit)


def _ground_under(soles: Soles, plan: Plan, stances: Stances, step: int, places: Floats) -> Floats:
    """The ground's height at places along one swing, from a line of probes along it."""
    following = stances.following[step]
    start, end = stances.position[[step, following]].tolist()
    origin, chord = complex(*start[:2]), complex(*end[:2]) - complex(*start[:2])
    # A short swing covers no more ground than the sole's own length.
    forward = np.exp(1j * stances.yaw[step])
    direction = chord + forward * (SHORT_SWING if (chord / forward).real >= 0 else -SHORT_SWING)
    direction /= abs(direction)
    offsets = (places - origin) / direction
    along, span = offsets.real, max((chord / direction).real, 1e-6)
    beside = offsets.imag.mean(1)
    order = np.argsort(along.mean(1))
    reach = (
        float(plan.journey.at(plan.ground.max_step, stances.lift[step]))
        + abs(end[2] - start[2]) / 2
    )
    slope = (stances.slope[step] + stances.slope[following]) / 2
    tilt = rise_along(slope, 1j * direction)

    def probed(spacing: float, rails: Floats) -> tuple[Floats, Floats]:
        """Distances along the swing, and the highest ground at each on these lines of probes."""
        count = min(int(np.ptp(along) / spacing) + 2, MAX_PROBES)
        line = np.linspace(along.min(), along.max(), count)
        across = np.interp(line, along.mean(1)[order], beside[order]) + rails[:, None]
        near = lerp(start[2], end[2], clamp(line / span, 0, 1))
        found = plan.ground.at(stances.lift[step]).heights(
            origin + (line + 1j * across) * direction, near, reach
        )
        highest = np.fmax.reduce(found - tilt * across)
        return line, np.where(np.isnan(highest), near, highest)

    line, heights = probed(SPACING, np.zeros(1))
    if np.abs(np.diff(heights, 2)).max(initial=0) > EDGE:
        rails = soles.half_width[0] * np.array([-PROBED_WIDTH, PROBED_WIDTH])
        line, heights = probed(FINE_SPACING, rails)
        # An edge could pass between two checks, so each answers for half way to the next.
        blur = FINE_SPACING + np.abs(np.gradient(along, axis=0)) / 2
        under = np.max([np.interp(along + k * blur, line, heights) for k in (-1, 0, 1)], 0)
        return under + tilt * offsets.imag
    return np.interp(along, line, heights) + tilt * offsets.imag
