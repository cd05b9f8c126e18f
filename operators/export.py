"""The Export operator, and its entry in the File > Export menu."""

from pathlib import Path
from typing import Any

import bpy
from bpy.path import abspath, clean_name
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event, Object

from ..core.clips.engines import ENGINES, FORMATS
from ..scene.blender.jobs import Job
from ..scene.blender.stored import stored
from ..scene.export.export import ExportOptions, export
from .progress import Report
from .root_options import BakingOperator, root_properties
from .selection import fail, selected_armatures

CHOICES = (
    ("AUTO", "Automatic", "The ticked clips if one of them is playing, or else what is playing"),
    ("CURRENT", "Playing", "The live walk over the scene's frames, or the action that plays"),
    ("TICKED", "Ticked", "The clips that are ticked in the Game Clips panel"),
)


def _engine_chosen(given: Any, _context: Context) -> None:
    given.file_format = ENGINES[given.engine].suffix


class FOOTFALL_OT_export(BakingOperator):
    """Write the character and its clips for a game engine. The scene is not changed"""

    bl_idname = "footfall.export"
    bl_label = "Export"
    bl_options = {"PRESET"}

    __annotations__ = {
        "filepath": StringProperty(name="File Path", subtype="FILE_PATH"),
        "filter_glob": StringProperty(default="*.glb;*.fbx", options={"HIDDEN"}),
        "check_existing": BoolProperty(default=True, options={"HIDDEN"}),
        "engine": EnumProperty(
            name="Engine",
            items=[(name, each.label, each.tooltip) for name, each in ENGINES.items()],
            update=_engine_chosen,
        ),
        "file_format": EnumProperty(
            name="Format",
            description="For a file name with no suffix",
            items=((".glb", "glTF (.glb)", ""), (".fbx", "FBX (.fbx)", "")),
        ),
        "clips": EnumProperty(name="Clips", description="Which go out", items=CHOICES),
        "clip_list": BoolProperty(
            name="Clip List",
            description="Also write each clip's speed, direction and contacts, as JSON",
            default=True,
        ),
        "preview": BoolProperty(name="Preview", description="Also render a sheet of poses"),
        "overwrite": BoolProperty(
            name="Overwrite",
            description="Replace files of the same names even if the main file is new",
            options={"SKIP_SAVE"},
        ),
        **root_properties("SMOOTH"),
    }
    del __annotations__["key_error"]  # a file has a key on every frame

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        if not self.properties.filepath and (armatures := selected_armatures(context)):
            name = clean_name(armatures[0].name) + self.properties.file_format
            saved = bpy.data.is_saved
            self.filepath = str(Path(bpy.data.filepath).with_name(name)) if saved else name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Context) -> bool:
        """Match the file name to a changed format, or the format to a typed name.

        Returns whether the name was changed.
        """
        given: Any = self.properties
        path, changed = Path(given.filepath), getattr(self, "_format", "") != given.file_format
        if not changed and path.suffix.lower() in FORMATS:
            given.file_format = path.suffix.lower()
        self._format = given.file_format
        if not path.name or given.filepath[-1] in "/\\" or path.suffix.lower() == self._format:
            return False
        stem = given.filepath[: -len(path.suffix)] if path.suffix.lower() in FORMATS else ""
        given.filepath = (stem or given.filepath) + self._format
        return True

    def draw(self, context: Context) -> None:
        layout, given = self.layout, self.properties
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("engine", "file_format", "clips", "clip_list", "preview", "overwrite"):
            layout.prop(given, name)
        if given.engine == "GENERIC":
            layout.prop(given, "start_at_origin")
        is_live = any(stored(each).enabled for each in selected_armatures(context))
        if is_live and given.clips != "TICKED":
            layout.separator()
            for name in ("root_motion", "transfer_yaw", "transfer_vertical"):
                layout.prop(given, name)

    def execute(self, context: Context) -> set[Any]:
        given, scene = self.properties, context.scene
        path, several = Path(abspath(given.filepath)), len(selected_armatures(context)) > 1
        if not given.filepath or path.is_dir():
            return fail(self, "No file is named. Give a name that ends in .glb or .fbx.")
        if not path.suffix:
            chosen = given.is_property_set("file_format")
            path = path.with_suffix(given.file_format if chosen else ENGINES[given.engine].suffix)

        def work(obj: Object) -> Job[Report]:
            target = path.with_stem(f"{path.stem}_{clean_name(obj.name)}") if several else path
            # The file browser has asked about the file that was named, which stands for the rest.
            overwrite = given.overwrite or (not several and target.exists())
            options = ExportOptions(
                target,
                given.engine,
                given.clips,
                self.bake_options(),
                given.clip_list,
                given.preview,
                overwrite,
            )
            result = yield from export(obj, scene, options)
            clips = (
                f'"{result.clips[0]}"' if len(result.clips) == 1 else f"{len(result.clips)} clips"
            )
            return f'Exported {clips} to "{target}"', result.notes

        context.view_layer.update()
        return self.start(context, work)


def add_to_export_menu(menu: Any, _context: Any = None) -> None:
    menu.layout.operator("footfall.export", text="Footfall Character (.glb/.fbx)")
