"""Sets up and runs the tests: on Python 3.15, the core's alone. Other arguments go to pytest."""

import re
import subprocess

from tooling.environment import (
    NEWEST_PYTHON,
    ROOT,
    install_test_tools,
    parser,
    run,
    with_bpy,
    with_packages,
)


def python_of(blender: str) -> str:
    question = "import sys; print('Python %d.%d' % sys.version_info[:2])"
    answer = subprocess.check_output([blender, "-b", "--python-expr", question], text=True)
    return re.findall(r"^Python (\S+)", answer, re.MULTILINE)[-1]


if __name__ == "__main__":
    arguments = parser(__doc__, NEWEST_PYTHON)
    arguments.add_argument("--blender", help="run them inside this Blender executable")
    options, for_pytest = arguments.parse_known_args()
    if options.blender:
        install_test_tools(python_of(options.blender))
        script = ROOT / "scripts" / "test_in_blender.py"
        run(options.blender, "-b", "--factory-startup", "--python", script, "--", *for_pytest)
    elif options.python == NEWEST_PYTHON:
        core_only = "--override-ini", "testpaths=tests/core"
        run(with_packages(options.python), "-m", "pytest", *core_only, *for_pytest)
    else:
        run(with_bpy(options.python), "-m", "pytest", *for_pytest)
