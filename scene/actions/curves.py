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
    frames: range
    curves: Curves
    source: Source | None  # the keys that play wherever it has no curve


@dataclass(frozen=True)
class Motion:
    """A take, with the object's own travel and all that is known about it. World units."""

    curve_set: CurveSet
    world: Floats  # (T, 4, 4) the armature's matrix
    metres_a_unit: float
    floor: Floats  # (T,) its height under the body
    contacts: list[Contact]
    journey: RootPath | None = None
    cuts: tuple[int, ...] = ()
    kind: str = "take"
    loop: bool = False


@dataclass(frozen=True)
class Clip:
    curve_set: CurveSet
    facts: ClipInfo
    drivers: list[Channel] = field(default_factory=list)  # to be muted while it plays
    notes: list[str] = field(default_factory=list)  # each completes a sentence, as errors do


def playing(obj: Object) -> Source | None:
    data = obj.animation_data
    return (data.action, data.action_slot) if data and data.action and data.action_slot else None


def transform_channels(carrier: Carrier) -> list[list[Channel]]:
    """Those of its location, its rotation and its scale."""
    prefix, names = (
        prefix_of(carrier),
        ("location", rotation_property(carrier.rotation_mode), "scale"),
    )
    return [[(prefix + name, index) for index in range(SIZES[name])] for name in names]


def read_transform(carrier: Carrier, curves: Curves, count: int) -> Transform:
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
    turn = None if rotation is None else quat.to_channels(rotation, carrier.rotation_mode)
    return {
        key: table[:, key[1]]
        for keys, table in zip(transform_channels(carrier), (location, turn, scale), strict=True)
        if table is not None
        for key in keys
    }


def read_curves(obj: Object, scene: Scene, frames: range, channels: Iterable[Channel]) -> Curves:
    """As the object plays them without Footfall."""
    wanted, animated = list(channels), animated_channels(obj)
    moving = [key for key in wanted if key in animated and type(value_of(obj, key)) is float]
    curves = sample(obj, "", scene, frames, moving).values if moving else {}
    return {key: curves.get(key, np.array([value_of(obj, key) or 0.0])) for key in wanted}
