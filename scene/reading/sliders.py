"""Reads and sets a character's sliders."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from bpy.types import Object

from ...core.files.presets import write_preset
from ...core.settings import IN_PRESETS, Setting
from ...core.settings.kinds import Unit
from ..blender.fcurves import Channel
from ..blender.stored import stored

_TYPES = {Unit.SWITCH: bool, Unit.SEED: int}


def read_sliders(obj: Object, settings: Iterable[Setting] = IN_PRESETS) -> dict[Setting, float]:
    resolve = stored(obj).path_resolve
    return {each: float(resolve(each.path)) for each in settings}


def set_sliders(obj: Object, values: Mapping[Setting, float]) -> None:
    own = stored(obj)
    for setting, value in values.items():
        group = getattr(own, setting.group) if setting.group else own
        setattr(group, setting.name, _TYPES.get(setting.unit, float)(value))
        # Blender copies every stored value on every frame, and a default need not be stored.
        if value == setting.default and not obj.override_library:
            group.property_unset(setting.name)
    obj.update_tag()


def store_style_base(obj: Object) -> None:
    """Store the sliders as they are, as the base from which the next style is captured."""
    stored(obj).style.base = write_preset(read_sliders(obj))


@lru_cache(1024)  # every slider is asked about on every edit
def channel_of(setting: Setting) -> Channel:
    """The channel by which a setting is keyed or driven on its object."""
    return f"footfall.{setting.path}", 0
