"""Writes bone channels, and keeps the pose that Footfall found so that it can be given back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object
from bpy.utils import escape_identifier, unescape_identifier

from ..core import quaternions as quat
from ..core.arrays import Amount, Floats, Ints
from ..core.fit import Channels, Fitting
from ..core.signals import lerp
from .animation import ROTATIONS, Channel, rotation_property
from .bulk import frozen
from .stored import read_json, write_json

SIZES = {"location": 3, "scale": 3} | dict(zip(ROTATIONS, (3, 4, 4), strict=True))

Values = list[Floats]  # for each column of a layout, (frames, its channels)


@dataclass(frozen=True)
class Column:
    """One property of the driven bones that use it."""

    name: str
    bones: list[int]  # among the driven bones
    places: Ints  # of their channels in the property's flat array for the whole pose
    channels: list[Channel]
    buffer: Floats


class Layout:
    """Where the driven bones' channels lie in one armature's pose."""

    def __init__(self, obj: Object, fitting: Fitting) -> None:
        bones = obj.pose.bones
        self.names = names = fitting.names
        self.modes = [bones[name].rotation_mode for name in names]
        order = np.array([bones.find(name) for name in names])
        moved = map(fitting.bones.index, fitting.location_axes)
        self._moved = [(int(order[bone]), slice(3 * bone, 3 * bone + 3)) for bone in moved]
        self.columns = []
        for name, size in SIZES.items():
            users = [
                bone
                for bone, mode in enumerate(self.modes)
                if name not in ROTATIONS or name == rotation_property(mode)
            ]
            if users:
                places = (order[users, None] * size + np.arange(size)).ravel()
                paths = (f'pose.bones["{escape_identifier(names[bone])}"].{name}' for bone in users)
                channels = [(path, index) for path in paths for index in range(size)]
                buffer = np.empty(len(bones) * size, np.float32)
                self.columns.append(Column(name, users, places, channels, buffer))
        self.channels = frozenset(key for column in self.columns for key in column.channels)

    def fits(self, obj: Object) -> bool:
        return self.modes == [obj.pose.bones[name].rotation_mode for name in self.names]

    def values(self, ours: Channels, weight: Amount, under: Values | None) -> Values:
        """Our pose in each bone's own rotation mode, blended over the pose `under` it."""
        share = np.reshape(weight, (-1, 1, 1))
        frames, values = len(ours.rotations), []
        for place, column in enumerate(self.columns):
            below = under[place].reshape(frames, len(column.bones), -1) if under else None
            if column.name in ROTATIONS:
                own = self._rotations(column, ours.rotations[:, column.bones], below, share)
            else:
                own = ours.locations if column.name == "location" else np.ones_like(ours.locations)
                own = own if below is None else lerp(below, own, share)
            values.append(own.reshape(frames, -1).astype(np.float32))
        return values

    def _rotations(
        self, column: Column, ours: Floats, below: Floats | None, share: Floats
    ) -> Floats:
        modes = np.array([self.modes[bone] for bone in column.bones])
        values = np.empty((*ours.shape[:2], SIZES[column.name]))
        for mode in set(modes.tolist()):
            turn = ours[:, modes == mode]
            if below is not None:
                turn = quat.blend(
                    quat.from_channels(below[:, modes == mode], mode), turn, share[..., 0]
                )
            values[:, modes == mode] = quat.to_channels(turn, mode)
        return values

    def found(self, obj: Object, frames: int, animated: dict[Channel, Floats]) -> Values:
        """The pose without Footfall: as it was found, but for the channels that are animated."""
        saved, values = read_json(obj, "found_pose", {}), []
        for column in self.columns:
            still = [saved[self.names[bone]][column.name] for bone in column.bones]
            values.append(np.tile(np.ravel(still), (frames, 1)))
            for place, key in enumerate(column.channels):
                if key in animated:
                    values[-1][:, place] = animated[key]
        return values

    def differs(self, posed: Object, values: Values, row: int) -> bool:
        for column, each in zip(self.columns, values, strict=True):
            posed.pose.bones.foreach_get(column.name, column.buffer)
            if column.buffer[column.places].tobytes() != each[row].tobytes():
                return True
        return False

    def write(self, obj: Object, values: Values, row: int, moving_only: bool = False) -> None:
        """Between edits, `moving_only` skips what is the same on every frame."""
        bones = obj.pose.bones
        for column, each in zip(self.columns, values, strict=True):
            if not moving_only or column.name in ROTATIONS:
                bones.foreach_get(column.name, column.buffer)
                column.buffer[column.places] = each[row]
                bones.foreach_set(column.name, column.buffer)
            elif column.name == "location":
                for bone, channels in self._moved:
                    bones[bone].location = each[row, channels].tolist()
        if not moving_only:  # else setting a location has done it
            obj.update_tag(refresh={"DATA"})


def take_over(obj: Object, names: tuple[str, ...]) -> None:
    """Save the pose of these bones, unless it is saved, and give back that of any others."""
    saved, bones = read_json(obj, "found_pose", {}), obj.pose.bones
    for name in saved.keys() - set(names):
        for channel, value in saved[name].items() if name in bones else ():
            setattr(bones[name], channel, value)
        obj.update_tag(refresh={"TIME"})  # so that keyed bones go back to their keys
    found = {
        name: saved.get(name) or {channel: getattr(bones[name], channel)[:] for channel in SIZES}
        for name in names
    }
    if found.keys() != saved.keys():
        write_json(obj, "found_pose", found)


def carry_over(original: Any, evaluated: Object, paths: Iterable[str]) -> None:
    """Copy animated values to the original, as the viewport does and a render does not.

    Writing a pose makes Blender copy the whole original again without replaying its keys, so a
    render would get the fingers and the object's own transform of some other frame.
    """
    for path in paths:
        try:
            value = frozen(evaluated.path_resolve(path))
        except ValueError:  # keys for something that this rig lacks
            continue
        if value == frozen(original.path_resolve(path)):
            continue
        is_custom = path.endswith('"]')
        owner, _, name = path.rpartition('["' if is_custom else ".")
        holder = original.path_resolve(owner) if owner else original
        if is_custom:
            holder[unescape_identifier(name[:-2])] = value
        else:
            setattr(holder, name, value)
