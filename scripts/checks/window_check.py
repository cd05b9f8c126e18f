"""Renders a shot from a window and as a farm would, and checks that live and baked agree."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tooling.environment import ROOT

INSIDE = "--python-exit-code", 1, "--python", ROOT / "scripts" / "window_checks.py", "--"
BAD_SIGNS = "Traceback", "internal state bug", "Segmentation fault"
PATIENCE = 1200  # seconds for one run of Blender


def check(blender: str, folder: Path) -> None:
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
    run(*INSIDE, "window", folder)
    for frames in (("-f", 233), ("-f", "7,180"), ("-s", 120, "-e", 125, "-a")):
        run("-b", folder / "shot.blend", "-o", f"{folder}/farm/", *frames)
    run("-b", folder / "edit.blend", "-S", "Shot", "-o", f"{folder}/farm/", "-f", 60)
    run("-b", folder / "edit.blend", "-o", f"{folder}/farm-strip/", "-s", 120, "-e", 125, "-a")
    run("-b", *INSIDE, "compare", folder)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("blender", help="the Blender executable")
    with TemporaryDirectory(prefix="footfall-") as name:
        check(arguments.parse_args().blender, Path(name))
    print("Passed")
