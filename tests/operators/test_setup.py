import bpy
import numpy as np
import pytest
from contact import steps
from stage import add_mannequin, apart, channels, record, select, set_up, soles

pytestmark = pytest.mark.usefixtures("blender")


def test_pressing_it_on_the_mesh_finds_the_roles_and_starts_the_walk():
    obj = add_mannequin()
    rest = channels(obj)
    bpy.context.scene.frame_start = 10
    set_up(obj.children[0])
    assert obj.footfall.enabled
    assert obj.footfall.start_frame == 10
    assert obj.footfall.roles["lower_leg.R"].bone == "shin.R"
    assert obj.footfall.roles["root"].bone == "root"
    assert apart(channels(obj), rest) > 0.1
    assert steps(soles(obj, range(1, 80))[0]) >= 2


def test_pressing_it_again_keeps_the_settings_and_the_found_pose():
    obj = add_mannequin()
    rest = channels(obj)
    set_up(obj).footfall.legs.step_height = 2
    walk = record(obj, [10, 20])
    bpy.context.scene.frame_start = 5
    assert apart(record(set_up(obj), [10, 20]), walk) == 0
    obj.footfall.enabled = False
    assert apart(channels(obj), rest) == 0


def test_a_rig_made_in_centimetres_keeps_an_adults_cadence():
    walks = [record(set_up(add_mannequin(height=size)), [10, 60]) / size for size in (1.75, 175)]
    assert apart(*walks) < 2e-3


def test_bone_names_stay_text():
    obj = add_mannequin()
    obj.data.bones["spine"].name = 'a "quoted"] \\ .name'
    walk = record(set_up(obj), [10])
    bpy.ops.footfall.bake(frame_end=20)
    assert apart(record(obj, [10]), walk) < 1e-5


def test_nothing_selected_says_what_to_select():
    with pytest.raises(RuntimeError, match="Select an armature or its mesh"):
        bpy.ops.footfall.setup()


def scale_unevenly(obj):
    obj.scale.z = 1.2


def mirror(obj):
    obj.scale.x = -1


def lay_down(obj):
    obj.rotation_euler.x = np.pi / 2


def remove_an_arm(obj):
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    for bone in [*bones["upper_arm.R"].children_recursive, bones["upper_arm.R"]]:
        bones.remove(bone)
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (scale_unevenly, r"uneven \(1, 1, 1.2\)\. Apply its scale"),
        (mirror, "mirrored.*Apply its scale"),
        (lay_down, "does not stand upright. Rotate it"),
        (remove_an_arm, "no bone for upper_arm.R, lower_arm.R"),
    ],
)
def test_a_refusal_names_the_object_cause_and_cure_and_changes_nothing(spoil, message):
    obj = add_mannequin()
    spoil(obj)
    with pytest.raises(RuntimeError, match=f'"Mannequin" .*{message}'):
        bpy.ops.footfall.setup()
    assert not obj.footfall.enabled
    assert not obj.footfall.roles
    assert not bpy.context.scene.render.use_lock_interface


def test_one_refusal_does_not_stop_the_others():
    bpy.ops.object.armature_add()
    prop, obj = bpy.context.object, add_mannequin()
    select(prop, obj)
    with pytest.raises(RuntimeError, match='"Armature" has no pair of legs'):
        bpy.ops.footfall.setup()
    assert obj.footfall.enabled


def test_it_is_one_undo_step():
    obj = add_mannequin()
    rest = channels(obj)
    bpy.ops.ed.undo_push()
    bpy.ops.footfall.setup("EXEC_DEFAULT", True)
    walk = record(obj, [1, 20])
    bpy.ops.ed.undo()
    obj = bpy.data.objects["Mannequin"]
    assert not obj.footfall.enabled
    assert apart(channels(obj), rest) == 0
    bpy.ops.ed.redo()
    assert apart(record(bpy.data.objects["Mannequin"], [1, 20]), walk) == 0
