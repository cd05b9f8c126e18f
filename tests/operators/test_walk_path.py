"""Walk Path and Draw Path, on what Blender evaluates."""

from itertools import product

import bpy
import numpy as np
import pytest
from contact import assert_no_slip
from routes import (
    DOG_LEG,
    add_curve,
    assert_no_slip_between,
    course,
    on_path,
    ops,
    show_skin,
    speeds,
)
from stage import (
    add_floor,
    add_mannequin,
    apart,
    curves,
    key,
    record,
    reopen,
    seek,
    select,
    soles,
    walker,
)
from terrains import stairs

pytestmark = pytest.mark.usefixtures("blender")
WINDING = [(0, 0), (1, -2), (3, -2.5), (4, 0), (2, 2)]
STRAIGHT = [(0, 0), (8, 0)]


def blenders_line(curve):
    curve.data.resolution_u = 64
    mesh = curve.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    ends = np.array([(curve.matrix_world @ each.co)[:2] for each in mesh.vertices]) @ (1, 1j)
    first, second = ends[np.transpose([edge.vertices[:] for edge in mesh.edges])]
    spans = zip(first, second, strict=True)
    return np.concatenate([np.linspace(a, b, int(abs(b - a) / 0.04) + 2) for a, b in spans])


def strays(places, line):
    return np.abs(places[:, None] - line).min(1).max()


def add_empty(place):
    bpy.ops.object.empty_add(location=place)
    return bpy.context.object


def message_of(obj):
    with pytest.raises(RuntimeError) as caught:
        obj.footfall.stats(5)
    return str(caught.value)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
def test_it_follows_each_kind_of_curve_with_planted_feet(kind, closed):
    curve = add_curve(WINDING, kind, closed)
    curve.location, curve.rotation_euler.z, curve.scale = (3, 1, 0), 0.7, (1.1, 0.9, 1)
    obj = on_path(curve, speed=1.3)
    places, ahead = course(obj, range(1, 500, 2))
    assert strays(places, blenders_line(curve)) < (0.2 if kind == "POLY" else 0.07)
    assert speeds(places).max() / 2 == pytest.approx(1.3, abs=0.01)
    assert (speeds(places)[-20:].min() > 0.3) == closed
    moving = speeds(places) > 0.5
    assert np.abs(np.angle(np.diff(places) / ahead[1:]))[moving].max() < 0.25
    assert_no_slip_between(obj, 50, 120)


def test_a_nurbs_curve_is_read_as_blender_draws_it():
    points = [(0, 0), (5, -9), (14, -10), (20, 0), (12, 8), (3, 14), (-8, 9), (-12, 3), (-6, -1)]
    curve = add_curve(points, "NURBS")
    obj, spline = on_path(curve, speed=12, slow_for_corners=0), curve.data.splines[0]
    spline.points[2].co.w = 2
    for flags in product((2, 3, 4), *[(False, True)] * 3):
        spline.order_u, spline.use_cyclic_u, spline.use_endpoint_u, spline.use_bezier_u = flags
        places, line = course(obj, range(1, 450, 4))[0], blenders_line(curve)
        assert strays(places, line) < 0.2, flags
        assert strays(line[::20], places) < 1.2, flags


def test_it_eases_in_and_out_and_slows_for_a_sharp_corner():
    obj = on_path(add_curve(DOG_LEG))
    places = course(obj, range(1, 251))[0]
    pace, at_corner = speeds(places), np.abs(places + 3j).argmin()
    assert pace[0] < 0.01 and pace[-1] == 0 and abs(places[-1] - (3 - 3j)) < 0.002
    assert np.abs(np.diff(pace)).max() * 30 < 2
    assert 0.3 < pace[at_corner] < 0.75
    obj.footfall.path.slow_for_corners = 0
    assert speeds(course(obj, range(45, 120))[0]).min() > 1.25


@pytest.mark.parametrize(("fps", "scale"), [(24, 1), (60, 1), (30, 0.01)])
def test_speed_is_in_metres_a_second_at_any_frame_rate_and_unit(fps, scale):
    scene = bpy.context.scene
    scene.render.fps, scene.unit_settings.scale_length = fps, scale
    obj = on_path(
        add_curve(np.array(STRAIGHT) / scale), add_mannequin(height=1.75 / scale), speed=1.6
    )
    assert speeds(course(obj, range(2 * fps, 3 * fps))[0]) * scale == pytest.approx(1.6, abs=0.005)


@pytest.mark.parametrize("driven", [False, True])
def test_speed_can_be_keyed_or_driven_down_to_a_pause(driven):
    obj = on_path(add_curve([(0, 0), (30, 0)]))
    holder, name = (
        (add_empty((0, 0, 0)), "empty_display_size") if driven else (obj.footfall.path, "speed")
    )
    key(holder, name, {60: 1, 61: 0, 110: 0, 111: 3})
    if driven:
        target = obj.driver_add("footfall.path.speed").driver
        target.type, variable = "SUM", target.variables.new()
        variable.targets[0].id, variable.targets[0].data_path = holder, name
    pace = speeds(course(obj, range(1, 200))[0])
    assert pace[[45, 100, 190]] == pytest.approx([1, 0, 3], abs=0.01)
    assert_no_slip_between(obj, 50, 200)


@pytest.mark.parametrize("frame", [230, 600])
def test_it_comes_to_rest_on_the_frame_asked_for(frame):
    obj = on_path(add_curve(DOG_LEG), arrive_frame=frame, depart_frame=20)
    ops.add_stop(seconds=0.5, location=(0, -1, 0))
    places = course(obj, [1, 20, 26, frame - 9, frame, frame + 30])[0]
    assert abs(places[1] - places[0]) < 1e-5 < abs(places[2] - places[0])
    assert abs(places[4] - places[5]) < 1e-4 < 0.002 < abs(places[3] - places[5])
    assert abs(places[5] - (3 - 3j)) < 0.002


def test_an_arrival_that_is_too_soon_is_refused_with_the_soonest():
    obj, curve = add_mannequin(), add_curve(DOG_LEG)
    with pytest.raises(
        RuntimeError, match=r"cannot arrive by frame 30.*until frame (\d+)"
    ) as caught:
        ops.walk_path(curve=curve.name, arrive_frame=30)
    assert not obj.constraints and not obj.footfall.path.curve and len(bpy.data.objects) == 3
    on_path(curve, obj, arrive_frame=int(str(caught.value).split("until frame ")[1].split(",")[0]))


def test_it_pauses_at_a_stop_which_moves_with_its_marker():
    obj = on_path(add_curve(STRAIGHT))
    ops.add_stop(seconds=2, location=(2, 1, 0))
    marker = obj.footfall.path.stops[0].marker
    for x in (2, 4):
        marker.location.x = x
        places = course(obj, range(20, 250))[0]
        still = speeds(places) < 1e-4
        assert still.sum() == pytest.approx(60, abs=4)
        assert places[1:][still].real == pytest.approx(x, abs=0.04)
    assert_no_slip_between(obj, 90, 230)
    marker.users_collection[0].objects.unlink(marker)
    assert speeds(course(obj, range(20, 180))[0]).min() > 0.5
    ops.remove_stop(index=0)
    assert "Stop" not in bpy.data.objects


def test_it_slows_for_stairs_that_are_added_later():
    add_floor()
    obj = on_path(add_curve([(-3, 0), (8, 0)]))
    assert speeds(course(obj, range(40, 200))[0]).min() > 1.29
    for step in range(6):
        middle = 1.2 + 0.3 * step + 5, 0, 0.17 * (step + 1) - 1
        bpy.ops.mesh.primitive_cube_add(size=1, location=middle, scale=(10, 3, 2))
    places = course(obj, range(1, 300))[0]
    at = np.interp([-1, 1.4, 2.5, 5], places[1:].real, speeds(places))
    assert at == pytest.approx([1.3, 0.65, 0.65, 1.3], abs=0.08)
    assert_no_slip_between(obj, 90, 230, stairs(0.17, 0.3))
    obj.footfall.path.slow_for_stairs = 0
    assert speeds(course(obj, range(40, 200))[0]).min() > 1.29


def test_it_faces_at_an_angle_or_at_an_object_that_moves():
    obj = on_path(add_curve(STRAIGHT), speed=0.7, face_angle=np.pi / 2)
    assert course(obj, [60])[1] == pytest.approx(-1j, abs=1e-3)
    assert_no_slip_between(obj, 1, 90)
    obj.footfall.path.face_angle, obj.footfall.path.face = 0, (thing := add_empty((0, 0, 0)))
    key(thing, "location", {1: (4, 2, 0), 250: (0, 3, 1)})
    (places, ahead), there = course(obj, range(15, 240)), course(thing, range(15, 240))[0]
    assert np.abs(np.angle((there - places) / ahead)).max() < 0.02
    assert_no_slip_between(obj, 60, 200)


def test_two_characters_on_paths_face_each_other_at_once():
    far = add_curve([(8, 2), (0, 2)])
    one, other = on_path(add_curve(STRAIGHT), speed=0.8), on_path(far, speed=0.8)
    one.footfall.path.face, other.footfall.path.face = other, one
    for y in (0, 1):
        far.location.y = y
        (here, ahead), (there, back) = course(one, [100]), course(other, [100])
        assert np.abs(np.angle([(there - here) / ahead, (here - there) / back])).max() < 0.03


def test_lane_reverse_start_end_laps_and_turning_back():
    path = (obj := on_path(add_curve(STRAIGHT), lane=0.5, start=0.25, end=0.75)).footfall.path
    assert course(obj, [1, 250])[0] == pytest.approx([2 - 0.5j, 6 - 0.5j], abs=0.01)
    path.reverse, path.standing_start = True, False
    places = course(obj, [1, 2, 250])[0]
    assert places == pytest.approx([6 + 0.5j, 6 - 1.3 / 30 + 0.5j, 2 + 0.5j], abs=0.01)
    path.turn_back, path.laps = True, 1
    places = course(obj, range(1, 700, 5))[0]
    assert (places.real.min(), places.imag.min()) == pytest.approx((-0.5, -0.5), abs=0.08)
    assert abs(places[-1] - places[0]) < 0.001
    assert_no_slip_between(obj, 120, 220)


def test_editing_the_curve_updates_the_walk_in_any_mode():
    curve = add_curve(DOG_LEG)
    obj = on_path(curve)
    early = record(obj, [20])
    curve.data.splines[0].points[2].co.x = -3
    fresh = record(obj, [120.5])
    assert course(obj, [250])[0] == pytest.approx(-3 - 3j, abs=0.002)
    assert apart(record(obj, [120.5]), fresh) < 1e-5
    assert apart(record(obj, [20]), early) < 0.001
    select(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    seek(250)
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(1, 0, 0))
    bpy.context.view_layer.update()
    assert obj.matrix_world.translation[:2] == pytest.approx((-2, -3), abs=0.002)


def test_a_hook_and_a_moving_curve_carry_the_walk():
    curve, handle = add_curve(STRAIGHT), add_empty((0, 0, 0))
    hook = curve.modifiers.new("Hook", "HOOK")
    hook.object, hook.use_apply_on_spline = handle, True
    hook.vertex_indices_set([1])
    obj = on_path(curve)
    handle.location = -4, 1, 0
    assert course(obj, [250])[0] == pytest.approx(4 + 1j, abs=0.002)
    curve.modifiers.clear()
    key(curve, "location", {1: (0, 0, 0), 301: (0, 3, 0)})
    assert course(obj, [301])[0] == pytest.approx(8 + 3j, abs=0.002)


def test_a_path_on_a_moving_deck_is_walked_with_the_feet_on_that_deck():
    deck, curve = add_floor(size=12), add_curve(DOG_LEG)
    curve.parent = deck
    key(deck, "location", {1: (0, 0, 0), 301: (10, 0, 0)})
    obj = on_path(curve)
    show_skin(obj, True)
    frames = np.arange(20, 130, 0.5)
    carried = np.outer((frames - 1) / 30, (1, 0, 0))[:, None]
    assert_no_slip([sole - carried for sole in soles(obj, frames.tolist())])


def test_a_pose_depends_on_the_file_alone(tmp_path):
    scene = bpy.context.scene
    obj = on_path(add_curve(WINDING, "BEZIER", closed=True))
    frames = [3000, 40, 700.5, 249]
    first = record(obj, frames)
    assert abs(np.diff(course(obj, [2999, 3000])[0])) > 0.01
    scene.frame_end = 50
    seek(1)
    obj.footfall.path.curve.data.splines[0].bezier_points[0].tilt = 1  # only to have it keyed anew
    seek(1)
    reopen(tmp_path / "shot.blend")
    assert apart(record(bpy.data.objects["Mannequin"], frames[::-1])[::-1], first) < 1e-4


def test_its_own_keys_are_kept_and_clear_path_leaves_nothing():
    obj, curve = walker(), add_curve(DOG_LEG)
    before, data = record(obj, [40]), (len(bpy.data.objects), len(bpy.data.actions))
    assert apart(record(on_path(curve, obj), [40]), before) > 0.1
    assert [len(each.keyframe_points) for each in curves(obj)] == [2, 2, 2]
    ops.clear_path()
    assert apart(record(obj, [40]), before) < 1e-6
    assert not obj.constraints and (len(bpy.data.objects), len(bpy.data.actions)) == data


def test_a_duplicate_gets_a_walk_of_its_own():
    obj = on_path(add_curve(STRAIGHT))
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.footfall.path.lane = 1
    assert [course(each, [250])[0][0] for each in (obj, copy)] == pytest.approx(
        [8, 8 - 1j], abs=0.002
    )


def test_several_selected_characters_walk_abreast_on_the_selected_curve():
    add_curve(DOG_LEG)
    cast = [add_mannequin() for _ in range(3)]
    select(*cast, add_curve(STRAIGHT))
    ops.walk_path()
    ends = sorted(course(each, [250])[0][0].imag for each in cast)
    assert ends == pytest.approx([-0.8, 0, 0.8], abs=0.002)


def test_a_scaled_and_turned_rig_stands_upright_on_its_path():
    obj = add_mannequin(height=175)
    obj.rotation_euler.x = -np.pi / 2
    select(obj, *obj.children)
    bpy.ops.object.transform_apply()
    obj.rotation_euler, obj.scale = (np.pi / 2, 0, 1), (0.01,) * 3
    head = record(on_path(add_curve(STRAIGHT), obj), [250], ["head"])[0, 0]
    assert head == pytest.approx((8, 0, 1.52), abs=0.08)


def test_a_control_rig_walks_a_path(rig):
    on_path(add_curve(DOG_LEG), rig)
    feet = record(rig, [240, 250], ["DEF-foot.L", "DEF-foot.R"])
    assert feet[1].mean(0)[:2] == pytest.approx((3, -3), abs=0.15)
    assert apart(*feet) < 0.001


def test_bad_paths_are_named_with_the_cure():
    obj = add_mannequin()
    with pytest.raises(RuntimeError, match="Select one curve"):
        ops.walk_path()
    with pytest.raises(RuntimeError, match='no curve object called "Mannequin"'):
        ops.walk_path(curve="Mannequin")
    for points, words in (
        ([(0, 0)], "has no line"),
        ([(0, 0, 0), (0, 0, 3)], "no length"),
        ([(0, 0), (1e7, 0)], "Shorten it"),
    ):
        with pytest.raises(RuntimeError, match=words):
            ops.walk_path(curve=add_curve(points).name)
        assert not (obj.constraints or obj.footfall.enabled or obj.footfall.format)
    curve = add_curve(WINDING, "NURBS", closed=True, name='A "loop"]')
    path = on_path(curve, obj, timing="ARRIVE").footfall.path
    assert "Set its Laps" in message_of(obj)
    path.timing, path.face = "SPEED", obj.children[0]
    assert "cannot depend on it" in message_of(obj)
    path.face = None
    key(curve.data.splines[0].points[0], "co", {1: (0, 0, 0, 1)})
    assert "shape is animated" in message_of(obj)
    obj.children[0].parent = None
    with pytest.raises(RuntimeError, match="leave its skin"):
        ops.walk_path(curve=curve.name)


def test_a_linked_walker_walks_and_its_override_can_be_sent_elsewhere(tmp_path):
    before = record(on_path(add_curve(DOG_LEG)), [90])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.objects = ["Mannequin", "Mannequin Skin"]
    for each in linked.objects:
        bpy.context.scene.collection.objects.link(each)
    assert apart(record(linked.objects[0], [90]), before) < 0.01
    for each in linked.objects:
        bpy.context.scene.collection.objects.unlink(each)
    obj = linked.objects[0].override_create(remap_local_usages=True)
    obj.override_library.is_system_override = False
    bpy.context.scene.collection.objects.link(obj)
    on_path(add_curve(STRAIGHT), obj, speed=1, lane=1)
    ops.add_stop(location=(1, 0, 0))
    sent = record(obj, [150])
    assert course(obj, [150])[0].imag == pytest.approx(-1)
    reopen(tmp_path / "shot.blend")
    assert apart(record(bpy.data.objects["Mannequin", None], [150]), sent) < 1e-5


def test_it_keeps_its_walk_when_its_curve_is_deleted():
    curve = add_curve(DOG_LEG)
    obj = on_path(curve)
    before = record(obj, [90])
    bpy.data.objects.remove(curve)
    assert apart(record(obj, [90]), before) < 1e-6
    assert ops.clear_path() == {"FINISHED"} and not obj.constraints


@pytest.mark.parametrize("closed", [False, True])
def test_draw_path_makes_a_tidy_curve_from_a_shaky_stroke_and_walks_it(closed):
    obj = add_mannequin()
    meant = 2.5 * np.exp(1j * np.linspace(0, 6.4 if closed else 3.5, 150))
    drawn = meant + np.random.default_rng(1).normal(0, 0.015, (150, 2)) @ (1, 1j)
    ops.draw_path(stroke=[{"name": "", "location": (z.real, z.imag, 0)} for z in drawn], speed=1.1)
    spline = obj.footfall.path.curve.data.splines[0]
    assert (spline.use_cyclic_u, len(spline.bezier_points) <= 8) == (closed, True)
    places = course(obj, range(1, 500, 2))[0]
    assert strays(places, meant) < 0.13
    assert speeds(places)[30:90] / 2 == pytest.approx(1.1, abs=0.02)
    assert_no_slip_between(obj, 1, 90)
    with pytest.raises(RuntimeError, match="only a dot"):
        ops.draw_path(stroke=[{"name": "", "location": (0, 0, 0)}])


def test_a_longer_scene_is_keyed_at_once_so_that_a_panel_need_not():
    obj = add_mannequin()
    ops.walk_path(curve=add_curve(WINDING, closed=True).name)
    bpy.context.scene.frame_end = 1000
    bpy.context.view_layer.update()
    keys = curves(obj.footfall.path.guide)[0].keyframe_points
    count, last = len(keys), keys[-1].co.x
    for frame in (700, 1000):
        obj.footfall.trouble(1, frame)
    assert last > 1000
    assert len(curves(obj.footfall.path.guide)[0].keyframe_points) == count
