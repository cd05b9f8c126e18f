"""Every panel, menu, list and dialog draws in the states that a user meets. See conftest.py."""

import bpy
import pytest
from routes import DOG_LEG, add_curve, on_path
from stage import add_floor, add_mannequin, key, seek, select, set_up, walker

ops = bpy.ops.footfall
STATES = {}  # each function that builds a state, and words that show that it was reached


def shows(*words):
    def register(build):
        STATES[build] = words
        return build

    return register


@shows("Add Mannequin")
def nothing_selected():
    pass


@shows("Not Ground")
def a_mesh():
    add_floor()


@shows("along this curve")
def a_curve_and_a_character():
    select(add_curve(DOG_LEG), add_mannequin())


@shows("Set Up", "Convert Action")
def a_plain_armature():
    add_mannequin()


@shows("On the spot", "steps a second", "Walks as if")
def live_on_the_spot():
    set_up(add_mannequin())
    seek(20)


@shows("Back to Live", "loops", "Deleted")
def baked_with_clips():
    obj = walker()
    ops.bake_cycle(speed=1.0, clip_name="Gone")
    gone = obj.animation_data.action
    ops.bake_cycle(speed=1.4)
    bpy.data.actions.remove(gone)


@shows('Walks "Route"', "Arrives on frame", "Add Stop")
def on_a_path_with_a_stop():
    on_path(add_curve(DOG_LEG))
    ops.add_stop(seconds=0.3, location=(0, -3, 0))


@shows("Standing", "no cycle here", "Holds still before frame 30")
def standing():
    own = set_up(add_mannequin()).footfall
    own.movement.simulated_speed, own.start_frame = 0, 30


@shows("Follows its keys", "from Cadence", "in the viewport only", "None in the scene's range")
def live_on_keys():
    own = walker().footfall
    own.movement.cadence_from_speed = False
    seek(20)
    own.preview.scrub = 0.5


@shows("Shown while the character is live")
def switched_off():
    walker().footfall.enabled = False


@shows("a lap, for ever", "overrules these")
def on_a_circuit():
    own = on_path(add_curve(DOG_LEG, closed=True)).footfall
    own.path.laps, own.facing = 0, "TRAVEL"


@shows("Arrives on frame 200")
def due_on_a_frame():
    on_path(add_curve(DOG_LEG), arrive_frame=200)


@shows("constraint has been removed")
def taken_off_its_path_by_hand():
    obj = on_path(add_curve(DOG_LEG))
    obj.constraints.clear()


@shows("left a pin behind")
def with_a_pin_selected():
    obj = walker()
    for frame, foot in ((30, "LEFT"), (90, "RIGHT")):
        select(obj)
        ops.pin_footstep(frame=frame, foot=foot)
    bpy.context.object.location.x += 5


@shows("A red jump")
def with_jumps():
    walker()
    for frame in (50, 52):
        ops.add_jump(frame=frame, height=0.4)


@shows("Bone", "planted only with", "Overrides")
def with_targets_and_layers():
    other, obj = add_mannequin(), walker()
    key(obj.pose.bones["head"], "rotation_quaternion", {1: (1, 0.1, 0, 0)})
    obj.footfall.targets.look_at, obj.footfall.targets.left_hand = other, other.children[0]
    obj.footfall.layers.legs = 0.5


@shows("Each Body Part", "asked", "pull opposite ways")
def with_styles():
    obj = walker()
    ops.add_moods()
    for style in obj.footfall.styles:
        style.weight = 0.6
    obj.footfall.styles["alert"].arms_own = True


@shows("shape the new style")
def shaping_a_style():
    walker()
    ops.edit_style()


@shows("Discard Corrections")
def with_a_role_picked_by_hand():
    walker().footfall.roles["neck"].bone = ""


@shows('has no bone called "foot.L"')
def broken():
    bones = walker().data.edit_bones
    bpy.ops.object.mode_set(mode="EDIT")
    bones.remove(bones["foot.L"])
    bpy.ops.object.mode_set(mode="OBJECT")


@shows("no ground")
def over_a_gap():
    for y in (0, -9.1):
        add_floor(size=8).location.y = y
    walker()


def reach(state):
    state()
    bpy.context.view_layer.update()


@pytest.mark.parametrize("state", STATES)
def test_the_interface_draws(interface, state):
    reach(state)
    shown = interface.draw()
    assert [words for words in STATES[state] if words not in shown] == [], shown


def test_every_panel_menu_list_and_dialog_is_drawn_in_some_state(interface):
    assert all((interface.panels, interface.menus, interface.lists, interface.entries))
    for state in STATES:
        if interface.never_drawn():
            bpy.ops.wm.read_homefile(use_empty=True)
            reach(state)
            interface.draw()
    assert not interface.never_drawn()


@pytest.mark.parametrize(
    "fault",
    [
        lambda layout: layout.prop(bpy.context.scene, "missing"),
        lambda layout: layout.operator("footfall.missing"),
        lambda layout: setattr(layout.operator("footfall.bake"), "missing", 1),
        lambda layout: layout.menu("FOOTFALL_MT_missing"),
        lambda layout: layout.label(icon="MISSING"),
    ],
    ids=["property", "operator", "operator property", "menu", "icon"],
)
def test_a_name_that_does_not_exist_is_caught(interface, monkeypatch, fault):
    monkeypatch.setattr(bpy.types.FOOTFALL_PT_main, "draw", lambda self, _: fault(self.layout))
    with pytest.raises((AssertionError, AttributeError, TypeError), match=r"(?i)missing"):
        interface.draw()
