"""The Make Crowd and Copy Settings operators."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Object, Operator

from ..core.errors import FootfallError
from ..core.paths.crowd import Crowd
from ..core.settings import SETTINGS
from ..core.settings.control import PART_SHARES, SEED, STYLE_VARIATION
from ..scene.blender.rollback import Rollback
from ..scene.blender.stored import stored
from ..scene.directing.assign import make_live
from ..scene.directing.crowd import crowd_model_of, make_crowd
from ..scene.live import playback
from ..scene.reading.armature import character_at
from ..scene.reading.sliders import read_sliders
from .path import chosen_curves, curve_property, speed_property
from .presets import set_as_preset
from .selection import each_armature, fail, for_each_character, selected_armatures

MAX_COPIES, MAX_LANES = 2000, 100
# The settings that Copy Settings copies.
COPIED = tuple(
    each for each in SETTINGS if each.in_presets or each in (*PART_SHARES, STYLE_VARIATION)
)


class FOOTFALL_OT_make_crowd(Operator):
    """Spread varied copies of the selected characters along the selected curves, in lanes"""

    bl_idname = "footfall.make_crowd"
    bl_label = "Make Crowd"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "curve": curve_property("Unless given: those selected, or else the characters' own paths"),
        "count": IntProperty(
            name="Count",
            description="Copies in all",
            default=12,
            min=1,
            max=MAX_COPIES,
            soft_max=200,
        ),
        "lanes": IntProperty(
            name="Lanes",
            description="Across each path",
            default=2,
            min=1,
            max=MAX_LANES,
            soft_max=12,
        ),
        "lane_width": FloatProperty(
            name="Lane Width (m)", description="From lane to lane", default=0.9, min=0.05, max=100
        ),
        "both_ways": BoolProperty(
            name="Both Ways",
            description="Half go each way, and turn back at the ends of an open path. "
            "Off, each walks half of an open path and stands",
            default=True,
        ),
        "speed": speed_property(),
        "variety": FloatProperty(
            name="Variety",
            description="How far they differ in size, posture and stride, and the lanes in speed",
            default=0.5,
            min=0,
            max=1,
            subtype="FACTOR",
        ),
        "seed": IntProperty(
            name="Seed", description="Each number gives its own crowd", min=0, max=int(SEED.maximum)
        ),
    }

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Make Crowd")

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        for name in ("count", "lanes", "lane_width", "both_ways", "speed", "variety", "seed"):
            self.layout.prop(self, name)

    def execute(self, context: Context) -> set[Any]:
        given, scene = self.properties, context.scene
        if (curves := chosen_curves(self, context)) is None:
            return {"CANCELLED"}
        if not (sources := each_armature(self, context)):
            return {"CANCELLED"}
        own = dict.fromkeys(stored(each).path.curve for each in sources)
        if not (curves := curves or [each for each in own if each]):
            return fail(self, "Select one or more curves as well as the characters.")
        # Blender lists what is selected in no fixed order, and a seed must give the same crowd.
        sources, curves = (sorted(each, key=lambda obj: obj.name) for each in (sources, curves))
        context.view_layer.update()
        models = []
        try:
            with Rollback() as rollback:
                for obj in sources:
                    make_live(obj, scene, rollback)
                    playback.refresh(scene, graph := context.evaluated_depsgraph_get())
                    models.append(crowd_model_of(obj, scene, graph))
                obj = sources[0]
                width = given.lane_width / models[0].plan_cache.units.leg_metres
                crowd = Crowd(
                    given.count, given.lanes, width, given.both_ways, given.variety, given.seed
                )
                copies = make_crowd(models, curves, crowd, given.speed, graph)
                rollback.pop_all()
        except FootfallError as error:
            return fail(self, error.about(obj.name))
        _select(context, copies)
        self.report({"INFO"}, f'Made {len(copies)} in "{copies[0].users_collection[0].name}"')
        return {"FINISHED"}


class FOOTFALL_OT_copy_settings(Operator):
    """Give the selected characters the active one's sliders, styles and layers, but not seeds"""

    bl_idname = "footfall.copy_settings"
    bl_label = "Copy Settings"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[Any]:
        source = character_at(context.active_object)
        if not (source and stored(source).format and set(selected_armatures(context)) - {source}):
            return fail(
                self, "Select the characters to change, then Shift-click one that is set up."
            )
        theirs, values = stored(source), read_sliders(source, COPIED)

        def work(obj: Object) -> str:
            if obj == source:
                return f'Copied from "{obj.name}"'
            own = stored(obj)
            own.style.set, own.ground.collection = theirs.style.set, theirs.ground.collection
            for entry in own.styles:
                shared = entry.name in theirs.styles
                entry.weight = theirs.styles[entry.name].weight if shared else 0
            return set_as_preset(obj, values, theirs.preset, f'Put the settings of "{source.name}"')

        return for_each_character(self, context, work)


def _select(context: Context, objects: list[Object]) -> None:
    layer = context.view_layer
    layer.update()
    for obj in list(layer.objects.selected):
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    if context.mode == "OBJECT":
        layer.objects.active = objects[0]


CLASSES = FOOTFALL_OT_make_crowd, FOOTFALL_OT_copy_settings
