"""Makes an armature a live character."""

from bpy.types import Object, Scene

from ..core.errors import FootfallError
from ..core.roles import ROLES
from ..core.settings import SETTINGS
from .measure import check_free, map_roles, measure
from .rig import meshes_of
from .stored import FORMAT, stored


def set_up(obj: Object, scene: Scene) -> None:
    """Nothing is changed unless it succeeds."""
    if not obj.is_editable:
        raise FootfallError(
            "is linked from another file. Use Object > Library Override > Make, then press Set Up."
        )
    meshes = meshes_of(obj, scene)
    roles = map_roles(obj, meshes, scene)
    check_free(obj, measure(obj, roles, meshes, scene).fitting.names)

    own = stored(obj)
    if not own.format:
        own.format, own.start_frame = FORMAT, scene.frame_start
        # Blender stores only values that were set, and a later default must not change this walk.
        for setting in SETTINGS:
            group = getattr(own, setting.group) if setting.group else own
            setattr(group, setting.name, getattr(group, setting.name))
    own.roles.clear()
    for role in ROLES:
        entry = own.roles.add()
        entry.name, entry.bone = role, roles.get(role, "")
    own.enabled = True
    scene.render.use_lock_interface = True  # a render and the viewport must not both write the pose
