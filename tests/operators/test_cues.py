"""Pins and jumps, on Blender's evaluated skin."""

from importlib import import_module

import bpy
import numpy as np
import pytest
from contact import assert_no_slip
from stage import (
    add_floor,
    add_mannequin,
    apart,
    key,
    record,
    reopen,
    seek,
    select,
    send_ahead,
    set_up,
    soles,
    walker,
)
from tooling.extension import MODULE

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = np.arange(20, 100, 0.5)


def pinned(obj, frame=50):
    select(obj)
    bpy.ops.footfall.pin_footstep(foot="LEFT", frame=frame)
    return bpy.context.object


def is_obeyed(obj, handle):
    seek(1)
    plan_cache = import_module(f"{MODULE}.scene.live.registry").plan_cache_of(
        obj, bpy.context.scene
    )
    return import_module(f"{MODULE}.scene.analysis.footprints").is_obeyed(
        plan_cache, handle.session_uid
    )


def test_pinning_changes_nothing_until_the_handle_is_moved_turned_or_retimed(tmp_path):
    add_floor()
    obj = walker()
    plain = record(obj, FRAMES[::8])
    handle = pinned(obj)
    assert apart(record(obj, FRAMES[::8]), plain) < 1e-4
    assert pinned(obj) == handle

    handle.location.x += 0.2
    handle.rotation_euler.z += 0.5
    handle.footfall.pin.frame += 2
    landing = handle.footfall.pin.frame
    assert [obj.footfall.stats(landing + by).contacts[0] for by in (-0.1, 0.1)] == [False, True]
    ankle, toe = record(obj, [landing + 7], ["foot.L", "toe.L"])[0, :, :2]
    assert ankle == pytest.approx(handle.location[:2], abs=0.002)
    assert np.arctan2(*(toe - ankle)[::-1]) == pytest.approx(handle.rotation_euler.z, abs=0.01)
    assert_no_slip(soles(obj, FRAMES))

    edited, name = record(obj, FRAMES[::8]), handle.name
    reopen(tmp_path / "pinned.blend")
    obj = bpy.data.objects["Mannequin"]
    assert apart(record(obj, FRAMES[::8]), edited) < 1e-6
    bpy.data.objects.remove(bpy.data.objects[name])
    assert apart(record(obj, FRAMES[::8]), plain) < 1e-6


def test_a_pin_holds_through_a_change_of_stride_and_lets_go_when_the_journey_leaves():
    obj = walker()
    handle = pinned(obj)
    obj.footfall.legs.step_length = 0.85
    ankle = record(obj, [handle.footfall.pin.frame + 6], ["foot.L"])[0, 0]
    assert ankle[:2] == pytest.approx(handle.location[:2], abs=0.002)
    obj.delta_location.x = 2
    assert not is_obeyed(obj, handle)
    assert record(obj, FRAMES[::8], ["foot.L"])[..., 0].min() > 1.9


def test_the_footprint_that_a_character_starts_on_can_be_pinned():
    obj = add_mannequin()
    key(obj, "location", {60: (0, 0, 0), 120: (0, -2, 0)})
    handle = pinned(set_up(obj), 5)
    handle.location.y -= 0.2
    assert record(obj, [5], ["foot.L"])[0, 0, :2] == pytest.approx(handle.location[:2], abs=0.002)


def test_a_pin_on_a_platform_rides_with_it():
    deck = add_floor(size=20)
    key(deck, "location", {1: (0, 0, 0), 301: (4, 0, 1)})
    obj = send_ahead(add_mannequin())
    obj.parent = deck
    handle = pinned(set_up(obj))
    handle.location.x += 0.15
    frame = round(handle.footfall.pin.frame) + 7
    ankle = record(obj, [frame], ["foot.L"])[0, 0]
    assert ankle[:2] == pytest.approx(
        handle.evaluated_get(seek(frame)).matrix_world.translation[:2], abs=0.002
    )


def test_a_character_on_the_spot_has_nothing_to_pin():
    with pytest.raises(RuntimeError, match="Give it a journey"):
        pinned(set_up(add_mannequin()))


@pytest.mark.parametrize("speed", [0, 3.5])
def test_a_jump_is_added_saved_baked_and_removed(speed, tmp_path):
    add_floor(size=200)
    obj = set_up(send_ahead(add_mannequin(), speed))
    plain = record(obj, FRAMES[::8])
    bpy.ops.footfall.add_jump(frame=50, height=0.4)
    reopen(tmp_path / "jump.blend")
    obj = bpy.data.objects["Mannequin"]
    left, right = soles(obj, FRAMES)
    assert_no_slip([left, right])
    assert np.minimum(left[..., 2], right[..., 2]).min(1)[FRAMES == 58] > 0.35
    live = record(obj, range(40, 80, 3))
    bpy.ops.footfall.remove_jump(frame=50)
    assert apart(record(obj, FRAMES[::8]), plain) < 1e-6
    bpy.ops.footfall.add_jump(frame=50, height=0.4)
    bpy.ops.footfall.bake(frame_end=80)
    assert apart(record(obj, range(40, 80, 3)), live) < 1e-5


def test_auto_jump_clears_the_trouble_over_a_gap():
    for y in (0, -9.1):
        add_floor(size=8).location.y = y
    obj = walker()
    assert obj.footfall.trouble(1, 200)
    obj.footfall.jump.auto = True
    assert not obj.footfall.trouble(1, 200)
    assert_no_slip(soles(obj, FRAMES + 50))


def test_a_keyed_crouch_keeps_the_soles_planted():
    obj = walker()
    key(obj.footfall.movement, "crouch", {30: 0, 50: 1})
    assert_no_slip(soles(obj, FRAMES))
    high, low = record(obj, [5, 80], ["head"])[:, 0, 2]
    assert high - low > 0.4
