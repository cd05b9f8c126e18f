"""What each game engine expects of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import FootfallError

FORMATS = (".glb", ".fbx")


@dataclass(frozen=True)
class Engine:
    """The format, names and axes that one game engine expects."""

    label: str
    tooltip: str
    suffix: str  # the format that it prefers
    loop_mark: str = ""  # ends the name of a clip that loops
    # The rest are for FBX, since glTF is always in metres with Y up.
    clip_file: str = ""  # the name of each clip's own file, if it has one
    units_a_metre: float = 1
    z_up: bool = False
    armature_name: str = ""


ENGINES = {
    "GENERIC": Engine("Generic", "One file, with the character where it is in the scene", ".glb"),
    "GODOT": Engine("Godot", "One file. Loops are marked by name", ".glb", loop_mark="-loop"),
    "UNITY": Engine(
        "Unity", "The model, and a Model@Clip file for each clip", ".fbx", "", "{model}@{clip}"
    ),
    "UNREAL": Engine(
        "Unreal",
        "The model, and a file for each clip, in centimetres with Z up",
        ".fbx",
        clip_file="{model}_{clip}",
        units_a_metre=100,
        z_up=True,
        armature_name="Armature",  # any other name becomes an extra bone above the root
    ),
}


def clip_paths(engine: Engine, path: Path, character: str, clips: Sequence[str]) -> list[Path]:
    """The file that each clip goes in."""
    if path.suffix.lower() not in FORMATS:
        raise FootfallError(f'cannot be exported as "{path.name}". End the name in .glb or .fbx.')
    if path.suffix.lower() == ".glb" or not engine.clip_file:
        return [path] * len(clips)
    short = (clip.removeprefix(f"{character}_") or clip for clip in clips)
    names = distinct_names([re.sub(r"[^\w-]+", "_", each) for each in short])
    stems = (engine.clip_file.format(model=path.stem, clip=name) for name in names)
    return [path.with_name(stem + path.suffix) for stem in stems]


def companion_path(path: Path, suffix: str) -> Path:
    """The path of a companion file: the whole name, and then this suffix.

    The first suffix stays, so that a .glb and an .fbx can each have their own.
    """
    return path.with_name(path.name + suffix)


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with numbers added to those that differ only in case, or not at all."""
    taken: dict[str, str] = {}
    for name in names:
        numbered = (f"{name}_{k}" if k > 1 else name for k in range(1, len(names) + 2))
        free = next(each for each in numbered if each.lower() not in taken)
        taken[free.lower()] = free
    return list(taken.values())
