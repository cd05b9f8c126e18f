"""Motion as arrays, on its way to becoming an action."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Action, ActionSlot, Object, Scene

from ...core.clips.contacts import Contact
from ...core.clips.metadata import ClipInfo
from ...core.clips.root_children import Transform
from ...core.clips.root_motion import RootPath
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ..blender.data_paths import SIZES, value_of
from ..blender.fcurves import Channel, animated_channels, rotation_property
from ..reading.motion_sources import Carrier, prefix_of
from ..reading.sampling import sample

Curves = dict[Channel, Floats]  # each (frames,), or (1,) for a constant
Source = tuple[Action, ActionSlot]


@dataclass(frozen=True)
class CurveSet:
    """The values of some channels on each of a range of frames."""

    frames: range
    curves: Curves
    source: Source | None  # the action that plays on every channel that has no curve here


@dataclass(frozen=True)
class Motion:
    """A curve set, with the object's own travel, the floor and the contacts. World units."""

    curve_set: CurveSet
    world: Floats  # (T, 4, 4) the armature's matrix
    metres_a_unit: float
    floor: Floats  # (T,) the height of the floor under the body
    contacts: list[Contact]
    journey: RootPath | None = None  # the planned travel; an existing action has none
    cuts: tuple[int, ...] = ()  # the rows that follow a teleport
    kind: str = "take"  # as `ClipInfo.kind`
    loop: bool = False


@dataclass(frozen=True)
class Clip:
    """A motion with its root motion applied, ready to be written as an action."""

    curve_set: CurveSet
    info: ClipInfo
    drivers: list[Channel] = field(default_factory=list)  # to be muted while it plays
    notes: list[str] = field(default_factory=list)  # warnings, which follow the character's name


def playing(obj: Object) -> Source | None:
    """The action and slot that are assigned to the object, if it has both."""
    data = obj.animation_data
    return (data.action, data.action_slot) if data and data.action and data.action_slot else None


def transform_channels(carrier: Carrier) -> list[list[Channel]]:
    """The channels of an object's or bone's location, rotation and scale, as three lists."""
    prefix = prefix_of(carrier)
    names = "location", rotation_property(carrier.rotation_mode), "scale"
    return [[(prefix + name, index) for index in range(SIZES[name])] for name in names]


def read_transform(carrier: Carrier, curves: Curves, count: int) -> Transform:
    """An object's or bone's transform on `count` frames, read from its curves."""
    location, rotation, scale = (
        np.column_stack([np.broadcast_to(curves[key], count) for key in keys]).astype(float)
        for keys in transform_channels(carrier)
    )
    return Transform(location, quat.from_channels(rotation, carrier.rotation_mode), scale)


def transform_curves(
    carrier: Carrier,
    location: Floats | None = None,
    rotation: Floats | None = None,
    scale: Floats | None = None,
) -> Curves:
    """Curves for the given parts of a transform. `rotation` is quaternions, whatever the mode."""
    turn = None if rotation is None else quat.to_channels(rotation, carrier.rotation_mode)
    return {
        key: table[:, key[1]]
        for keys, table in zip(transform_channels(carrier), (location, turn, scale), strict=True)
        if table is not None
        for key in keys
    }


def read_curves(obj: Object, scene: Scene, frames: range, channels: Iterable[Channel]) -> Curves:
    """The values of these channels on these frames, as the object plays them without Footfall."""
    wanted, animated = list(channels), animated_channels(obj)
    moving = [key for key in wanted if key in animated and type(value_of(obj, key)) is float]
    curves = sample(obj, "", scene, frames, moving).values if moving else {}
    return {key: curves.get(key, np.array([value_of(obj, key) or 0.0])) for key in wanted}
