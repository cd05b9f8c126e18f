"""Ground is what would bear a foot, as it renders."""

import bpy
import numpy as np
import pytest
from scenery import Nodes, add_box, add_hill, add_mesh, add_prop_rig, lowest, paint, scatter, tuft
from stage import add_floor, add_mannequin, apart, key, record, seek, set_up, walker

pytestmark = pytest.mark.usefixtures("blender")
TOP = [70]  # the frame on which a walker is on top of the hill


def stands_at(obj, height, frames=range(1, 70, 3)):
    return lowest(obj, frames) == pytest.approx(height, abs=0.002)


def changing(obj):
    spots = obj.footfall.trouble(1, 120)
    return {(each.first, each.last, each.ground) for each in spots if "CHANGING" in each.kind}


@pytest.mark.parametrize(
    ("scale", "height", "expected"),
    [((1, 1, 1), 0, 1), ((1, 1, -1), 0, 1), ((3, 3, 0.9), 0.2, 1.1), ((2, 2, 2), 0, 0)],
    ids=["startup", "mirrored", "slab", "too deep to look up from"],
)
def test_one_who_starts_inside_a_solid_does_not_drop_to_its_bottom(scale, height, expected):
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, height))
    bpy.context.object.scale = scale
    assert stands_at(set_up(add_mannequin()), expected)


@pytest.mark.parametrize("flipped", [False, True])
def test_the_bottom_of_a_box_that_is_a_room_is_its_floor(flipped):
    room = add_box(-5, -9, -0.6, (10, 12, 3))
    if flipped:
        room.data.flip_normals()
    assert stands_at(walker(), -0.6)


@pytest.mark.parametrize("kind", ["blades", "cards", "leaves"])
@pytest.mark.parametrize("how", [{}, {"realized": True}, {"wind": True}])
def test_grass_is_walked_through(kind, how):
    floor = add_floor(0.1, size=9)
    bare = record(obj := walker(), range(1, 70, 5))
    scatter(floor, tuft(kind), **how)
    assert apart(record(obj, range(1, 70, 5)), bare) < 1e-6
    assert obj.footfall.trouble(1, 70) == []


def test_particle_grass_of_solid_blades_with_unapplied_scale_is_walked_through():
    floor = add_floor(0.1, size=8)
    bpy.ops.mesh.primitive_cone_add(vertices=3, location=(30, 0, 0))
    bpy.context.object.scale = 0.01, 0.01, 0.3
    settings = floor.modifiers.new("Grass", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.render_type = "HAIR", 6000, "OBJECT"
    settings.instance_object, settings.particle_size = bpy.context.object, 0.25
    settings.use_rotation_instance, bpy.context.object.rotation_euler.y = True, np.pi / 2 - 0.4
    assert stands_at(walker(), 0.1)


@pytest.mark.parametrize("kind", ["tiles", "grating", "loose treads"])
def test_small_pieces_that_would_bear_a_foot_do(kind):
    add_floor()
    corner = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    spacing, size = {"tiles": (0.1, (0.099, 0.099, 0)), "grating": (0.02, (2, 0.019, 0))}.get(
        kind, (0.25, (0.8, 0.26, 0))
    )
    columns = np.arange(-0.5, 0.5, 0.1) if kind == "tiles" else [-0.4]
    faces = [corner * size + (x, y, 0.2) for x in columns for y in np.arange(-4, 1, spacing)]
    if kind == "loose treads":
        faces += [corner[:, [0, 2, 1]] * (0.8, 0, 0.19) + (-0.4, y, 0) for y in range(-4, 1)] * 4
    add_mesh("Pieces", faces, np.arange(4 * len(faces)).reshape(-1, 4))
    assert stands_at(walker(), 0.2)


@pytest.mark.parametrize(
    "material",
    [
        {"volume": "VolumePrincipled"},
        {"surface": "BsdfTransparent", "volume": "VolumeScatter"},
        {"surface": "BsdfPrincipled", "Alpha": 0},
        {"surface": "BsdfGlass", "IOR": 1.333},
    ],
    ids=["fog", "fog in a clear box", "clear", "water"],
)
@pytest.mark.parametrize("moving", [False, True])
def test_fog_water_and_what_cannot_be_seen_are_not_ground(material, moving):
    add_floor()
    paint(box := add_box(-9, -9, -1, (18, 18, 1.25)), **material)
    if moving:
        key(box, "location", {1: box.location[:], 100: np.add(box.location, (1, 0, 0))})
    assert stands_at(walker(), 0)


def test_glass_bears_a_foot_until_it_is_made_water():
    add_floor()
    glass = paint(add_floor(0.2), "BsdfGlass", IOR=1.5)
    assert stands_at(obj := walker(), 0.2)
    glass.inputs["IOR"].default_value = 1.33
    assert stands_at(obj, 0)


def test_only_the_foggy_faces_of_a_mesh_are_left_out():
    corners = np.array([[-9, -9], [9, -9], [9, 9], [-9, 9]])
    both = add_mesh(
        "Marsh", [(*e, z) for z in (0.1, 0.3) for e in corners], [range(4), range(4, 8)]
    )
    paint(both, "BsdfDiffuse")
    assert stands_at(obj := walker(), 0.3)
    paint(both, volume="VolumeScatter")
    both.data.polygons[1].material_index = 1
    both.data.update()
    assert stands_at(obj, 0.1)


def test_a_clear_stand_in_counts_in_a_chosen_collection():
    paint(ramp := add_floor(0.2), "BsdfTransparent")
    obj = walker()
    obj.footfall.ground.collection = bpy.data.collections.new("Walkable")
    obj.footfall.ground.collection.objects.link(ramp)
    assert stands_at(obj, 0.2)


@pytest.mark.parametrize("other_add_ons", [0, 1])
def test_a_road_that_is_a_curve_is_ground_and_a_wire_is_not(other_add_ons):
    # With another frame handler about, Blender cannot say what a script has edited.
    bpy.app.handlers.frame_change_post.extend([lambda *_: None] * other_add_ons)
    bpy.ops.curve.primitive_bezier_circle_add(radius=20, location=(0, 0, 0.2))
    curve = bpy.context.object.data
    curve.bevel_depth = 0.1
    assert stands_at(obj := walker(), 0)
    curve.bevel_depth, curve.dimensions, curve.fill_mode = 0, "2D", "BOTH"
    assert stands_at(obj, 0.2)


def canvas(hill):
    hill.modifiers.new("Paint", "DYNAMIC_PAINT")
    bpy.ops.dpaint.type_toggle(type="CANVAS")


@pytest.mark.parametrize(
    "dress",
    [
        canvas,
        lambda hill: setattr(hill.modifiers.new("Fluid", "FLUID"), "fluid_type", "EFFECTOR"),
        lambda hill: setattr(hill.modifiers.new("Wave", "WAVE"), "height", 0),
        lambda hill: key(hill.modifiers.new("Weld", "WELD"), "merge_threshold", {1: 0, 50: 1e-3}),
        lambda hill: key(hill, "scale", {1: (1, 1, 1), 50: (1, 1, 1)}),
        add_prop_rig,
    ],
    ids=["paint", "effector", "flat wave", "keyed modifier", "still keys", "rigged"],
)
def test_a_hill_that_could_change_and_does_not_is_plain_ground(dress):
    dress(add_hill())
    assert lowest(obj := walker(), TOP) > 0.45
    assert obj.footfall.trouble(1, 120) == []


def swell(hill):
    """Its top rises from frame 40 to 60."""
    hill.shape_key_add()
    shape = hill.shape_key_add()
    for point in shape.data:
        point.co.z += 0.2 * (abs(point.co.y + 3) < 0.6)
    key(shape, "value", {40: 0, 60: 1})


def bend(hill):
    key(add_prop_rig(hill).pose.bones[0], "location", {1: (0, 0, 0), 99: (0, 0.3, 0)})


def drift(hill):
    bpy.ops.object.empty_add()
    key(bpy.context.object, "location", {1: (0, 0, 0), 99: (3, 0, 0)})
    noise = hill.modifiers.new("Noise", "DISPLACE")
    noise.texture, noise.strength = bpy.data.textures.new("Clouds", "CLOUDS"), 0.1
    noise.texture_coords, noise.texture_coords_object = "OBJECT", bpy.context.object


def heave(hill):
    hill.modifiers.new("Wave", "WAVE").height = 0.05
    key(hill, "location", {1: (0, 0, 0), 99: (0.3, 0, 0)})


@pytest.mark.parametrize(
    "deform",
    [
        swell,
        bend,
        drift,
        heave,
        lambda hill: hill.modifiers.new("Cloth", "CLOTH"),
        lambda hill: key(hill, "hide_render", {1: False, 50: True}),
        lambda hill: key(hill, "scale", {1: (1, 1, 1), 99: (1, 1, 2)}),
    ],
    ids=["shape key", "bone", "texture", "moving too", "cloth", "vanishing", "growing"],
)
def test_ground_that_deforms_is_walked_as_it_starts_and_is_named(deform):
    (hill := add_hill()).name = "Dune"
    deform(hill)
    seek(80)
    walks = [record(obj := walker(), TOP)]
    assert lowest(obj, TOP) > 0.4
    assert any(first <= 70 <= last and name == "Dune" for first, last, name in changing(obj))
    seek(1)
    obj.footfall.enabled = False
    seek(5)
    assert apart(record(walker(), TOP), walks) < 1e-6


def test_only_the_frames_on_which_it_changes_underfoot_are_named_and_edits_are_noticed():
    swell(hill := add_hill())
    spots = changing(obj := walker())
    assert 45 < min(spots)[0] <= max(spots)[1] < 105
    hill.data.shape_keys.key_blocks[1].mute = True
    assert changing(obj) == set()


def test_a_sea_under_a_pier_is_no_trouble():
    add_floor(0.3)
    add_hill().modifiers.new("Wave", "WAVE").height = 0.1
    bpy.context.object.scale.z = 0.2
    assert stands_at(obj := walker(), 0.3)
    assert changing(obj) == set()


def thickened_in_render(floor):
    modifier = floor.modifiers.new("Thick", "SOLIDIFY")
    modifier.thickness, modifier.show_viewport = -0.1, False


def lowered_in_viewport(floor):
    floor.location.z, nodes = 0.1, Nodes(floor)
    lowered = nodes.add(
        "SetPosition", nodes.source, nodes.add("IsViewport")[0], Offset=(0, 0, -0.2)
    )
    nodes.give(lowered[0])


def instanced(floor):
    thickened_in_render(floor)
    floor.users_collection[0].objects.unlink(floor)
    bpy.data.collections.new("Tiles").objects.link(floor)
    bpy.ops.object.collection_instance_add(collection="Tiles")


@pytest.mark.parametrize("differ", [thickened_in_render, lowered_in_viewport, instanced])
def test_ground_is_as_a_render_has_it(differ):
    differ(add_floor())
    counts = len(bpy.data.node_groups), len(bpy.data.collections)
    assert stands_at(walker(), 0.1)
    assert (len(bpy.data.node_groups), len(bpy.data.collections)) == counts


@pytest.mark.parametrize("simplified", [False, True])
def test_ground_has_its_render_subdivision(simplified):
    hill, render = add_hill(), bpy.context.scene.render
    smooth = hill.modifiers.new("Smooth", "SUBSURF")
    noise = hill.modifiers.new("Noise", "DISPLACE")
    noise.texture, noise.strength = bpy.data.textures.new("Clouds", "CLOUDS"), 0.1
    smooth.levels = smooth.render_levels = 2
    expected = record(obj := walker(), range(1, 70, 5))
    smooth.render_levels = 1
    assert apart(record(obj, range(1, 70, 5)), expected) > 0.005
    smooth.levels, smooth.render_levels = 0, 2 + simplified
    render.simplify_subdivision, render.simplify_subdivision_render = 0, 2
    render.use_simplify = simplified
    assert apart(record(obj, range(1, 70, 5)), expected) < 1e-6


def test_ground_that_only_another_view_layer_renders_counts():
    floor, scene = add_floor(0.2), bpy.context.scene
    scene.collection.children.link(group := bpy.data.collections.new("Set"))
    floor.users_collection[0].objects.unlink(floor)
    group.objects.link(floor)
    scene.view_layers.new("Background")
    bpy.context.view_layer.layer_collection.children["Set"].exclude = True
    assert stands_at(walker(), 0.2)
