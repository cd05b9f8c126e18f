"""Puts exports through the Khronos validator and three.js, for `test.py --gltf`."""

import shutil
import sys
from pathlib import Path

from tooling.environment import ROOT, python_script, run


def check_gltf(python: Path) -> None:
    """Export with this Python, which has bpy, and exit with an error unless the files play true."""
    folder = ROOT / "build" / "gltf"
    shutil.copytree(Path(__file__).with_name("gltf"), folder, dirs_exist_ok=True)
    npm = shutil.which("npm") or sys.exit("Install Node.js 26 with npm, then run this again.")
    run(npm, "install", "--engine-strict", "--loglevel=error", "--no-fund", "--prefix", folder)
    run(python, *python_script("checks.gltf_exports", folder))
    run("node", folder / "play.js")
