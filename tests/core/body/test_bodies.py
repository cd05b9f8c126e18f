"""Odd bodies walk as well as ordinary ones."""

import numpy as np
import pytest
from contact import assert_no_slip
from figures import FPS, Figure, course, mannequin, rest_pose, skeleton_of, walk
from footfall.core.mannequin.figure import Proportions
from footfall.core.maths import quaternions as quat
from footfall.core.rig.skeleton import Skin
from skeletons import humanoid

FRAMES = slice(3 * FPS)


def bare(rows):
    return Figure(skeleton_of(rows), Skin(np.empty((0, 3)), np.empty((0, len(rows)))))


def walked(figure, speed=1.3):
    return walk(figure, course(3, speed), FRAMES)


def shoulder_twist(take):
    x, y, _ = (take.joint("upper_arm.L") - take.joint("upper_arm.R")).T
    return np.arctan2(x, y)


@pytest.mark.parametrize("spines", range(1, 7))
def test_any_number_of_spine_bones_gives_the_same_twist(spines):
    rows, _ = humanoid()
    chain = [f"Back{k}" for k in range(spines)]
    back = zip(chain, ["Hips", *chain], np.linspace(1.05, 1.35, spines), strict=False)
    others = [(n, chain[-1] if p == "UpperChest" else p, h) for n, p, h in rows[4:]]
    take = walked(bare([rows[0], *((n, p, (0, 0, z)) for n, p, z in back), *others]))
    assert shoulder_twist(take) == pytest.approx(shoulder_twist(walked(bare(rows))), abs=1e-4)


def reparented(rows, **parents):
    moved = [(name, parents.get(name, parent), head) for name, parent, head in rows]
    return [("Root", "", (0, 0, 0)), *((n, p or "Root", h) for n, p, h in moved)]


@pytest.mark.parametrize(
    "rows",
    [
        humanoid(twists=True, spacers=True)[0],
        humanoid(without=["shoulder"])[0],
        [row for row in humanoid(without=["hand"])[0] if row[0] not in ("Neck", "Head")],
        reparented(humanoid()[0], LeftFoot="Root", RightFoot="Root"),
        reparented(humanoid()[0], LeftUpperLeg="Spine", RightUpperLeg="Spine"),
        reparented(humanoid()[0], Spine="Root"),
        reparented(humanoid()[0], LeftUpperLeg="Root", RightUpperLeg="Root", LeftUpperArm="Root"),
    ],
)
def test_the_hierarchy_does_not_change_the_walk(rows):
    take, plain = walked(bare(rows)), walked(bare(humanoid()[0]))
    for role in ("upper_leg.L", "lower_leg.R", "foot.L", "toes.R"):
        assert np.abs(take.joint(role) - plain.joint(role)).max() < 1e-4
    assert np.abs(take.joint("upper_arm.L") - plain.joint("upper_arm.L")).max() < 0.04


@pytest.mark.parametrize(
    "places",
    [
        {"lower_leg": (0, 0.09, 0.5), "foot": (0, 0.09, 0.08)},
        {"lower_leg": (-0.03, 0.1, 0.5)},
        {"lower_leg": (0, 0.24, 0.52), "foot": (0, 0.38, 0.13), "toes": (0.13, 0.41, 0.07)},
    ],
    ids=["straight", "backward", "splayed"],
)
def test_knees_bend_forward_and_feet_come_under_the_body(places):
    take = walked(bare(humanoid(places=places)[0]))
    hip, knee, ankle = (take.joint(f"{limb}.L") for limb in ("upper_leg", "lower_leg", "foot"))
    assert np.cross(quat.unit(knee - hip), quat.unit(ankle - knee))[:, 1].min() > 0
    assert 0.03 < ankle[:, 1].mean() < 0.1


def in_high_heels():
    skeleton, skin = rest_pose()

    def lifted(points):
        return points + np.outer(np.interp(points[:, 0], (0, 0.1), (0.08, 0)), (0, 0, 1))

    spike = (skin.points[:, 2] < 0.002) & (skin.points[:, 0] < -0.04)
    trunk = np.clip(skin.points[:, 2:] / 0.15, 0, 1)
    points = lifted(skin.points) * (1 - trunk) + (skin.points + (0, 0, 0.08)) * trunk
    points[spike] = skin.points[spike]
    rows = zip(skeleton.names, skeleton.parents, lifted(skeleton.heads), strict=True)
    raised = skeleton_of([(n, skeleton.names[p] if p >= 0 else "", h) for n, p, h in rows])
    return Figure(raised, Skin(points, skin.weights))


def in_boots_that_are_all_shin(as_far_as=0.02):
    skeleton, skin = rest_pose()
    weights = skin.weights.copy()
    for side in "LR":
        foot, shin = skeleton.index[f"foot.{side}"], skeleton.index[f"shin.{side}"]
        heel = skin.points[:, 0] < as_far_as
        weights[heel, shin] += weights[heel, foot]
        weights[heel, foot] = 0
    return Figure(skeleton, Skin(skin.points, weights))


@pytest.mark.parametrize(
    "figure",
    [
        in_high_heels,
        in_boots_that_are_all_shin,
        lambda: mannequin(Proportions(legs=0.5, bulk=1.6, feet=1.6)),
    ],
)
@pytest.mark.parametrize(("speed", "max_slide"), [(1.2, 0.001), (3.3, 0.002)])
def test_odd_feet_stay_on_the_ground(figure, speed, max_slide):
    sole = walked(figure(), speed).sole("L")
    assert_no_slip([sole], max_slide=max_slide)
    assert abs(sole[..., 2].min()) < 0.001


@pytest.mark.parametrize(
    ("speed", "turn"),
    [(2.6, 0), (3.3, 0), (3.5, 40), (4.5, -30), (0, [(0.5, 0), (1, 100), (2.4, 100), (2.8, 0)])],
)
def test_a_heel_that_is_all_shin_does_not_skid_in_a_run_or_a_turn(speed, turn):
    take = walk(in_boots_that_are_all_shin(0), course(4, speed, turn), slice(4 * FPS))
    # Such a heel scuffs up to 7.7 mm in these runs, and 11.3 mm in the turn on the spot.
    assert_no_slip([take.sole(side) for side in "LR"], max_scuff=0.008 if speed else 0.012)


@pytest.mark.parametrize("first", [100, 200, 330, 420])
def test_skin_pulled_by_the_shin_is_held_alike_in_any_stretch(first):
    figure, placement = in_boots_that_are_all_shin(), course(9, [(2, 1.2), (3, 0), (7, 0), (8, 1)])
    whole, part = (walk(figure, placement, rows) for rows in (slice(540), slice(first, first + 9)))
    assert np.abs(part.heads - whole.heads[:, first : first + 9]).max() < 1e-5


def test_skin_on_a_bone_outside_the_body_goes_along_with_it():
    rows = reparented(humanoid()[0]) + [("Badge", "Root", (0.1, 0.05, 1.35))]
    skin = Skin(np.array([rows[-1][2]]), np.eye(len(rows))[-1:])
    take = walked(Figure(skeleton_of(rows), skin))
    assert np.ptp(quat.length(take.heads[-1] - take.joint("upper_chest"))) < 0.002
