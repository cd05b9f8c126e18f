"""The objects that a scene shows: its own, its background scene's, and instanced characters."""

from collections.abc import Iterator

from bpy.types import Collection, LayerCollection, Object, Scene

from ..blender.stored import stored


def background_scenes(scene: Scene) -> Iterator[Scene]:
    while scene := scene.background_set:
        yield scene


def visible_objects(scene: Scene) -> tuple[dict[int, Object], dict[int, Collection]]:
    """The objects that a scene shows, and the collection of each that is only instanced.

    Both are by `session_uid`. An instanced collection counts only if it has a live character.
    """
    objects = {
        obj.session_uid: obj for each in (scene, *background_scenes(scene)) for obj in each.objects
    }
    instanced_in: dict[int, Collection] = {}
    instanced = list(dict.fromkeys(filter(None, map(_instanced, objects.values()))))
    for collection in instanced:  # which grows as instances of instances are met
        members = {obj.session_uid: obj for obj in collection.all_objects}
        instanced += {*filter(None, map(_instanced, members.values()))}.difference(instanced)
        if any(map(is_live, members.values())):
            instanced_in |= dict.fromkeys(members.keys() - objects.keys(), collection)
            objects |= members
    return objects, instanced_in


def rendered(scene: Scene) -> set[Object]:
    """The objects in collections that render in any view layer, less bone shapes."""
    rigs = (obj for obj in scene.objects if obj.type == "ARMATURE" and obj.pose)
    shapes = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    layers = [each for each in scene.view_layers if each.use] or list(scene.view_layers)
    top, others = set(), []
    for layer in (*layers, *(each.view_layers[0] for each in background_scenes(scene))):
        own, *inner = (set(each.objects) for each in _collections(layer.layer_collection))
        top |= own
        others += inner
    # A collection that is mostly bone shapes is a rig's store of them, spare ones included.
    return top.union(*(each for each in others if 2 * len(each & shapes) <= len(each))) - shapes


def rendered_in(collection: Collection) -> set[Object]:
    """The objects that an instance of a collection renders, if their own switches allow."""
    inner = (rendered_in(each) for each in collection.children if not each.hide_render)
    return set(collection.objects).union(*inner)


def _collections(layer: LayerCollection) -> Iterator[Collection]:
    if not layer.collection.hide_render:
        if not layer.exclude:
            yield layer.collection
        for child in layer.children:
            yield from _collections(child)


def is_live(obj: Object) -> bool:
    """Whether an object is an armature that Footfall is turned on for."""
    return obj.type == "ARMATURE" and stored(obj).enabled


def has_live_characters(scene: Scene) -> bool:
    return any(map(is_live, visible_objects(scene)[0].values()))


def _instanced(obj: Object) -> Collection | None:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None
