"""Every declared setting, through its property and on Blender's evaluated pose."""

import bpy
import numpy as np
import pytest
from footfall.core.settings import SETTINGS
from footfall.core.settings.kinds import Unit
from limbs import add_twist_bones
from stage import add_floor, add_mannequin, apart, key, record, reopen, seek, set_up, walker

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = [20, 70, 76, 83, 130, 137, 215, 222, 262, 270, 278, 330, 900]
SPEEDS = [(25, 0), (45, 1.2), (150, 1.2), (190, 3), (225, 3), (255, 0)]  # frame, m/s


def assign(obj, path, value):
    group, _, name = path.rpartition(".")
    holder = obj.footfall.path_resolve(group) if group else obj.footfall
    setattr(holder, name, type(getattr(holder, name))(value))


def matrices(obj):
    poses = (obj.evaluated_get(seek(frame)).pose.bones for frame in FRAMES)
    return np.array([[bone.matrix.copy() for bone in bones] for bones in poses])


def add_target(obj, name, place):
    target = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(target)
    target.parent, target.location = obj, place
    setattr(obj.footfall.targets, name, target)
    return target


@pytest.fixture
def traveller(blender):
    """Stands, walks up a slope, runs and stops, and is a little tired."""
    add_floor().rotation_euler = -0.2, 0.1, 0
    obj = add_twist_bones(add_mannequin())
    obj.children[0].modifiers[0].show_viewport = False
    gone = np.cumsum(np.interp(range(300), *np.transpose(SPEEDS))) / 30
    key(obj, "location", {f: (0, -gone[f], 0) for f in range(0, 300, 5)})
    set_up(obj)
    bpy.ops.footfall.add_moods()
    obj.footfall.styles["tired"].weight = 0.3
    return obj


def situate(obj, setting):
    """Bring about the situation that this setting is for, and give what ends it."""
    undo, own = [], obj.footfall

    def use(holder, name, value):
        before = getattr(holder, name)
        undo.append((holder, name, before[:] if isinstance(value, tuple) else before))
        setattr(holder, name, value)

    if setting.group == "targets" or setting.name in ("soft_arms", "bone_stretch"):
        own.targets.look_at = bpy.data.objects["look_at"]
        use(own.targets, "left_hand", bpy.data.objects["left_hand"])
        use(own.targets, "right_hand", bpy.data.objects["right_hand"])
    if setting.name == "fingers":
        use(own.hands, "finger_curl", 2)
    if setting.name == "cadence":
        use(own.movement, "cadence_from_speed", False)
    if setting.path == "style.seed":
        use(own.style, "variation", 1)
    if setting.name in ("simulated_speed", "move_direction", "look_up", "look_down"):
        use(obj.animation_data, "action_slot", None)
        use(obj, "delta_location", (0, 0, {"look_up": -1, "look_down": 1}.get(setting.name, 0)))
        obj.location = 0, 0, 0
    if setting.group == "jump":
        use(own.jumps[0], "frame", 72)
    if setting.name == "auto":
        use(bpy.data.objects["Plane"], "scale", (0.07,) * 3)
        use(bpy.data.objects["Lower"], "hide_render", False)
    if setting.group == "path":
        use(own.path, "curve", bpy.data.objects["BézierCircle"])
    if setting.name in ("max_step", "stair_push", "watch_steps"):
        use(bpy.data.objects["Cube"], "hide_render", False)
    if setting.name in ("stair_push", "watch_steps"):
        use(own.ground, "max_step", 1)
    if setting.name == "soft_legs":  # so that each of the frames finds some leg at full stretch
        use(own.knees, "swing_bend", 0)
        use(own.legs, "step_height", 0)
    if setting.name == "turn_lead":
        use(own.path, "curve", bpy.data.objects["BézierCircle"])
    if setting.name == "step_threshold":
        use(own.movement, "simulated_speed", 0.02)
        use(obj.animation_data, "action_slot", None)
    return [*undo, (own.targets, "look_at", None)]


def test_every_declared_setting_changes_the_motion(traveller):
    obj = traveller
    bpy.ops.mesh.primitive_cube_add(location=(0, -2, -0.3))
    bpy.context.object.hide_render = True
    lower = add_floor(-0.7)
    lower.name, lower.hide_render = "Lower", True
    obj.footfall.jumps.add().frame = -1
    bpy.ops.curve.primitive_bezier_circle_add(radius=4)
    eyed = add_target(obj, "look_at", (2, -1, 2.5))
    key(eyed, "location", {66: (2, -1, 3), 68: (-2, -1, 3)})
    add_target(obj, "left_hand", (-0.05, -0.5, 1.7))
    add_target(obj, "right_hand", (-0.4, 0.3, 1.1))
    obj.footfall.targets.left_hand = obj.footfall.targets.right_hand = None
    idle = []
    for setting in SETTINGS:
        undo, ends = situate(obj, setting), []
        for value in (setting.minimum, (setting.minimum + 2 * setting.maximum) / 3):
            assign(obj, setting.path, value)
            ends.append(matrices(obj))
        if apart(*ends) < 0.004:
            idle.append(setting.path)
        assign(obj, setting.path, setting.default)
        for holder, name, value in undo:
            setattr(holder, name, value)
    assert " ".join(idle) == ""


def test_every_setting_can_be_keyed_overridden_and_hovered_over():
    own = add_mannequin().footfall
    for setting in SETTINGS:
        holder = getattr(own, setting.group) if setting.group else own
        declared = holder.bl_rna.properties[setting.name]
        assert declared.is_animatable
        assert declared.is_overridable
        assert declared.description.startswith(setting.tooltip)
        if setting.unit is not Unit.SWITCH:
            assert (declared.hard_min, declared.hard_max) == pytest.approx(
                (setting.minimum, setting.maximum)
            )


@pytest.mark.parametrize("driven", [False, True])
def test_a_key_or_a_driver_on_every_setting_gives_the_pose_of_the_same_values(driven):
    still, animated = walker(), walker()
    for setting in SETTINGS:
        value = setting.default + (setting.maximum - setting.default) * 0.1
        value = {Unit.SWITCH: 0, Unit.SEED: 3}.get(setting.unit, value)
        assign(still, setting.path, value)
        if driven:
            animated.driver_add(f"footfall.{setting.path}").driver.expression = f"{value:.9f}"
        else:
            assign(animated, setting.path, value)
            animated.keyframe_insert(f"footfall.{setting.path}", frame=1)
    assert apart(record(animated, FRAMES[:4]), record(still, FRAMES[:4])) < 1e-4


def test_settings_styles_and_targets_are_kept_on_an_override(tmp_path):
    obj = walker()
    bpy.ops.footfall.add_moods()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.objects = ["Mannequin"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    obj = linked.objects[0].override_create(remap_local_usages=True)
    obj.override_library.is_system_override = False
    bpy.context.view_layer.update()
    plain = record(set_up(obj), FRAMES[:3])
    bpy.ops.footfall.apply_preset(preset="Limp")
    obj.footfall.styles["tired"].weight, obj.footfall.layers.head = 0.7, 0.9
    add_target(obj, "look_at", (1, -2, 1))
    tuned = record(obj, FRAMES[:3])
    reopen(tmp_path / "shot.blend")
    assert (
        apart(record(bpy.data.objects["Mannequin", None], FRAMES[:3]), tuned)
        < 1e-5
        < apart(plain, tuned)
    )
