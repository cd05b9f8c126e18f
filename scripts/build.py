"""Builds and validates build/footfall.zip, which Blender installs with Install from Disk."""

from tooling.environment import ROOT, parser, python_script, run, with_bpy, with_packages

PICTURES = {
    "presets": "pictures.preset_scenes",
    "footsteps": "pictures.footstep_scenes",
    "paths": "pictures.path_scenes",
    "weight": "pictures.weight_scenes",
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    instead = arguments.add_argument_group("in place of the extension")
    instead.add_argument(
        "--pictures",
        nargs="*",
        choices=PICTURES,
        help="render the manual's pictures into docs/: all of them, or the named sets",
    )
    instead.add_argument(
        "--settings-page", action="store_true", help="write docs/settings.md from core/settings/"
    )
    options = arguments.parse_args()
    if options.settings_page:
        run(with_packages(options.python), *python_script("tooling.settings_page"))
        print(ROOT / "docs" / "settings.md")
    if options.pictures is not None:
        python = with_bpy(options.python)
        for name in options.pictures or PICTURES:
            run(python, *python_script(PICTURES[name], ROOT / "docs"))
    elif not options.settings_page:
        archive = ROOT / "build" / "footfall.zip"
        run(with_bpy(options.python), *python_script("tooling.extension", archive))
        print(archive)
