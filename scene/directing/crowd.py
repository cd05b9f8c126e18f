"""Makes a crowd of copies on paths."""

from dataclasses import dataclass
from math import isclose

import bpy
from bpy.types import Action, Collection, Depsgraph, Object, Scene

from ...core.maths.transforms import transform_points
from ...core.paths.crowd import Crowd, Member, spread, vary
from ...core.settings import SETTINGS
from ...core.settings.path import PATH_SPEED
from ..actions.bake_state import bake_props
from ..blender.copies import copy_together, own_copy
from ..blender.rollback import assign
from ..blender.stored import stored
from ..live import registry
from ..motion.plan_cache import PlanCache
from ..motion.targets import TARGETS
from ..outfit.members import NEVER_WORN, can_render, followers_of, leaders_of, outfit_of
from ..paths.curves import read_line
from ..reading.sampling import sample
from ..reading.sliders import read_sliders, set_sliders

SAME_SCALE = 1e-4  # the share by which a model's metre may differ from the scene's and be the same


@dataclass(frozen=True)
class CrowdModel:
    """A character that the members of a crowd are copied from."""

    obj: Object
    family: list[Object]  # the armature, and all that is copied with it
    worn: list[Object]  # the members of the family that render
    plan_cache: PlanCache

    @property
    def metres_a_unit(self) -> float:
        return self.plan_cache.units.leg_metres / self.plan_cache.units.leg


def crowd_model_of(obj: Object, scene: Scene, graph: Depsgraph) -> CrowdModel:
    """Gather what is copied with a character: its outfit, and the cages and Empties that move it.

    Spare outfits are left out.
    """
    worn, followers = outfit_of(obj, scene), followers_of(obj, scene.objects)
    needed = {e for each in worn for e in (each, *leaders_of(each))}
    shown = set(graph.view_layer.objects)
    needed |= {each for each in shown.intersection(followers) if not can_render(each)}
    family = [obj, *(each for each in followers if each in needed and each.type not in NEVER_WORN)]
    return CrowdModel(obj, family, worn, registry.plan_cache_of(obj, scene))


def make_crowd(
    models: list[CrowdModel], curves: list[Object], crowd: Crowd, speed: float, graph: Depsgraph
) -> list[Object]:
    """Copy the models onto the curves, in a new collection, and return the new armatures.

    `crowd` is in the legs of the first model, and `speed` in its metres.
    """
    scene, units = graph.scene, models[0].plan_cache.units
    first, lines = range(units.walk_start, units.walk_start + 1), []
    for curve in curves:
        points, closed = read_line(curve, graph)
        matrix = sample(curve, "", scene, first, ()).matrices[0, 0]
        lines.append((transform_points(matrix, points) / units.leg, closed))
    members = spread(crowd, lines, len(models))
    collection: Collection = bpy.data.collections.new("Crowd")
    scene.collection.children.link(collection)
    copies = []
    for member in members:
        model = models[member.model]
        copies.append(copy := _copy(model, collection))
        _vary(copy, model, member, crowd.variety, scene)
        own, lane = stored(copy), member.lane
        own.path.stops.clear()
        own.jumps.clear()
        own_speed = speed * member.speed * model.metres_a_unit / models[0].metres_a_unit
        options = {
            "curve": curves[lane.path],
            "timing": "SPEED",
            "speed": min(own_speed, PATH_SPEED.maximum),
            "depart_frame": own.start_frame,
            "standing_start": False,
            "lane": lane.offset * units.leg,
            "reverse": lane.reverse,
            "turn_back": lane.turn_back,
            "laps": 0,
            "start": member.start,
            "end": member.end,
        }
        for name, value in options.items():
            setattr(own.path, name, value)
    return copies


def _copy(model: CrowdModel, collection: Collection) -> Object:
    """Copy a model with actions of its own, so that a key on one copy is on no other."""
    copies, actions = copy_together(model.family), dict[Action, Action]()
    for original, copy in copies.items():
        collection.objects.link(copy)
        if can_render(original) and original not in model.worn:
            copy.hide_render = True
        if not original.visible_get() and original.type != "ARMATURE":
            copy.hide_set(True)
        if (data := copy.animation_data) and (action := data.action):
            actions[action], slot = actions.get(action) or own_copy(action), data.action_slot
            actions[action].use_fake_user = False
            assign(copy, actions[action], slot and actions[action].slots[slot.identifier])
    copy, targets = copies[model.obj], stored(copies[model.obj]).targets
    for name in TARGETS:
        if getattr(targets, name) in copies:
            setattr(targets, name, copies[getattr(targets, name)])
    bake_props(copy).clips.clear()
    return copy


def _vary(copy: Object, model: CrowdModel, member: Member, variety: float, scene: Scene) -> None:
    """Give a copy its member's size and its own variation of the model's sliders."""
    set_sliders(copy, vary(read_sliders(model.obj, SETTINGS), member.seed, variety))
    copy.scale = model.obj.scale * member.size
    if not isclose(model.metres_a_unit, scene.unit_settings.scale_length, rel_tol=SAME_SCALE):
        # The copy's size in metres does not come from the scene, yet must grow with its scale.
        height = model.plan_cache.units.leg_metres * model.plan_cache.model.body.height
        stored(copy).real_height = height * member.size
