import json
import logging
import subprocess
import sys
from importlib import import_module

import bpy
import numpy as np
import pytest
from baking import matrices, on_a_circle, ops, without_root
from exported import Glb, reimport
from stage import add_mannequin, apart, record, set_up
from tooling import extension
from tooling.environment import ROOT

pytestmark = pytest.mark.usefixtures("blender")


def footfall(*words):
    """As `blender --command footfall` calls it."""
    return import_module(f"{extension.MODULE}.command").in_blender(list(map(str, words)))


def bare_mannequin():
    obj = add_mannequin()
    bpy.data.objects.remove(obj.children[0])
    bpy.context.view_layer.update()
    return obj


def saved(path):
    if path.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    elif path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False)
    elif path.suffix == ".bvh":
        bpy.ops.export_anim.bvh(filepath=str(path), frame_start=1, frame_end=60)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".glb")))
        path.with_suffix(".glb").rename(path)
    return path


def clips(path):
    return json.loads(path.with_name(f"{path.name}.json").read_text("utf-8"))["clips"]


def test_a_batch_reads_every_kind_and_carries_on_past_bad_files(tmp_path, capfd):
    add_mannequin()
    kinds = ("blend", "glb", "fbx", "vrm", "bvh")
    good = [saved(tmp_path / f"{kind} é.{kind}") for kind in kinds]
    bad = [tmp_path / name for name in ("a.blend", "b.glb", "c.fbx", "d.bvh", "e.txt", "gone.glb")]
    for path in bad[:-1]:
        path.write_text("not what it seems")
    capfd.readouterr()
    assert footfall(*bad, *good, "-o", tmp_path / "out", "--speed", 1.1, "--height", 1.75) == 1
    out, err = capfd.readouterr()
    logging.getLogger("glTFImporter").handlers.clear()  # a failed import leaves one on our stream
    assert [f'error: "{path}"' in err for path in bad] == [True] * len(bad)
    assert "5 of 11 files done" in err
    assert "100%" in err
    assert sorted(out.splitlines()) == sorted(map(str, (tmp_path / "out").iterdir()))
    for path in good:
        (clip,) = clips(tmp_path / "out" / f"{path.stem}.glb")
        assert (clip["loop"], clip["speed"]) == (True, pytest.approx(1.1, abs=1e-4))


@pytest.mark.parametrize("kind", ["blend", "glb", "fbx", "bvh"])
def test_a_truncated_input_gets_one_line(kind, tmp_path, capfd):
    bare_mannequin()
    whole = saved(tmp_path / f"whole.{kind}").read_bytes()
    half = len(whole) // 2
    for size in (0, 10, 1500, half, whole.rfind(b"\n", 0, half) + 1):
        (cut := tmp_path / f"cut.{kind}").write_bytes(whole[:size])
        capfd.readouterr()
        assert footfall(cut, "-o", tmp_path / "out.glb", "-q") == 1
        (line,) = capfd.readouterr().err.splitlines()
        logging.getLogger("glTFImporter").handlers.clear()
        assert "cut short" in line


def test_a_journey_may_start_to_the_left(tmp_path):
    bare_mannequin()
    target = tmp_path / "walk.glb"
    assert footfall(saved(tmp_path / "in.blend"), "--journey", "-2,4", "-o", target) == 0
    places = Glb(target).tracks("Mannequin_RootMotionSmooth")["root", "translation"][1]
    assert (places[-1] - places[0])[[0, 2]] == pytest.approx((2, 4), abs=1e-3)


def test_a_journey_goes_through_its_points_with_a_preset_and_a_preview(tmp_path):
    bare_mannequin()
    source, target = saved(tmp_path / "in.blend"), tmp_path / "walk #1.GLB"
    (tmp_path / "way.json").write_bytes("\ufeff[[0, 2],\r\n [1.5, 2]]".encode())
    hips = []
    for more in (["--preview"], ["--overwrite", "--preset", "sneak"]):
        assert footfall(source, "-o", target, "--journey", tmp_path / "way.json", *more) == 0
        (tracks,) = map(Glb(target).tracks, ["Mannequin_RootMotionSmooth"])
        places = tracks["root", "translation"][1][:, [0, 2]]
        assert places[-1] - places[0] == pytest.approx((-1.5, 2), abs=1e-3)
        assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() * 30 == pytest.approx(
            1.3, abs=0.02
        )
        hips.append(tracks["hips", "translation"][1][:, 1].mean())
    assert hips[1] < hips[0] - 0.03
    picture = bpy.data.images.load(str(tmp_path / "walk #1.GLB.png"))
    assert np.reshape(picture.pixels[:], (-1, 4))[:, 0].std() > 0.01


def test_a_blends_own_journey_is_kept_and_its_scripts_are_not_run(tmp_path):
    obj = set_up(on_a_circle(bare_mannequin()))
    bpy.context.scene.frame_end = 30
    live = record(obj, range(1, 31))
    script = bpy.data.texts.new("on_load.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    source, files = saved(tmp_path / "in.blend"), bpy.context.preferences.filepaths
    before, trusted, files.use_scripts_auto_execute = (
        source.read_bytes(),
        files.use_scripts_auto_execute,
        True,
    )
    try:
        assert footfall(source, "-o", tmp_path / "out.glb") == 0
    finally:
        files.use_scripts_auto_execute = trusted
    assert not (tmp_path / "ran").exists()
    assert source.read_bytes() == before
    assert apart(record(reimport(tmp_path / "out.glb"), range(30)), live) < 1e-4


def test_a_clip_set_takes_the_speeds_and_turns_given(tmp_path):
    bare_mannequin()
    words = "--clip-set", "--speed", 1, "--run-speed", 0, "--turns", 60, "--fps", 24
    assert footfall(saved(tmp_path / "a.blend"), "-o", tmp_path, "--engine", "godot", *words) == 0
    made = clips(tmp_path / "a.glb")
    assert sorted(each["turn"] for each in made if each["kind"] == "turn") == [-60, 60]
    assert [each["speed"] for each in made if each["kind"] == "loop"] == [1] * 8
    assert {each["frame_rate"] for each in made} == {24}
    assert set(Glb(tmp_path / "a.glb").clips) == {each["name"] for each in made}


def test_a_files_own_action_is_converted(tmp_path):
    obj = set_up(on_a_circle(without_root(add_mannequin())))
    bpy.context.scene.frame_end = 60
    ops.bake()
    hips = matrices(obj, [1, 60], "hips")[:, :2, 3]
    words = "-o", tmp_path / "b.glb", "--convert", "--root-motion", "exact", "in-place"
    ops.export(filepath=str(tmp_path / "a.glb"))
    assert footfall(tmp_path / "a.glb", *words) == 0
    exact, in_place = (Glb(tmp_path / "b.glb").tracks(c["name"]) for c in clips(tmp_path / "b.glb"))
    assert apart(exact["root", "translation"][1][[0, -1]][:, [0, 2]] * (1, -1), hips) < 1e-3
    assert apart(in_place["root", "translation"][1], 0) < 1e-4


def test_nothing_is_overwritten_unasked_and_an_input_never_is(tmp_path, capfd):
    bare_mannequin()
    (tmp_path / "twin").mkdir()
    source, twin = saved(tmp_path / "a.glb"), saved(tmp_path / "twin" / "a.blend")
    (tmp_path / "b.glb.json").write_text("mine")
    before = source.read_bytes()
    assert footfall(twin, "-o", tmp_path / "b.glb") == 1
    assert footfall(source, "-o", tmp_path, "--overwrite") == 1
    assert footfall(twin, saved(tmp_path / "a.blend"), "-o", tmp_path / "out", "--overwrite") == 1
    err = capfd.readouterr().err
    assert all(words in err for words in ("ask to overwrite", "is an input", "is made from"))
    assert (source.read_bytes(), (tmp_path / "b.glb.json").read_text()) == (before, "mine")


def test_a_file_with_several_characters_or_a_wrong_preset_is_explained(tmp_path, capfd):
    bare_mannequin()
    bare_mannequin().name = "Other"
    words = saved(tmp_path / "two.blend"), "-o", tmp_path / "out.glb"
    assert footfall(*words) == footfall(*words, "--character", "Other", "--preset", "Jig") == 1
    err = capfd.readouterr().err
    assert '"Mannequin", "Other". Pick one with --character' in err
    assert 'no preset called "Jig"' in err
    assert footfall(*words, "--character", "Other") == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.glb b.glb -o c.glb", "Give a folder"),
        ("a.glb -o c.obj", "is not a .glb or .fbx file"),
        ("a.glb -o c --journey 1,2,3", "is not a list of points"),
        ("a.glb -o c --journey 0,9e9", "Keep it from"),
        ("a.glb -o c --speed nan", "is not from 0 to 12"),
        ("a.glb -o c --convert --preset Limp", "--preset goes only with"),
        ("a.glb -o c --turns 90", "--turns goes only with --clip-set"),
    ],
)
def test_a_mistake_in_the_command_is_named(words, message, capfd):
    assert footfall(*words.split()) == 2
    assert message in capfd.readouterr().err


@pytest.mark.skipif(bool(bpy.app.binary_path), reason="it needs the bpy module")
def test_the_program_runs_as_a_plain_package_and_exits(tmp_path):
    bare_mannequin()
    saved(tmp_path / "a.blend")
    (tmp_path / "footfall").symlink_to(ROOT)
    start = "from footfall.command.standalone import main; main()"
    words = "a.blend", "b.blend", "-o", "out", "--preset", "Limp", "-q"
    done = subprocess.run(
        [sys.executable, "-c", start, *words],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, done.stdout.split()) == (1, ["out/a.glb", "out/a.glb.json"])


def test_a_blends_own_bake_goes_out_as_it_is(tmp_path):
    set_up(bare_mannequin())
    ops.bake_cycle(clip_name="Stroll")
    assert footfall(saved(tmp_path / "a.blend"), "-o", tmp_path) == 0
    assert list(Glb(tmp_path / "a.glb").clips) == ["Mannequin_Stroll_InPlace"]
