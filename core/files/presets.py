"""A way of walking as a file. Angles are in degrees, as in the panels."""

from collections.abc import Mapping
from typing import Any

from ..errors import FootfallError
from ..settings import BY_PATH, IN_PRESETS, Setting
from ..settings.kinds import Unit
from .document import number, read_document, shown, table, write_document

PLACES, ANGLE_PLACES = 6, 4  # decimal places that are written, of most values and of degrees


def write_preset(values: Mapping[Setting, float]) -> str:
    """The JSON text of a preset with these values."""
    settings = {
        each.path: bool(values[each]) if each.unit is Unit.SWITCH else written(each, values[each])
        for each in IN_PRESETS
    }
    return write_document("preset", settings=settings)


def read_preset(data: bytes | str) -> dict[Setting, float]:
    """The value of every setting that presets hold, which is its default if the file has none."""
    values = {each: each.default for each in IN_PRESETS}
    for path, value in table(
        read_document(data, "preset", "settings"), "settings", BY_PATH
    ).items():
        setting = BY_PATH[path]
        if not setting.in_presets:
            raise FootfallError(f'gives "{path}", which presets leave alone. Remove it.')
        values[setting] = _value(setting, value)
    return values


def written(setting: Setting, value: float) -> float:
    """A value as files give it: in the panels' units, without the noise of single precision."""
    return round(setting.shown(value), ANGLE_PLACES if setting.unit is Unit.ANGLE else PLACES) + 0.0


def _value(setting: Setting, value: Any) -> float:
    if setting.unit is not Unit.SWITCH:
        limits = (written(setting, each) for each in (setting.minimum, setting.maximum))
        return setting.from_shown(number(value, setting.path, *limits))
    if value not in (True, False):
        raise FootfallError(f'gives {shown(value)} for "{setting.path}". Give true or false.')
    return float(value)
