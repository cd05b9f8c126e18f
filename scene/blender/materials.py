"""What a material shows of a mesh: something solid, nothing at all, or fog or water."""

from enum import IntEnum
from typing import Any

from bpy.types import Material

from .fcurves import animated_channels

WATER_IOR = 1.32, 1.35  # the range of water's index of refraction, between ice's and glass's
MIN_TRANSMISSION = 0.9  # the Transmission Weight above which a Principled BSDF may be water


class Substance(IntEnum):
    """What a material looks like, in rising order of how well it bears a foot."""

    FLUID = 0
    CLEAR = 1
    SOLID = 2


def substance_of(material: Material | None) -> Substance:
    """The substance that a material's shader nodes show. When in doubt, it is solid."""
    tree: Any = material and material.node_tree
    outputs = tree and (tree.get_output_node(each) for each in ("CYCLES", "EEVEE"))
    output = next(filter(None, outputs or ()), None)
    if not output or (animated_channels(tree) and not _source(output.inputs["Volume"])):
        return Substance.SOLID
    surface, volume = (_source(output.inputs[each]) for each in ("Surface", "Volume"))
    if not surface:
        return Substance.FLUID if volume else Substance.SOLID
    shown = _substance_of_shader(surface)
    return Substance.FLUID if volume and shown is Substance.CLEAR else shown


def _substance_of_shader(node: Any) -> Substance:
    def unlinked_value(name: str) -> float:
        socket = node.inputs[name]
        return float("nan") if socket.is_linked else socket.default_value

    if node.type in ("MIX_SHADER", "ADD_SHADER"):
        parts = (_source(each) for each in node.inputs if each.type == "SHADER")
        return max(map(_substance_of_shader, filter(None, parts)), default=Substance.SOLID)
    is_principled = node.type == "BSDF_PRINCIPLED"
    if node.type == "BSDF_TRANSPARENT" or (is_principled and unlinked_value("Alpha") == 0):
        return Substance.CLEAR
    refracts = node.type in ("BSDF_GLASS", "BSDF_REFRACTION")
    refracts |= is_principled and unlinked_value("Transmission Weight") > MIN_TRANSMISSION
    is_water = refracts and WATER_IOR[0] < unlinked_value("IOR") < WATER_IOR[1]
    return Substance.FLUID if is_water else Substance.SOLID


def _source(socket: Any) -> Any:
    """The node that feeds a socket, past any reroutes."""
    node = next((link.from_node for link in socket.links if not link.is_muted), None)
    return _source(node.inputs[0]) if node and node.type == "REROUTE" else node
