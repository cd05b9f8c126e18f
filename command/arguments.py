"""Reads and checks the command line. It needs no Blender, so that mistakes are answered at once."""

import argparse
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from ..core.clips.engines import ENGINES, FORMATS
from ..core.clips.requests import (
    MAX_SPEED,
    MAX_STRIDES,
    MAX_TURN,
    MIN_TURN,
    RUN_SPEED,
    TURNS,
    WALK_SPEED,
)
from ..core.clips.root_motion import MAX_SIGMA, SIGMAS
from ..core.errors import FootfallError
from ..core.files.points import read_points
from ..core.maths.arrays import Floats

MAX_BYTES = 1_000_000  # the size of the largest file of points for --journey
MIN_JOURNEY_SPEED = 0.05  # metres a second
MAX_QUOTED = 60  # characters of a bad --journey that its error quotes
ABOUT = "Make humanoid characters walk, and export them for a game."
CLOSING = (
    "With no motion asked for, a .blend's character keeps its own bake or journey, and any other "
    "gets a walk cycle. The exit code is 0 if every file was done, 1 if any failed, and 2 for a "
    "mistake in the command."
)


def parse(words: list[str], program: str) -> argparse.Namespace:
    """Parse and check the arguments, exiting on a mistake.

    The result also has `targets`: the file that each input is exported to.
    """
    parser = argparse.ArgumentParser(program, description=ABOUT, epilog=CLOSING, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"Footfall {_version()}")
    _add_files(parser)
    _add_motion(parser.add_argument_group("motion"))
    _add_root_motion(parser.add_argument_group("root motion"))
    options = parser.parse_args(_join_journey(words))
    output, suffix = Path(options.output), options.format and f".{options.format}"
    if output.suffix.lower() in FORMATS and not output.is_dir():
        if len(options.inputs) > 1:
            parser.error(f'several inputs cannot all go to "{output}". Give a folder as --output.')
        if suffix not in (None, output.suffix.lower()):
            parser.error(f'--format {options.format} does not suit "{output}". Leave it out.')
        options.targets = [output]
    elif output.suffix and not (output.is_dir() or options.output.endswith(("/", "\\"))):
        parser.error(f'"{output}" is not a .glb or .fbx file. If it is a folder, end it with /.')
    else:
        suffix = suffix or ENGINES[options.engine].suffix
        options.targets = [output / (each.stem + suffix) for each in options.inputs]
    _check_combination(parser, options)
    return options


def _join_journey(words: list[str]) -> list[str]:
    """Join --journey to points that start with a minus sign, which argparse takes for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--journey"] and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _add_files(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="FILE",
        help=".blend, .glb, .gltf, .vrm, .fbx or .bvh",
    )
    add("-o", "--output", required=True, help="a .glb or .fbx file, or a folder")
    add("--engine", type=_identifier, choices=ENGINES, default="GENERIC", metavar=_listed(*ENGINES))
    add("--format", type=str.lower, choices=("glb", "fbx"), help="in a folder; the engine's own")
    add("--character", metavar="NAME", help="the armature, if a file has several")
    add("--height", type=_number(0.01, 100), metavar="METRES", help="export it this tall")
    add("--fps", type=_number(5, 240), help="30, or a .blend's own")
    add("--preview", action="store_true", help="also render a sheet of poses as a .png")
    add("--overwrite", action="store_true", help="replace files that exist")
    add("-q", "--quiet", action="store_true", help="show no progress")


def _add_motion(group: argparse._ArgumentGroup) -> None:
    one_of, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
    one_of(
        "--journey",
        type=_journey,
        metavar="POINTS",
        help='walk through points, in metres to the right and ahead: "0,3 2,5", or a file of them',
    )
    one_of("--cycle", action="store_true", help="one loop")
    one_of("--clip-set", action="store_true", help="idle, eight directions, starts, stops, turns")
    one_of("--convert", action="store_true", help="give the file's own action root motion")
    add("--preset", metavar="NAME", help="a preset's name, or its .json file")
    add("--speed", type=_number(0, MAX_SPEED), metavar="M/S", help=f"of the walk; {WALK_SPEED}")
    add(
        "--run-speed", type=_number(0, MAX_SPEED), metavar="M/S", help=f"{RUN_SPEED}; 0 for no runs"
    )
    add(
        "--turns",
        type=_number(MIN_TURN, MAX_TURN),
        nargs="*",
        metavar="DEGREES",
        help=f"a clip set's, on the spot; {' '.join(map(str, TURNS))}",
    )
    add("--direction", type=_number(-360, 360), metavar="DEGREES", help="a cycle's; 90 is right")
    add("--turn", type=_number(-MAX_TURN, MAX_TURN), metavar="DEGREES", help="over a whole cycle")
    add("--strides", type=int, choices=range(1, MAX_STRIDES + 1), metavar="N", help="in a loop; 1")


def _add_root_motion(group: argparse._ArgumentGroup) -> None:
    add, modes = group.add_argument, ("EXACT", "SMOOTH", "IN_PLACE")
    add(
        "--root-motion",
        type=_identifier,
        choices=modes,
        nargs="+",
        metavar="MODE",
        help=f"one or more of {_listed(*modes)}; smooth",
    )
    add("--smoothing", type=_sigma, metavar="SIGMA", help=f"frames, or {_listed(*SIGMAS)}")
    add("--start-at-origin", action="store_true")
    add("--no-yaw", action="store_true", help="leave the turning off the root")
    add("--vertical", action="store_true", help="put rises and falls on the root")


def _check_combination(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    """Refuse an option that would do nothing, and turn on --cycle if other options imply it."""
    kinds = {"journey": options.journey is not None, "clip-set": options.clip_set}
    kind = next((name for name, is_on in kinds.items() if is_on), "cycle")
    kind = "convert" if options.convert else kind
    belongs = {
        "preset": ("journey", "cycle", "clip-set"),
        "fps": ("journey", "cycle", "clip-set"),
        "speed": ("journey", "cycle", "clip-set"),
        "strides": ("cycle", "clip-set"),
        **dict.fromkeys(("run_speed", "turns"), ("clip-set",)),
        **dict.fromkeys(("direction", "turn"), ("cycle",)),
    }
    for name, where in belongs.items():
        if getattr(options, name) is not None and kind not in where:
            parser.error(f"--{name.replace('_', '-')} goes only with --{' or --'.join(where)}")
    if kind == "journey" and options.speed is not None and options.speed < MIN_JOURNEY_SPEED:
        parser.error(f"--journey needs a --speed of at least {MIN_JOURNEY_SPEED}")
    asked = (options.speed, options.direction, options.turn, options.strides)
    options.cycle |= kind == "cycle" and any(each is not None for each in asked)


def _number(minimum: float, maximum: float) -> Callable[[str], float]:
    """An argparse type for a number within these limits."""

    def number(text: str) -> float:
        if not minimum <= float(text) <= maximum:
            raise argparse.ArgumentTypeError(f"{text} is not from {minimum:g} to {maximum:g}")
        return float(text)

    return number


def _sigma(text: str) -> float:
    return SIGMAS.get(text.upper()) or _number(0, MAX_SIGMA)(text)


def _journey(text: str) -> Floats:
    """Read the points of a journey from the argument itself, or from the file that it names."""
    try:
        if text.lower().endswith((".json", ".txt", ".csv", ".tsv")):
            with Path(text).open(encoding="utf-8-sig", errors="replace") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise FootfallError("is larger than 1 MB. Use fewer points.")
            return read_points(content)
        return read_points(text, typed=True)
    except OSError as error:
        raise argparse.ArgumentTypeError(f'"{text}" cannot be read: {error.strerror}') from None
    except FootfallError as error:
        raise argparse.ArgumentTypeError(error.about(text[:MAX_QUOTED])) from None


def _identifier(text: str) -> str:
    """The enum identifier for a word as it is typed: "in-place" gives IN_PLACE."""
    return text.upper().replace("-", "_")


def _listed(*words: str) -> str:
    """These identifiers as the help shows a choice: {exact,in-place}."""
    return "{" + ",".join(words).lower().replace("_", "-") + "}"


def _version() -> str:
    manifest = Path(__file__).parent.parent / "blender_manifest.toml"
    return tomllib.loads(manifest.read_text("utf-8"))["version"]
