import sys

import bpy
import numpy as np
import pytest
from baking import JOURNEYS, but_for_data, matrices, ops, state, travelling
from stage import (
    add_mannequin,
    apart,
    curves,
    key,
    override,
    record,
    reopen,
    select,
    send_ahead,
    set_up,
)
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 61, 3)
THIGH = 'pose.bones["thigh.L"].rotation_quaternion'


def key_count(obj):
    return sum(len(curve.keyframe_points) for curve in curves(obj))


@pytest.mark.parametrize("journey", JOURNEYS)
def test_back_to_live_restores_everything_after_saving(journey, tmp_path):
    obj = travelling(journey)
    obj.pose.bones["forearm.L"].rotation_quaternion = 0.8, 0.6, 0, 0
    obj.animation_data_create()
    found = state(obj)
    live = state(set_up(obj))
    ops.bake(root_motion="IN_PLACE", start_at_origin=True)
    record(obj, [40])
    reopen(tmp_path / "baked.blend")
    obj = bpy.data.objects["Mannequin"]
    ops.back_to_live()
    assert but_for_data(state(obj)) == but_for_data(live)
    obj.footfall.enabled = False
    assert but_for_data(state(obj)) == but_for_data(found)


@pytest.mark.parametrize("way", ["live", "another action"])
def test_a_control_rigs_settings_come_back(rig, way):
    found = state(send_ahead(rig))
    set_up(rig)
    ops.bake(frame_end=250, root_motion="SMOOTH")
    assert state(rig)["bones"] != found["bones"]
    if way == "live":
        rig.footfall.enabled = True
        assert rig.animation_data.action.name == found["action"][0]
        rig.footfall.enabled = False
    else:
        rig.animation_data.action = bpy.data.actions[found["action"][0]]
    now = state(rig)
    assert [now[name] == found[name] for name in ("bones", "pose", "place")] == [True] * 3


def test_baking_again_replaces_only_our_own_unedited_result():
    obj = set_up(travelling())
    ops.bake()
    obj.footfall.legs.step_height = 2
    ops.bake()
    assert sorted(bpy.data.actions.keys()) == ["MannequinAction", "Mannequin_Footfall"]

    def nudge(action):
        curves(obj).find(THIGH).keyframe_points[3].co.y += 0.01

    def reshape(action):
        curves(obj).find(THIGH).keyframe_points[3].interpolation = "CONSTANT"

    def rename(action):
        action.name = "Mine"

    def share(action):
        obj.children[0].animation_data_create().action = action

    for count, edit in enumerate((nudge, reshape, rename, share), 3):
        edit(obj.animation_data.action)
        ops.bake()
        ops.bake()
        assert len(bpy.data.actions) == count
    assert all(each.use_fake_user for each in bpy.data.actions)


@pytest.mark.parametrize("mode", ["OBJECT", "SMOOTH"])
@pytest.mark.parametrize("journey", JOURNEYS)
def test_frames_outside_the_range_play_as_before(journey, mode):
    obj, outside = travelling(journey), [*range(1, 20, 3), *range(41, 61, 3)]
    key(obj.pose.bones["thigh.L"], "rotation_quaternion", {1: (1, 0, 0, 0), 70: (0.8, 0.6, 0, 0)})
    before = record(obj, outside)
    live = record(set_up(obj), range(20, 41))
    ops.bake(frame_start=20, frame_end=40, root_motion=mode)
    assert apart(record(obj, outside), before) < 1e-5
    assert apart(record(obj, range(20, 41)), live) < 2e-5


def test_the_playhead_has_no_effect_and_stays_put():
    obj, results = set_up(travelling(JOURNEYS[2])), []
    for frame in (1, 47):
        bpy.context.scene.frame_set(frame)
        ops.bake(root_motion="EXACT", start_at_origin=True)
        assert bpy.context.scene.frame_current == frame
        results.append([p.co[:] for curve in curves(obj) for p in curve.keyframe_points])
    assert results[0] == results[1]


@pytest.mark.parametrize("push_down", [False, True])
def test_polish_over_an_nla_bake_survives_baking_again(push_down):
    obj = set_up(travelling())
    bpy.context.scene.frame_start = 10
    frames, was = range(10, 61, 5), state(obj)
    live = record(obj, frames)
    ops.bake(root_motion="SMOOTH", to_nla=True)
    data = obj.animation_data
    assert data.action_blend_type == "COMBINE"
    assert apart(record(obj, frames), live) < 2e-5
    bag = data.action.layers.new("Layer").strips.new().channelbag(data.action_slot, ensure=True)
    bag.fcurves.new('pose.bones["root"].location', index=2).keyframe_points.insert(1, 0.25)
    if push_down:
        data.nla_tracks.new().strips.new("Lift", 1, data.action).blend_type = "COMBINE"
        data.action = None
    for go_back in (False, True):
        if go_back:
            ops.back_to_live()
            assert apart(record(obj, frames), live) < 2e-5
            assert push_down or but_for_data(state(obj)) == but_for_data(was)
        ops.bake(root_motion="SMOOTH", to_nla=True) if go_back else ops.bake(root_motion="SMOOTH")
        assert apart(np.abs(record(obj, frames) - live), (0, 0, 0.25)) < 2e-5
        assert len(bpy.data.actions) == 3 + push_down


@pytest.mark.parametrize("millimetres", [0.5, 5])
def test_key_reduction_keeps_the_feet_within_the_error_that_it_states(millimetres, capfd):
    obj, feet = set_up(travelling(frames=120)), ("foot.L", "foot.R", "toe.L", "toe.R")
    bpy.context.scene.render.fps = 60
    live = record(obj, range(1, 121), feet)
    ops.bake(root_motion="SMOOTH")
    every = key_count(obj)
    ops.bake(root_motion="SMOOTH", key_error=millimetres)
    error = 1000 * np.linalg.norm(record(obj, range(1, 121), feet) - live, axis=2).max()
    stated = float(capfd.readouterr().out.split("at most ")[1].split()[0])
    assert error == pytest.approx(stated, abs=0.02)
    assert millimetres / 5 < error <= millimetres
    assert key_count(obj) < every * (0.7 if millimetres < 1 else 0.35)


@pytest.mark.parametrize("baked", ["no", "yes", "in the NLA"])
def test_cancelling_at_any_point_leaves_the_file_as_it_was(baked):
    baking = sys.modules[f"{extension.MODULE}.scene.baking.bake"]
    writing = sys.modules[f"{extension.MODULE}.scene.baking.writing"]
    obj = set_up(travelling(JOURNEYS[3]))
    if baked != "no":
        ops.bake(root_motion="EXACT", to_nla=baked != "yes")
    was, output = state(obj), writing.BakeOptions(("SMOOTH", "IN_PLACE"), writing.RootOptions())
    for steps in (1, 2, 30, 120):
        job = baking.bake(obj, bpy.context.scene, range(1, 61), output)
        shares = [next(job) for _ in range(steps)]
        job.close()
        assert shares == sorted(shares)
        assert state(obj) == was


@pytest.mark.parametrize("steps", [1, 90, -1])
def test_an_undo_from_another_window_drops_a_paused_export(steps, tmp_path):
    exporting = sys.modules[f"{extension.MODULE}.scene.export.export"]
    writing = sys.modules[f"{extension.MODULE}.scene.baking.writing"]
    obj, bpy.context.scene.frame_end = set_up(travelling()), 20
    output = writing.BakeOptions(("SMOOTH",), writing.RootOptions())
    order = exporting.ExportOptions(
        tmp_path / "walk.glb", "GENERIC", "AUTO", output, overwrite=True
    )
    count = len(list(exporting.export(obj, bpy.context.scene, order)))
    for _ in range(2):
        bpy.ops.ed.undo_push()
    was, job = state(obj), exporting.export(obj, bpy.context.scene, order)
    with sys.modules[f"{extension.MODULE}.operators.modal"].ModalCleanup() as cleanup:
        cleanup.before_history(job.close)
        for _ in range(steps % count + 1):
            next(job)
        bpy.ops.ed.undo()
        assert cleanup.interrupted
        assert not list(job)
    assert state(bpy.data.objects["Mannequin"]) == was
    assert not list(tmp_path.glob(".footfall-*"))


def test_a_failure_on_a_baked_character_leaves_it_baked():
    obj = set_up(travelling())
    ops.bake(root_motion="SMOOTH")
    was = state(obj)
    with pytest.raises(RuntimeError, match="would walk for more than"):
        ops.bake(frame_start=900_000, frame_end=900_001)
    assert state(obj) == was


def test_a_long_bake_has_no_seam_where_its_stretches_join():
    obj = travelling(lambda each: key(each, "rotation_euler", {1: (0, 0, 0), 5001: (0, 0, 1)}))
    key(obj, "location", {1: (0, 0, 0), 5001: (150, 90, 0)})
    obj.pose.bones["hips"].rotation_mode = "XYZ"
    live = record(set_up(obj), np.arange(3999, 4003, 0.5))
    ops.bake(frame_end=4100)
    assert apart(record(obj, np.arange(3999, 4003, 0.5)), live) < 0.004


def test_a_bake_is_one_undo_step():
    obj = set_up(travelling())
    was = state(obj)
    bpy.ops.ed.undo_push()
    ops.bake("EXEC_DEFAULT", True, root_motion="SMOOTH")
    bpy.ops.ed.undo()
    assert state(bpy.data.objects["Mannequin"]) == was


def test_names_stay_text_and_keep_their_suffix():
    obj = travelling()
    obj.name = 'Zoë "the \\ walker" ' + "é" * 20
    obj.data.bones["thigh.L"].name = 'th"].igh\\'
    live = record(set_up(obj), FRAMES)
    for _ in range(2):
        ops.bake(root_motion="SMOOTH")
    assert obj.animation_data.action.name.endswith("_RootMotionSmooth")
    assert (
        curves(obj).find(obj.pose.bones['th"].igh\\'].path_from_id("location")).group.name
        == 'th"].igh\\'
    )
    assert len(bpy.data.actions) == 2
    assert apart(record(obj, FRAMES), live) < 2e-5


def test_two_characters_that_share_an_action_are_baked_apart():
    first = travelling()
    second = first.copy()
    second.delta_location.x = 3
    bpy.context.collection.objects.link(second)
    select(first, second)
    ops.setup()
    live = [record(each, FRAMES) for each in (first, second)]
    ops.bake(root_motion="SMOOTH")
    assert apart([record(each, FRAMES) for each in (first, second)], live) < 2e-5
    assert np.ptp(matrices(second, FRAMES), axis=0).max() < 1e-6


def test_a_library_override_bakes_exports_and_goes_back(tmp_path):
    obj, group = set_up(add_mannequin()), bpy.data.collections.new("Hero")
    bpy.context.collection.children.link(group)
    for each in (obj, *obj.children):
        group.objects.link(each)
    ops.bake_cycle()
    ops.back_to_live()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.collections = ["Hero"]
    context = bpy.context
    override(linked.collections[0])
    context.view_layer.update()
    select(obj := send_ahead(context.scene.objects["Mannequin"]))
    live = record(obj, FRAMES)
    ops.bake_cycle()
    twins = [each.action for each in obj.footfall_bake.clips]
    assert len({each.name for each in twins}) < len(twins)
    for action in twins:
        ops.play_clip(action=action.name, library=getattr(action.library, "filepath", ""))
        assert obj.animation_data.action == action
    ops.bake(frame_end=60, root_motion="SMOOTH")
    ops.export(filepath=str(tmp_path / "hero.glb"))
    reopen(tmp_path / "shot.blend")
    select(obj := bpy.context.scene.objects["Mannequin"])
    assert len({each.action for each in obj.footfall_bake.clips}) == 3
    assert apart(record(obj, FRAMES), live) < 2e-5
    ops.back_to_live()
    assert obj.animation_data.action.name == "MannequinAction"
