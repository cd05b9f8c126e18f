"""Builds this checkout with Blender's own tool, and loads the result into the running Blender."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from tooling.environment import ROOT

REPOSITORY = "footfall_checkout"
MODULE = f"bl_ext.{REPOSITORY}.footfall"

_folders: list[Path] = []


def isolate() -> None:
    """Keep bpy away from the user's preferences and extensions. Call it before importing bpy."""
    os.environ["BLENDER_USER_RESOURCES"] = str(_temporary_folder())


def build(archive: Path) -> None:
    import bpy

    scripts = bpy.utils.system_resource("SCRIPTS")  # type: ignore[attr-defined]
    tool = Path(scripts, "addons_core/bl_pkg/cli/blender_ext.py")
    archive.parent.mkdir(parents=True, exist_ok=True)
    commands = ("build", "--source-dir", ROOT, "--output-filepath", archive), ("validate", archive)
    for command in commands:
        subprocess.run([sys.executable, tool, *command], check=True, stdout=subprocess.DEVNULL)


def enable() -> None:
    import bpy

    folder = _temporary_folder()
    build(folder / "footfall.zip")
    shutil.unpack_archive(folder / "footfall.zip", folder / "footfall")
    bpy.context.preferences.use_preferences_save = False
    repositories = bpy.context.preferences.extensions.repos
    repositories.new(name=REPOSITORY, module=REPOSITORY, custom_directory=str(folder))
    bpy.ops.preferences.addon_enable(module=MODULE)


def leave(code: int) -> NoReturn:
    """Exit at once. With some add-ons enabled, the bpy module hangs as Python shuts down."""
    for folder in _folders:
        shutil.rmtree(folder, ignore_errors=True)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def _temporary_folder() -> Path:
    _folders.append(Path(tempfile.mkdtemp(prefix="footfall-")))
    return _folders[-1]


if __name__ == "__main__":
    isolate()
    build(Path(sys.argv[1]))
    leave(0)
