"""Ground that moves."""

import bpy
import numpy as np
import pytest
from contact import assert_no_slip, steps
from mathutils import Matrix
from routes import add_curve, on_path
from scenery import add_prop_rig
from stage import (
    add_floor,
    add_mannequin,
    apart,
    curves,
    key,
    record,
    seek,
    select,
    send_ahead,
    set_up,
    soles,
)

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 100)


def add_deck(size=(3, 3), place=(0, 0, 0)):
    """Its top is at its origin, and it is scaled unevenly."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, -0.5))
    bpy.ops.object.transform_apply()
    deck = bpy.context.object
    deck.scale, deck.location = (*size, 0.2), place
    return deck


def rock(deck):
    frames = range(-10, 330, 2)
    key(
        deck,
        "rotation_euler",
        {f: (0.1 * np.sin(f / 14), 0.13 * np.sin(f / 19), f / 150) for f in frames},
        False,
    )
    key(deck, "location", {f: (f / 40, 0, 0.15 * np.sin(f / 11)) for f in frames}, False)


def on(deck, obj, frames=FRAMES):
    """Both soles as the deck sees them."""
    places = []
    for graph in map(seek, frames):
        place, turn, _ = deck.evaluated_get(graph).matrix_world.decompose()
        places.append((np.array(place), np.array(turn.to_matrix())))
    origins, axes = map(np.array, zip(*places, strict=True))
    return [(sole - origins[:, None]) @ axes for sole in soles(obj, frames)]


def aboard(deck):
    carrier = bpy.data.objects.new("Carrier", None)
    bpy.context.scene.collection.objects.link(carrier)
    for kind in ("COPY_LOCATION", "COPY_ROTATION"):
        carrier.constraints.new(kind).target = deck
    obj = add_mannequin()
    obj.parent = carrier
    return obj


def assert_planted(both, hover=0.0):
    assert_no_slip([sole - (0, 0, hover) for sole in both])
    for sole in both:
        assert sole[..., 2].min() > -0.002
    assert np.minimum(*(sole[..., 2].min(1) for sole in both)).max() < 0.002


def test_a_character_carried_by_a_rocking_boat_stands_still_and_upright():
    rock(deck := add_deck())
    obj = set_up(aboard(deck))
    both = on(deck, obj)
    assert_planted(both)
    assert steps(both[0]) == steps(both[1]) == 0
    hips, head = record(obj, FRAMES, ["hips", "head"]).swapaxes(0, 1)
    assert np.linalg.norm((head - hips)[:, :2], axis=1).max() < 0.06


def test_a_character_walks_the_deck_of_a_rocking_boat():
    rock(deck := add_deck((4, 14)))
    both = on(deck, set_up(send_ahead(aboard(deck), 1.1)))
    assert_planted(both)
    assert 2 <= steps(both[0]) <= 4


@pytest.mark.parametrize("from_below", [0, -0.5])
def test_a_lift_raises_a_character_whose_own_height_is_not_keyed(from_below):
    add_floor()
    deck = add_deck()
    key(deck, "location", {10: (0, 0, from_below), 90: (0, 0, 3)}, False)
    obj = set_up(add_mannequin())
    obj.footfall.movement.simulated_speed = 0
    # A lift that comes up through the floor leaves the soles 1.5 mm above it, too high to scuff.
    assert_planted(on(deck, obj, FRAMES[35:]), hover=0.0015 if from_below else 0)


def test_each_foot_stays_with_its_own_ground_when_stepping_onto_a_moving_one():
    add_floor()
    deck = add_deck((30, 8), (0, -5.5, 0.1))
    key(deck, "location", {1: (-2, -5.5, 0.1), 301: (2, -5.5, 0.1)})
    obj = set_up(send_ahead(add_mannequin(), 1.1))
    for still, moving in zip(soles(obj, FRAMES), on(deck, obj), strict=True):
        over_deck = still[..., 1].max(1) < -1.3
        assert_no_slip([still[~over_deck]])
        assert_no_slip([moving[over_deck]])


def test_an_edit_to_its_keys_is_noticed_and_the_result_bakes():
    deck = add_deck()
    key(deck, "location", {1: (0, 0, 0), 61: (0, 0, 1)})
    obj = set_up(aboard(deck))
    obj.parent.constraints[0].use_z = False
    low = record(obj, [61], ["foot.L"])
    curves(deck).find("location", index=2).keyframe_points[1].co.y = 2
    live = record(obj, [61, 20, 40], ["foot.L"])
    assert live[0] - low[0] == pytest.approx(np.array([[0, 0, 1]]), abs=1e-4)
    select(obj)
    bpy.ops.footfall.bake(frame_end=61)
    assert apart(record(obj, [61, 20, 40], ["foot.L"]), live) < 1e-5


@pytest.mark.parametrize("thing", ["small", "not ground", "shadow"])
def test_some_moving_things_are_not_stood_on(thing):
    obj = set_up(send_ahead(add_mannequin()))
    plain = record(obj, FRAMES[::9])
    deck = add_deck((0.3, 0.3) if thing == "small" else (2, 2), (0, 0, 0.05))
    if thing == "shadow":
        deck.constraints.new("COPY_LOCATION").target = obj
    else:
        send_ahead(deck).footfall.not_ground = thing == "not ground"
    assert apart(record(obj, FRAMES[::9]), plain) == 0


@pytest.mark.parametrize("moved", ["deck", "curve", "pin"])
def test_what_a_constraint_moves_is_followed_as_if_it_were_keyed(moved):
    walks = []
    for constrained in (False, True):
        bpy.ops.wm.read_homefile(use_empty=True)
        if moved == "curve":
            obj = on_path(thing := add_curve([(0, 0), (0, -4)]))
        elif moved == "deck":
            thing, obj = add_deck((9, 9)), set_up(send_ahead(add_mannequin()))
        else:
            obj = set_up(send_ahead(add_mannequin()))
            bpy.ops.footfall.pin_footstep(frame=20)
            thing = bpy.context.object
        unmoved, start, mover = record(obj, [25, 50]), thing.location.copy(), thing
        if constrained:
            mover = bpy.data.objects.new("Mover", None)
            bpy.context.collection.objects.link(mover)
            thing.constraints.new("COPY_LOCATION").target = mover
        key(mover, "location", {1: start, 50: np.add(start, (0.4, 0, 0.2))})
        walks.append(record(obj, [25, 50]))
        assert apart(walks[-1], unmoved) > 0.05
    assert apart(*walks) < 1e-4


@pytest.mark.parametrize("rider", ["parented", "keyed alongside", "on a small step"])
def test_an_escalator_carries_its_rider(rider):
    add_floor()
    size, way = (0.38, 0.38) if rider == "on a small step" else (1, 0.4), np.array([0, -2, 1])
    for number in (-1, 1, 0):
        start = np.array([0, -0.05, 0.21]) + 0.2 * number * way
        key(step := add_deck(size), "location", {1: start, 121: start + way})
    seek(1)
    obj = add_mannequin()
    if rider == "keyed alongside":
        key(obj, "location", {1: (0, 0, 0.21), 121: way + (0, 0, 0.21)})
    else:
        obj.parent, obj.matrix_parent_inverse = step, step.matrix_world.inverted()
        obj.location.z = 0.21
    both = on(step, set_up(obj))
    assert_planted(both)
    assert steps(both[0]) == steps(both[1]) == 0


def test_the_bone_of_a_vehicle_carries_its_deck():
    deck, rig = add_deck(), add_prop_rig()
    deck.parent, deck.parent_type, deck.parent_bone = rig, "BONE", "Bone"
    deck.matrix_parent_inverse = (
        rig.pose.bones[0].matrix @ Matrix.Translation((0, 1, 0))
    ).inverted()
    key(rig.pose.bones[0], "location", {1: (0, 0, 0), 99: (0, 2, 0)})
    obj = set_up(add_mannequin())
    obj.footfall.movement.simulated_speed = 0
    assert_planted(on(deck, obj))
