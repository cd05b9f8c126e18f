import zipfile

import bpy
import pytest
from stage import add_mannequin, apart, channels, record, set_up
from tooling import environment, extension

pytestmark = pytest.mark.usefixtures("blender")


def traces():
    handlers = [each for group in bpy.app.handlers if isinstance(group, list) for each in group]
    menu = bpy.types.VIEW3D_MT_armature_add._dyn_ui_initialize()
    return [
        *(each for each in (*handlers, *menu) if "footfall" in each.__module__),
        *(name for name in dir(bpy.types) if "footfall" in name.lower()),
        *(each for each in bpy.types.Object.bl_rna.properties.keys() if "footfall" in each),  # noqa: SIM118
    ]


def test_disabling_leaves_nothing_behind_and_enabling_carries_on():
    obj = add_mannequin()
    rest = channels(obj)
    set_up(obj).footfall.arms.swing = 2
    walk, count = record(obj, [5, 15]), len(traces())
    bpy.ops.preferences.addon_disable(module=extension.MODULE)
    try:
        assert not traces()
        assert apart(channels(obj), rest) == 0
    finally:
        bpy.ops.preferences.addon_enable(module=extension.MODULE)
    assert len(traces()) == count
    assert apart(record(obj, [5, 15]), walk) == 0


def test_the_archive_validates_and_holds_only_the_add_on(tmp_path):
    extension.build(tmp_path / "footfall.zip")
    with zipfile.ZipFile(tmp_path / "footfall.zip") as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    code = {
        "__init__.py",
        "core",
        "scene",
        "properties",
        "operators",
        "panels",
        "command",
        "presets",
    }
    assert code <= tops <= code | {"blender_manifest.toml", "LICENSE", "README.md", "CHANGELOG.md"}


def test_a_missing_library_is_answered_with_the_line_that_installs_it():
    failure = "Traceback\nImportError: libXi.so.6: cannot open shared object file: No such file\n"
    message = environment.explain(failure)
    assert "(libXi.so.6)" in message
    assert "sudo apt-get install libx11-6" in message


def test_a_python_that_pyenv_has_not_selected_is_looked_for(tmp_path, monkeypatch):
    for version in ("3.13.2", "3.15.1"):
        (tmp_path / "versions" / version / "bin").mkdir(parents=True)
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    assert "3.13.2" in environment.search_path("3.13").partition(str(tmp_path))[2]
    assert str(tmp_path / "versions" / "3.15.1") not in environment.search_path("3.13")


def test_the_manuals_script_bakes_a_walk():
    text = (environment.ROOT / "docs" / "scripting.md").read_text("utf-8")
    script = {}
    exec(text.split("```python")[1].split("```")[0], script)
    assert script["walker"].animation_data.action.name == "Mannequin_Footfall"
    assert apart(*record(script["walker"], [60, 70])) > 0.3
