"""The Bake Cycle and Bake Clip Set operators, and those of a character's clip list."""

from math import radians
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, Operator

from ..core.clips import requests
from ..core.clips.requests import ClipSetOptions, Cycle
from ..core.errors import FootfallError
from ..scene.actions import bake_state
from ..scene.baking.clip_set import bake_clip_set, bake_cycle
from ..scene.baking.listing import list_clip, show_clip
from ..scene.blender.jobs import Job
from ..scene.blender.stored import stored
from .progress import Report
from .root_options import BakingOperator, error_of, notes_on, report_on, root_properties
from .selection import fail, for_active, selected_armatures


def _speed(name: str, description: str, default: float, **options: Any) -> Any:
    return FloatProperty(
        name=f"{name} (m/s)",
        description=description,
        default=default,
        min=0,
        max=requests.MAX_SPEED,
        **options,
    )


def _angle(name: str, description: str, **options: Any) -> Any:
    maximum = radians(requests.MAX_TURN)
    return FloatProperty(
        name=name,
        description=description,
        subtype="ANGLE",
        min=-maximum,
        max=maximum,
        step=500,
        **options,
    )


def _lengths() -> dict[str, Any]:
    return {
        "strides": IntProperty(
            name="Strides",
            description="In each loop. More give variation the room to show",
            default=1,
            min=1,
            max=requests.MAX_STRIDES,
        ),
        "idle_seconds": FloatProperty(
            name="Idle Length (s)",
            description="Of the loop in which it stands",
            default=requests.IDLE_SECONDS,
            min=0.5,
            max=120,
        ),
    }


class FOOTFALL_OT_bake_cycle(BakingOperator):
    """Make one loop of whole frames, at a steady speed on a level floor"""

    bl_idname = "footfall.bake_cycle"
    bl_label = "Bake Cycle"

    __annotations__ = {
        "speed": _speed(
            "Speed",
            "Simulated Speed unless given. 0 idles",
            requests.WALK_SPEED,
            options={"SKIP_SAVE"},
        ),
        "direction": _angle(
            "Direction",
            "0 is ahead and 90 to its right. Move Direction unless given",
            options={"SKIP_SAVE"},
        ),
        "turn": _angle("Turn", "How far it turns to its right over the whole cycle"),
        **_lengths(),
        "clip_name": StringProperty(
            name="Name",
            description="Empty names it for its gait and direction",
            options={"SKIP_SAVE"},
        ),
        **root_properties("IN_PLACE"),
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        for obj in selected_armatures(context)[:1]:
            self.speed, self.direction = self._movement(obj)
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        layout, given = self.layout, self.properties
        layout.use_property_split = True
        length = "strides" if given.speed or given.turn else "idle_seconds"
        for name in ("speed", "direction", "turn", length, "clip_name"):
            layout.prop(self, name)
        layout.separator()
        self.draw_root_options(layout)

    def execute(self, context: Context) -> set[Any]:
        given, scene = self.properties, context.scene

        def work(obj: Object) -> Job[Report]:
            cycle = Cycle(*self._movement(obj), given.turn, given.strides, given.idle_seconds)
            options = self.bake_options()
            results = yield from bake_cycle(obj, scene, cycle, options, given.clip_name)
            info = results[0].clip.info
            return report_on(results, f"Baked a loop of {info.last - info.first} frames")

        return self.start(context, work)

    def _movement(self, obj: Object) -> tuple[float, float]:
        """The cycle's speed and direction: those given, or else the character's own."""
        given, own = self.properties, stored(obj).movement
        return (
            given.speed if given.is_property_set("speed") else own.simulated_speed,
            given.direction if given.is_property_set("direction") else own.move_direction,
        )


class FOOTFALL_OT_bake_clip_set(BakingOperator):
    """Make what a blend space needs: idle, walks and runs all round, starts, stops and turns"""

    bl_idname = "footfall.bake_clip_set"
    bl_label = "Bake Clip Set"

    __annotations__ = {
        "walk_speed": _speed("Walk Speed", "0 makes no walks", requests.WALK_SPEED),
        "run_speed": _speed("Run Speed", "0 makes no runs", requests.RUN_SPEED),
        "directions": EnumProperty(
            name="Directions",
            items=(
                ("8", "Eight", "Ahead, behind, to each side and on the diagonals"),
                ("4", "Four", "Ahead, behind and to each side"),
                ("1", "Ahead Only", "For a character that always faces its travel"),
            ),
        ),
        "starts_and_stops": BoolProperty(
            name="Starts and Stops", description="Between the idle and each gait", default=True
        ),
        "turn_angles": StringProperty(
            name="Turns (degrees)",
            description="Turns on the spot, each made to the left and the right. Empty makes none",
            default=", ".join(map(str, requests.TURNS)),
        ),
        **_lengths(),
        "set_name": StringProperty(
            name="Name",
            description="Such as Crouch. It goes in each clip's name, to tell sets apart",
            options={"SKIP_SAVE"},
        ),
        **root_properties("SMOOTH"),
    }

    def draw(self, _context: Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop(self, "set_name")
        for name in ("walk_speed", "run_speed", "directions", "starts_and_stops", "turn_angles"):
            layout.prop(self, name)
        layout.separator()
        if more := self.draw_root_options(layout):
            more.prop(self, "strides")
            more.prop(self, "idle_seconds")

    def execute(self, context: Context) -> set[Any]:
        given, scene = self.properties, context.scene
        try:
            turns = requests.read_turns(given.turn_angles)
        except FootfallError as error:
            return fail(self, error.about(given.turn_angles))
        set_options = ClipSetOptions(
            given.walk_speed,
            given.run_speed,
            turns,
            int(given.directions),
            given.strides,
            given.idle_seconds,
            given.starts_and_stops,
        )

        def work(obj: Object) -> Job[Report]:
            options, name = self.bake_options(), given.set_name.strip()
            results = yield from bake_clip_set(obj, scene, set_options, options, name)
            listed = bake_state.bake_props(obj).clip_list.name
            message = f'Baked {len(results)} clips, which the text "{listed}" lists'
            return message + error_of(results), notes_on(results)

        return self.start(context, work)


class FOOTFALL_OT_play_clip(Operator):
    """Play this clip on the character. Back to Live gives back what it played before"""

    bl_idname = "footfall.play_clip"
    bl_label = "Play Clip"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "action": StringProperty(name="Action"),
        # A linked action and a local one can have the same name.
        "library": StringProperty(options={"HIDDEN", "SKIP_SAVE"}),
    }

    def execute(self, context: Context) -> set[Any]:
        return _with_action(self, context, show_clip, "Playing", self.properties.library)


class FOOTFALL_OT_list_clip(Operator):
    """Add one of your own actions to the clips that can be exported"""

    bl_idname = "footfall.list_clip"
    bl_label = "Add Clip"
    bl_options = {"UNDO"}
    __annotations__ = {"action": StringProperty(name="Action", options={"SKIP_SAVE"})}

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Add")

    def draw(self, _context: Context) -> None:
        self.layout.prop_search(self, "action", bpy.data, "actions")

    def execute(self, context: Context) -> set[Any]:
        return _with_action(self, context, list_clip, "Added")


class FOOTFALL_OT_unlist_clip(Operator):
    """Take the highlighted clip off the list. Its action stays in the file"""

    bl_idname = "footfall.unlist_clip"
    bl_label = "Remove Clip"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Context) -> set[Any]:
        def work(obj: Object) -> str:
            own = bake_state.bake_props(obj)
            if not 0 <= own.active_clip < len(own.clips):
                raise FootfallError("has no clip highlighted. Click one in the list.")
            bake_state.protect_action(own.clips[own.active_clip].action)
            own.clips.remove(own.active_clip)
            own.active_clip = max(min(own.active_clip, len(own.clips) - 1), 0)
            return "Removed the clip from the list"

        return for_active(self, context, work)


def _with_action(
    operator: Any, context: Context, use: Any, done: str, library: str = ""
) -> set[Any]:
    """Call `use` with the active character and the action that the operator names."""
    actions: Any = bpy.data.actions
    action = actions.get((operator.action, library) if library else operator.action)
    if not action:
        return fail(operator, f'There is no action called "{operator.action}". Choose another.')

    def work(obj: Object) -> str:
        use(obj, action)
        return f'{done} "{action.name}"'

    return for_active(operator, context, work)


CLASSES = (
    FOOTFALL_OT_bake_cycle,
    FOOTFALL_OT_bake_clip_set,
    FOOTFALL_OT_play_clip,
    FOOTFALL_OT_list_clip,
    FOOTFALL_OT_unlist_clip,
)
