import bpy
import pytest
from stage import add_mannequin, add_path, apart, joints, key, record, seek, send_ahead, set_up

pytestmark = pytest.mark.usefixtures("blender")
BONES = ("hips", "foot.L", "foot.R", "hand.L", "fingers.L")


@pytest.mark.parametrize("journey", [send_ahead, add_path])
@pytest.mark.parametrize(("own_keys", "hidden"), [(False, False), (True, False), (False, True)])
def test_a_render_with_motion_blur_sees_the_viewports_pose(journey, own_keys, hidden, tmp_path):
    obj, scene, seen = add_mannequin(), bpy.context.scene, {}
    journey(obj)
    key(obj.pose.bones["fingers.L"], "location", {1: (0, 0, 0), 51: (0.2, 0, 0)})
    if own_keys:
        key(obj.pose.bones["thigh.L"], "rotation_quaternion", {1: (0.9, 0.4, 0, 0)})
    set_up(obj)

    class Witness(bpy.types.RenderEngine):
        bl_idname = bl_label = "Witness"

        def render(self, graph):
            frame = scene.frame_current
            seen[frame] = joints(obj, graph, BONES)
            self.frame_set(frame, 0.25)
            seen[frame + 0.25] = joints(obj, graph, BONES)
            self.frame_set(frame, 0)

    bpy.ops.object.camera_add()
    scene.camera, scene.frame_start, scene.frame_end = bpy.context.object, 30, 32
    scene.render.filepath, scene.render.resolution_percentage = f"{tmp_path}/", 1
    obj.hide_viewport = hidden
    seek(1)
    bpy.utils.register_class(Witness)
    try:
        scene.render.engine = "Witness"
        bpy.ops.render.render(animation=True)
    finally:
        bpy.utils.unregister_class(Witness)
    obj.hide_viewport = False
    assert len(seen) == 6
    assert apart(list(seen.values()), record(obj, seen, BONES)) < 1e-5
