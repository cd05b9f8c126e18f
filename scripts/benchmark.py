"""Sets up, then times Footfall against Blender's own costs."""

from tooling.environment import blender_script, executable, parser, python_script, run, with_bpy

PARTS = ("goals", "memory", "baking", "editing", "scenery", "window")

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, help="time only these parts"
    )
    arguments.add_argument(
        "--blender", type=executable, help="time drawing too, in this Blender executable"
    )
    options = arguments.parse_args()
    python = with_bpy(options.python)
    for part in options.only:
        if part != "window":
            run(python, *python_script(f"benchmarks.{part}"))
        elif options.blender:
            run(options.blender, "--factory-startup", *blender_script("benchmarks.window"))
