"""Make Crowd, Copy Settings, and operators on several characters."""

import bpy
import numpy as np
import pytest
from exported import reimport
from routes import add_curve, assert_no_slip_between, course, on_path, ops, show_skin
from stage import add_mannequin, apart, key, record, reopen, seek, select, set_up, skin, walker

pytestmark = pytest.mark.usefixtures("blender")
STREET, RING = [(0, 0), (8, 1), (16, 0)], [(0, 0), (7, 0), (7, 7), (0, 7)]


def crowd_of(*objects, **options):
    for each in objects:
        show_skin(each, False)
    select(*objects)
    assert ops.make_crowd(**options) == {"FINISHED"}
    return sorted(bpy.context.selected_objects, key=lambda each: each.name)


def places_of(crowd, frames):
    places = [[each.matrix_world.translation[:2] for each in crowd] for _ in map(seek, frames)]
    return np.array(places) @ (1, 1j)


@pytest.mark.parametrize(("closed", "both_ways"), [(False, True), (False, False), (True, True)])
def test_a_crowd_walks_in_lanes_out_of_step_and_nobody_meets(closed, both_ways):
    curve = add_curve(RING if closed else STREET, "BEZIER", closed)
    model = add_mannequin()
    crowd = crowd_of(model, curve, count=10, lanes=4, both_ways=both_ways)
    assert len(crowd) == 10 and not model.constraints
    places = places_of(crowd, range(1, 700, 12))
    gaps = np.abs(places[:, :, None] - places[:, None]) + 9 * np.eye(10)
    assert gaps.min() > 0.55
    assert np.abs(places[1] - places[0]).min() > 0.2
    assert (np.abs(places[-1] - places[-2]).min() > 0.1) == both_ways
    phases = np.array([each.footfall.stats(40).phase for each in crowd])
    assert abs(np.exp(2j * np.pi * phases).mean()) < 0.6
    for read in (lambda e: e.scale.x, lambda e: e.footfall.legs.step_length):
        assert len({read(each) for each in crowd}) == 10
    for other in crowd[1:]:
        other.footfall.enabled = False
    assert_no_slip_between(crowd[0], 1, 80)


def test_copies_share_their_models_data_and_wear_their_own_skin_and_props():
    tall, short = add_mannequin(), add_mannequin(height=1.3)
    bpy.ops.mesh.primitive_cube_add(size=0.1)
    hat = bpy.context.object
    hat.parent, hat.parent_type, hat.parent_bone = tall, "BONE", "head"
    meshes, streets = len(bpy.data.meshes), [add_curve(STREET), add_curve(RING, closed=True)]
    crowd = crowd_of(tall, short, *streets, count=6)
    assert sorted(len(each.children) for each in crowd) == [1, 1, 1, 2, 2, 2]
    assert len(bpy.data.meshes) == meshes
    assert {each.footfall.path.curve for each in crowd} == set(streets)
    for copy in crowd:
        show_skin(copy, True)
        head = record(copy, [50], ["head"])[0, 0]
        for worn in copy.children:
            assert np.linalg.norm(skin(worn, seek(50)) - head, axis=1).min() < 0.3


def test_a_seed_gives_the_same_crowd_and_it_survives_reopening(tmp_path):
    model = on_path(add_curve(STREET))
    first, same, other = (crowd_of(model, count=3, seed=seed) for seed in (4, 4, 5))
    poses = [[record(each, [60]) for each in crowd] for crowd in (first, same, other)]
    assert apart(poses[0], poses[1]) < 1e-6 < 0.3 < apart(poses[0], poses[2])
    names = [each.name for each in first]
    reopen(tmp_path / "crowd.blend")
    assert apart([record(bpy.data.objects[name], [60]) for name in names], poses[0]) < 1e-5


def test_copies_of_a_control_rig_are_posed_by_their_own_controls(rig):
    for copy in crowd_of(rig, add_curve(STREET), count=2):
        (place,), _ = course(copy, [40])
        feet = record(copy, [40], ["DEF-foot.L", "DEF-foot.R"])[0, :, :2] @ (1, 1j)
        assert np.abs(feet - place).max() < 0.6
        targets = {getattr(c, "target", None) for bone in copy.pose.bones for c in bone.constraints}
        assert targets <= {copy, None}


def test_a_crowd_with_no_room_or_no_path_is_refused_and_nothing_is_made():
    model = walker()
    with pytest.raises(RuntimeError, match="Select one or more curves"):
        ops.make_crowd()
    with pytest.raises(RuntimeError, match=r"room for only \d+ copies"):
        ops.make_crowd(curve=add_curve(STREET).name, count=100)
    assert set(bpy.data.objects) == {model, model.children[0], bpy.data.objects["Route"]}
    assert not bpy.data.collections


def test_copy_settings_gives_the_same_walk_and_leaves_seeds_and_keys():
    source, plain, own = walker(), walker(), walker()
    select(source)
    ops.apply_preset(preset="Strut")
    ops.add_moods()
    source.footfall.styles["tired"].weight, source.footfall.layers.head = 0.6, 0.5
    own.footfall.variation.seed = 7
    key(own.footfall.torso, "lean", {1: 0.3})
    select(source, plain, own)
    assert ops.copy_settings() == {"FINISHED"}
    assert apart(record(plain, [30, 41]), record(source, [30, 41])) < 1e-6
    assert (own.footfall.variation.seed, own.footfall.preset) == (7, "Strut")
    assert own.footfall.torso.lean == pytest.approx(0.3)
    select(source)
    with pytest.raises(RuntimeError, match="Shift-click"):
        ops.copy_settings()


def test_set_up_presets_and_bake_act_on_all_that_are_selected():
    cast = [add_mannequin(), add_mannequin(height=1.4)]
    select(cast[0], cast[1].children[0])
    ops.setup()
    ops.apply_preset(preset="March")
    assert [each.footfall.preset for each in cast] == ["March"] * 2
    ops.bake(frame_end=10)
    assert all(each.animation_data.action and not each.footfall.enabled for each in cast)


@pytest.mark.parametrize("mode", ["OBJECT", "EXACT", "SMOOTH", "IN_PLACE"])
def test_a_baked_crowd_equals_the_live_one_and_goes_back_to_it(mode):
    bpy.context.scene.frame_end = 20
    crowd, frames = crowd_of(set_up(add_mannequin()), add_curve(STREET), count=3), [1, 33, 420]
    live = np.array([record(each, frames) for each in crowd])
    ops.reset_pose()
    seek(1)
    ops.bake(frame_start=1, frame_end=420, root_motion=mode)
    baked = np.array([record(each, frames) for each in crowd])
    if mode == "IN_PLACE":
        spans = [np.linalg.norm(each - each[:, :, :1], axis=-1) for each in (baked, live)]
        assert apart(*spans) < 2e-4
    else:
        assert apart(baked, live) < 2e-4
    ops.back_to_live()
    assert apart([record(each, frames) for each in crowd], live) < 1e-4


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_each_of_an_exported_crowd_equals_its_live_self(suffix, tmp_path):
    bpy.context.scene.frame_end = 20
    model = add_mannequin()
    bpy.data.objects.remove(model.children[0])
    street = add_curve(STREET)
    seek(1)
    crowd = crowd_of(model, street, count=2)
    live = [record(each, [1, 20]) for each in crowd]
    ops.export(filepath=str(tmp_path / f"crowd{suffix}"))
    files = sorted(tmp_path.glob(f"*{suffix}"))
    assert apart([record(reimport(each), [0, 19]) for each in files], live) < 2e-4
