"""Records a take: the character is steered from the current frame on, in a copy of its action."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...core.body.units import place_body
from ...core.clips.reduction import needed_keys, slopes_of
from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import compose, decompose, transform_points, twist_about_up
from ...core.paths import keyboard
from ..actions import bake_state
from ..actions.curves import playing, transform_curves
from ..actions.keys import channelbag_of, new_action, rewrite_curve, write_keys
from ..blender.fcurves import TRANSFORMS, animated_channels, driven_channels, rotation_property
from ..blender.jobs import finish
from ..blender.rollback import Rollback
from ..blender.stored import stored
from ..motion.plan_cache import PlanCache
from ..reading.motion_sources import constraints_of, path_constraint_of, rides_parent, turns
from ..reading.sampling import sample
from .assign import check_movable
from .chase_camera import facing_of

HELD_FOR = 60  # ticks for which the keyboard's held keys are taken to stay held
TOLERANCE = 0.001  # legs, or radians, by which the kept keys may miss the take
ROTATION_WEIGHT = 2  # radians of turn for each unit of a quaternion's channel, roughly
SPARE_FRAMES = 3  # frames kept beyond the stop, so that the curves end level
NO_SPEED = 1e-6  # legs a tick, below which the take does not back up or sidestep


@dataclass(frozen=True)
class _Start:
    """The character's state on the first frame of a take, and its motion up to then."""

    past: Floats  # (frames, 4, 4) its transform in its parent's space, up to and with that frame
    parent: Floats  # (4, 4) from its parent's space to the world
    world: Floats  # (4, 4) its matrix
    origin: Floats  # (3,) the point of the world that it turns about
    facing: float  # radians
    leg: float  # the length of a leg in its parent's space
    rates: Floats  # (1, 3) as `keyboard.rates_for` gives them


class DriveRecording:
    """A take in progress, which is written as keys while the user steers.

    Until it is kept, the keys after the current frame are a guess, and are rewritten.
    """

    def __init__(self, obj: Object, scene: Scene, plan_cache: PlanCache) -> None:
        check_movable(obj, scene)
        _check_drivable(obj)
        self._obj, self._units = obj, plan_cache.units
        self.first = max(scene.frame_current, self._units.walk_start)
        self._step = float(self._units.times(np.array(self._units.walk_start + 1)))
        self._start = _read_start(obj, scene, plan_cache, self.first, self._step)
        self._rates = self._start.rates  # (T, 3), a row for each frame from the first
        self._held: frozenset[str] | None = None
        self._keyed_to = self.first
        self._source, self._rollback = playing(obj), Rollback()
        for name in ("location", rotation_property(obj.rotation_mode)):
            self._rollback.callback(setattr, obj, name, tuple(getattr(obj, name)))
        self.action = new_action(f"{obj.name}_Take", obj.name, self._source)
        self._rollback.callback(bpy.data.actions.remove, self.action)
        self._rollback.assign(obj, self.action, self.action.slots[0])
        # A take that only backs up or sidesteps never turns, and yet its keys are its facing.
        if was_automatic := stored(obj).facing == "AUTO":
            self._rollback.set(stored(obj), "facing", "OBJECT")
        self._was_automatic = was_automatic
        finish(write_keys(self.action, dict.fromkeys(self._curves(), np.zeros((1, 2), np.float32))))
        self.steer(self.first, ())

    def steer(self, frame: int, held: Collection[str]) -> None:
        """Record that these keyboard keys are held from this frame on."""
        ahead = self._units.frames(HELD_FOR)
        if frozenset(held) != self._held or frame + ahead // 2 > self._keyed_to:
            self._held, self._keyed_to = frozenset(held), frame + ahead
            self._extend_rates(frame, held, ahead)
            curves = channelbag_of(self.action).fcurves
            for (path, index), values in self._curves().items():
                rewrite_curve(curves.find(path, index=index), self._units.walk_start, values)
            self._tag()

    def keep(self, frame: int) -> int:
        """End the take with a stop after this frame, reduce its keys, and return its last frame."""
        self._extend_rates(
            frame, (), self._units.frames(keyboard.ticks_to_stop(self._rates)) + SPARE_FRAMES
        )
        curves = self._curves()
        table = np.column_stack(list(curves.values()))
        last_change = np.flatnonzero(np.append(True, np.diff(table, axis=0).any(1)))[-1]
        table = table[: last_change + SPARE_FRAMES]
        is_location = np.arange(len(curves)) < 3
        weighted = table * np.where(is_location, 1 / self._start.leg, ROTATION_WEIGHT)
        rows, slopes = needed_keys(weighted, slopes_of(weighted), TOLERANCE), slopes_of(table)
        frames = self._units.walk_start + rows
        keys = {
            channel: np.column_stack([frames, table[rows, k], slopes[rows, k]]).astype(np.float32)
            for k, channel in enumerate(curves)
        }
        finish(write_keys(self.action, keys))
        self._tag()
        bake_state.protect_action(self._source and self._source[0])
        self._rollback.pop_all()
        forward, sideways, _ = self._rates.T
        goes_ahead = forward.min() > -NO_SPEED and np.abs(sideways).max() < NO_SPEED
        if self._was_automatic and (turns(self._obj) or goes_ahead):
            stored(self._obj).facing = "AUTO"
        return int(frames[-1])

    def discard(self) -> None:
        """Remove the take's action, and give the character back what it had."""
        self._rollback.close()

    def _tag(self) -> None:
        self.action.update_tag()
        self._obj.update_tag(refresh={"TIME"})

    def _extend_rates(self, frame: int, held: Collection[str], count: int) -> None:
        """Keep the rates up to this frame, and follow them with `count` frames of these keys."""
        drive, units = stored(self._obj).drive, self._units
        walk, run = units.speed(np.array([drive.speed, drive.run_speed]))
        known = max(frame - self.first, 0) + 1
        past = self._rates.take(np.arange(known), 0, mode="clip")
        self._rates = np.vstack([past, np.tile(keyboard.rates_for(held, walk, run), (count, 1))])

    def _curves(self) -> dict[Any, Floats]:
        """The object's location and rotation curves, from its Start Frame to the take's end."""
        obj, start = self._obj, self._start
        gone, turned = keyboard.steer(self._rates, start.facing, self._step)
        offsets = np.column_stack([gone.real, gone.imag, 0 * turned]) * self._units.leg
        world = _turned(start.origin[None], turned, start.origin + offsets) @ start.world
        basis = np.concatenate([start.past[:-1], np.linalg.solve(start.parent, world)])
        location, rotation, _ = decompose(basis)
        if (mode := obj.rotation_mode) != "AXIS_ANGLE":
            delta = np.array([getattr(obj, f"delta_{rotation_property(mode)}")])
            rotation = quat.multiply(quat.inverse(quat.from_channels(delta, mode)), rotation)
        return transform_curves(obj, location - np.array(obj.delta_location), rotation)


def _read_start(
    obj: Object, scene: Scene, plan_cache: PlanCache, first: int, step: float
) -> _Start:
    """Read the character's transform up to the `first` frame, and how fast it is moving there.

    Where it faced its travel, that facing goes into the transform. `step` is a frame in ticks.
    """
    units = plan_cache.units
    frames = range(units.walk_start, first + 2)
    plan_cache.sample_through(frames[-1])
    rows = np.arange(len(frames))
    carried, world = plan_cache.samples.matrices[rows].swapaxes(0, 1)
    placed = place_body(plan_cache.model.body, units, rows + frames.start, carried)
    facing = own = twist_about_up(placed.rotation)
    if plan_cache.options.face_travel:
        shots = plan_cache.plans_over(rows)
        parts = (facing_of(plan, placed.times[at]) for plan, at in shots)
        facing = np.unwrap(np.concatenate(list(parts)))
    origin = placed.origin * units.leg
    world = _turned(origin, facing - own, origin) @ world
    parent = np.tile(np.eye(4), (len(frames), 1, 1))
    if obj.parent:
        parent = sample(obj.parent, "", scene, frames, ()).matrices[:, 0]
        parent = parent @ np.array(obj.matrix_parent_inverse)
    start_parent, start_world, start_origin = parent[-2], world[-2], origin[-2]
    start_facing = float(facing[-2])
    # A parent that moves goes on carrying the character, so only its own motion is taken up.
    change = start_parent @ np.linalg.solve(parent[-1], world[-1]) @ np.linalg.inv(start_world)
    east, north, _ = transform_points(change, start_origin) - start_origin
    gone = (east + 1j * north) * np.exp(-1j * start_facing) / units.leg
    rates = np.array([[gone.real, gone.imag, np.arctan2(change[1, 0], change[0, 0])]])
    return _Start(
        past=np.linalg.solve(parent, world)[:-1],
        parent=start_parent,
        world=start_world,
        origin=start_origin,
        facing=start_facing,
        leg=units.leg / float(np.linalg.norm(start_parent[:3, 0])),
        rates=rates / step * (len(frames) - 1 not in plan_cache.travel.shots),
    )


def _turned(pivots: Floats, angles: Floats, places: Floats) -> Floats:
    """(T, 4, 4) turns about the vertical through each pivot, which also move it to its place."""
    return compose(places, quat.about_axis(2, angles)) @ compose(-pivots, quat.IDENTITY[None])


def _check_drivable(obj: Object) -> None:
    """Raise an error if anything would overrule the keys of a take."""
    bake_state.check_plays_keys(obj)
    if path_constraint_of(obj):
        raise FootfallError("is on a path. Press Clear Path, then drive it.")
    moved = {path for path, _ in driven_channels(obj)} & TRANSFORMS
    moved |= {path for path, _ in animated_channels(obj) if path.startswith("delta_")}
    if constraints_of(obj) or rides_parent(obj) or moved:
        raise FootfallError(
            "is moved by a constraint, a driver, delta keys or a parent's bone or path, "
            "which would overrule a take. Disable that, then drive it."
        )
