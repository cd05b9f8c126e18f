"""Reads and edits style sets. Each is a text in the file, which any characters can share."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import bpy
from bpy.types import Object, Text

from ...core.errors import FootfallError
from ...core.files.presets import read_preset
from ...core.files.styles import read_styles, write_styles
from ...core.settings import IN_PRESETS, Setting
from ...core.settings.styles import IN_STYLES, Style, differences, mix_styles
from ..blender.stored import stored
from .sliders import read_sliders, set_sliders, store_style_base

_read = lru_cache(32)(read_styles)


def styles_of(obj: Object) -> tuple[Style, ...]:
    """The styles in a character's set, or none if it has no set."""
    text = stored(obj).style.set
    try:
        return _read(text.as_string()) if text else ()
    except FootfallError as error:
        raise FootfallError(f'has the style set "{text.name}", which {error}') from None


def style_of(obj: Object, name: str) -> Style:
    styles = {style.name: style for style in styles_of(obj)}
    if name not in styles:
        raise FootfallError(f'has no style called "{name}". Choose one from its Style panel.')
    return styles[name]


def add_weights(obj: Object) -> None:
    """Give a character a weight for each style of its set that lacks one.

    No weight is ever removed, since keys find a weight by its place in the list.
    """
    weights = stored(obj).styles
    for style in styles_of(obj):
        if style.name not in weights:
            weights.add().name = style.name


def text_of(name: str, styles: Iterable[Style]) -> Text:
    """A text that holds these styles. An identical one that is in the file already is reused."""
    content = write_styles(styles)
    for text in bpy.data.texts:
        if text.is_editable and text.name.startswith(name) and text.as_string() == content:
            return text
    text = bpy.data.texts.new(name)
    text.from_string(content)
    return text


def put_style(obj: Object, name: str, style: Style | None) -> None:
    """Add, replace or remove a style in the character's set, which is made if it has none."""
    own, styles = stored(obj).style, {each.name: each for each in styles_of(obj)} | {name: style}
    if own.set and not own.set.is_editable:
        raise FootfallError(
            f'has the linked style set "{own.set.name}". Make it local, or edit it in its own file.'
        )
    try:
        _read(content := write_styles(filter(None, styles.values())))
    except FootfallError as error:
        raise FootfallError(f"would have a style set that {error}") from None
    text = own.set or bpy.data.texts.new("Styles")
    text.from_string(content)
    own.set = text
    for other in bpy.data.objects:
        if other.type == "ARMATURE" and stored(other).style.set == text:
            add_weights(other)
            other.update_tag()


def begin_style(obj: Object, name: str) -> None:
    """Start to edit a style by putting it on the sliders, or with no name start a new one."""
    style = style_of(obj, name) if name else Style("", {})
    cancel_style(obj)
    store_style_base(obj)
    mixed = mix_styles(read_sliders(obj), [(Style(name, style.changes), 1.0)])
    set_sliders(obj, {each: float(mixed[each]) for each in style.changes})
    own = stored(obj)
    own.style.editing, own.style.edited = True, name
    if name:
        own.styles[name].weight = 0


def capture_style(obj: Object, name: str) -> Style:
    """Save the sliders' difference from the character's own settings as a style.

    The sliders go back to its own settings, and the style's weight shows the difference.
    """
    base = _base(obj)
    if not (changes := differences(base, read_sliders(obj))):
        raise FootfallError("has no slider off its own settings. Move some, then capture again.")
    old = next((each for each in styles_of(obj) if each.name == name), None)
    if old and name != stored(obj).style.edited:
        raise FootfallError(f'has a style called "{name}". Choose another name, or edit that one.')
    put_style(obj, name, style := replace(old or Style(name, {}), changes=changes))
    _end_editing(obj, name)
    return style


def cancel_style(obj: Object) -> None:
    """Stop editing a style, if one is being edited, and put the sliders back."""
    if stored(obj).style.editing:
        _end_editing(obj, stored(obj).style.edited)


def _end_editing(obj: Object, shown: str) -> None:
    own, base = stored(obj), _base(obj)
    set_sliders(obj, {each: base[each] for each in IN_STYLES})
    own.style.editing, own.style.edited = False, ""
    if shown:
        own.styles[shown].weight = 1


def _base(obj: Object) -> dict[Setting, float]:
    """The character's own slider values, as `store_style_base` saved them, or else the defaults."""
    base = stored(obj).style.base
    return read_preset(base) if base else {each: each.default for each in IN_PRESETS}
