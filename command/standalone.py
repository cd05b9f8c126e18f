"""The `footfall` program, which loads Blender as a Python module."""

import os
import sys
from tempfile import TemporaryDirectory
from typing import NoReturn

from .. import register
from .arguments import parse
from .quiet import quiet_stdout


def main() -> NoReturn:
    """Run the command with Blender's user files in a temporary folder, and end the process."""
    options = parse(sys.argv[1:], "footfall")
    # The user's own Blender may have Footfall as an extension, and must be left alone.
    with TemporaryDirectory(prefix="footfall-") as folder:
        os.environ["BLENDER_USER_RESOURCES"] = folder
        with quiet_stdout():
            import bpy  # noqa: F401

            from .batch import run

            register()
        code = run(options)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)  # with classes registered, the bpy module hangs as Python shuts down
