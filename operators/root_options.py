"""The options that every kind of bake shares."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Context, Event, UILayout

from ..core.clips.root_motion import MAX_SIGMA, SIGMAS, RootOptions
from ..scene.baking.writing import BakeOptions, BakeResult
from .progress import JobOperator, Report

MODES = (
    ("OBJECT", "Object", "The object keeps its own motion, and the bones walk with it", 1),
    ("EXACT", "Exact", "The root stays directly under the hips, sway and all", 2),
    ("SMOOTH", "Smooth", "The root takes a clean path, and the hips keep the sway", 4),
    ("IN_PLACE", "In Place", "The travel is removed. Sway and bob stay", 8),
)
SMOOTHINGS = (
    ("AUTO", "Automatic", "Follow the journey itself, or Medium for an action that has none"),
    *(
        (name, name.title(), f"Follow the hips, smoothed with a sigma of {sigma:g} frames")
        for name, sigma in SIGMAS.items()
    ),
    ("CUSTOM", "Custom", "Follow the hips, smoothed with any sigma"),
)
DIALOG_WIDTH = 380  # pixels


def root_properties(default: str) -> dict[str, Any]:
    """The operator properties for root motion and key reduction, with this default mode.

    Object is offered only where it is the default: only a bake of the timeline has an object's
    motion to keep.
    """
    modes = MODES if default == "OBJECT" else MODES[1:]
    return {
        "root_motion": EnumProperty(
            name="Root Motion", description="What carries the travel", items=modes, default=default
        ),
        "also": EnumProperty(
            name="Also Make",
            description="Other modes to make actions for. Hold Shift to pick several",
            items=modes,
            options={"ENUM_FLAG"},
        ),
        "smoothing": EnumProperty(
            name="Smoothing", description="What a smooth root follows", items=SMOOTHINGS
        ),
        "sigma": FloatProperty(
            name="Sigma",
            description="The width of Custom smoothing, in frames",
            default=SIGMAS["MEDIUM"],
            min=0,
            max=MAX_SIGMA,
            soft_max=30,
        ),
        "start_at_origin": BoolProperty(
            name="Start at Origin", description="Move the clip so that it starts at 0, 0, 0"
        ),
        "transfer_yaw": BoolProperty(
            name="Transfer Yaw", description="The root takes the turning too", default=True
        ),
        "transfer_vertical": BoolProperty(
            name="Transfer Vertical", description="The root takes rises and falls too"
        ),
        "key_error": FloatProperty(
            name="Key Reduction (mm)",
            description="Drop keys while the feet stay within this distance. 0 keeps them all",
            min=0,
            max=100,
            soft_max=10,
            precision=1,
        ),
    }


# The base of the operators that have `root_properties`.
class BakingOperator(JobOperator):
    bl_options = {"REGISTER", "UNDO"}

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(
            self, width=DIALOG_WIDTH, confirm_text=self.bl_label.split()[0]
        )

    def bake_options(self, in_nla: bool = False) -> BakeOptions:
        """The operator's root motion and key reduction properties, as `BakeOptions`."""
        given: Any = self.properties
        # A script that gives a sigma and no smoothing means to use it.
        custom = given.smoothing == "CUSTOM" or (
            given.is_property_set("sigma", ghost=False)
            and not (given.is_property_set("smoothing", ghost=False) or self.options.is_invoke)
        )
        root = RootOptions(
            sigma=given.sigma if custom else SIGMAS.get(given.smoothing),
            start_at_origin=given.start_at_origin,
            yaw=given.transfer_yaw,
            vertical=given.transfer_vertical,
        )
        others = (mode for mode, *_ in MODES if mode in given.also - {given.root_motion})
        error = getattr(given, "key_error", 0) / 1000  # from millimetres
        return BakeOptions((given.root_motion, *others), root, error, in_nla)

    def draw_root_options(self, layout: UILayout) -> UILayout | None:
        """Draw the root motion options, and return the layout of the More section if it is open."""
        given: Any = self.properties
        modes = {given.root_motion, *given.also}
        layout.prop(given, "root_motion")
        if modes & {"SMOOTH", "IN_PLACE"}:
            layout.prop(given, "smoothing")
            if given.smoothing == "CUSTOM":
                layout.prop(given, "sigma")
        if modes != {"OBJECT"}:
            column = layout.column(align=True)
            for name in ("start_at_origin", "transfer_yaw", "transfer_vertical"):
                column.prop(given, name)
        header, more = layout.panel("footfall_bake_more", default_closed=True)
        header.label(text="More")
        if more:
            more.column(align=True).prop(given, "also")
            more.prop(given, "key_error")
        return more


def report_on(results: list[BakeResult], done: str) -> Report:
    """The report of a bake: its actions, speed and warnings. `done` opens the message."""
    info, names = results[0].clip.info, ", ".join(f'"{each.action.name}"' for each in results)
    message = f"{done} into {names}, at an average of {info.speed:.2f} m/s"
    return message + error_of(results), notes_on(results)


def error_of(results: list[BakeResult]) -> str:
    """A sentence to append about how far dropped keys move the feet, or "" if none was dropped."""
    errors = [each.error for each in results if each.error is not None]
    return f". Dropped keys move the feet by at most {1000 * max(errors):.2f} mm" if errors else ""


def notes_on(results: list[BakeResult]) -> list[str]:
    """The results' warnings, without repeats."""
    return list(dict.fromkeys(note for each in results for note in each.clip.notes))
