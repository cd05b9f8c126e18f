"""Lines the body up with the floor's push, which slants whenever the journey speeds up or turns.

The plan has already put the feet at the foot of that line. The trunk leans along it and the hips
bounce along it. The legs bend to have a push in hand, and the trunk folds with them.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...maths.arrays import Floats
from ...maths.signals import GRID, Spring, clamp, delay, lerp
from ...settings.body import STEADINESS
from ...settings.weight import BALANCE_LEAN, OVERSHOOT, SPINE_LAG
from ..tracks import Angles, PoseLayer, PoseTracks, PoseWindow, Spine
from .pelvis import LOWEST, bounce

TRUNK = Spring(period=6, damping=0.45)
RINGS = 0.6  # the share of the lean that comes through the spring
# The next six are fitted to people who set off, brake, cut and dodge.
PITCHES = 0.95, 1.15  # radians of forward lean for a tilt of 1, walking and running
BANKS = 0.72  # radians of sideways lean, likewise
TRAILS = 0.2  # the tilt by which the trunk hangs back from a sideways speed of 1
FOLDS = 2.4  # radians more of forward lean, for an `exertion` of 1
SINKS = 0.6  # legs, likewise
SITS_UP = 0.6  # the share of that folding which a body that brakes goes without
UPRIGHT = 0.92  # of their standing height: hips that are lower already sink less
PITCH_RANGE = np.radians([24, 58])  # the backward and the forward lean that are approached
HIPS_BACK = 0.2  # legs for each radian of folding, which keeps the weight where it was
# Each segment's share of the lean, from the pelvis to a steady head.
PITCH_SHARES = np.array([0.8, 0.95, 1.1, 0.85, 0.4])
ROLL_SHARES = np.array([1.0, 1.0, 0.9, 0.6, 0.3])
LAGS = np.array([-0.1, 0, 0.1, 0.15, 0.15])  # ticks by which each trails the lean
CHEST = 2  # its place in those
ARMS_FOLLOW = 0.6  # of the chest's lean, in a run. A walker's arms hang


def balance(tracks: PoseTracks, window: PoseWindow) -> PoseTracks:
    """Add the lean to `pelvis`, `spine` and `arms`, and lower `pelvis`."""
    phase, pelvis, exertion = window.phase, tracks.pelvis, window.exertion * tracks.grounded
    braking = np.minimum(np.minimum(window.tilt.real, 0) ** 2 / (exertion + 1e-9), 1)
    fold = FOLDS * exertion * (1 - SITS_UP * braking)
    lean = _lean(window, fold)
    angles, *spine = _bend(window, lean, (pelvis.angles, *tracks.spine))

    over_floor = pelvis.position[2] - window.plan.ground.floor[window.rows]
    headroom = clamp((over_floor / window.body.hip_height - LOWEST) / (UPRIGHT - LOWEST), 0, 1)
    along = window.tilt * bounce(window) * phase.striding**2 * tracks.grounded
    pelvis = pelvis.moved(window.heading, along - HIPS_BACK * fold)
    pelvis = pelvis.at_height(pelvis.position[2] - SINKS * exertion * headroom)
    swing = tracks.arms.swing - ARMS_FOLLOW * phase.running * np.maximum(lean.real, 0)
    return replace(
        tracks,
        pelvis=pelvis._replace(angles=angles),
        spine=Spine(*spine),
        arms=tracks.arms._replace(swing=swing),
    )


def _lean(window: PoseWindow, fold: Floats) -> Floats:
    """(G,) the trunk's lean as the hips face, ahead plus i times left."""
    settings, times = window.settings, window.times
    sprung = window.sprung_tilt(TRUNK, early=TRUNK.lag)  # since a body knows what is coming
    tilt = lerp(window.tilt, sprung, RINGS * settings.at(OVERSHOOT, times))
    sideways = window.plan.journey.velocity[1, window.rows]
    lean = (tilt - 1j * TRAILS * np.tanh(sideways)) * settings.at(BALANCE_LEAN, times)
    # Any rig's trunk is to lean so far, however much of it is pelvis.
    shown = window.body.trunk_shares @ PITCH_SHARES[:3] or 1
    pitch = (lerp(*PITCHES, window.phase.running) * lean.real + fold) / shown
    furthest = np.where(pitch < 0, *PITCH_RANGE)
    return furthest * np.tanh(pitch / furthest) + 1j * BANKS * lean.imag


def _bend(window: PoseWindow, lean: Floats, segments: tuple[Angles, ...]) -> Iterator[Angles]:
    """The segments from the pelvis up, each with its share of the lean, and each a little later."""
    lag, steady = (window.settings.at(each, window.times) for each in (SPINE_LAG, STEADINESS))
    as_chest_faces = lean * np.exp(1j * (window.heading - window.facing))
    for k, (yaw, roll, pitch) in enumerate(segments):
        own = delay(as_chest_faces if k else lean, LAGS[k] * lag)
        pitches, rolls = (
            each[k] if k <= CHEST else lerp(each[CHEST], each[k], steady)
            for each in (PITCH_SHARES, ROLL_SHARES)
        )
        yield Angles(yaw, roll - rolls * own.imag, pitch + pitches * own.real)


BALANCE = PoseLayer(
    balance, lambda shot: float(np.abs(LAGS).max()) * shot.settings.span(SPINE_LAG)[1] + GRID
)
