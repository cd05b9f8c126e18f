"""What is beyond a stated limit is refused, whichever way it comes in."""

import bpy
import pytest
from baking import ops
from stage import (
    add_mannequin,
    add_path,
    curves,
    key,
    part_of_footfall,
    seek,
    set_up,
    status,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")


def refused(message, *calls):
    for operator, arguments in calls:
        with pytest.raises(RuntimeError, match=message):
            operator(**arguments)


def test_too_many_frames(tmp_path):
    obj, scene, file = walker(), bpy.context.scene, {"filepath": str(tmp_path / "a.glb")}
    far = {"frame_start": 900_000, "frame_end": 900_001}
    refused("Start Frame nearer", (ops.bake, far), (ops.pin_footstep, {"frame": 900_000}))
    scene.frame_end = 300_000
    key(obj, "scale", {300_000: (1, 1, 1)})
    refused(
        "200,000 frames",
        (ops.bake, {}),
        (ops.export, file),
        (ops.convert_action, {}),
        (obj.footfall.trouble, {}),
    )
    scene.render.fps = 3000
    refused("1,000 frames a second", (ops.bake_cycle, {}), (ops.bake_clip_set, {}))
    obj.footfall.enabled = False
    refused("300,000 frames to export", (ops.export, file))


def test_a_start_frame_that_is_too_early_is_refused_before_the_journey_is_read():
    add_path(obj := add_mannequin())
    set_up(obj).footfall.start_frame = -900_000
    seek(2)
    assert "Move its Start Frame nearer" in status(obj).error
    assert len(status(obj).plan_cache.samples.matrices) == 1


def test_too_many_bones(tmp_path):
    obj = walker()
    bpy.ops.object.mode_set(mode="EDIT")
    for number in range(10_000):
        obj.data.edit_bones.new(str(number)).tail.z = 1
    bpy.ops.object.mode_set(mode="OBJECT")
    seek(2)
    assert "1 to 10,000" in status(obj).error
    plain = ops.setup, ops.bake, ops.bake_cycle, ops.convert_action, ops.add_root_bone
    refused(
        "1 to 10,000",
        *((each, {}) for each in plain),
        (ops.export, {"filepath": str(tmp_path / "a.glb")}),
    )


@pytest.mark.parametrize("operator", ["load_roles", "load_preset", "load_styles"])
def test_too_large_a_settings_file(operator, tmp_path):
    (path := tmp_path / "large.json").write_text("{}".ljust(1_000_001))
    refused("over 1,000,000 bytes", (getattr(ops, operator), {"filepath": str(path)}))


@pytest.mark.parametrize(
    ("text", "size", "message"),
    [
        ("", 500_000_001, "larger than 500 MB"),
        ("JOINT a { CHANNELS 1 Xrotation\n" * 10_001, None, "10,000 joints"),
        ("HIERARCHY\nMOTION\nFrames: 200001\n", None, "200,000 frames"),
    ],
    ids=["bytes", "joints", "frames"],
)
def test_too_large_an_input_to_the_command(text, size, message, tmp_path, capfd):
    with (path := tmp_path / "large.bvh").open("w") as file:
        file.write(text)
        file.truncate(size)
    assert part_of_footfall("command").in_blender([str(path), "-o", str(tmp_path / "a.glb")]) == 1
    assert message in capfd.readouterr().err


@pytest.mark.parametrize("path", ["location", 'pose.bones["thigh.L"].location'])
def test_a_key_that_is_not_a_number_is_not_converted_or_exported(path, tmp_path):
    obj = add_mannequin()
    for owner in (obj, obj.pose.bones["thigh.L"]):
        key(owner, "location", {1: (0, 0, 0), 9: (0, 0.1, 0)})
    curves(obj).find(path, index=1).keyframe_points.foreach_set("co", [1, 0, 9, float("nan")])
    file = {"filepath": str(tmp_path / "a.glb")}
    refused("not a number at frame 2", (ops.convert_action, {}), (ops.export, file))
