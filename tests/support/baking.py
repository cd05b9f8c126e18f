"""Characters on the move in each way that there is, and what a bake must leave alone."""

import json

import bpy
import numpy as np
from stage import add_mannequin, add_path, curves, key, record, send_ahead

ops = bpy.ops.footfall


def without_root(obj):
    bpy.ops.object.mode_set(mode="EDIT")
    obj.data.edit_bones.remove(obj.data.edit_bones["root"])
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def on_a_circle(obj, radius=2.0, speed=1.2, frames=200):
    """Keyed on every frame, turning left from the origin."""
    angles = np.arange(frames) / bpy.context.scene.render.fps * speed / radius
    places = radius * np.column_stack([1 - np.cos(angles), -np.sin(angles), 0 * angles])
    key(obj, "location", dict(enumerate(places, 1)), linear=False)
    key(obj, "rotation_euler", {1: (0, 0, 0), frames: (0, 0, angles[-1])})
    return obj


def by_parent(obj):
    obj.parent = carrier = bpy.data.objects.new("Carrier", None)
    bpy.context.collection.objects.link(carrier)
    carrier.scale, obj.scale = (0.5,) * 3, (2,) * 3
    on_a_circle(carrier)


def by_driver(obj):
    obj.driver_add("location", 1).driver.expression = "-frame / 25"


def by_deltas(obj):
    key(obj, "delta_location", {1: (1, 2, 0), 301: (5, -8, 0)})


def by_nla(obj):
    data = send_ahead(obj).animation_data
    data.nla_tracks.new().strips.new("Journey", 1, data.action)
    data.action = None


JOURNEYS = on_a_circle, add_path, by_parent, by_driver, by_deltas, by_nla


def travelling(journey=on_a_circle, root=True, frames=60):
    obj = add_mannequin()
    journey(obj if root else without_root(obj))
    bpy.context.scene.frame_end = frames
    return obj


def matrices(obj, frames, bone=None):
    """In the world."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        posed = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        own = posed.pose.bones[bone].matrix if bone else None
        found.append(np.array(posed.matrix_world @ own if bone else posed.matrix_world))
    return np.array(found)


def yaws(transforms):
    return np.unwrap(np.arctan2(transforms[:, 1, 0], transforms[:, 0, 0]))


def curve_values(obj, path, frames):
    return np.array([curves(obj).find(path).evaluate(frame) for frame in frames])


def clip_list(obj):
    clips = json.loads(obj.footfall_bake.clip_list.as_string())["clips"]
    return {each["name"].removeprefix("Mannequin_").rpartition("_")[0]: each for each in clips}


def play(obj, clip, **options):
    ops.play_clip(action=clip["name"])
    return record(obj, range(1, clip["frames"] + 2), **options)


def state(obj):
    """All that a bake touches, on one frame."""
    bpy.context.scene.frame_set(7)
    data, kinds = obj.animation_data, ("actions", "objects", "meshes", "armatures", "scenes")
    return {
        "live": obj.footfall.enabled,
        "baked": obj.footfall_bake.baked,
        "action": data and data.action and (data.action.name, data.action_slot.identifier),
        "blend": data and data.action_blend_type,
        "tracks": data and [(each.name, each.mute, len(each.strips)) for each in data.nla_tracks],
        "drivers": data and [each.mute for each in data.drivers],
        "constraints": [each.influence for each in obj.constraints],
        "bones": [(b.ik_stretch, [each.mute for each in b.constraints]) for b in obj.pose.bones],
        "pose": np.round([b.matrix_basis for b in obj.pose.bones], 4).tolist(),
        "place": np.round(obj.matrix_world, 4).tolist(),
        "custom": sorted(each for each in obj.keys() if "footfall" not in each),  # noqa: SIM118
        "data": [sorted(getattr(bpy.data, kind).keys()) for kind in kinds],
    }


def but_for_data(snapshot):
    return {name: value for name, value in snapshot.items() if name != "data"}
