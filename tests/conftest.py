import importlib.util
import sys

import extension
import pytest
from environment import ROOT
from hypothesis import HealthCheck, settings

extension.isolate()
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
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
