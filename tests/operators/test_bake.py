import bpy
import pytest
from stage import (
    add_mannequin,
    add_path,
    apart,
    curves,
    key,
    record,
    reopen,
    select,
    send_ahead,
    set_up,
    walker,
)
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 300, 11)


@pytest.mark.parametrize("journey", [send_ahead, add_path, lambda _obj: None])
@pytest.mark.parametrize("weight", [1, 0.6])
def test_the_action_equals_the_live_pose_with_the_add_on_disabled(journey, weight, tmp_path):
    obj = add_mannequin()
    journey(obj)
    obj.pose.bones["thigh.L"].rotation_mode = "YZX"
    set_up(obj).footfall.weight = weight
    live = record(obj, FRAMES)
    bpy.ops.footfall.bake(frame_start=1, frame_end=300, root_motion="OBJECT")
    assert not obj.footfall.enabled
    bpy.ops.preferences.addon_disable(module=extension.MODULE)
    try:
        reopen(tmp_path / "baked.blend")
        assert apart(record(bpy.data.objects["Mannequin"], FRAMES), live) < 1e-5
    finally:
        bpy.ops.preferences.addon_enable(module=extension.MODULE)


def test_the_old_action_survives_saving_and_its_finger_keys_carry_over(tmp_path):
    obj = walker()
    key(obj.pose.bones["fingers.L"], "location", {1: (0, 0, 0), 51: (0.1, 0, 0)})
    key(obj.pose.bones["thigh.L"], "rotation_quaternion", {1: (0.9, 0.4, 0, 0)})
    name, bones = obj.animation_data.action.name, ("fingers.L", "foot.L")
    live = record(obj, range(1, 60, 5), bones)
    bpy.ops.footfall.bake(frame_end=60)
    reopen(tmp_path / "baked.blend")
    obj = bpy.data.objects["Mannequin"]
    assert apart(record(obj, range(1, 60, 5), bones), live) < 1e-5
    obj.animation_data.action = bpy.data.actions[name]
    assert len(curves(obj)) == 10
    assert curves(obj).find('pose.bones["thigh.L"].rotation_quaternion').evaluate(
        9
    ) == pytest.approx(0.9)


def test_the_range_is_the_scenes_unless_given_and_changes_no_pose():
    obj = walker()
    live = record(obj, range(40, 61))
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 40, 60
    bpy.ops.footfall.bake()
    assert curves(obj).find('pose.bones["shin.L"].rotation_quaternion').range()[:] == (40, 60)
    assert len(curves(obj).find('pose.bones["shin.L"].scale').keyframe_points) == 1
    assert apart(record(obj, range(40, 61)), live) < 1e-5


@pytest.mark.parametrize(
    ("frames", "message"),
    [((50, 10), "is before Start Frame"), ((1, 900_000), "more than 200,000 frames")],
)
def test_a_bad_range_is_refused_and_nothing_changes(frames, message):
    obj = walker()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.footfall.bake(frame_start=frames[0], frame_end=frames[1])
    assert obj.footfall.enabled
    assert len(bpy.data.actions) == 1


def test_a_character_that_is_not_live_is_told_to_set_up():
    select(add_mannequin())
    with pytest.raises(RuntimeError, match=r'"Mannequin" is not live.*Set Up'):
        bpy.ops.footfall.bake()
