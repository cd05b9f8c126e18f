"""A take: the character is steered from the current frame on, in a copy of its action."""

from collections.abc import Collection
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
from ...core.paths import steering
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

FORESEEN = 60  # ticks for which the keys that are held are taken to stay held
TOLERANCE = 0.001  # legs, or radians, by which the kept keys may miss the take


class DriveRecording:
    """Until it is kept, the keys after the current frame are a guess, and are laid again."""

    _rates: Floats  # (T, 3) as `steering.rates_for` gives them, from its first frame

    def __init__(self, obj: Object, scene: Scene, plan_cache: PlanCache) -> None:
        check_movable(obj, scene)
        _check(obj)
        self._obj, self._units = obj, plan_cache.units
        self.first = max(scene.frame_current, self._units.start_frame)
        self._step = float(self._units.times(np.array(self._units.start_frame + 1)))
        self._read_past(scene, plan_cache)
        self._held: frozenset[str] | None = None
        self._laid_to = self.first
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
        """These keys are held from this frame on."""
        ahead = self._units.frames(FORESEEN)
        if frozenset(held) != self._held or frame + ahead // 2 > self._laid_to:
            self._held, self._laid_to = frozenset(held), frame + ahead
            self._hold(frame, held, ahead)
            curves = channelbag_of(self.action).fcurves
            for (path, index), values in self._curves().items():
                rewrite_curve(curves.find(path, index=index), self._units.start_frame, values)
            self._tag()

    def keep(self, frame: int) -> int:
        """It comes to a stop after this frame, and few keys are left. Gives the last of them."""
        self._hold(frame, (), self._units.frames(steering.ticks_to_stop(self._rates)) + 3)
        curves = self._curves()
        table = np.column_stack(list(curves.values()))
        table = table[: np.flatnonzero(np.append(True, np.diff(table, axis=0).any(1)))[-1] + 3]
        weighted = table * np.where(np.arange(len(curves)) < 3, 1 / self._leg, 2)
        rows, slopes = needed_keys(weighted, slopes_of(weighted), TOLERANCE), slopes_of(table)
        frames = self._units.start_frame + rows
        keys = {
            channel: np.column_stack([frames, table[rows, k], slopes[rows, k]]).astype(np.float32)
            for k, channel in enumerate(curves)
        }
        finish(write_keys(self.action, keys))
        self._tag()
        bake_state.protect_action(self._source and self._source[0])
        self._rollback.pop_all()
        goes_ahead = self._rates[:, 0].min() > -1e-6 and np.abs(self._rates[:, 1]).max() < 1e-6
        if self._was_automatic and (turns(self._obj) or goes_ahead):
            stored(self._obj).facing = "AUTO"
        return int(frames[-1])

    def discard(self) -> None:
        self._rollback.close()

    def _tag(self) -> None:
        self.action.update_tag()
        self._obj.update_tag(refresh={"TIME"})

    def _hold(self, frame: int, held: Collection[str], count: int) -> None:
        drive, units = stored(self._obj).drive, self._units
        walk, run = np.array([drive.speed, drive.run_speed]) * units.tick / units.leg_metres
        known = max(frame - self.first, 0) + 1
        past = self._rates.take(np.arange(known), 0, mode="clip")
        self._rates = np.vstack([past, np.tile(steering.rates_for(held, walk, run), (count, 1))])

    def _read_past(self, scene: Scene, plan_cache: PlanCache) -> None:
        """Its own transform up to now. Where it faced its travel, that is now keyed too."""
        obj, units = self._obj, self._units
        frames = range(units.start_frame, self.first + 2)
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
        self._past = np.linalg.solve(parent, world)[:-1]
        self._parent, self._world, self._origin = parent[-2], world[-2], origin[-2]
        self._facing = float(facing[-2])
        self._leg = units.leg / float(np.linalg.norm(self._parent[:3, 0]))  # in the parent's space
        # A parent that moves goes on carrying it, so only its own part of the motion is taken up.
        change = self._parent @ np.linalg.solve(parent[-1], world[-1]) @ np.linalg.inv(self._world)
        east, north, _ = transform_points(change, self._origin) - self._origin
        gone = (east + 1j * north) * np.exp(-1j * self._facing) / units.leg
        rates = np.array([[gone.real, gone.imag, np.arctan2(change[1, 0], change[0, 0])]])
        self._rates = rates / self._step * (len(frames) - 1 not in plan_cache.travel.shots)

    def _curves(self) -> dict[Any, Floats]:
        obj = self._obj
        gone, turned = steering.steer(self._rates, self._facing, self._step)
        places = (
            self._origin + np.column_stack([gone.real, gone.imag, 0 * turned]) * self._units.leg
        )
        world = _turned(self._origin[None], turned, places) @ self._world
        basis = np.concatenate([self._past[:-1], np.linalg.solve(self._parent, world)])
        location, rotation, _ = decompose(basis)
        if (mode := obj.rotation_mode) != "AXIS_ANGLE":
            delta = np.array([getattr(obj, f"delta_{rotation_property(mode)}")])
            rotation = quat.multiply(quat.inverse(quat.from_channels(delta, mode)), rotation)
        return transform_curves(obj, location - np.array(obj.delta_location), rotation)


def _turned(pivots: Floats, angles: Floats, places: Floats) -> Floats:
    """(T, 4, 4) turns about the vertical through each pivot, and takes that to its place."""
    return compose(places, quat.about_axis(2, angles)) @ compose(-pivots, quat.IDENTITY[None])


def _check(obj: Object) -> None:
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
