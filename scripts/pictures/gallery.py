"""Renders the manual's pictures of the presets, pins, jumps, moving ground, paths and crowds."""

from tooling.environment import ROOT, parser, run, with_bpy

if __name__ == "__main__":
    python = with_bpy(parser(__doc__).parse_args().python)
    run(python, ROOT / "scripts" / "gallery_scene.py", ROOT / "docs" / "presets.jpg")
    run(python, ROOT / "scripts" / "footstep_scenes.py")
    run(python, ROOT / "scripts" / "path_scenes.py", ROOT / "docs")
