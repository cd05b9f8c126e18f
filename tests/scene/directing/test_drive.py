"""Driving, as the operator does it: a frame goes by, and the keys that are held are passed on."""

from importlib import import_module

import bpy
import numpy as np
import pytest
from baking import by_driver, by_nla, by_parent
from routes import DOG_LEG, add_curve, assert_no_slip_between, course, on_path, show_skin, speeds
from stage import add_mannequin, apart, curves, joints, key, record, seek, set_up, walker
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")
LAP = {10: {"FORWARD"}, 60: {"FORWARD", "LEFT"}, 90: {"FORWARD", "RUN"}, 150: set()}


def loaded(name):
    return import_module(f"{extension.MODULE}.{name}")


def begin(obj, frame=1):
    show_skin(obj, False)
    seek(frame)
    scene = bpy.context.scene
    return loaded("scene.directing.drive").DriveRecording(
        obj, scene, loaded("scene.live.registry").plan_cache_of(obj, scene)
    )


def drive(obj, take, presses, last):
    """What was seen on each frame."""
    held, seen = (), []
    for frame in range(take.first, last + 1):
        seen.append(joints(obj, seek(frame)))
        take.steer(frame, held := presses.get(frame, held))
    return np.array(seen)


def test_a_take_is_kept_as_a_few_ordinary_keys_and_plays_as_it_was_driven():
    obj = set_up(add_mannequin())
    take = begin(obj)
    seen = drive(obj, take, LAP, 200)
    take.keep(200)
    places, ahead = course(obj, range(1, 240))
    assert speeds(places)[[5, 55, 145, 230]] == pytest.approx([0, 1.3, 3.4, 0], abs=0.03)
    assert ahead[[50, 230]] == pytest.approx([-1j, 1], abs=0.1)
    assert {each.data_path for each in curves(obj)} == {"location", "rotation_euler"}
    assert max(len(each.keyframe_points) for each in curves(obj)) < 30
    assert apart(record(obj, range(1, 201))[:, 0], seen[:, 0]) < 0.08
    assert_no_slip_between(obj, 1, 220)


@pytest.mark.parametrize(("held", "way"), [("BACK", 1j), ("STEP_LEFT", 1), ("STEP_RIGHT", -1)])
def test_it_backs_and_sidesteps_without_turning(held, way):
    obj = set_up(add_mannequin())
    take = begin(obj)
    take.steer(5, {held})
    last = take.keep(70)
    places, ahead = course(obj, [1, last, last + 20])
    assert (places[1] / abs(places[1]), ahead[1]) == pytest.approx((way, -1j), abs=0.01)
    assert places[1] == places[2]
    assert_no_slip_between(obj, 1, 90)


@pytest.mark.parametrize("journey", [None, by_parent, by_nla])
def test_a_take_goes_on_from_the_walk_so_far_whose_action_is_kept(journey):
    obj = add_mannequin()
    obj.rotation_mode, obj.delta_location = "QUATERNION", (1, 0, 0)
    if journey:
        journey(obj)
    else:  # with no keys on its rotation, it faces its travel
        key(obj, "location", {1: (0, 0, 0), 301: (12, 0, 0)})
    key(set_up(obj).footfall.torso, "lean", {1: 0.2})
    old, before = obj.animation_data.action, record(obj, range(1, 62, 6))
    take = begin(obj, 61)
    take.steer(61, {"FORWARD", "RIGHT"})
    take.keep(100)
    assert apart(record(obj, range(1, 62, 6))[:6], before[:6]) < 0.01
    assert np.abs(np.diff(speeds(course(obj, range(50, 130))[0]))).max() < 0.15
    assert old.use_fake_user and obj.animation_data.action != old
    assert curves(obj).find("footfall.torso.lean")


@pytest.mark.parametrize("keyed", [False, True])
def test_a_discarded_take_leaves_nothing_behind(keyed):
    obj = walker() if keyed else set_up(add_mannequin())

    def state():
        pose, data = record(obj, [20, 90]).tolist(), obj.animation_data
        actions = [(each.name, each.users) for each in bpy.data.actions]
        return pose, data and data.action, actions, obj.matrix_basis.copy()

    before = state()
    take = begin(obj, 20)
    drive(obj, take, {22: {"FORWARD", "LEFT"}}, 60)
    take.discard()
    assert state() == before


def test_a_character_that_something_else_moves_is_refused():
    error = loaded("core.errors").FootfallError
    with pytest.raises(error, match="Clear Path"):
        begin(on_path(add_curve(DOG_LEG)))
    by_driver(obj := add_mannequin())
    with pytest.raises(error, match="a driver"):
        begin(set_up(obj))
    assert not obj.animation_data.action


def test_the_follow_view_stays_behind_the_character():
    obj = set_up(add_mannequin())
    take = begin(obj)
    drive(obj, take, LAP, 140)
    plan_cache = loaded("scene.live.registry").plan_cache_of(obj, bpy.context.scene)
    place, turn = loaded("scene.directing.chase_camera").chase_view(plan_cache, 140)
    (here,), (ahead,) = course(obj, [140])
    looking = -np.array(turn.to_matrix())[:2, 2] @ (1, 1j)
    assert abs(place.x + 1j * place.y - here) < 0.05 and 0.8 < place.z < 1.3
    assert abs(np.angle(looking / ahead)) < 0.05


@pytest.mark.parametrize(("held", "facing"), [("BACK", "OBJECT"), ("FORWARD", "AUTO")])
def test_a_take_that_never_turns_keeps_the_way_that_it_faced(held, facing):
    take = begin(obj := set_up(add_mannequin()))
    drive(obj, take, {5: {held}}, 60)
    take.keep(60)
    left, right = record(obj, [50], ["upper_arm.L", "upper_arm.R"])[0]
    assert (left[0] - right[0] > 0.25, obj.footfall.facing) == (True, facing)
