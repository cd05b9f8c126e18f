import json

import bpy
import pytest
from footfall.core.settings import SETTINGS
from stage import add_mannequin, apart, curves, key, record, select, walker
from tooling.environment import ROOT
from tooling.extension import MODULE

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = [3, 20, 41]


def values(obj):
    return {each.path: obj.footfall.path_resolve(each.path) for each in SETTINGS}


def test_every_shipped_preset_applies_and_neutral_gives_back_the_defaults():
    obj = walker()
    usual, walk = values(obj), record(obj, FRAMES)
    for path in sorted(ROOT.glob("presets/*.json"), key=lambda path: path.stem == "Neutral"):
        bpy.ops.footfall.apply_preset(preset=path.stem.lower())
        assert obj.footfall.preset == path.stem
        assert (apart(record(obj, FRAMES), walk) > 0.05) == (path.stem != "Neutral")
    assert values(obj) == usual


@pytest.mark.parametrize(
    "operator",
    [
        lambda ops: ops.apply_preset(preset="Cartoon"),
        lambda ops: ops.reset(),
        lambda ops: ops.reset(group="arms"),
    ],
)
def test_presets_and_resets_leave_targets_roles_and_keys_alone(operator):
    thing, obj = add_mannequin(), walker()
    own = obj.footfall
    own.targets.look_at, own.targets.look_weight, own.roles["toes.L"].bone = thing, 0.5, ""
    key(own.arms, "swing", {1: 2})
    assert operator(bpy.ops.footfall) == {"FINISHED"}
    assert (own.targets.look_at, own.targets.look_weight, own.roles["toes.L"].bone) == (
        thing,
        0.5,
        "",
    )
    assert curves(obj).find("footfall.arms.swing").evaluate(1) == own.arms.swing == 2


def test_reset_takes_in_its_own_group_with_its_sides_and_no_other():
    obj = walker()
    usual = values(obj)
    bpy.ops.footfall.apply_preset(preset="Limp")
    limping = values(obj)
    bpy.ops.footfall.reset(group="legs")
    assert values(obj) == limping | {path: v for path, v in usual.items() if "leg" in path}
    bpy.ops.footfall.reset()
    assert values(obj) == usual


def test_a_saved_preset_loads_onto_every_selected_character(tmp_path):
    others, obj = [walker(), walker()], walker()
    bpy.ops.footfall.apply_preset(preset="Horror")
    obj.footfall.torso.lean, obj.footfall.movement.cadence_from_speed = 0.123, False
    bpy.ops.footfall.save_preset(filepath=str(tmp_path / "mine.json"))
    select(*others)
    bpy.ops.footfall.load_preset(filepath=str(tmp_path / "mine.json"))
    for other in others:
        assert values(other) == pytest.approx(values(obj), abs=1e-5)


def test_a_preset_in_the_users_folder_is_applied_by_name():
    obj = walker()
    obj.footfall.arms.swing = 2.5
    folder = bpy.utils.extension_path_user(MODULE, path="presets", create=True)
    bpy.ops.footfall.save_preset(filepath=f"{folder}/Größe 歩き.json")
    bpy.ops.footfall.reset()
    bpy.ops.footfall.apply_preset(preset="Größe 歩き")
    assert obj.footfall.arms.swing == 2.5
    with pytest.raises(RuntimeError, match=r'no preset called "\.\./x".*Zombie, Größe'):
        bpy.ops.footfall.apply_preset(preset="../x")


def test_a_faulty_file_changes_nothing(tmp_path):
    obj, path = walker(), tmp_path / "bad.json"
    before = values(obj)
    path.write_text(
        json.dumps({"format": "footfall preset", "settings": {"arms.swing": 2, "torso.lean": 99}})
    )
    with pytest.raises(RuntimeError, match=r'"bad.json" gives 99 for "torso.lean"'):
        bpy.ops.footfall.load_preset(filepath=str(path))
    assert values(obj) == before


def test_a_character_that_is_not_set_up_is_told_so():
    add_mannequin()
    with pytest.raises(RuntimeError, match="Press Set Up"):
        bpy.ops.footfall.apply_preset(preset="Robot")
