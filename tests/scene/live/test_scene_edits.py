"""Renaming, deleting, copying, linking and sharing, and all else that is done to a file."""

from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from baking import ops, state
from routes import DOG_LEG, add_curve, on_path
from stage import (
    JOINTS,
    add_floor,
    add_mannequin,
    add_path,
    apart,
    channels,
    joints,
    key,
    override,
    record,
    reopen,
    seek,
    select,
    send_ahead,
    set_up,
    status,
    walker,
)
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = (20, 45, 70)
RENAMED = [f"old {name}" for name in JOINTS]


def add_empty(name, place):
    empty = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(empty)
    empty.location = place
    return empty


def directed():
    """It has some of everything that points at another data-block."""
    add_floor(0.1)
    obj = on_path(add_curve(DOG_LEG))
    ops.add_stop(seconds=0.3, location=(0, -3, 0))
    ops.add_jump(frame=60)
    ops.add_moods()
    key(obj.footfall.styles["tired"], "weight", {1: 0, 50: 1})
    obj.footfall.targets.look_at = add_empty("Sight", (3, -3, 1))
    obj.footfall.legs.step_height = 1.6
    ops.pin_footstep(foot="LEFT", frame=20)
    bpy.context.object.location.x += 0.1
    select(obj)
    return obj


def rename_bones(obj):
    for bone in list(obj.data.edit_bones if obj.mode == "EDIT" else obj.data.bones):
        bone.name = f"old {bone.name}"


def in_edit_mode(obj, edit):
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    edit(obj)
    bpy.context.view_layer.update()
    seek(2)
    bpy.ops.object.mode_set(mode="OBJECT")


def flip_names(_obj):
    bpy.ops.armature.select_all(action="SELECT")
    bpy.ops.armature.flip_names()


def rename_and_update(obj):
    rename_bones(obj)
    bpy.context.view_layer.update()


def rename_in_edit_mode(obj):
    in_edit_mode(obj, rename_bones)


def rename_while_not_live(obj):
    obj.footfall.enabled = False
    rename_and_update(obj)
    obj.footfall.enabled = True


class TestRenamedBones:
    @pytest.mark.parametrize(
        "rename", [rename_bones, rename_and_update, rename_in_edit_mode, rename_while_not_live]
    )
    def test_keep_walking_and_get_their_pose_back(self, rename):
        obj = send_ahead(add_mannequin())
        obj.pose.bones["head"].rotation_quaternion = (0.8, 0, 0.6, 0)
        found = channels(obj)
        set_up(obj).footfall.weight = 0.7
        twin = obj.copy()  # on the same bones
        bpy.context.collection.objects.link(twin)
        walks = {each: record(each, FRAMES) for each in (obj, twin)}
        rename(obj)
        for each, expected in walks.items():
            assert apart(record(each, FRAMES, RENAMED), expected) < 1e-5
            role = each.footfall.roles["foot.L"]
            assert (role.bone, role.by_hand) == ("old foot.L", False)
            each.footfall.enabled = False
            assert apart(channels(each), found) == 0

    @pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
    def test_get_their_pose_back_if_live_is_turned_off_at_once(self, mode):
        found = channels(obj := send_ahead(add_mannequin()))
        record(set_up(obj), [20])
        bpy.ops.object.mode_set(mode=mode)
        rename_bones(obj)
        obj.footfall.enabled = False
        bpy.ops.object.mode_set(mode="OBJECT")
        assert apart(channels(obj), found) == 0

    def test_may_swap_names(self):
        obj = walker()
        expected = record(obj, FRAMES, ["foot.L", "hand.R"])
        in_edit_mode(obj, flip_names)
        assert apart(record(obj, FRAMES, ["foot.R", "hand.L"]), expected) < 1e-5

    def test_of_a_control_rig_get_their_settings_back(self, rig):
        was = state(send_ahead(rig))["bones"]
        expected = record(set_up(rig), [20], ["DEF-foot.L"])
        for name in ("root", "foot_ik.L", "MCH-shin_ik.L", "ORG-foot.L", "DEF-foot.L"):
            rig.data.bones[name].name = f"old {name}"
        assert apart(record(rig, [20], ["old DEF-foot.L"]), expected) < 1e-4
        rig.footfall.enabled = False
        assert state(rig)["bones"] == was

    def test_of_a_baked_character_go_back_to_live(self):
        found = channels(obj := send_ahead(add_mannequin()))
        expected = record(set_up(obj), FRAMES)
        ops.bake(frame_end=70, root_motion="SMOOTH")
        seek(30)
        rename_and_update(obj)
        ops.back_to_live()
        assert apart(record(obj, FRAMES, RENAMED), expected) < 1e-5
        obj.footfall.enabled = False
        assert apart(channels(obj), found) == 0

    def test_stay_the_target_of_another_character(self):
        obj, other = walker(), walker()
        other.delta_location.x = 1
        obj.footfall.targets.left_hand, obj.footfall.targets.left_hand_bone = other, "hand.R"
        expected = record(obj, FRAMES)
        rename_and_update(other)
        assert apart(record(obj, FRAMES), expected) < 1e-5


@pytest.mark.parametrize("bone", ["foot.L", "fingers.L"])
def test_a_deleted_bone_is_named_if_it_is_needed_and_the_rest_get_their_pose_back(bone):
    obj = walker()
    expected = record(obj, FRAMES, ["head"])
    in_edit_mode(obj, lambda _: obj.data.edit_bones.remove(obj.data.edit_bones[bone]))
    if bone == "foot.L":
        seek(5)
        assert 'has no bone called "foot.L"' in status(obj).error
    else:
        assert apart(record(obj, FRAMES, ["head"]), expected) < 1e-3
    obj.footfall.enabled = False
    assert apart(channels(obj), np.eye(4)) == 0


def test_renaming_every_data_block_changes_nothing():
    expected = record(obj := directed(), FRAMES)
    for each in bpy.data.user_map():
        if each.id_type not in ("WORKSPACE", "SCREEN", "WINDOWMANAGER"):
            each.name = f"old {each.name}"
    assert apart(record(obj, FRAMES), expected) == 0


@pytest.mark.parametrize("by_script", [False, True])
def test_deleting_things_one_by_one_leaves_the_walk_that_a_reopened_file_has(by_script, tmp_path):
    obj = directed()
    for name in (
        "Sight",
        "Plane",
        "Stop",
        "Mannequin Pin Left",
        obj.children[0].name,
        "Route",
        "Mannequin",
    ):
        doomed = bpy.data.objects[name]
        if by_script or doomed.hide_viewport:
            bpy.data.objects.remove(doomed)
        else:
            select(doomed)
            bpy.ops.object.delete()
        if name == "Mannequin":
            seek(3)
            break
        after = record(obj, FRAMES)
        reopen(tmp_path / "less.blend")
        obj = bpy.data.objects["Mannequin"]
        assert apart(record(obj, FRAMES), after) < 1e-5, name


@pytest.mark.parametrize(("baked", "linked"), [(False, True), (True, False)])
def test_a_duplicate_walks_alike_and_then_goes_its_own_way(baked, linked):
    obj = directed()
    obj.children[0].hide_viewport = False
    expected = record(obj, FRAMES)
    if baked:
        ops.bake(frame_end=70, root_motion="SMOOTH")
    select(obj, *obj.children, bpy.data.objects["Mannequin Pin Left"])
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.data.objects["Mannequin.001"]
    assert apart(record(copy, FRAMES), expected) < 1e-4
    select(copy)
    if baked:
        ops.back_to_live()
        assert apart(record(copy, FRAMES), expected) < 1e-4
    copy.footfall.path.lane = 1
    assert apart(record(copy, FRAMES), expected) > 0.5
    ops.bake(frame_end=70, root_motion="SMOOTH")
    assert apart(record(obj, FRAMES), expected) < 1e-4
    if baked:
        select(obj)
        ops.back_to_live()
        assert apart(record(obj, FRAMES), expected) < 1e-4


@pytest.mark.parametrize("journey", [add_path, lambda obj: on_path(add_curve(DOG_LEG), obj)])
def test_one_character_in_two_scenes_walks_at_the_rate_and_on_the_ground_of_each(journey):
    window, first = bpy.context.window, bpy.context.scene
    journey(obj := add_mannequin())
    expected = {first: record(set_up(obj), FRAMES)}
    bpy.ops.scene.new(type="LINK_COPY")
    second = bpy.context.scene
    second.render.fps = 48
    second.collection.objects.link(add_floor(0.2).copy())
    bpy.data.objects.remove(bpy.context.object)
    expected[second] = record(obj, FRAMES)
    assert apart(*expected.values()) > 0.15
    for scene in (first, second, first):
        window.scene = scene
        assert apart(joints(obj), expected[scene][-1]) < 1e-5
        assert apart(record(obj, FRAMES), expected[scene]) < 1e-5
    obj.footfall.legs.step_height = 2
    seek(5)
    window.scene = second
    edited = record(obj, FRAMES)
    bpy.data.scenes.remove(first)
    obj.footfall.enabled = False
    obj.footfall.enabled = True
    assert apart(record(obj, FRAMES), edited) < 1e-5


def test_a_full_copy_of_the_scene_walks_alike():
    expected = record(directed(), FRAMES)
    bpy.ops.scene.new(type="FULL_COPY")
    assert apart(record(bpy.context.scene.objects["Mannequin.001"], FRAMES), expected) < 1e-5


def test_edit_mode_and_rest_position_show_the_rest_pose_and_lose_nothing():
    obj = add_mannequin()
    rest = joints(obj)
    add_path(obj)
    expected = record(set_up(obj), FRAMES)
    in_edit_mode(obj, lambda _: setattr(obj.data.edit_bones.new("prop"), "tail", (0, 0, 1)))
    assert apart(record(obj, FRAMES), expected) < 1e-5
    obj.data.pose_position = "REST"
    assert apart(np.diff(record(obj, [30])[0], axis=0), np.diff(rest, axis=0)) < 1e-5
    ops.bake(frame_end=70, root_motion="SMOOTH")
    obj.data.pose_position = "POSE"
    assert apart(record(obj, FRAMES), expected) < 1e-4


@pytest.mark.parametrize("how", ["append", "link", "override", "background", "instance"])
def test_a_directed_character_walks_alike_in_another_file(how, tmp_path):
    expected, group = record(directed(), FRAMES), bpy.data.collections.new("Shot")
    for each in bpy.context.scene.objects:
        group.objects.link(each)
    bpy.context.collection.children.link(group)
    bpy.ops.wm.save_as_mainfile(filepath=str(library := tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    with bpy.data.libraries.load(str(library), link=how != "append") as (_, loaded):
        loaded.collections = ["Shot"]
    if how == "override":
        override(loaded.collections[0])
    elif how == "background":
        scene.background_set = bpy.data.scenes.new("Set")
        scene.background_set.collection.children.link(loaded.collections[0])
    elif how == "instance":
        empty = add_empty("Instance", (0, 0, 0))
        empty.instance_type, empty.instance_collection = "COLLECTION", loaded.collections[0]
    else:
        scene.collection.children.link(loaded.collections[0])
    for _ in range(2):
        bpy.context.view_layer.update()
        obj = bpy.context.scene.objects.get("Mannequin") or bpy.data.objects["Mannequin"]
        assert apart(record(obj, FRAMES), expected) < 1e-5
        assert bpy.context.scene.render.use_lock_interface
        reopen(tmp_path / "shot.blend")


@contextmanager
def turned_off():
    bpy.ops.preferences.addon_disable(module=extension.MODULE)
    try:
        yield
    finally:
        bpy.ops.preferences.addon_enable(module=extension.MODULE)


def test_saving_with_footfall_turned_off_loses_nothing(tmp_path):
    obj = directed()
    expected = record(obj, FRAMES)
    ops.bake(frame_end=70, root_motion="SMOOTH")
    baked = state(obj)
    reopen(path := tmp_path / "shot.blend")
    with turned_off():
        reopen(path)
        bpy.data.orphans_purge(do_recursive=True)
        reopen(path)
        assert apart(record(bpy.data.objects["Mannequin"], FRAMES), expected) < 1e-4
    select(obj := bpy.data.objects["Mannequin"])
    assert state(obj) == baked
    ops.back_to_live()
    assert apart(record(obj, FRAMES), expected) < 1e-5
    with turned_off():
        reopen(path)
        rename_bones(bpy.data.objects["Mannequin"])
        reopen(path)
    assert apart(record(bpy.data.objects["Mannequin"], FRAMES, RENAMED), expected) < 1e-5
