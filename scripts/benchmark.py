"""Sets up, then times Footfall against Blender's own costs."""

from environment import ROOT, parser, run, with_bpy

if __name__ == "__main__":
    run(with_bpy(parser(__doc__).parse_args().python), ROOT / "scripts" / "benchmark_scenes.py")
