"""A character's weight for one style, and properties that edit its response in the shared set."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import PropertyGroup

from ..core.errors import FootfallError
from ..core.settings.control import style_weight
from ..core.settings.kinds import title_of
from ..core.settings.styles import MAX_ONSET, PARTS, SHAPES, Response, Style
from ..scene.reading.styles import put_style, style_of
from .settings import slider_property

DIGITS = 4  # decimal places of an onset or snap in the style set's text
_SHAPES = tuple(SHAPES)
_TOOLTIPS = {
    "linear": "In proportion to the weight",
    "smooth": "Slow to start and slow to finish",
    "ease_in": "Slow to start",
    "ease_out": "Quick to start",
}


def _response_of(entry: Any, part: str) -> Response:
    """The response that a part of the body has, or the whole style's if `part` is empty."""
    style = _style_of(entry)
    return style.parts.get(part, style.response) if style is not None else Response()


def _has_own_response(entry: Any, part: str) -> bool:
    style = _style_of(entry)
    return style is not None and part in style.parts


def _style_of(entry: Any) -> Style | None:
    try:
        return style_of(entry.id_data, entry.name)
    except FootfallError:  # the entry is a weight left over from another set
        return None


def _set_response(entry: Any, part: str, response: Response | None) -> None:
    """Store the response of a part, or of the whole style. None removes a part's own response."""
    with suppress(FootfallError):  # the panel greys out what cannot be edited
        style = style_of(entry.id_data, entry.name)
        parts = {name: each for name, each in {**style.parts, part: response}.items() if each}
        style = replace(style, parts=parts) if part else replace(style, response=response)
        put_style(entry.id_data, entry.name, style)


def _response_properties(part: str) -> dict[str, Any]:
    """The properties that read and write the response of a part, or of the whole style."""

    def change(entry: Any, **fields: Any) -> None:
        _set_response(entry, part, replace(_response_of(entry, part), **fields))

    def amount(name: str, maximum: float, description: str) -> Any:
        return FloatProperty(
            name=name.title(),
            description=description,
            min=0,
            max=maximum,
            subtype="FACTOR",
            options=set(),
            get=lambda entry: getattr(_response_of(entry, part), name),
            set=lambda entry, value: change(entry, **{name: round(value, DIGITS)}),
        )

    properties = {
        "shape": EnumProperty(
            name="Shape",
            description="How the style grows with its weight",
            items=[(name.upper(), title_of(name), _TOOLTIPS[name]) for name in _SHAPES],
            options=set(),
            get=lambda entry: _SHAPES.index(_response_of(entry, part).shape),
            set=lambda entry, place: change(entry, shape=_SHAPES[place]),
        ),
        "onset": amount("onset", MAX_ONSET, "The weight below which none of the style shows"),
        "snap": amount("snap", 1, "Makes the style arrive all at once, half way from its onset"),
    }
    if not part:
        return properties
    own = BoolProperty(
        name=part.title(),
        description="Give this part of the body a response of its own",
        options=set(),
        get=lambda entry: _has_own_response(entry, part),
        set=lambda entry, on: _set_response(entry, part, _response_of(entry, part) if on else None),
    )
    return {f"{part}_{name}": each for name, each in (properties | {"own": own}).items()}


class FootfallStyle(PropertyGroup):
    __annotations__ = {"weight": slider_property(style_weight("weight"))} | {
        name: each for part in ("", *PARTS) for name, each in _response_properties(part).items()
    }
