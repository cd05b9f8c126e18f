"""Every operator is one undo step, or else changes nothing in the file."""

import bpy
import numpy as np
import pytest
from baking import ops, state, without_root
from routes import DOG_LEG, add_curve, show_skin
from stage import add_mannequin, record, select, send_ahead, set_up
from tooling.environment import ROOT

pytestmark = pytest.mark.usefixtures("blender")
STORED = ROOT / "tests" / "stored"
FEW_CLIPS = {"run_speed": 0, "directions": "1", "starts_and_stops": False, "turn_angles": ""}
STROKE = [{"name": "", "location": (0, -k, 0)} for k in range(4)]


def add_second(obj):
    second = set_up(add_mannequin())
    obj.footfall.legs.step_height = 2
    select(obj, second)


def not_set_up(_obj):
    add_mannequin()


def rootless(_obj):
    set_up(without_root(add_mannequin()))


def raise_steps(obj):
    obj.footfall.legs.step_height = 2


# For each operator: its arguments, then what must be done before it, in order.
EDITS = {
    "add_jump": ({"frame": 20},),
    "add_mannequin": ({},),
    "add_moods": ({},),
    "add_root_bone": ({}, rootless),
    "add_stop": ({"location": (0, -0.5, 0)}, "walk_path"),
    "apply_preset": ({"preset": "Robot"},),
    "back_to_live": ({}, "bake"),
    "bake": ({"root_motion": "SMOOTH", "to_nla": True},),
    "bake_clip_set": (FEW_CLIPS | {"idle_seconds": 0.5},),
    "bake_cycle": ({},),
    "cancel_style": ({}, "edit_style", raise_steps),
    "capture_style": ({"name": "high"}, raise_steps),
    "clear_path": ({}, "walk_path"),
    "convert_action": ({},),
    "copy_settings": ({}, add_second),
    "draw_path": ({"stroke": STROKE},),
    "edit_style": ({"name": "tired"}, "add_moods"),
    "list_clip": ({"action": "MannequinAction"},),
    "load_preset": ({"filepath": str(STORED / "preset-1.json")},),
    "load_roles": ({"filepath": str(STORED / "roles-1.json")},),
    "load_styles": ({"filepath": str(STORED / "styles-1.json")},),
    "make_crowd": ({"curve": "Route", "count": 2},),
    "pick_roles": ({}, not_set_up),
    "pin_footstep": ({"frame": 20},),
    "play_clip": ({"action": "MannequinAction"},),
    "remove_jump": ({"frame": 20}, "add_jump"),
    "remove_stop": ({}, "add_stop"),
    "remove_style": ({"name": "tired"}, "add_moods"),
    "reset": ({}, raise_steps),
    "restart_cycle": ({},),
    "set_layers": ({"parts": "LEGS"},),
    "setup": ({}, not_set_up),
    "unlist_clip": ({}, "list_clip"),
    "walk_path": ({"curve": "Route", "speed": 1},),
}
WRITERS = {
    "export": "a.glb",
    "save_preset": "a.json",
    "save_roles": "a.json",
    "save_styles": "a.json",
}
STEPS_WITH_NOTHING_TO_COMPARE = {"drive", "pick_footstep", "reset_pose"}  # two need a window


@pytest.fixture
def obj():
    bpy.context.scene.frame_end = 30
    add_curve(DOG_LEG)
    obj = set_up(send_ahead(add_mannequin()))
    show_skin(obj, False)
    return obj


def prepare(name, obj):
    for step in EDITS[name][1:]:
        if callable(step):
            step(obj)
        else:
            prepare(step, obj)
            getattr(ops, step)(**EDITS[step][0])


def contents(value):
    """Of a property group, with data-blocks by name."""
    if isinstance(value, bpy.types.PropertyGroup):
        names = (each.identifier for each in value.bl_rna.properties)
        return {name: contents(getattr(value, name)) for name in names if name != "rna_type"}
    if isinstance(value, bpy.types.ID):
        return value.name
    return list(map(contents, value)) if hasattr(value, "foreach_get") else value


def snapshot():
    rigs = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    return {
        "data": sorted((each.id_type, each.name) for each in bpy.data.user_map()),
        "texts": [each.as_string() for each in bpy.data.texts],
        "walks": [np.round(record(each, [25]), 4).tolist() for each in rigs],
        "rigs": [state(each) for each in rigs],
        "stored": [(contents(each.footfall), contents(each.footfall_bake)) for each in rigs],
    }


def test_no_operator_is_left_out():
    assert set(dir(ops)) == {*EDITS, *WRITERS, *STEPS_WITH_NOTHING_TO_COMPARE}
    assert {name for name in dir(ops) if "UNDO" not in getattr(ops, name).bl_options} == {*WRITERS}


@pytest.mark.parametrize("name", EDITS)
def test_undo_takes_it_back_and_redo_does_it_again(name, obj):
    prepare(name, obj)
    before = snapshot()
    bpy.ops.ed.undo_push()
    assert getattr(ops, name)("EXEC_DEFAULT", True, **EDITS[name][0]) == {"FINISHED"}
    after = snapshot()
    assert after != before
    bpy.ops.ed.undo()
    assert snapshot() == before
    bpy.ops.ed.redo()
    assert snapshot() == after


def test_writing_a_file_leaves_nothing_to_undo(obj, tmp_path):
    ops.add_moods()
    before = snapshot()
    for name, file in WRITERS.items():
        assert getattr(ops, name)(filepath=str(tmp_path / file)) == {"FINISHED"}
    assert snapshot() == before
