"""A character is everything that renders on it: for measuring, copying and exporting."""

import bpy
import numpy as np
import pytest
from baking import ops
from exported import Glb, reimport
from mathutils.kdtree import KDTree
from routes import add_curve
from scenery import Nodes, add_prop_rig
from stage import (
    add_floor,
    add_mannequin,
    apart,
    key,
    override,
    record,
    reopen,
    seek,
    select,
    send_ahead,
    set_up,
    skin,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")


def lowest(mesh, frames=range(1, 40, 4)):
    return np.array([skin(mesh, seek(frame))[:, 2].min() for frame in frames])


def twin_of(mesh, name, collection=None):
    twin = mesh.copy()
    twin.name, twin.data = name, mesh.data.copy()
    (collection or bpy.context.collection).objects.link(twin)
    return twin


def heighten(points):
    for point in points:
        point.co.z -= 0.08 * (point.co.z < 0.03)


def add_cube(name, place=(0, 0, 1.2), size=0.2):
    bpy.ops.mesh.primitive_cube_add(size=size, location=place)
    bpy.context.object.name = name
    return bpy.context.object


def bind(mesh, driver):
    """While the rig is at rest."""
    modifier = mesh.modifiers.new("Follow", "SURFACE_DEFORM")
    modifier.target = driver
    select(mesh)
    bpy.ops.object.surfacedeform_bind(modifier="Follow")
    bpy.context.view_layer.update()
    assert modifier.is_bound


def hang(thing, obj, bone):
    world = thing.matrix_basis.copy()
    thing.parent, thing.parent_type, thing.parent_bone = obj, "BONE", bone
    bpy.context.view_layer.update()
    thing.matrix_world = world
    return thing


def add_hair(obj):
    scalp = add_cube("Scalp", (0, 0, 1.75), 0.1)
    scalp.parent = obj
    scalp.vertex_groups.new(name="head").add(range(8), 1, "REPLACE")
    scalp.modifiers.new("Rig", "ARMATURE").object = obj
    hair = bpy.data.objects.new("Hair", bpy.data.hair_curves.new("Hair"))
    bpy.context.collection.objects.link(hair)
    hair.parent, hair.data.surface, hair.data.surface_uv_map = scalp, scalp, "UVMap"
    scalp.add_rest_position_attribute = True
    hair.data.add_curves([2])
    hair.data.attributes.new("surface_uv_coordinate", "FLOAT2", "CURVE").data[0].vector = 0.5, 0.6
    nodes = Nodes(hair)
    nodes.give(nodes.add("DeformCurvesOnSurface", nodes.source)[0])
    return hair


def export(obj, path, capfd=None, **options):
    bpy.context.scene.frame_end = 20
    select(obj)
    ops.export(filepath=str(path), overwrite=True, **options)
    return "".join(capfd.readouterr()) if capfd else Glb(path)


@pytest.mark.parametrize("switch", ["exclude", "collection", "object"])
def test_a_switched_off_outfit_is_not_measured_exported_or_copied(switch, tmp_path):
    add_floor()
    obj, spare = walker(), bpy.data.collections.new("Spare")
    bpy.context.collection.children.link(spare)
    body = obj.children[0]
    heighten((boots := twin_of(body, "Boots", spare)).data.vertices)
    bpy.context.view_layer.update()
    assert lowest(boots) == pytest.approx(0, abs=0.002)
    if switch == "exclude":
        bpy.context.view_layer.layer_collection.children["Spare"].exclude = True
    else:
        (spare if switch == "collection" else boots).hide_render = True
    assert lowest(body) == pytest.approx(0, abs=0.002)
    assert "Boots" not in export(obj, tmp_path / "a.glb").nodes
    ops.make_crowd(curve=add_curve([(0, 0), (0, -20)]).name, count=1)
    assert len(bpy.data.collections["Crowd"].objects) == 2


def test_a_character_that_is_switched_off_whole_is_still_measured():
    plain = record(obj := walker(), [10])
    bpy.context.collection.children.link(hidden := bpy.data.collections.new("Hidden"))
    for each in (obj, *obj.children):
        bpy.context.collection.objects.unlink(each)
        hidden.objects.link(each)
    hidden.hide_render = True
    assert apart(record(obj, [10]), plain) == 0


@pytest.mark.parametrize("way", ["shape key", "cage", "constraint"])
def test_soles_are_measured_as_they_are_evaluated(way):
    add_floor()
    obj = add_mannequin()
    body = shoe = obj.children[0]
    if way == "shape key":
        body.shape_key_add()
        heighten((shape := body.shape_key_add()).data)
        shape.value = 0
    elif way == "cage":
        (cage := twin_of(body, "Cage")).hide_render = True
        cage.modifiers.new("Triangles", "TRIANGULATE")
        body.modifiers.clear()
        for vertex in body.data.vertices:
            vertex.co.z -= 0.02
        bind(body, cage)
    for side in "LR" if way == "constraint" else "":
        shoe = add_cube("Clog", (0.1 if side == "L" else -0.1, -0.06, -0.03))
        shoe.scale = 0.5, 1.5, 0.3
        clog = shoe.constraints.new("CHILD_OF")
        clog.target, clog.subtarget = obj, f"foot.{side}"
    bpy.context.view_layer.update()
    set_up(send_ahead(obj))
    if way == "shape key":
        shape.value = 1
        bpy.context.view_layer.update()
    assert lowest(shoe).min() == pytest.approx(0, abs=0.002)


def dress(obj):
    """In things that follow it in every way. Gives them by name."""
    body, worn = obj.children[0], {}
    body.modifiers.new("Triangles", "TRIANGULATE")
    (badge := add_cube("Badge", (0.1, -0.11, 1.3), 0.01)).parent = obj
    bind(badge, body)
    for kind, name in (("CHILD_OF", "Sword"), ("COPY_TRANSFORMS", "Ring")):
        held = add_cube(name, (-0.5, 0, 1)).constraints.new(kind)
        held.target, held.subtarget = obj, "hand.R"
    bpy.ops.curve.primitive_bezier_curve_add(location=(0, 0, 1.8))
    hang(bpy.context.object, obj, "head").name = "Plume"
    bpy.context.object.data.bevel_depth = 0.02
    bpy.ops.object.empty_add()
    socket = hang(bpy.context.object, obj, "hips")
    add_cube("Pouch").parent = socket
    gem = add_cube("Gem")
    bpy.context.collection.objects.unlink(gem)
    bpy.data.collections.new("Gems").objects.link(gem)
    bpy.ops.object.collection_instance_add(collection="Gems")
    hang(bpy.context.object, obj, "chest").name = "Brooch"
    bow = add_cube("Bow", (0.5, 0, 1))
    bow.parent = hang(add_prop_rig(bow), obj, "hand.L")
    add_cube("Halo", (0, 0, 2)).parent = obj
    for name in ("Badge", "Sword", "Ring", "Plume", "Pouch", "Brooch", "Bow", "Halo"):
        worn[name] = bpy.data.objects[name]
    return worn


def shown(name, frame):
    """The points that an object shows, its instances' too."""
    points = []
    for each in seek(frame).object_instances:
        owner = each.parent if each.is_instance else each.object
        if owner.name == name and each.object.type == "MESH":
            points += [each.matrix_world @ vertex.co for vertex in each.object.data.vertices]
    return points


def furthest(points, from_these):
    tree = KDTree(len(from_these))
    for number, point in enumerate(from_these):
        tree.insert(point, number)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_all_that_it_wears_is_exported_and_goes_with_it(suffix, tmp_path):
    worn = dress(obj := add_mannequin())
    set_up(send_ahead(obj))
    live = {name: shown(name, 15) for name in worn}
    counts = [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)]
    bpy.context.scene.frame_end = 20
    ops.export(filepath=str(tmp_path / f"a.{suffix}"))
    assert [len(e) for e in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)] == counts
    reimport(tmp_path / f"a.{suffix}")
    for name, points in live.items():
        assert furthest(shown(name, 14), points) < (0.004 if name == "Badge" else 1e-4), name


def test_a_crowd_wears_its_own_copy_of_everything():
    body = (obj := add_mannequin()).children[0]
    names = [*dress(obj), add_hair(obj).name]
    body.shape_key_add()
    variable = body.shape_key_add(name="Bulge").driver_add("value").driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = obj, "scale[0]"
    set_up(obj)
    ops.make_crowd(curve=add_curve([(5, 0), (5, -20)]).name, count=1, variety=0)
    crowd = bpy.data.collections["Crowd"].objects
    copy = crowd["Mannequin.001"]
    (hips,) = record(copy, [30], ["hips"])[0]
    assert hips[0] > 4
    for name in names[:-1]:
        assert np.linalg.norm(np.mean(shown(f"{name}.001", 30), 0) - hips) < 1.5, name
    hair = crowd["Hair.001"].evaluated_get(seek(30))
    assert np.linalg.norm(np.array(hair.matrix_world @ hair.data.points[0].position) - hips) < 1.1
    (driver,) = crowd[f"{body.name}.001"].data.shape_keys.animation_data.drivers
    assert driver.driver.variables[0].targets[0].id == copy


def test_a_key_on_one_of_a_crowd_is_on_no_other():
    obj = set_up(add_mannequin())
    key(obj.footfall.torso, "lean", {1: 0.1})
    ops.make_crowd(curve=add_curve([(0, 0), (0, -30)]).name, count=2)
    one, other = (e for e in bpy.data.collections["Crowd"].objects if e.type == "ARMATURE")
    before, keys = (
        record(other, [60]),
        len(obj.animation_data.action.layers[0].strips[0].channelbags[0].fcurves),
    )
    key(one.footfall.path, "speed", {1: 0})
    assert apart(record(other, [60]), before) == 0
    assert apart(*record(one, [30, 60], ["foot.L"])) < 0.01
    assert len(obj.animation_data.action.layers[0].strips[0].channelbags[0].fcurves) == keys


def test_a_crowd_of_a_library_override_reopens_whole(tmp_path):
    obj, group = set_up(add_mannequin()), bpy.data.collections.new("Hero")
    bpy.context.collection.children.link(group)
    for each in (obj, *obj.children):
        group.objects.link(each)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.collections = ["Hero"]
    override(linked.collections[0])
    bpy.context.view_layer.update()
    select(bpy.context.scene.objects["Mannequin"])
    ops.make_crowd(curve=add_curve([(0, 0), (0, -20)]).name, count=2)

    def skins():
        meshes = (e for e in bpy.data.collections["Crowd"].objects if e.type == "MESH")
        return [skin(each, seek(30)) for each in sorted(meshes, key=lambda each: each.name)]

    before = skins()
    reopen(tmp_path / "shot.blend")
    assert len(before) == 2
    assert apart(skins(), before) < 1e-5


def test_what_a_file_cannot_hold_is_named(tmp_path, capfd):
    add_hair(obj := add_mannequin())
    body = next(each for each in obj.children if "Skin" in each.name)
    body.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.name = "Fur"
    body.shape_key_add()
    key(body.shape_key_add(name="Blink"), "value", {1: 0, 10: 1})
    held = add_cube("Cup").constraints.new("CHILD_OF")
    held.target, held.subtarget = obj, "hand.L"
    key(held, "influence", {5: 0, 6: 1})
    set_up(obj)
    for suffix in ("glb", "fbx"):
        said = export(obj, tmp_path / f"a.{suffix}", capfd)
        assert all(each in said for each in ('hair "Hair"', 'particles "Fur"', '"Cup"'))
        assert ("animation of the shape keys" in said) == (suffix == "fbx")


def test_a_control_rig_keeps_the_bones_that_things_can_hang_from(rig, tmp_path):
    select(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    for name, parent in (("grip", "DEF-hand.L"), ("weapon_socket", "ORG-spine.003")):
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent, bone.use_deform = (
            (0, 0, 1),
            (0, 0, 1.1),
            bones[parent],
            False,
        )
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.empty_add()
    hang(bpy.context.object, rig, "ORG-hand.R")
    hang(add_cube("Hat"), rig, "DEF-spine.006")
    joints = export(set_up(rig), tmp_path / "a.glb").joints
    assert {e for e in joints if "DEF-" not in e} == {"root", "grip", "weapon_socket", "ORG-hand.R"}


def mirror(mesh):
    modifier = mesh.modifiers.new("Mirror", "MIRROR")
    modifier.use_bisect_axis[0] = True


@pytest.mark.parametrize(
    "modify",
    [
        lambda mesh: None,
        lambda mesh: mesh.modifiers.new("Smooth", "SUBSURF"),
        lambda mesh: setattr(mesh.modifiers.new("Fewer", "DECIMATE"), "ratio", 0.5),
        lambda mesh: mesh.modifiers.new("Sharp", "EDGE_SPLIT"),
        lambda mesh: (mirror(mesh), setattr(mesh.modifiers.new("Fewer", "DECIMATE"), "ratio", 0.6)),
    ],
    ids=["none", "subdivision", "decimate", "edge split", "mirror and decimate"],
)
def test_a_shape_key_comes_through_modifiers(modify, tmp_path):
    body = (obj := add_mannequin()).children[0]
    body.shape_key_add()
    for name in ("Wide", "Half"):
        shape = body.shape_key_add(name=name, from_mix=False)
        shape.slider_min, shape.value = -1, -0.5 * (name == "Half")
        for point in shape.data:
            point.co.x *= 1 + 0.3 * (point.co.z > 1.55)
    shape.vertex_group = body.vertex_groups.new(name="Some").name
    body.vertex_groups["Some"].add(range(len(body.data.vertices)), 0.5, "REPLACE")
    modify(body)
    export(set_up(obj), tmp_path / "a.glb")
    basis, wide, half = reimport(tmp_path / "a.glb").children[0].data.shape_keys.key_blocks
    assert (wide.name, wide.value, half.value) == ("Wide", 0, -0.5)
    basis, wide, half = (
        np.array([each.co for each in block.data]) for block in (basis, wide, half)
    )
    head, below = basis[:, 2] > 1.6, basis[:, 2] < 1.45
    assert apart(wide[head], basis[head] * (1.3, 1, 1)) < 0.004
    assert apart(half[head], basis[head] * (1.15, 1, 1)) < 0.002
    assert apart(wide[below], basis[below]) < 1e-5


def test_keyed_and_driven_shape_keys_play_in_a_glb(tmp_path):
    body = (obj := add_mannequin()).children[0]
    body.shape_key_add()
    blink, bulge = (body.shape_key_add(name=name) for name in ("Blink", "Bulge"))
    blink.data[0].co.x = bulge.data[1].co.x = 1
    key(blink, "value", {1: 0, 11: 1, 20: 0})
    driver = bulge.driver_add("value").driver
    variable, driver.type = driver.variables.new(), "AVERAGE"
    variable.type, target = "TRANSFORMS", variable.targets[0]
    target.id, target.bone_target = obj, "shin.L"
    target.transform_type, target.transform_space = "ROT_W", "LOCAL_SPACE"
    target.rotation_mode = "QUATERNION"
    set_up(send_ahead(obj))
    live = [
        [e.value for e in body.data.shape_keys.evaluated_get(seek(f)).key_blocks[1:]]
        for f in range(1, 21)
    ]
    assert np.ptp(live, axis=0).min() > 0.05
    seek(11)
    file = export(obj, tmp_path / "a.glb")
    assert file.json["meshes"][0]["weights"][0] == 0
    (clip,) = file.clips
    assert apart(file.tracks(clip)[body.name, "weights"][1].reshape(-1, 2), live) < 1e-4
    ops.bake_cycle(clip_name="Loop")
    ops.bake_cycle(speed=0, idle_seconds=0.5)
    file = export(obj, tmp_path / "a.glb")
    assert len(file.clips) == 2
    blinks, bulges = file.tracks("Mannequin_Loop_InPlace")[body.name, "weights"][1].reshape(-1, 2).T
    assert (blinks.max(), np.ptp(bulges) > 0.05) == (0, True)


@pytest.mark.parametrize("studded", [False, True])
def test_a_skin_with_geometry_nodes_keeps_its_weights(studded, tmp_path):
    body = (obj := add_mannequin()).children[0]
    plain = record(set_up(send_ahead(obj)), [15])
    nodes = Nodes(body)
    cube = nodes.add("Transform", nodes.add("MeshCube", (0.01,) * 3)[0], Translation=(0, 0, 1))[0]
    stud = nodes.add("GeometryToInstance", cube)[0] if studded else cube
    nodes.give(nodes.add("JoinGeometry", stud, nodes.source)[0])
    bpy.context.view_layer.update()
    assert apart(record(obj, [15]), plain) < 1e-4
    live, name = [each for each in shown(body.name, 15) if each.z < 0.8], body.name
    export(obj, tmp_path / "a.glb")
    reimport(tmp_path / "a.glb")
    assert furthest(live, shown(name, 14)) < 1e-4


def test_a_coat_with_a_skeleton_of_its_own_is_worn_and_another_character_is_not(tmp_path):
    obj, coat, rider = (add_mannequin() for _ in range(3))
    for bone in coat.pose.bones:
        copying = bone.constraints.new("COPY_TRANSFORMS")
        copying.target, copying.subtarget = obj, bone.name
    coat.children[0].name, rider.children[0].name = "Coat", "Rider"
    coat.parent = set_up(rider).parent = obj
    live = set_up(send_ahead(obj)) and shown("Coat", 15)
    assert "Rider" not in export(obj, tmp_path / "a.glb").nodes
    reimport(tmp_path / "a.glb")
    assert furthest(live, shown("Coat", 14)) < 0.01
