"""The command line: `blender -b --command footfall`, and `footfall` where pip has installed it."""

from ..scene.runtime import runtime


def register() -> None:
    import bpy

    runtime.registered["command"] = bpy.utils.register_cli_command("footfall", in_blender)


def unregister() -> None:
    import bpy

    bpy.utils.unregister_cli_command(runtime.registered.pop("command"))


def in_blender(words: list[str]) -> int:
    """Run the command with these arguments inside Blender, and return its exit code."""
    from .arguments import parse
    from .batch import run

    try:
        options = parse(words, "blender -b --command footfall")
    except SystemExit as stop:
        return int(stop.code or 0)
    return run(options)
