"""Bakes cycles and clip sets, which heed the character's settings and nothing else in the scene."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Object, Scene, Text

from ...core.clips.clip_set import count_clips, make_clip_set, make_cycle
from ...core.clips.generator import Piece, Studio
from ...core.clips.metadata import clip_list, entry
from ...core.clips.requests import Cycle, Menu
from ...core.clips.root_motion import Track
from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import carry, twist_about_up
from ...core.settings.control import LAYERS
from ...core.settings.kinds import Stage
from ...core.settings.movement import WEIGHT
from ..actions import bake_state
from ..actions.curves import Curves, Motion, Take, read_curves, transform_curves
from ..actions.metadata import KEY, read_stamp
from ..blender.fcurves import keyed_channels
from ..blender.jobs import Job, part
from ..blender.rollback import Changes
from ..motion.pose_cache import Performance
from ..rig.pose_writer import Values
from .bake import go_live
from .from_live import held_curves, layout_curves
from .root_motion import silence
from .subject import Subject, subject_of
from .writing import Baked, Output, hand_over, restamp, title_of, write_clips

FIRST_FRAME = 1
SET = "footfall_set"  # on a list of clips: the name that it was meant to have
MOST_FRAME_RATE = 1000  # at which the longest idle is within a bake's limit
MAKING = 0.5  # its share of the time, against writing the keys


def bake_cycle(
    obj: Object, scene: Scene, cycle: Cycle, output: Output, name: str = ""
) -> Job[list[Baked]]:
    def make(studio: Studio) -> Iterable[Piece]:
        piece = make_cycle(studio, cycle)
        return [replace(piece, name=name or piece.name)]

    return (yield from _bake(obj, scene, make, 1, output, "", replaces=bool(name)))[0]


def bake_clip_set(
    obj: Object, scene: Scene, menu: Menu, output: Output, name: str = ""
) -> Job[list[Baked]]:
    """The list of the clips goes in a text of the .blend."""
    make = partial(make_clip_set, menu=menu)
    results, prefix = yield from _bake(obj, scene, make, count_clips(menu), output, name)
    content = clip_list([entry(each.action.name, each.clip.facts) for each in results])
    own = bake_state.books(obj)
    title = f"{prefix}.clips.json"
    spare = (e for e in bpy.data.texts if e.get(SET, e.name) == title and _is_spare(e, obj))
    text = own.clip_list = next(spare, None) or bpy.data.texts.new(title)
    text.from_string(content)
    text[KEY], text[SET] = str(crc32(text.as_string().encode())), title
    return results


def _is_spare(text: Text, obj: Object) -> bool:
    """Whether it is a list of clips that nobody has edited, and that nothing else uses."""
    users = text.use_fake_user + (bake_state.books(obj).clip_list == text)
    unedited = text.get(KEY) == str(crc32(text.as_string().encode()))
    return text.is_editable and text.users == users and unedited


def _recipe(studio: Studio, piece: Piece, output: Output) -> int:
    """Differs for clips of one name that were made from other settings."""
    values = sorted(
        (each.path, round(value, 5))
        for each, value in studio.values.items()
        if value != each.default and each.stage is not Stage.JOURNEY
    )
    travel = (
        piece.frames,
        *(np.append(piece.track.place[-1], piece.track.yaw[-1]).round(2) + 0).tolist(),
    )
    return crc32(
        repr((values, travel, studio.units.frame_rate, output.root, output.error)).encode()
    )


def _free_prefix(obj: Object, name: str, recipes: dict[str, int], output: Output) -> str:
    """What the clips' names start with, such that none is that of one from other settings."""
    local = (each for each in bake_state.clips_of(obj) if not each.library)
    stamps = list(filter(None, map(read_stamp, local)))
    for number in range(1, len(stamps) + 2):
        label = name if number == 1 else f"{name or 'Set'}{number}"
        prefix = f"{obj.name}_{label}" if label else obj.name
        titles = {
            title_of(f"{prefix}_{clip}", mode): recipe
            for clip, recipe in recipes.items()
            for mode in output.modes
        }
        if all(titles.get(each.title, each.recipe) == each.recipe for each in stamps):
            break
    return prefix


def _bake(
    obj: Object,
    scene: Scene,
    make: Callable[[Studio], Iterable[Piece]],
    count: int,
    output: Output,
    name: str,
    replaces: bool = False,
) -> Job[tuple[list[Baked], str]]:
    """Also gives what the clips' names start with. Only if it `replaces` may that be in use."""
    with Changes() as changes:
        character = go_live(obj, scene, changes)
        performance, measures = character.performance, character.measures
        subject = subject_of(obj, scene, measures)
        if subject.frame_rate > MOST_FRAME_RATE:
            raise FootfallError(
                f"cannot have clips made at more than {MOST_FRAME_RATE:,} frames a second. "
                "Lower the scene's frame rate."
            )
        performance.sample_through(performance.start_frame)
        row, settings = performance.options.lead_in, performance.settings.values
        values = {key: float(np.take(each, row, mode="clip")) for key, each in settings.items()}
        fitting = performance.fitting_at(np.array([row]))
        studio = Studio(measures.body, measures.gait, fitting, performance.units, values)
        still = _still_curves(subject, performance) | held_curves(subject, character.holds)
        motions = []
        for piece in make(studio):
            motions.append((piece, _motion(subject, performance, studio, piece, still)))
            yield MAKING * len(motions) / count
        bake_state.open_books(obj, changes)
        results: list[Baked] = []
        shares = np.linspace(MAKING, 1, len(motions) + 1).tolist()
        recipes = {piece.name: _recipe(studio, piece, output) for piece, _ in motions}
        prefix = obj.name if replaces else _free_prefix(obj, name, recipes, output)
        for (piece, motion), *share in zip(motions, shares, shares[1:], strict=False):
            job = write_clips(subject, f"{prefix}_{piece.name}", motion, output, changes)
            restamp(made := (yield from part(job, *share)), recipe=recipes[piece.name])
            results += made
        if prefix != (f"{obj.name}_{name}" if name else obj.name):
            results[0].clip.notes.append(
                f'has clips of those names from other settings, so the new ones start "{prefix}".'
            )
        if strained := [piece.name for piece, _ in motions if piece.strained]:
            results[0].clip.notes.append(
                f"has a leg that cannot reach in {', '.join(strained)}. Lower the speed."
            )
        changes.pop_all()
    hand_over(obj, results, output.in_nla)
    return results, prefix


def _still_curves(subject: Subject, performance: Performance) -> Curves:
    """The user's own keys on the rig, as at the Start Frame, and the root at rest."""
    obj, start = subject.obj, performance.start_frame
    keyed = (key for key in keyed_channels(obj) if key[0].startswith(("pose.", '["')))
    curves = read_curves(obj, subject.scene, range(start, start + 1), keyed)
    if subject.root >= 0:
        root = obj.pose.bones[subject.skeleton.names[subject.root]]
        curves |= transform_curves(root, np.zeros((1, 3)), quat.IDENTITY[None], np.ones((1, 3)))
        curves |= silence(root)
    return curves


def _motion(
    subject: Subject, performance: Performance, studio: Studio, piece: Piece, still: Curves
) -> Motion:
    """From where the armature stands at its Start Frame, the way that it faces there."""
    units, standing = performance.units, performance.samples.matrices[0, 1] @ subject.from_body
    facing = twist_about_up(quat.from_transform(standing[None]))
    start = Track(standing[None, :3, 3], facing).matrices[0]
    place = carry(start, piece.track.place * units.leg)
    journey = Track(place, piece.track.yaw + facing)
    size = np.diag([units.leg / subject.body.frame.leg] * 3 + [1])
    layout, count = performance.layout, piece.frames + 1
    values = layout.values(piece.channels, _blend(subject, performance, studio, count))
    return Motion(
        Take(
            range(FIRST_FRAME, FIRST_FRAME + count), still | layout_curves(layout, [values]), None
        ),
        journey.matrices @ size @ np.linalg.inv(subject.from_body),
        units.leg_metres / units.leg,
        place[:, 2],
        piece.contacts,
        journey,
        kind=piece.kind,
        loop=piece.loops,
    )


def _blend(
    subject: Subject, performance: Performance, studio: Studio, count: int
) -> tuple[Floats, Values] | None:
    if not performance.options.blends:
        return None
    shares = np.array([[studio.values[each] * studio.values[WEIGHT]] * count for each in LAYERS])
    keyed = {
        key: each[[performance.options.lead_in]] for key, each in performance.samples.values.items()
    }
    return shares, performance.layout.found(subject.obj, count, keyed)
