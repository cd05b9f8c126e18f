"""The code keeps to the map in docs/development.md."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

from tooling.environment import ROOT

BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils", "gpu"}
MANUAL = (ROOT / "docs" / "development.md").read_text("utf-8")
MAP = [
    tuple(path.removesuffix(".py").strip("/").split("/"))
    for path in re.findall(r"^\| `(\S+)` \|", MANUAL.split("## Map")[1].split("## ")[0], re.M)
]
TOPS = [row[0] for row in MAP if len(row) == 1]
MODULES = {
    path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_text("utf-8"))
    for top in TOPS
    for path in (ROOT / top).rglob("*.py")
}


def statements(node):
    """All but those that only a type checker reads."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield child
            yield from statements(child)


def own_imports(module):
    for node in statements(MODULES[module]):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = (*module[: -node.level], *filter(None, (node.module or "").split(".")))
            for name in (alias.name for alias in node.names):
                found = (*base, name), (*base, name, "__init__"), base, (*base, "__init__")
                if base:  # or else it is the root's `register`
                    yield next(each for each in found if each in MODULES)


def other_imports(module):
    for node in statements(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


def test_the_map_lists_every_folder_and_every_loose_module_of_core_and_scene():
    folders = {module[:-1] for module in MODULES}
    loose = {each for each in MODULES if each[:-1] in (("core",), ("scene",))}
    assert sorted(MAP) == sorted(folders | {each for each in loose if each[-1] != "__init__"})
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(TOPS)


def test_at_every_level_a_folder_imports_only_those_before_it():
    backwards = []
    for module in MODULES:
        for used in own_imports(module):
            depth = next(k for k, (a, b) in enumerate(zip(module, used, strict=False)) if a != b)
            ours, theirs = module[: depth + 1], used[: depth + 1]
            if ours in MAP and theirs in MAP and MAP.index(theirs) > MAP.index(ours):
                backwards.append(f"{'/'.join(module)} imports {'/'.join(used)}")
    assert not backwards


def test_no_modules_import_each_other_in_a_ring():
    order = TopologicalSorter({module: set(own_imports(module)) for module in MODULES})
    assert set(order.static_order()) == set(MODULES)


def test_the_core_never_reaches_blender():
    reaching = {module[0] for module in MODULES if BLENDER & set(other_imports(module))}
    assert reaching == set(TOPS) - {"core"}


def test_only_the_runtime_names_types_from_later_folders():
    hinting = [m for m, tree in MODULES.items() if "TYPE_CHECKING" in ast.unparse(tree)]
    assert hinting == [("scene", "runtime")]


def test_handlers_are_registered_in_one_place():
    adding = re.compile(r"persistent\b|handlers\b.*\.(append|extend)\(")
    assert [m for m, tree in MODULES.items() if adding.search(ast.unparse(tree))] == [
        ("scene", "handlers")
    ]


def test_no_two_classes_share_a_name():
    classes = (n for tree in MODULES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    counts = Counter(each.name for each in classes if not each.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_tests_are_in_the_folders_of_what_they_test():
    tests = ROOT / "tests"
    folders = {path.parent.relative_to(tests).parts for path in tests.rglob("test_*.py")}
    assert folders - {()} <= set(MAP)


def test_the_docs_name_only_files_that_exist():
    files = [path for top in (*TOPS, "scripts", "tests") for path in (ROOT / top).rglob("*")]
    paths = [f"/{path.relative_to(ROOT).as_posix()}{'/' * path.is_dir()}" for path in files]
    paths += [f"/{top}/" for top in (*TOPS, "scripts", "tests")]
    for page in ("development.md", "gait.md"):
        text = (ROOT / "docs" / page).read_text("utf-8")
        named = set(re.findall(r"`([\w/]+(?:\.py|/))`", text)) - {"core/pose/layers/chin_tuck.py"}
        assert {name for name in named if not any(p.endswith(f"/{name}") for p in paths)} == set()
