"""Gives the mannequin what it lacks: twist bones, and fingers of three joints."""

import bpy
from mathutils import Vector


def edit(obj):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    return obj.data.edit_bones


def add_twist_bones(obj, in_line=False):
    bones = edit(obj)
    for limb, along in (("upper_arm", 0.5 * in_line), ("forearm", 0.6), ("thigh", 0.1)):
        for side in "LR":
            parent = bones[f"{limb}.{side}"]
            children, twist = list(parent.children), bones.new(f"{limb}_twist.{side}")
            twist.head, twist.tail = parent.head.lerp(parent.tail, along), parent.tail
            twist.parent, twist.roll = parent, 1.0
            for child in children if in_line else ():
                child.parent = twist
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def add_fingers(obj, names=("index", "middle", "little")):
    """Straight, each on a bone in the palm and with any roll. The skin goes, as it has none."""
    bpy.data.objects.remove(obj.children[0])
    bones = edit(obj)
    for side in "LR":
        hand = bones[f"hand.{side}"]
        bones.remove(bones[f"fingers.{side}"])
        for place, name in enumerate(names):
            parent, head = hand, hand.head + Vector((0, 0.02 * (place - 1), 0)) + 0.1 * hand.vector
            for joint, length in enumerate((0.9, 0.45, 0.3, 0.25)):
                bone = bones.new(f"{name}{joint}.{side}")
                bone.head, bone.tail = head, head + hand.vector * length
                bone.parent, bone.roll = parent, place + joint
                parent, head = bone, bone.tail
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj
