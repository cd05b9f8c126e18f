"""The scene's frames as its keys count them, which differs under Time Stretching."""

from math import ceil, floor

from bpy.types import Scene

MAX_FRAMES = 200_000  # the most frames that are posed after the Start Frame
SPARE_FRAMES = 32  # frames past the scene's last that are posed along with it


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def stretch_of(scene: Scene) -> float:
    """How many of the scene's frames one frame of keys lasts."""
    return scene.render.frame_map_new / scene.render.frame_map_old


def first_frame(scene: Scene) -> int:
    return floor(scene.frame_start * scene.render.frame_map_old / scene.render.frame_map_new)


def last_frame(scene: Scene) -> int:
    return ceil(scene.frame_end * scene.render.frame_map_old / scene.render.frame_map_new)


def current_frame(scene: Scene) -> int:
    return round(scene.frame_current / stretch_of(scene))
