"""Makes the Python environments, and starts scripts in them. It needs only Python itself."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / ".environments"
SCRIPTS = ROOT / "scripts"
LOCK = SCRIPTS / "tooling" / "requirements.txt"
UV = "uv==0.14.0"
BLENDERS = {"3.11": "4.5", "3.13": "5.3"}  # the bpy that each Python gets
NEWEST_PYTHON = "3.15"  # which has no bpy, and so runs only the core
RUNNING = "{}.{}".format(*sys.version_info)
LIBRARIES = (
    "libx11-6 libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libgomp1"
)


def parser(description: str, *other_pythons: str) -> argparse.ArgumentParser:
    """Start a command's options with `--python`, which they all share."""
    options = argparse.ArgumentParser(description=description, allow_abbrev=False)
    meanings = ", ".join(f"{python} runs Blender {bpy}" for python, bpy in BLENDERS.items())
    options.add_argument(
        "--python",
        choices=(*BLENDERS, *other_pythons),
        default=RUNNING if RUNNING in BLENDERS else max(BLENDERS),
        help=f"{meanings} (default: %(default)s)",
    )
    return options


def executable(name: str) -> str:
    """Find the full path of a program that was named on the command line."""
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f'"{name}" is not a program that can be run')
    return str(Path(found).absolute())


def run(*command: object, cure: str = "", env: dict[str, str] | None = None) -> None:
    """Run a command from the root. If it fails, print `cure` and exit with its code."""
    if code := subprocess.run(list(map(str, command)), cwd=ROOT, env=env, check=False).returncode:
        print(cure, file=sys.stderr, end="\n" if cure else "")
        sys.exit(code)


def python_script(module: str, *arguments: object) -> tuple[object, ...]:
    """Give the arguments with which Python runs a module of scripts/."""
    # -P keeps the root, whose folders have names such as `core`, off the module path.
    return "-P", "-c", _launcher(module), *arguments


def blender_script(module: str, *arguments: object) -> tuple[object, ...]:
    """Give the last arguments with which a Blender executable runs a module of scripts/."""
    return "--python-exit-code", 1, "--python-expr", _launcher(module), "--", *arguments


def _launcher(module: str) -> str:
    """Write the line of Python that does what `-m` would. Blender has no `-m` or PYTHONPATH."""
    return (
        f"import runpy, sys; sys.path.insert(0, {str(SCRIPTS)!r}); "
        f"runpy.run_module({module!r}, run_name='__main__')"
    )


def with_packages(version: str) -> Path:
    """Set up an environment of this Python with the locked packages, and give its interpreter."""
    folder = HOME / version
    python, installed = _program(folder, "python"), folder / LOCK.name
    if not installed.exists() or installed.read_bytes() != LOCK.read_bytes():
        print(f"Setting up Python {version} in {folder}", flush=True)
        wanted = sys.executable if version == RUNNING else version
        run(_uv(), "venv", "--quiet", "--clear", "--no-project", "--python", wanted, folder,
            cure=f"Install Python {version}, then run this again.",
            env=os.environ | {"PATH": search_path(version)})  # fmt: skip
        run(_uv(), "pip", "sync", "--quiet", "--python", python, LOCK)
        installed.write_bytes(LOCK.read_bytes())
    return python


def search_path(version: str) -> str:
    """Extend PATH to where version managers keep this Python while another one is selected.

    uv looks along it before it downloads a Python.
    """
    home, given = Path.home(), os.environ.get
    pyenv = Path(given("PYENV_ROOT") or home / ".pyenv")
    stores = (
        *(pyenv / "versions", pyenv / "pyenv-win" / "versions"),
        Path(given("ASDF_DATA_DIR") or home / ".asdf", "installs", "python"),
        Path(given("MISE_DATA_DIR") or home / ".local/share/mise", "installs", "python"),
    )
    installs = (each for store in stores for each in sorted(store.glob(f"{version}*")))
    folders = (str(each if os.name == "nt" else each / "bin") for each in installs)
    return os.pathsep.join((*os.get_exec_path(), *folders))


def with_bpy(version: str) -> Path:
    """Give the interpreter that has the locked packages, or exit if it cannot load Blender."""
    python = with_packages(version)
    trial = subprocess.run(
        [python, "-c", "import bpy"], capture_output=True, text=True, check=False
    )
    if trial.returncode:
        sys.exit(explain(trial.stderr))
    return python


def explain(failure: str) -> str:
    """Say why `import bpy` failed with this traceback, and what to do."""
    last = failure.strip().rpartition("\n")[2]
    if "cannot open shared object file" not in last:
        return f"Blender did not load:\n{failure}\nDelete {HOME} and run this again."
    return (
        f"Blender needs a system library that is missing ({last.split(':')[1].strip()}).\n"
        f"On Debian or Ubuntu, install all that it needs with:\n\n"
        f"    sudo apt-get install {LIBRARIES}"
    )


def test_tools(version: str) -> Path:
    """The folder that holds pytest and Hypothesis for a Blender executable with this Python."""
    return HOME / f"blender-{version}"


def install_test_tools(version: str) -> None:
    run(_uv(), "pip", "install", "--quiet", "--python", sys.executable, "--python-version", version,
        "--target", test_tools(version), "--constraints", LOCK, "--group", "test")  # fmt: skip


def _uv() -> Path:
    """Give the path of uv, installing it if need be. uv fetches the Python that bpy needs."""
    uv = _program(HOME / "uv", "uv")
    if not uv.exists():
        run(sys.executable, "-m", "venv", HOME / "uv",
            cure="On Debian or Ubuntu: sudo apt-get install python3-venv")  # fmt: skip
        run(_program(HOME / "uv", "python"), "-m", "pip", "install", "--quiet", UV)
    return uv


def _program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name
