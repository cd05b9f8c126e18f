"""Renders that start cold, with no playback before them, see the pose that playback does."""

import json
import os
import subprocess
import sys

import bpy
import pytest
from checks.render_scenes import build_edit, build_shot
from farm_node import poses, render
from stage import apart, curves, reopen, seek
from tooling.environment import ROOT

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = (233, 60, 61)
NODE = """
import json, sys
from tooling import extension
extension.isolate()
import bpy, farm_node
extension.enable()
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
seen = farm_node.render(bpy.context.scene, json.loads(sys.argv[2]))
print("seen", json.dumps(list(seen.values())))
extension.leave(0)
"""


@pytest.fixture
def shot(tmp_path):
    scene = build_shot()
    scene.render.filepath = f"{tmp_path}/"
    return scene


def played():
    return [poses(seek(frame)) for frame in FRAMES]


@pytest.mark.skipif(bool(bpy.app.binary_path), reason="`test.py --window` does it in Blender")
def test_another_process_renders_the_pose_that_played(shot, tmp_path):
    for frame in range(1, 234, 15):
        seek(frame)
    expected = played()
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "shot.blend"))
    folders = os.pathsep.join(str(ROOT / each) for each in ("scripts", "tests/support"))
    said = subprocess.check_output(
        [sys.executable, "-c", NODE, path, json.dumps(FRAMES)],
        env=os.environ | {"PYTHONPATH": folders},
        text=True,
    )
    (seen,) = (line[5:] for line in said.splitlines() if line.startswith("seen "))
    assert apart(json.loads(seen), expected) < 1e-5


def test_a_scene_strip_renders_the_pose_that_plays_even_after_an_edit(shot, tmp_path):
    expected = played()
    bpy.context.window.scene = edit = build_edit(shot)
    edit.render.filepath = shot.render.filepath
    reopen(tmp_path / "edit.blend")
    assert apart(list(render(bpy.context.scene, FRAMES).values()), expected) < 1e-5
    assert bpy.context.scene.render.use_lock_interface

    curves(bpy.data.objects["Keys"]).find("location").keyframe_points[1].co.y = 2
    seen = list(render(bpy.context.scene, FRAMES).values())
    bpy.context.window.scene = bpy.data.scenes["Shot"]
    assert apart(seen, played()) < 1e-5
    assert apart(seen, expected) > 0.5


def test_a_driver_that_reads_a_keyed_setting_renders_its_value(shot):
    obj = bpy.data.objects["Keys"]
    driver = obj.pose.bones["fingers.L"].driver_add("location", 1).driver
    driver.type, target = "SUM", driver.variables.new().targets[0]
    target.id, target.data_path = obj, "footfall.legs.step_height"
    assert apart(list(render(shot, FRAMES).values()), played()) < 1e-5


def test_a_scene_that_only_the_compositor_renders_has_the_pose_that_plays(shot, tmp_path):
    expected = played()
    bpy.context.window.scene = edit = build_edit(shot)
    edit.render.use_sequencer, edit.render.filepath = False, shot.render.filepath
    if bpy.app.version >= (5, 0, 0):
        edit.compositing_node_group = tree = bpy.data.node_groups.new("Mix", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        output = tree.nodes.new("NodeGroupOutput")
    else:
        edit.use_nodes = True
        tree = edit.node_tree
        tree.nodes.clear()
        output = tree.nodes.new("CompositorNodeComposite")
    edit.render.compositor_device, layers = "CPU", tree.nodes.new("CompositorNodeRLayers")
    layers.scene = shot
    tree.links.new(layers.outputs[0], output.inputs[0])
    reopen(tmp_path / "edit.blend")
    assert apart(list(render(bpy.context.scene, FRAMES).values()), expected) < 1e-5
