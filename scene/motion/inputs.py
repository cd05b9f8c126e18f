"""What a character's motion is made from, as read from its object and scene."""

from dataclasses import dataclass

from bpy.types import Object, Scene
from bpy.utils import escape_identifier

from ...core.settings import SETTINGS, Setting
from ...core.settings.control import PART_SHARES, style_weight
from ...core.settings.movement import WEIGHT
from ...core.settings.styles import Style
from ..blender.fcurves import Channel, keyed_channels
from ..blender.stored import stored
from ..blender.timeline import frame_rate
from ..reading.motion_sources import moves, turns
from ..reading.sliders import channel_of, read_sliders
from .user_torso import TorsoBone, torso_channels


@dataclass(frozen=True)
class Animation:
    """What is keyed or driven on the armature and its parents."""

    channels: frozenset[Channel]
    contested: frozenset[Channel]  # the animated channels that Footfall writes too
    overridden: list[str]  # the names of the actions that key the contested channels
    on_the_spot: bool  # nothing moves the character
    turned: bool  # something turns the character


@dataclass(frozen=True)
class Sliders:
    """A character's settings, as far as they can be read without sampling."""

    still: dict[Setting, float]  # the sliders that are not keyed or driven
    styles: tuple[tuple[Style, Setting], ...]  # each style, with the setting that is its weight
    jumps: tuple[tuple[int, float], ...] = ()  # each jump's frame, and its height in metres


@dataclass(frozen=True)
class MotionOptions:
    """The choices that decide what is sampled. A change to any of them means sampling again."""

    walk_start: int  # the Start Frame, or the first frame of a lead-in
    lead_in: int  # the frames by which the walk begins before the Start Frame
    moves_earlier: bool  # the object may move in the scene's frames before the walk
    frame_rate: float
    metres_a_unit: float
    real_height: float
    face_travel: bool
    on_the_spot: bool
    blends: bool  # our pose is blended with the pose under it
    keyed: tuple[Setting, ...]  # the settings that are keyed or driven
    sampled: frozenset[Channel]  # the channels to sample on every frame
    torso: tuple[TorsoBone, ...]  # the user's pose of the torso, if targets are aimed from it


def read_animation(
    obj: Object, root_control: str, channels: frozenset[Channel], ours: frozenset[Channel]
) -> Animation:
    """Read what animates a character. `channels` are all that are animated, `ours` those posed."""
    actions = {action.name for key, action in keyed_channels(obj).items() if key in ours}
    return Animation(
        channels,
        channels & ours,
        sorted(actions),
        not moves(obj, root_control),
        turns(obj, root_control),
    )


def read_settings(obj: Object, animation: Animation, styles: tuple[Style, ...]) -> Sliders:
    """Read a character's unanimated sliders, its styles and its jumps."""
    weighted, entries = [], stored(obj).styles
    for style in (each for each in styles if each.name in entries):
        # The interface keys a weight by its place, and a script is likely to by its name.
        keys = entries.find(style.name), f'"{escape_identifier(style.name)}"'
        by_place, by_name = (style_weight(f"styles[{key}].weight") for key in keys)
        weighted.append((style, by_name if channel_of(by_name) in animation.channels else by_place))
    every = *SETTINGS, *(weight for _, weight in weighted)
    still = (each for each in every if channel_of(each) not in animation.channels)
    jumps = sorted((each.frame, each.height) for each in stored(obj).jumps)
    return Sliders(read_sliders(obj, still), tuple(weighted), tuple(jumps))


def read_options(
    obj: Object,
    scene: Scene,
    animation: Animation,
    sliders: Sliders,
    first: int,
    torso: tuple[TorsoBone, ...],
) -> MotionOptions:
    """Work out a character's motion options, for a walk that begins on frame `first`."""
    own, still = stored(obj), sliders.still
    every = *SETTINGS, *(weight for _, weight in sliders.styles)
    keyed = tuple(each for each in every if each not in still)
    sampled = frozenset(map(channel_of, keyed))
    blends = still.get(WEIGHT) != 1 or any(still.get(each) not in (0, 1) for each in PART_SHARES)
    return MotionOptions(
        first,
        own.start_frame - first,
        first < own.start_frame or not own.lead_in,
        frame_rate(scene),
        scene.unit_settings.scale_length,
        own.real_height,
        own.facing == "TRAVEL"
        or (own.facing == "AUTO" and not (animation.turned or animation.on_the_spot)),
        animation.on_the_spot,
        blends,
        keyed,
        (sampled | animation.contested if blends else sampled) | torso_channels(torso),
        torso,
    )
