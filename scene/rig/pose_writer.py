"""Writes bone channels, and keeps the pose that Footfall found so that it can be given back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats, Ints
from ...core.maths.signals import lerp
from ...core.retarget.apply import Channels, Retarget
from ...core.retarget.user_pose import raising_locations
from ...core.rig.roles import Part
from ..blender.arrays import frozen
from ..blender.data_paths import SIZES, bone_path, set_path
from ..blender.fcurves import ROTATIONS, Channel, rotation_property
from ..blender.stored import read_json, set_quietly, write_json

# What to tag after writing a pose. Tagging the data would do too, but has Blender copy the armature
# and go over the whole scene.
POSE: Any = {"OBJECT"}
MIN_RAISE = 1e-6  # legs: a pose is not raised by less

Values = list[Floats]  # for each column of a pose writer, (frames, its channels)


class Packed:
    """One column's values, kept in little memory: most channels are the same on every frame."""

    def __init__(self, values: Floats) -> None:
        self.varying = np.flatnonzero((values != values[0]).any(0))
        self.table, self._first = values.take(self.varying, 1), values[0].copy()

    def __getitem__(self, row: int) -> Floats:
        whole = self._first.copy()
        whole[self.varying] = self.table[row]
        return whole


Table = Sequence[Floats | Packed]  # `Values`, of which any column may be packed
PoseRow = tuple[Table, int]  # one pose: a table, and a row of it


class UserBones(NamedTuple):
    """The body parts and the bones that Footfall leaves to the user."""

    parts: frozenset[Part] = frozenset()
    bones: frozenset[str] = frozenset()


NO_USER_BONES = UserBones()


@dataclass(frozen=True)
class Column:
    """One transform property, such as location, of all the driven bones that use it."""

    name: str
    bones: list[int]  # indices among the driven bones
    sources: Ints  # the indices of the same bones among all of the retarget's
    places: Ints  # the indices of their channels in `buffer`
    channels: tuple[Channel, ...]
    buffer: Floats  # room for the property of every bone of the armature, flat


class _Change(NamedTuple):
    """The channels of one property that differ among the rows of a table."""

    name: str
    buffer: Floats
    places: Ints
    table: Floats
    shared: bool  # the buffer also holds bones that are not driven


@lru_cache(64)
def _channels_of(bones: tuple[str, ...], name: str) -> tuple[Channel, ...]:
    """The channels of one property of these bones. It is cached so that a crowd shares them."""
    paths = (f"{bone_path(bone)}.{name}" for bone in bones)
    return tuple((path, index) for path in paths for index in range(SIZES[name]))


class PoseWriter:
    """Writes poses to one armature, knowing where its driven bones' channels lie in the pose."""

    def __init__(
        self, obj: Object, retarget: Retarget, user_bones: UserBones = NO_USER_BONES
    ) -> None:
        bones, self.retarget, self.user_bones = obj.pose.bones, retarget, user_bones
        sources = np.flatnonzero([name not in user_bones.bones for name in retarget.names])
        self.names = names = tuple(retarget.names[source] for source in sources)
        self.placed_count = int(
            np.sum(sources < retarget.placed_count)
        )  # later bones are only turned
        self.modes = [bones[name].rotation_mode for name in names]
        self._parts = retarget.parts[retarget.bones]
        # A linked pose takes no writes in bulk.
        self._linked = bones[0].is_property_readonly("location")
        self._shown: PoseRow | None = None
        self._changes: list[_Change] | None = None  # of the table that was last written
        order = np.array([bones.find(name) for name in names])
        self.columns = []
        for name, size in SIZES.items():
            users = [
                bone
                for bone, mode in enumerate(self.modes)
                if (
                    name == rotation_property(mode)
                    if name in ROTATIONS
                    else bone < self.placed_count
                )
            ]
            if users:
                places = (order[users, None] * size + np.arange(size)).ravel()
                channels = _channels_of(tuple(names[bone] for bone in users), name)
                buffer = np.empty(len(bones) * size, np.float32)
                self.columns.append(Column(name, users, sources[users], places, channels, buffer))
        self.channels = frozenset[Channel]().union(*(each.channels for each in self.columns))

    def fits(self, obj: Object) -> bool:
        """Whether the driven bones still have the rotation modes that this writer was made for."""
        return self.modes == [obj.pose.bones[name].rotation_mode for name in self.names]

    def values(self, ours: Channels, blend: tuple[Floats, Values] | None = None) -> Values:
        """Turn retargeted channels into columns of values, in each bone's own rotation mode.

        `blend` is our (parts, frames) share of each part, and the pose that has the rest.
        """
        frames, values = len(ours.rotations), []
        for place, column in enumerate(self.columns):
            below = blend[1][place].reshape(frames, len(column.bones), -1) if blend else None
            share = blend[0][self._parts[column.sources]].T[..., None] if blend else None
            if column.name in ROTATIONS:
                own = self._rotations(column, ours.rotations[:, column.sources], below, share)
            else:
                every = ours.locations if column.name == "location" else ours.scales
                own = every[:, column.sources]
                own = own if below is None else lerp(below, own, share)
            values.append(own.reshape(frames, -1).astype(np.float32))
        return values

    def _rotations(
        self, column: Column, ours: Floats, below: Floats | None, share: Floats | None
    ) -> Floats:
        modes = np.array([self.modes[bone] for bone in column.bones])
        values = np.empty((*ours.shape[:2], SIZES[column.name]))
        for mode in (every := set(modes.tolist())):
            own = modes == mode if len(every) > 1 else slice(None)
            turn = ours[:, own]
            if below is not None:
                turn = quat.nlerp(quat.from_channels(below[:, own], mode), turn, share[:, own, 0])
            values[:, own] = quat.to_channels(turn, mode)
        return values

    def found(self, obj: Object, frames: int, animated: dict[Channel, Floats]) -> Values:
        """The pose without Footfall: as it was found, but for the channels that are animated."""
        saved, values = read_json(obj, "found_pose", {}), []
        for column in self.columns:
            still = [saved[self.names[bone]][column.name] for bone in column.bones]
            values.append(np.tile(np.ravel(still).astype(float), (frames, 1)))
            for place, key in enumerate(column.channels):
                if key in animated:
                    values[-1][:, place] = animated[key]
        return values

    def raise_pose(self, values: Values, legs: Floats) -> None:
        """Move the whole of a pose up by so many legs on each frame."""
        for column, each in zip(self.columns, values, strict=True):
            if column.name == "location" and np.abs(legs).max() > MIN_RAISE:
                each += np.outer(legs, self._raising[column.sources])

    @cached_property
    def _raising(self) -> Floats:
        return raising_locations(self.retarget)

    def by_bone(self, values: Table, row: int) -> dict[str, dict[str, tuple[float, ...]]]:
        """One row of a table, by bone name and then by property."""
        pose: dict[str, dict[str, tuple[float, ...]]] = {name: {} for name in self.names}
        for column, each in zip(self.columns, values, strict=True):
            rows = each[row].reshape(len(column.bones), -1).tolist()
            for bone, own in zip(column.bones, rows, strict=True):
                pose[self.names[bone]][column.name] = tuple(own)
        return pose

    def differs(self, posed: Object, values: Table, row: int) -> bool:
        """Whether an armature's pose differs from this row, which is noted as the one shown."""
        self._shown, self._changes = (values, row), None
        for column, each in zip(self.columns, values, strict=True):
            posed.pose.bones.foreach_get(column.name, column.buffer)
            if column.buffer[column.places].tobytes() != each[row].tobytes():
                return True
        return False

    def turned_since(self, obj: Object) -> set[str]:
        """The bones whose rotation is no longer what Footfall last gave them."""
        turned: set[str] = set()
        self._changes = None
        for column, each in zip(self.columns, self._shown[0] if self._shown else (), strict=False):
            if column.name in ROTATIONS:
                obj.pose.bones.foreach_get(column.name, column.buffer)
                changed = np.flatnonzero(column.buffer[column.places] != each[self._shown[1]])
                turned.update(self.names[column.bones[k]] for k in changed // SIZES[column.name])
        return turned

    def write(self, obj: Object, values: Table, row: int) -> None:
        """Set the driven bones to one row of a table, and tag the armature for evaluation."""
        bones, self._shown, self._changes = obj.pose.bones, (values, row), None
        for column, each in zip(self.columns, values, strict=True):
            if self._linked:
                rows = each[row].reshape(len(column.bones), -1).tolist()
                for place, own in zip(column.places[:: SIZES[column.name]], rows, strict=True):
                    setattr(bones[int(place) // len(own)], column.name, own)
            else:
                bones.foreach_get(column.name, column.buffer)
                column.buffer[column.places] = each[row]
                bones.foreach_set(column.name, column.buffer)
        obj.update_tag(refresh=POSE)

    def advance(self, obj: Object, values: Sequence[Packed], row: int) -> None:
        """Like `write`, but if the last row was of this table, set only the channels that vary."""
        if self._changes is None or self._shown[0] is not values:
            self.write(obj, values, row)
            self._changes = None if self._linked else list(self._find_changes(values))
            return
        bones, self._shown = obj.pose.bones, (values, row)
        for name, buffer, places, table, shared in self._changes:
            if shared:
                bones.foreach_get(name, buffer)
            buffer[places] = table[row]
            bones.foreach_set(name, buffer)
        obj.update_tag(refresh=POSE)

    def _find_changes(self, values: Sequence[Packed]) -> Iterator[_Change]:
        for column, each in zip(self.columns, values, strict=True):
            if len(places := column.places[each.varying]):
                shared = len(column.places) < len(column.buffer)
                yield _Change(column.name, column.buffer, places, each.table, shared)


def take_over(obj: Object, names: tuple[str, ...]) -> bool:
    """Save the pose of these bones, unless it is saved, and restore that of any others.

    Returns whether any bone was restored.
    """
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
    return not saved.keys() <= found.keys()


def copy_animated_values(original: Any, evaluated: Object, paths: Iterable[str]) -> None:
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
        if path.startswith("footfall."):
            group, _, name = path.rpartition(".")
            set_quietly(original.path_resolve(group), name, value)
        else:
            set_path(original, path, value)
