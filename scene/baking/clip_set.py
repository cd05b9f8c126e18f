"""Bakes cycles and clip sets, which heed the character's settings and nothing else in the scene."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Object, Scene, Text

from ...core.clips.clip_set import count_clips, make_clip_set, make_cycle
from ...core.clips.generator import ClipGenerator, GeneratedClip
from ...core.clips.metadata import clip_entry, clip_list
from ...core.clips.requests import ClipSetOptions, Cycle
from ...core.clips.root_motion import RootPath
from ...core.errors import FootfallError
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.transforms import transform_points, twist_about_up
from ...core.settings.control import PART_SHARES
from ...core.settings.kinds import Stage
from ...core.settings.movement import WEIGHT
from ..actions import bake_state
from ..actions.curves import Curves, CurveSet, Motion, read_curves, transform_curves
from ..actions.metadata import KEY, read_metadata
from ..blender.fcurves import keyed_channels
from ..blender.jobs import Job, part
from ..blender.rollback import Rollback
from ..motion.plan_cache import PlanCache
from ..motion.pose_cache import PoseCache
from ..rig.model import RigModel
from ..rig.pose_writer import Values
from .bake import go_live
from .from_live import override_curves, pose_curves
from .root_motion import neutralising_curves
from .subject import BakeRig, bake_rig_of
from .writing import (
    BakeOptions,
    BakeResult,
    action_title,
    assign_results,
    update_metadata,
    write_clips,
)

FIRST_FRAME = 1
TITLE_KEY = "footfall_set"  # the property of a clip list's text that has its intended name
MAX_FRAME_RATE = 1000  # frames a second at which the longest idle is within a bake's limit
GENERATING_SHARE = 0.5  # the share of the time spent generating clips, against writing keys
SETTING_DIGITS, TRAVEL_DIGITS = 5, 2  # decimal places that count towards a clip's recipe


def bake_cycle(
    obj: Object, scene: Scene, cycle: Cycle, options: BakeOptions, name: str = ""
) -> Job[list[BakeResult]]:
    """Bake one loop into an action for each mode, and play the first.

    A `name` is used as it is, and replaces an earlier clip of that name.
    """

    def make(generator: ClipGenerator) -> Iterable[GeneratedClip]:
        generated = make_cycle(generator, cycle)
        return [replace(generated, name=name or generated.name)]

    results, _ = yield from _bake(obj, scene, make, 1, options, "", replaces=bool(name))
    return results


def bake_clip_set(
    obj: Object, scene: Scene, set_options: ClipSetOptions, options: BakeOptions, name: str = ""
) -> Job[list[BakeResult]]:
    """Bake every clip of a set in each mode, play the first, and list them in a text."""
    make = partial(make_clip_set, options=set_options)
    results, prefix = yield from _bake(obj, scene, make, count_clips(set_options), options, name)
    content = clip_list([clip_entry(each.action.name, each.clip.info) for each in results])
    props = bake_state.bake_props(obj)
    title = f"{prefix}.clips.json"
    spare = (e for e in bpy.data.texts if e.get(TITLE_KEY, e.name) == title and _is_spare(e, obj))
    text = props.clip_list = next(spare, None) or bpy.data.texts.new(title)
    text.from_string(content)
    text[KEY], text[TITLE_KEY] = str(crc32(text.as_string().encode())), title
    return results


def _is_spare(text: Text, obj: Object) -> bool:
    """Whether the text is a list of clips that nobody has edited, and that nothing else uses."""
    users = text.use_fake_user + (bake_state.bake_props(obj).clip_list == text)
    unedited = text.get(KEY) == str(crc32(text.as_string().encode()))
    return text.is_editable and text.users == users and unedited


def _recipe(generator: ClipGenerator, generated: GeneratedClip, options: BakeOptions) -> int:
    """A checksum that differs for clips of one name that were made from different settings."""
    values = sorted(
        (each.path, round(value, SETTING_DIGITS))
        for each, value in generator.values.items()
        if value != each.default and each.stage is not Stage.JOURNEY
    )
    end = np.append(generated.root_path.place[-1], generated.root_path.yaw[-1])
    travel = generated.frames, *(end.round(TRAVEL_DIGITS) + 0).tolist()  # + 0 makes -0.0 into 0.0
    recipe = values, travel, generator.units.frame_rate, options.root, options.error
    return crc32(repr(recipe).encode())


def _free_prefix(obj: Object, name: str, recipes: dict[str, int], options: BakeOptions) -> str:
    """A prefix for the clips' names, such that none replaces a clip made from other settings."""
    local = (each for each in bake_state.clips_of(obj) if not each.library)
    metadata_list = list(filter(None, map(read_metadata, local)))
    for number in range(1, len(metadata_list) + 2):
        label = name if number == 1 else f"{name or 'Set'}{number}"
        prefix = f"{obj.name}_{label}" if label else obj.name
        titles = {
            action_title(f"{prefix}_{clip}", mode): recipe
            for clip, recipe in recipes.items()
            for mode in options.modes
        }
        if all(titles.get(each.title, each.recipe) == each.recipe for each in metadata_list):
            break
    return prefix


def _bake(
    obj: Object,
    scene: Scene,
    make: Callable[[ClipGenerator], Iterable[GeneratedClip]],
    count: int,
    options: BakeOptions,
    name: str,
    replaces: bool = False,
) -> Job[tuple[list[BakeResult], str]]:
    """Bake the `count` clips that `make` generates; return the results and their names' prefix.

    Only with `replaces` may that prefix be in use by clips from other settings.
    """
    with Rollback() as rollback:
        character = go_live(obj, scene, rollback)
        pose_cache, plan_cache, model = character.pose_cache, character.plan_cache, character.model
        bake_rig = bake_rig_of(obj, scene, model)
        if bake_rig.frame_rate > MAX_FRAME_RATE:
            raise FootfallError(
                f"cannot have clips made at more than {MAX_FRAME_RATE:,} frames a second. "
                "Lower the scene's frame rate."
            )
        generator = _generator_for(model, plan_cache)
        still = _still_curves(bake_rig, plan_cache) | override_curves(bake_rig, character.overrides)
        motions = []
        for generated in make(generator):
            motions.append((generated, _motion(bake_rig, pose_cache, generator, generated, still)))
            yield GENERATING_SHARE * len(motions) / count
        bake_state.save_pre_bake_state(obj, rollback)
        results: list[BakeResult] = []
        shares = np.linspace(GENERATING_SHARE, 1, len(motions) + 1).tolist()
        recipes = {each.name: _recipe(generator, each, options) for each, _ in motions}
        prefix = obj.name if replaces else _free_prefix(obj, name, recipes, options)
        for (generated, motion), *share in zip(motions, shares, shares[1:], strict=False):
            job = write_clips(bake_rig, f"{prefix}_{generated.name}", motion, options, rollback)
            update_metadata(made := (yield from part(job, *share)), recipe=recipes[generated.name])
            results += made
        if prefix != (f"{obj.name}_{name}" if name else obj.name):
            results[0].clip.notes.append(
                f'has clips of those names from other settings, so the new ones start "{prefix}".'
            )
        if strained := [generated.name for generated, _ in motions if generated.strained]:
            results[0].clip.notes.append(
                f"has a leg that cannot reach in {', '.join(strained)}. Lower the speed."
            )
        rollback.pop_all()
    assign_results(obj, results, options.in_nla)
    return results, prefix


def _generator_for(model: RigModel, plan_cache: PlanCache) -> ClipGenerator:
    """A clip generator with the character's settings as they are on its Start Frame."""
    plan_cache.sample_through(plan_cache.start_frame)
    row, settings = plan_cache.options.lead_in, plan_cache.settings.values
    values = {key: float(np.take(each, row, mode="clip")) for key, each in settings.items()}
    retarget = plan_cache.samples.retarget_at(np.array([row]))
    return ClipGenerator(model.body, plan_cache.gait, retarget, plan_cache.units, values)


def _still_curves(bake_rig: BakeRig, plan_cache: PlanCache) -> Curves:
    """Constant curves for the user's keys on the rig at the Start Frame, and the root at rest."""
    obj, start = bake_rig.obj, plan_cache.start_frame
    keyed = (key for key in keyed_channels(obj) if key[0].startswith(("pose.", '["')))
    curves = read_curves(obj, bake_rig.scene, range(start, start + 1), keyed)
    if bake_rig.root >= 0:
        root = obj.pose.bones[bake_rig.skeleton.names[bake_rig.root]]
        curves |= transform_curves(root, np.zeros((1, 3)), quat.IDENTITY[None], np.ones((1, 3)))
        curves |= neutralising_curves(root)
    return curves


def _motion(
    bake_rig: BakeRig,
    pose_cache: PoseCache,
    generator: ClipGenerator,
    generated: GeneratedClip,
    still: Curves,
) -> Motion:
    """A generated clip as a motion from the armature's place and facing on its Start Frame."""
    plan_cache = pose_cache.plan_cache
    units, standing = plan_cache.units, plan_cache.samples.matrices[0, 1] @ bake_rig.from_body
    facing = twist_about_up(quat.from_transform(standing[None]))
    start = RootPath(standing[None, :3, 3], facing).matrices[0]
    place = transform_points(start, generated.root_path.place * units.leg)
    journey = RootPath(place, generated.root_path.yaw + facing)
    size = np.diag([units.leg / bake_rig.body.frame.leg] * 3 + [1])
    writer, count = pose_cache.writer, generated.frames + 1
    values = writer.values(generated.channels, _blend(bake_rig, pose_cache, generator, count))
    frames = range(FIRST_FRAME, FIRST_FRAME + count)
    return Motion(
        CurveSet(frames, still | pose_curves(writer, [values]), None),
        journey.matrices @ size @ np.linalg.inv(bake_rig.from_body),
        units.leg_metres / units.leg,
        place[:, 2],
        generated.contacts,
        journey,
        kind=generated.kind,
        loop=generated.loops,
    )


def _blend(
    bake_rig: BakeRig, pose_cache: PoseCache, generator: ClipGenerator, count: int
) -> tuple[Floats, Values] | None:
    """Each layer's weight and the user's own pose to blend with, or None if nothing blends."""
    plan_cache = pose_cache.plan_cache
    if not plan_cache.options.blends:
        return None
    values, row = generator.values, plan_cache.options.lead_in
    shares = np.array([[values[each] * values[WEIGHT]] * count for each in PART_SHARES])
    keyed = {key: each[[row]] for key, each in plan_cache.samples.values.items()}
    return shares, pose_cache.writer.found(bake_rig.obj, count, keyed)
