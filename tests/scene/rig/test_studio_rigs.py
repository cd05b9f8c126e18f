"""Rigs whose deform bones are held together by constraints, or by nothing."""

import bpy
import numpy as np
import pytest
from limbs import edit
from mathutils import Matrix
from scenery import lowest
from stage import (
    add_floor,
    add_mannequin,
    apart,
    channels,
    key,
    record,
    seek,
    send_ahead,
    set_up,
    skin,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = [1, 12, 23, 40]


def skins(obj):
    return np.array([skin(obj.children[0], seek(frame)) for frame in FRAMES])


def split_limbs(obj, parent_of):
    """The lower half of each limb's skin goes to a bone of its own, under `parent_of(limb)`."""
    bones, mesh = edit(obj), obj.children[0]
    names = [f"{limb}.{side}" for limb in ("thigh", "shin", "forearm") for side in "LR"]
    for name in names:
        whole, half = bones[name], bones.new(f"lower half {name}")
        half.head, half.tail = whole.head.lerp(whole.tail, 0.5), whole.tail
        half.parent = bones[parent_of(name)]
    bpy.ops.object.mode_set(mode="OBJECT")
    for name in names:
        whole, half = mesh.vertex_groups[name], mesh.vertex_groups.new(name=f"lower half {name}")
        middle = obj.data.bones[half.name].head_local.z
        for vertex in mesh.data.vertices:
            weight = sum(each.weight for each in vertex.groups if each.group == whole.index)
            if weight and vertex.co.z < middle:
                half.add([vertex.index], weight, "REPLACE")
                whole.remove([vertex.index])
    return obj


def scattered(obj):
    """Each deform bone hangs from a helper, which only a limited constraint ties to a control."""
    bones = edit(obj)
    names = [name for name in bones.keys() if name != "root"]  # noqa: SIM118
    parents = {name: bones[name].parent.name for name in names}
    bones["root"].use_deform = False
    for name in names:
        for kind in ("control", "helper"):
            twin = bones.new(f"{name} {kind}")
            twin.head, twin.tail, twin.roll = bones[name].head, bones[name].tail, bones[name].roll
            twin.use_deform = False
            twin.parent = bones.get(f"{parents[name]} {kind}" * (kind == "control"), bones["root"])
        bones[name].use_connect, bones[name].parent = False, twin
    bpy.ops.object.mode_set(mode="OBJECT")
    for name in names:
        tie = obj.pose.bones[f"{name} helper"].constraints.new("CHILD_OF")
        tie.target, tie.subtarget = obj, f"{name} control"
    bpy.context.view_layer.update()
    return obj


@pytest.mark.parametrize("parent", ["root", "hips"])
def test_part_of_a_limb_that_hangs_from_the_trunk_goes_with_the_limb(parent):
    expected = skins(walker())
    assert (
        apart(skins(set_up(send_ahead(split_limbs(add_mannequin(), lambda _: parent)))), expected)
        < 1e-3
    )


def test_every_deform_bone_of_a_studio_rig_goes_with_its_limb_and_all_is_given_back():
    add_floor(0.4)
    expected = skins(walker())
    obj = scattered(split_limbs(add_mannequin(), lambda limb: limb))
    before = channels(obj)
    root = obj.pose.bones["root"]
    way = root.bone.matrix_local.to_3x3().inverted()
    key(root, "location", {1: (0, 0, 0), 601: np.array(way) @ (0, -26, 0)})
    roles = set_up(obj).footfall.roles
    assert [roles[e].bone for e in ("spine", "neck", "head", "lower_leg.L")] == [
        "spine",
        "neck",
        "head",
        "shin.L",
    ]
    live = skins(obj)
    assert apart(live[..., :2], expected[..., :2]) < 0.04
    assert lowest(obj) == pytest.approx(0.4, abs=0.002)
    bpy.ops.footfall.bake(frame_end=40, root_motion="SMOOTH")
    assert apart(skins(obj), live) < 1e-4
    bpy.ops.footfall.back_to_live()
    obj.footfall.enabled = False
    seek(1)
    assert apart(channels(obj), before) < 1e-6
    assert all(each.enabled for bone in obj.pose.bones for each in bone.constraints)


def test_the_bones_that_have_skin_are_preferred_to_namesakes_that_have_none():
    bones = edit(obj := add_mannequin())
    for side in "LR":
        parent = bones["hips"]
        for limb in ("thigh", "shin", "foot"):
            twin, bone = bones.new(f"DEF-{limb}.{side}"), bones[f"{limb}.{side}"]
            twin.head, twin.tail, twin.parent = bone.head, bone.tail, parent
            parent = twin
    bpy.ops.object.mode_set(mode="OBJECT")
    assert set_up(obj).footfall.roles["lower_leg.L"].bone == "shin.L"


def test_a_knee_above_the_hip_is_refused_and_nothing_changes():
    bones = edit(obj := add_mannequin())
    bones["thigh.L"].tail = bones["shin.L"].head = (0.16, 0, 1.18)
    bpy.ops.object.mode_set(mode="OBJECT")
    with pytest.raises(RuntimeError, match=r'knee, "shin\.L", that is not between'):
        set_up(obj)
    assert not obj.footfall.format


def test_a_rest_pose_far_under_its_origin_finds_the_floor_at_that_origin():
    add_floor()
    expected = record(walker(), FRAMES)
    obj = add_mannequin()
    for each in (obj, *obj.children):
        each.data.transform(Matrix.Translation((0, 0, -1.6)))
    assert apart(record(set_up(send_ahead(obj)), FRAMES), expected) < 1e-4


@pytest.mark.parametrize("mendable", [True, False])
def test_a_foot_that_is_connected_to_the_wrong_bone_is_mended_or_refused(mendable):
    expected = record(walker(), FRAMES)
    bones = edit(obj := add_mannequin())
    stump = bones.new("stump") if mendable else bones["root"]
    stump.head, stump.tail, stump.use_deform = (0, 0, 0), bones["foot.L"].head, False
    bones["foot.L"].parent, bones["foot.L"].use_connect = stump, True
    bpy.ops.object.mode_set(mode="OBJECT")
    if mendable:
        assert apart(record(set_up(send_ahead(obj)), FRAMES), expected) < 1e-4
    else:
        with pytest.raises(RuntimeError, match=r'trial pose: "(foot|toe)\.L" stays behind'):
            set_up(obj)
