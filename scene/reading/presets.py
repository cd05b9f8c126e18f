"""Finds the preset files: Footfall's own, and the user's."""

from pathlib import Path

from bpy.utils import extension_path_user

SHIPPED = Path(__file__).parents[2] / "presets"
NAMES = (
    *("Neutral", "Blank", "Cartoon", "Horror", "Limp", "Robot", "Run"),
    *("Sneak", "March", "Elderly", "Strut", "Zombie"),
)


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
