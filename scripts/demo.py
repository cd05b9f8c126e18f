"""Sets up, walks and runs the mannequin, and leaves a .blend, a .glb and a picture."""

from pathlib import Path

from tooling.environment import ROOT, parser, python_script, run, with_bpy

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument(
        "--output",
        type=Path,
        default=ROOT / "build" / "demo",
        help="the folder to leave them in (default: build/demo)",
    )
    options = arguments.parse_args()
    run(with_bpy(options.python), *python_script("pictures.demo_scene", options.output.resolve()))
