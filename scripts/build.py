"""Builds and validates build/footfall.zip, which Blender installs with Install from Disk."""

from tooling.environment import ROOT, parser, run, with_bpy

if __name__ == "__main__":
    archive = ROOT / "build" / "footfall.zip"
    run(with_bpy(parser(__doc__).parse_args().python), ROOT / "scripts" / "extension.py", archive)
    print(archive)
