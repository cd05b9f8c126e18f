"""A guide is keyed as far as is shown or baked, and asking about other frames keys nothing."""

import bpy
import pytest
from routes import add_curve, course, on_path, ops
from stage import apart, curves, record, seek

pytestmark = pytest.mark.usefixtures("blender")
RING = [(0, 0), (5, 0), (5, 5), (0, 5)]
FAR = 2000


def circling(constrained=False):
    obj = on_path(add_curve(RING, "BEZIER", closed=True))
    if constrained:  # so that only Blender can say where it is
        limit = obj.constraints.new("LIMIT_LOCATION")
        limit.use_max_x, limit.max_x = True, 4.5
    seek(1)
    return obj


def key_count(obj):
    return sum(len(curve.keyframe_points) for curve in curves(obj.footfall.path.guide))


@pytest.mark.parametrize("constrained", [False, True])
def test_asking_about_a_far_frame_writes_no_keys_and_tells_what_it_will_show(constrained):
    obj = circling(constrained)
    before = key_count(obj)
    pose = obj.footfall.pose(FAR)
    assert obj.footfall.stats(FAR).stepping
    assert obj.footfall.trouble(1, FAR) == []
    assert key_count(obj) == before

    shown = record(obj, [FAR])
    assert (
        apart(obj.pose.bones["shin.L"].rotation_quaternion, pose["shin.L"]["rotation_quaternion"])
        < 1e-4
    )
    assert apart(shown[0, 0, :2], obj.matrix_world.translation[:2]) < 0.1
    obj.footfall.enabled = False
    obj.footfall.enabled = True
    assert apart(record(obj, [FAR]), shown) < 1e-4


def test_playing_on_past_the_scenes_end_never_outruns_the_keys():
    bpy.context.scene.frame_end = 20
    obj = circling()
    obj.footfall.pose(900)
    places, _ = course(obj, range(60, 900, 7))
    assert abs(places[1:] - places[:-1]).min() > 0.2


def test_a_bake_past_the_scenes_end_travels_all_the_way():
    obj = circling()
    ops.bake(frame_start=1, frame_end=FAR)
    places, _ = course(obj, [FAR - 30, FAR])
    assert abs(places[1] - places[0]) > 1
