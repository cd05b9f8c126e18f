"""Puts exports through the Khronos validator and three.js. It needs Node.js 26 and npm."""

import shutil
import sys

from tooling.environment import ROOT, parser, run, with_bpy

if __name__ == "__main__":
    folder, python = ROOT / "build" / "gltf", with_bpy(parser(__doc__).parse_args().python)
    shutil.copytree(ROOT / "scripts" / "gltf", folder, dirs_exist_ok=True)
    npm = shutil.which("npm") or sys.exit("Install Node.js 26 with npm, then run this again.")
    run(npm, "install", "--engine-strict", "--loglevel=error", "--no-fund", "--prefix", folder)
    run(python, ROOT / "scripts" / "gltf_scenes.py", folder)
    run("node", folder / "play.js")
