"""The mannequin's bones and skin. It is drawn in metres at an adult's size, then scaled."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..maths.arrays import UP, Floats
from ..maths.signals import smoothstep
from .loft import Surface, ball, loft

SOLE = 0.022  # metres: the thickness of a shoe's sole


class Finish(IntEnum):
    """Which of the mannequin's materials a mesh has."""

    SHELL = 0
    JOINT = 1
    ACCENT = 2


@dataclass(frozen=True)
class Proportions:
    """The measurements that the user chooses for a mannequin."""

    height: float = 1.75  # metres
    legs: float = 1  # this and the next two are times the ordinary size
    bulk: float = 1
    feet: float = 1
    arm_angle: float = np.radians(45)  # below a T-pose


@dataclass(frozen=True)
class Bone:
    name: str
    parent: str
    head: Floats
    tail: Floats


@dataclass(frozen=True)
class FigureMesh:
    """One closed piece of the skin, with its material and its vertices' weights."""

    surface: Surface
    finish: Finish
    weights: dict[str, Floats | float]  # by bone name


@dataclass(frozen=True)
class Figure:
    """The mannequin's bones and meshes, in metres along the axes of body space, not yet scaled."""

    bones: list[Bone]
    parts: list[FigureMesh]
    height: float  # as drawn, to the top of the head


def build_figure(shape: Proportions) -> Figure:
    """The figure with these proportions. The caller scales it to the height that they ask for."""
    bones = {bone.name: bone for bone in _bones(shape)}
    left = [*_leg(bones, shape), *_arm(bones, shape)]
    right = [
        FigureMesh(
            part.surface.mirrored(), part.finish, {_right(k): w for k, w in part.weights.items()}
        )
        for part in left
    ]
    mirrored = [
        Bone(_right(bone.name), _right(bone.parent), bone.head * (1, -1, 1), bone.tail * (1, -1, 1))
        for bone in bones.values()
        if bone.name.endswith(".L")
    ]
    parts = [*_trunk(bones, shape), *left, *right]
    return Figure([*bones.values(), *mirrored], parts, float(bones["head"].tail[2]))


def _right(name: str) -> str:
    return name.replace(".L", ".R")


def _chain(parent: str, names: str, joints: list[Floats]) -> Iterator[Bone]:
    """Bones with these names from each joint to the next, each the parent of the one after."""
    for name, head, tail in zip(names.split(), joints, joints[1:], strict=False):
        yield Bone(name, parent, head, tail)
        parent = name


def _bones(shape: Proportions) -> Iterator[Bone]:
    """The bones of the trunk and of the left side."""
    wide, feet = shape.bulk**0.7, shape.feet
    ankle = np.array([-0.025, 0.1 * wide, 0.082 * feet**0.5])
    hips = np.array([0, 0, ankle[2] + 0.835 * shape.legs])
    hip = hips + (0, 0.088 * wide, 0)
    knee = (hip + ankle) / 2 + (0.02, 0, -0.005)
    ball_of_foot = np.array([ankle[0] + 0.135 * feet, ankle[1], SOLE])
    tip = ball_of_foot + (0.07 * feet, 0, 0)
    spine = [
        hips + (x, 0, z) for x, z in ((0, 0), (0, 0.13), (0, 0.27), (-0.012, 0.545), (0, 0.62))
    ]

    shoulder = hips + (-0.008, 0.182 * wide, 0.487)
    out = np.array([0, np.cos(shape.arm_angle), -np.sin(shape.arm_angle)])
    elbow = shoulder + 0.285 * out
    wrist = elbow + 0.245 * out + (0.015, 0, 0)
    knuckles = wrist + 0.088 * out
    palm = np.cross(out, (1, 0, 0))
    fingertips = knuckles + 0.066 * out + 0.044 * palm
    thumb = wrist + 0.02 * out + (0.02, 0, 0) + 0.006 * palm

    yield Bone("root", "", np.zeros(3), np.array([-0.3, 0, 0]))
    yield from _chain("root", "hips spine chest neck head", [*spine, hips + (0, 0, 0.818)])
    yield from _chain("hips", "thigh.L shin.L foot.L toe.L", [hip, knee, ankle, ball_of_foot, tip])
    collar = hips + (0.01, 0.025, 0.495)
    arm = [collar, shoulder, elbow, wrist, knuckles, fingertips]
    yield from _chain("chest", "shoulder.L upper_arm.L forearm.L hand.L fingers.L", arm)
    yield Bone("thumb.L", "hand.L", thumb, thumb + 0.075 * out + (0.026, 0, 0) + 0.022 * palm)


def _rigid(bone: Bone, surface: Surface, finish: Finish = Finish.SHELL) -> FigureMesh:
    return FigureMesh(surface, finish, {bone.name: 1.0})


def _mm(bulk: float, *sections: tuple[float, float, float]) -> Floats:
    """Sections for `loft`, from millimetres to metres and scaled by `bulk`."""
    return np.array(sections) * bulk / 1000


def _trunk(bones: dict[str, Bone], shape: Proportions) -> Iterator[FigureMesh]:
    hips, chest, neck, head = (bones[name] for name in ("hips", "chest", "neck", "head"))
    bulk = shape.bulk**0.8

    def at(height: float) -> Floats:
        return hips.head + (0, 0, height)

    pelvis = _mm(bulk, (70, 62, -4), (98, 128, -12), (104, 150, -10), (94, 140, -2), (84, 122, 2))
    yield _rigid(hips, loft(at(-0.095), at(0.135), pelvis, blunt=9, square=2.3))
    waist = loft(at(0.06), at(0.3), _mm(bulk, (80, 114, 2), (77, 104, 4), (86, 120, 4)), blunt=20)
    low, high = (
        smoothstep(waist.points[:, 2] - at(0)[2], *span) for span in ((0.09, 0.17), (0.17, 0.26))
    )
    yield FigureMesh(waist, Finish.JOINT, {"hips": 1 - low, "spine": low - high, "chest": high})
    ribs = _mm(bulk, (86, 116, 4), (102, 136, 8), (114, 155, 10), (104, 166, 2), (62, 140, -12))
    yield _rigid(chest, loft(at(0.215), at(0.555), ribs, blunt=10, square=2.4, rings=24))

    throat = _mm(bulk**0.5, (58, 64, 0), (46, 45, 0), (47, 45, 0))
    yield _rigid(
        neck, loft(neck.head - (0, 0, 0.03), neck.tail + (0, 0, 0.04), throat), Finish.JOINT
    )
    skull = _mm(1, (66, 66, 44), (84, 71, 22), (95, 76, 9), (101, 81, 4), (104, 84, 0))
    yield _rigid(head, loft(head.head - (0, 0, 0.03), head.tail, skull, blunt=2.8, rings=22))
    eyes = head.head + (0.032, 0, 0.094)
    visor = loft(
        eyes - (0, 0, 0.021), eyes + (0, 0, 0.021), _mm(1, (77, 74, 0), (76, 76, 0)), blunt=7
    )
    yield _rigid(head, visor, Finish.ACCENT)


def _limb(bone: Bone, sections: Floats, start: float, end: float) -> FigureMesh:
    """A shell along a bone, from and to these distances past its joints."""
    along = (bone.tail - bone.head) / np.linalg.norm(bone.tail - bone.head)
    return _rigid(
        bone, loft(bone.head + along * start, bone.tail + along * end, sections, blunt=14)
    )


def _leg(bones: dict[str, Bone], shape: Proportions) -> Iterator[FigureMesh]:
    thigh, shin, foot, toe = (bones[f"{name}.L"] for name in ("thigh", "shin", "foot", "toe"))
    bulk, size = shape.bulk**0.8, shape.feet
    yield _rigid(thigh, ball(thigh.head - (0, 0, 0.012), 0.069 * bulk), Finish.JOINT)
    yield _limb(
        thigh,
        _mm(bulk, (80, 74, 0), (82, 75, 4), (70, 64, 6), (56, 52, 3), (50, 48, 0)),
        0.025,
        -0.008,
    )
    yield _rigid(shin, ball(shin.head, 0.046 * bulk), Finish.JOINT)
    yield _limb(
        shin,
        _mm(bulk, (46, 45, 0), (58, 52, -10), (48, 44, -6), (35, 32, -1), (31, 29, 0)),
        0.01,
        -0.01,
    )
    yield _rigid(foot, ball(foot.head, 0.032 * bulk**0.5), Finish.JOINT)

    heel, tip = np.array([foot.head[0] - 0.062 * size, foot.head[1], SOLE]), toe.tail
    profile = np.array(
        [(50, 34, 0), (62, 35, 0), (54, 39, 0), (37, 46, 0), (26, 46, 0), (21, 38, 0)]
    )
    profile = profile * (size**0.5, size**0.7, 0) / 1000
    upper = loft(heel, tip, profile, blunt=7, square=2.4, front=UP, rings=24)
    upper.points[:, 2] = np.maximum(upper.points[:, 2], SOLE / 2)
    profile = profile * (0, 1.08, 0) + (SOLE / 2, 0, 0)
    drop, lip = np.array([0, 0, SOLE / 2]), np.array([0.004, 0, 0])
    sole = loft(heel - drop - lip, tip - drop + lip, profile, blunt=8, square=6, front=UP, rings=24)
    for surface, finish in ((upper, Finish.SHELL), (sole, Finish.ACCENT)):
        bends = smoothstep(surface.points[:, 0] - toe.head[0], -0.025 * size, 0.015 * size)
        yield FigureMesh(surface, finish, {foot.name: 1 - bends, toe.name: bends})


def _arm(bones: dict[str, Bone], shape: Proportions) -> Iterator[FigureMesh]:
    upper, fore, hand, fingers, thumb = (
        bones[f"{name}.L"] for name in ("upper_arm", "forearm", "hand", "fingers", "thumb")
    )
    bulk = shape.bulk**0.8
    yield _rigid(upper, ball(upper.head, 0.05 * bulk), Finish.JOINT)
    yield _limb(upper, _mm(bulk, (52, 50, 0), (47, 44, 0), (44, 39, 2), (34, 33, 0)), 0.012, -0.008)
    yield _rigid(fore, ball(fore.head, 0.032 * bulk), Finish.JOINT)
    yield _limb(fore, _mm(bulk, (35, 33, 0), (40, 36, 0), (31, 27, 0), (24, 20, 0)), 0.008, -0.006)
    yield _rigid(hand, ball(hand.head, 0.021 * bulk**0.5), Finish.JOINT)
    yield _limb(hand, _mm(1, (26, 17, 0), (38, 18, 0), (40, 15, 0)), 0.006, 0.008)
    mitten = loft(
        fingers.head * 1.12 - fingers.tail * 0.12,
        fingers.tail,
        _mm(1, (39, 14, 0), (38, 12, 0), (31, 10, 0)),
        blunt=6,
        square=2.6,
    )
    yield _rigid(fingers, mitten)
    yield _rigid(
        thumb, loft(thumb.head, thumb.tail, _mm(1, (17, 15, 0), (13, 12, 0), (10, 10, 0)), blunt=5)
    )
