"""Renders a shot from a window and as a farm would, and checks that live and baked agree."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tooling.environment import ROOT, blender_script

BAD_SIGNS = "Traceback", "internal state bug", "Segmentation fault"
PATIENCE = 1200  # seconds for one run of Blender


def check_window(blender: str) -> None:
    """Exit with an error unless every render by this executable succeeds and matches the others."""
    with TemporaryDirectory(prefix="footfall-") as folder:
        _render_and_compare(blender, Path(folder))
    print("Passed")


def _render_and_compare(blender: str, folder: Path) -> None:
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder / "user")}
    (folder / "user").mkdir()

    def run(*arguments: object) -> None:
        command = [blender, *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=PATIENCE, check=False
        )
        lines = (done.stdout + done.stderr).splitlines()
        if done.returncode or any(sign in line for line in lines for sign in BAD_SIGNS):
            told = [line for line in lines if "Saved" not in line and "Fra:" not in line]
            sys.exit("\n".join([*told[-60:], f"Failed ({done.returncode}): {' '.join(command)}"]))
        for line in (each for each in lines if each.startswith("check: ")):
            print(line.removeprefix("check: "), flush=True)

    archive = folder / "footfall.zip"
    run("--command", "extension", "build", "--source-dir", ROOT, "--output-filepath", archive)
    run("--command", "extension", "install-file", "-r", "user_default", "-e", archive)
    run(*blender_script("checks.window_renders", "window", folder))
    for frames in (("-f", 233), ("-f", "7,180"), ("-s", 120, "-e", 125, "-a")):
        run("-b", folder / "shot.blend", "-o", f"{folder}/farm/", *frames)
    run("-b", folder / "edit.blend", "-S", "Shot", "-o", f"{folder}/farm/", "-f", 60)
    run("-b", folder / "edit.blend", "-o", f"{folder}/farm-strip/", "-s", 120, "-e", 125, "-a")
    run("-b", *blender_script("checks.window_renders", "compare", folder))
