"""Reads exported files, with Blender's importers and without."""

import json
import struct

import bpy
import numpy as np


def reimport(path):
    """Into an empty scene in metres, with its first key on frame 1."""
    rate = bpy.context.scene.render.fps
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = rate
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    return next(obj for obj in bpy.data.objects if obj.type == "ARMATURE")


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self._buffer = json.loads(data[20 : 20 + size]), data[28 + size :]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}
        self.clips = {each["name"]: each for each in self.json.get("animations", ())}
        self.joints = [self.json["nodes"][k]["name"] for k in self.json["skins"][0]["joints"]]
        self.parents = {
            self.json["nodes"][child]["name"]: name
            for name, node in self.nodes.items()
            for child in node.get("children", ())
        }

    def tracks(self, clip):
        """(node, property) -> times and values."""
        found = {}
        for channel in self.clips[clip]["channels"]:
            target, sampler = channel["target"], self.clips[clip]["samplers"][channel["sampler"]]
            node = self.json["nodes"][target["node"]]["name"]
            found[node, target["path"]] = (
                self._read(sampler["input"]),
                self._read(sampler["output"]),
            )
        return found

    def _read(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        values = np.frombuffer(self._buffer, "<f4", view["byteLength"] // 4, view["byteOffset"])
        return values.reshape(accessor["count"], -1)


class Fbx:
    def __init__(self, path):
        from io_scene_fbx.parse_fbx import parse

        top = parse(str(path))[0]
        self.settings = _properties(_child(top, b"GlobalSettings"))
        objects = {each.props[0]: each for each in _child(top, b"Objects").elems}
        names = {uid: each.props[1].split(b"\0")[0].decode() for uid, each in objects.items()}
        self.models = {names[u]: _properties(e) for u, e in objects.items() if e.id == b"Model"}
        self.takes = [names[uid] for uid, e in objects.items() if e.id == b"AnimationStack"]
        self.meshes = sum(each.id == b"Geometry" for each in objects.values())
        links = [
            each.props[1:] for each in _child(top, b"Connections").elems if len(each.props) > 3
        ]
        owners = {a: (names[b], name.decode()) for a, b, name in links if name.startswith(b"Lcl")}
        self.curves = {
            (*owners[b], name.decode()[-1]): [
                np.array(_child(objects[a], part).props[0])
                for part in (b"KeyTime", b"KeyValueFloat")
            ]
            for a, b, name in links
            if b in owners
        }


def _child(element, name):
    return next(each for each in element.elems if each.id == name)


def _properties(element):
    return {
        each.props[0].decode(): each.props[4:] for each in _child(element, b"Properties70").elems
    }
