import ast

from footfall.core.settings import GROUPS
from tooling import settings_page
from tooling.environment import ROOT

BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils"}
MAY_USE = {
    "core": {"core"},
    "scene": {"core", "scene"},
    "properties": {"core", "scene", "properties"},
}


def imports(path):
    """The top-level package of each import; for relative ones, the layer that it reaches."""
    folder = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = folder[: len(folder) - node.level + 1] if node.level else ()
            yield (*base, *(node.module or "").split("."))[0]


def test_imports_point_one_way_and_the_core_never_reaches_blender():
    layers = {"core", "scene", "properties", "operators", "panels"}
    for layer, allowed in MAY_USE.items():
        used = {name for path in (ROOT / layer).rglob("*.py") for name in imports(path)}
        assert used & layers <= allowed
        assert bool(used & BLENDER) == (layer != "core")


def test_the_settings_page_is_up_to_date():
    assert settings_page.PAGE.read_text("utf-8") == settings_page.page(GROUPS)
