"""Calls Blender's own exporters on the scene of the context, which holds only the copy."""

from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import addon_utils
import bpy

from ...core.clips.engines import Engine
from ..blender.rollback import Rollback

ADD_ONS = {".glb": "io_scene_gltf2", ".fbx": "io_scene_fbx"}
FBX_SIMPLIFY = 0.01  # an FBX simplification that drops only the noise of rounding


@contextmanager
def enabled(add_on: str) -> Iterator[None]:
    """Enable an add-on within the block, if the user has turned it off.

    It gets an entry in Preferences too, since the glTF add-on needs one.
    """
    with Rollback() as rollback:
        if not addon_utils.check(add_on)[1]:
            addon_utils.enable(add_on, default_set=True)
            rollback.callback(addon_utils.disable, add_on, default_set=True)
        yield


def write_file(path: Path, engine: Engine, animated: bool, scaled: bool) -> None:
    """Export the context's scene as .glb or .fbx.

    An FBX file has keys only if `animated`, and keys for an unchanging scale only if `scaled`.
    """
    with enabled(ADD_ONS[path.suffix.lower()]), redirect_stdout(StringIO()):
        if path.suffix.lower() == ".glb":
            _write_glb(path)
        else:
            _write_fbx(path, engine, animated, scaled)


def _write_glb(path: Path) -> None:
    ops: Any = bpy.ops
    ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        use_active_scene=True,
        export_animation_mode="ACTIONS",
        export_merge_animation="NLA_TRACK",
        export_anim_single_armature=False,
        export_force_sampling=False,
        export_morph_animation=True,
        export_morph_reset_sk_data=False,
    )


def _write_fbx(path: Path, engine: Engine, animated: bool, scaled: bool) -> None:
    from io_scene_fbx import export_fbx_bin  # type: ignore[import-not-found]

    original_class = export_fbx_bin.AnimationCurveNodeWrapper

    def make_curve_node(key: str, kind: str, always: bool, at_ends: bool, defaults: Any) -> Any:
        """Make a curve node that forces no keys on scale. The exporter has no option for that."""
        wanted = scaled or kind != "LCL_SCALING"
        return original_class(key, kind, always and wanted, at_ends and wanted, defaults)

    ops: Any = bpy.ops
    with Rollback() as rollback:
        rollback.set(export_fbx_bin, "AnimationCurveNodeWrapper", make_curve_node)
        ops.export_scene.fbx(
            filepath=str(path),
            apply_scale_options="FBX_SCALE_ALL",
            axis_forward="Y" if engine.z_up else "-Z",
            axis_up="Z" if engine.z_up else "Y",
            use_mesh_modifiers=False,
            mesh_smooth_type="FACE",
            add_leaf_bones=False,
            bake_anim=animated,
            bake_anim_use_all_actions=False,
            bake_anim_simplify_factor=FBX_SIMPLIFY,
            path_mode="COPY",
            embed_textures=True,
        )
