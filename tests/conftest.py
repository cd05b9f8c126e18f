import importlib.util
import sys

import pytest
from hypothesis import HealthCheck, settings
from tooling import extension
from tooling.environment import ROOT

extension.isolate()
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
# For --hypothesis-profile=long --hypothesis-seed=N.
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=300
)
settings.load_profile("seeded")

# The checkout is the package `footfall`, whatever its folder is called.
spec = importlib.util.spec_from_file_location("footfall", ROOT / "__init__.py")
sys.modules["footfall"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["footfall"])


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main():
    extension.leave(int((yield)))


@pytest.fixture(scope="session")
def _extension():
    extension.enable()


@pytest.fixture
def blender(_extension, capfd):
    """An empty scene at 30 frames a second. Blender only prints what a handler raises."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    yield
    assert "Traceback" not in "".join(capfd.readouterr())


@pytest.fixture(scope="session")
def _rigify_file(_extension, tmp_path_factory):
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.scene.render.fps = 30
    path = tmp_path_factory.mktemp("rigify") / "rig.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


@pytest.fixture
def rig(_rigify_file, blender):
    """A generated Rigify rig."""
    import bpy

    bpy.ops.wm.open_mainfile(filepath=str(_rigify_file))
    return bpy.data.objects["rig"]
