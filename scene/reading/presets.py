"""Reads and sets a character's sliders, and finds the presets that there are."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from bpy.types import Object
from bpy.utils import extension_path_user

from ...core.files.presets import write_preset
from ...core.settings import IN_PRESETS, Setting
from ...core.settings.kinds import Unit
from ..blender.fcurves import Channel
from ..blender.stored import stored

SHIPPED = Path(__file__).parents[2] / "presets"
NAMES = (
    *("Neutral", "Blank", "Cartoon", "Horror", "Limp", "Robot", "Run"),
    *("Sneak", "March", "Elderly", "Strut", "Zombie"),
)
_TYPES = {Unit.SWITCH: bool, Unit.SEED: int}


def own_folder(create: bool = False) -> Path | None:
    """The folder of the user's presets, or None unless Footfall is installed as an extension."""
    package = __package__.rpartition(".scene.")[0]
    installed = package.startswith("bl_ext.")
    return Path(extension_path_user(package, path="presets", create=create)) if installed else None


def own_presets() -> dict[str, Path]:
    """The user's preset files, by name."""
    folder = own_folder()
    return {path.stem: path for path in sorted(folder.glob("*.json"))} if folder else {}


def every_preset() -> dict[str, Path]:
    """All preset files by name. Shipped ones come first and win, so a name is the same anywhere."""
    shipped = {name: SHIPPED / f"{name}.json" for name in NAMES}
    return shipped | own_presets() | shipped


def read_sliders(obj: Object, settings: Iterable[Setting] = IN_PRESETS) -> dict[Setting, float]:
    own = stored(obj)
    return {each: float(own.path_resolve(each.path)) for each in settings}


def set_sliders(obj: Object, values: Mapping[Setting, float]) -> None:
    own = stored(obj)
    for setting, value in values.items():
        group = getattr(own, setting.group) if setting.group else own
        setattr(group, setting.name, _TYPES.get(setting.unit, float)(value))
        # Blender copies every stored value on every frame, and a default need not be stored.
        if value == setting.default and not obj.override_library:
            group.property_unset(setting.name)
    obj.update_tag()


def take_as_own(obj: Object) -> None:
    """Save the sliders as the character's own: a style is captured as a difference from them."""
    stored(obj).style.base = write_preset(read_sliders(obj))


def channel_of(setting: Setting) -> Channel:
    """The channel by which a setting is keyed or driven on its object."""
    return f"footfall.{setting.path}", 0
