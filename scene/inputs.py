"""What a character's motion is made from, as read from its object and scene."""

from dataclasses import dataclass

from bpy.types import Object, Scene

from ..core.settings import SETTINGS, WEIGHT, Setting
from .animation import Channel, animated_channels, keyed_channels
from .movement import moves, turns
from .stored import stored


@dataclass(frozen=True)
class Animation:
    """What is keyed or driven on the armature and its parents."""

    channels: frozenset[Channel]
    contested: frozenset[Channel]  # those that Footfall writes too
    overridden: list[str]  # the actions that key them
    on_the_spot: bool
    turned: bool


@dataclass(frozen=True)
class Options:
    """A change to any of these means sampling again."""

    start_frame: int
    frame_rate: float
    metres_a_unit: float
    real_height: float
    face_travel: bool
    sampled: frozenset[Channel]


def channel_of(setting: Setting) -> Channel:
    return f"footfall.{setting.path}", 0


def read_animation(obj: Object, root_control: str, ours: frozenset[Channel]) -> Animation:
    channels = frozenset(animated_channels(obj))
    actions = {action.name for key, action in keyed_channels(obj).items() if key in ours}
    return Animation(
        channels,
        channels & ours,
        sorted(actions),
        not moves(obj, root_control),
        turns(obj, root_control),
    )


def read_still_settings(obj: Object, animation: Animation) -> dict[Setting, float]:
    still = (each for each in SETTINGS if channel_of(each) not in animation.channels)
    return {each: stored(obj).path_resolve(each.path) for each in still}


def read_options(
    obj: Object, scene: Scene, animation: Animation, still: dict[Setting, float]
) -> Options:
    own = stored(obj)
    sampled = frozenset(channel_of(each) for each in SETTINGS if each not in still)
    return Options(
        own.start_frame,
        scene.render.fps / scene.render.fps_base,
        scene.unit_settings.scale_length,
        own.real_height,
        own.facing == "TRAVEL"
        or (own.facing == "AUTO" and not (animation.turned or animation.on_the_spot)),
        sampled if still.get(WEIGHT) == 1 else sampled | animation.contested,
    )
