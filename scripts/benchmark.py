"""Sets up, then times Footfall against Blender's own costs."""

import os

from tooling.environment import ROOT, parser, run, with_bpy

PARTS = ("goals", "memory", "baking", "editing", "scenery", "window")

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments.add_argument("--blender", help="an executable, with which drawing is timed too")
    options = arguments.parse_args()
    python, os.environ["PYTHONPATH"] = with_bpy(options.python), str(ROOT / "scripts")
    for part in options.only:
        if part != "window":
            run(python, "-m", f"benchmarks.{part}")
        elif options.blender:
            script = ROOT / "scripts" / "benchmarks" / "window.py"
            run(options.blender, "--factory-startup", "--python", script)
