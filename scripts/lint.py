"""Runs ruff on all the code and mypy on the source."""

import shutil
import tempfile
from pathlib import Path

from tooling.environment import ROOT, SCRIPTS, parser, run, with_bpy

if __name__ == "__main__":
    python = with_bpy(parser(__doc__).parse_args().python)
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    # mypy names a package after its folder, and a clone's folder may be called anything.
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "footfall")
        others = shutil.ignore_patterns(".*", "build", "docs", "scripts", "tests")
        shutil.copytree(ROOT, package, ignore=others)
        shutil.copytree(SCRIPTS, folder, dirs_exist_ok=True)
        run(python, "-m", "mypy", folder)
