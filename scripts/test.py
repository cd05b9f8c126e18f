"""Sets up and runs the tests: on Python 3.15, the core's alone. Other arguments go to pytest."""

import re
import subprocess

from checks.gltf_check import check_gltf
from checks.window_check import check_window
from tooling.environment import (
    NEWEST_PYTHON,
    blender_script,
    executable,
    install_test_tools,
    parser,
    run,
    with_bpy,
    with_packages,
)


def python_of(blender: str) -> str:
    """Ask a Blender executable which version of Python it has."""
    question = "import sys; print('Python %d.%d' % sys.version_info[:2])"
    answer = subprocess.check_output([blender, "-b", "--python-expr", question], text=True)
    return re.findall(r"^Python (\S+)", answer, re.MULTILINE)[-1]


if __name__ == "__main__":
    arguments = parser(__doc__, NEWEST_PYTHON)
    way = arguments.add_mutually_exclusive_group()
    way.add_argument(
        "--blender", type=executable, help="run the tests inside this Blender executable"
    )
    way.add_argument(
        "--gltf",
        action="store_true",
        help="in place of the tests, put exports through the Khronos validator and three.js; "
        "it needs Node.js 26 and npm",
    )
    way.add_argument(
        "--window",
        type=executable,
        metavar="BLENDER",
        help="in place of the tests, render a shot from this executable's window and as a farm "
        "does, live and baked, and compare the pictures; it needs a display",
    )
    options, for_pytest = arguments.parse_known_args()
    if for_pytest and (options.gltf or options.window):
        arguments.error(f"--gltf and --window do not run pytest, so drop {' '.join(for_pytest)}")
    if options.gltf and options.python == NEWEST_PYTHON:
        arguments.error(f"--gltf needs bpy, which Python {NEWEST_PYTHON} does not have")

    if options.gltf:
        check_gltf(with_bpy(options.python))
    elif options.window:
        check_window(options.window)
    elif options.blender:
        install_test_tools(python_of(options.blender))
        script = blender_script("tooling.test_in_blender", *for_pytest)
        run(options.blender, "-b", "--factory-startup", *script)
    elif options.python == NEWEST_PYTHON:
        core_only = "--override-ini", "testpaths=tests/core"
        run(with_packages(options.python), "-m", "pytest", *core_only, *for_pytest)
    else:
        run(with_bpy(options.python), "-m", "pytest", *for_pytest)
