"""A property group for each group of settings, with the objects and options that go with it."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Collection, Context, Object, PropertyGroup, Text

from ..core.errors import FootfallError
from ..core.settings import GROUPS
from ..scene.analysis import reports
from ..scene.blender.render_thread import is_rendering
from ..scene.live import registry
from ..scene.motion.targets import TARGETS, rig_of
from ..scene.reading.styles import add_weights
from .drive import DRIVE_OPTIONS
from .path import PATH_OPTIONS
from .settings import OVERRIDABLE, STORED, on_edit, slider_property


def ground_chosen(group: Any, context: Context) -> None:
    """The update callback of a property that decides which objects are ground."""
    on_edit(group, context)
    registry.ground_chosen()


def _style_set_chosen(group: Any, context: Context) -> None:
    with suppress(FootfallError):  # the panel says what is wrong with it
        add_weights(group.id_data)
    on_edit(group, context)


def _holds_styles(_group: Any, text: Any) -> bool:
    return '"footfall styles"' in text.as_string()


def _target_properties(name: str, label: str, description: str) -> dict[str, Any]:
    """The two properties of a target: its object, and its bone if that is a rig."""

    def chosen(group: Any, context: Context) -> None:
        rig = rig_of(getattr(group, name))
        if not rig or getattr(group, f"{name}_bone") not in rig.data.bones:
            setattr(group, f"{name}_bone", "")
        on_edit(group, context)

    return {
        name: PointerProperty(
            type=Object,
            name=label,
            description=f"{description}. A character means its head",
            update=chosen,
            override=OVERRIDABLE,
        ),
        f"{name}_bone": StringProperty(
            name="Bone", description="The target's bone, if not its head", update=on_edit, **STORED
        ),
    }


def _phase(group: Any) -> float:
    """The phase that Scrub Cycle shows: the scrubbed one, or else that of the current frame."""
    scene = bpy.context.scene
    character = registry.character_of(group.id_data, scene)
    if not character or not character.plan_cache or character.error or is_rendering():
        return 0
    if character.scrubbed_to is not None:
        return character.scrubbed_to
    return reports.timing(character.plan_cache, scene.frame_current_final).phase


def _scrub(group: Any, phase: float) -> None:
    registry.scrub(group.id_data, bpy.context.scene, phase)


# The properties that each group has besides its sliders.
_EXTRAS: dict[str, dict[str, Any]] = {
    "ground": {
        "collection": PointerProperty(
            type=Collection,
            name="Collection",
            description="Walk only on these meshes, rendered or not. Empty is all that render",
            update=ground_chosen,
            override=OVERRIDABLE,
        )
    },
    "targets": _target_properties(TARGETS[0], "Look At", "What the head, neck and chest turn to")
    | _target_properties(TARGETS[1], "Left Hand", "Where the left wrist goes")
    | _target_properties(TARGETS[2], "Right Hand", "Where the right wrist goes"),
    "style": {
        "set": PointerProperty(
            type=Text,
            name="Style Set",
            description="The styles that this character can mix. Characters may share one",
            poll=_holds_styles,
            update=_style_set_chosen,
            override=OVERRIDABLE,
        ),
        "base": StringProperty(
            description="The settings that a captured style differs from", **STORED
        ),
        "editing": BoolProperty(description="A style is on the sliders", **STORED),
        "edited": StringProperty(description="Its name, unless it is new", **STORED),
    },
    "path": PATH_OPTIONS,
    "drive": DRIVE_OPTIONS,
    "preview": {
        "scrub": FloatProperty(
            name="Scrub Cycle",
            description="Look through the stride at this frame, in the viewport only. "
            "0 is the left foot's landing. Changing frame ends it",
            min=0,
            max=1,
            subtype="FACTOR",
            get=_phase,
            set=_scrub,
            options=set(),
        ),
        **{
            name: BoolProperty(
                name=name.title(), description=f"Draw {what} in the viewport", **STORED
            )
            for name, what in {
                "path": "the path over the ground",
                "footprints": "each planned footprint",
                "trouble": "where a foot has no ground or a leg cannot reach",
            }.items()
        },
    },
}


def _group_class(group: str) -> type:
    sliders = {each.name: slider_property(each) for each in GROUPS.get(group, ())}
    properties = sliders | _EXTRAS.get(group, {})
    return type(f"FootfallGroup_{group}", (PropertyGroup,), {"__annotations__": properties})


GROUP_CLASSES = {group: _group_class(group) for group in GROUPS | _EXTRAS if group}
