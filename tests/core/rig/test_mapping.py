import json

import numpy as np
import pytest
from figures import UP, skeleton_of
from footfall.core.errors import FootfallError
from footfall.core.files.roles import read_roles, write_roles
from footfall.core.maths import quaternions as quat
from footfall.core.rig.mapping.names import Names
from footfall.core.rig.mapping.search import find_roles
from footfall.core.rig.mapping.sides import correct_sides
from footfall.core.rig.skeleton import Skin
from hypothesis import given, settings
from hypothesis import strategies as st
from skeletons import FAMILIES, humanoid, numbered


def mapped(rows, up=UP):
    skeleton = skeleton_of(rows)
    no_skin = Skin(np.empty((0, 3)), np.empty((0, len(rows))))
    roles = correct_sides(skeleton, find_roles(skeleton, up), lambda: no_skin)
    return {role: skeleton.names[bone] for role, bone in roles.items()}


def assert_maps(rows, truth, up=UP):
    found = mapped(rows, up)
    assert {role: bone for role, bone in found.items() if role in truth or "." in role} == truth


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_known_by_its_names(family):
    rows, truth = humanoid(family, twists=True, spacers=True)
    assert_maps(rows, truth)
    skeleton = skeleton_of(rows)
    limbs = {role: skeleton.index[bone] for role, bone in truth.items() if "." in role}
    assert limbs in Names(skeleton).limbs()


@settings(max_examples=120)
@given(
    family=st.sampled_from(list(FAMILIES)),
    twists=st.booleans(),
    spacers=st.booleans(),
    without=st.sets(st.sampled_from(["shoulder", "toes"])),
    arms_down=st.floats(0, 1.2),
    legs=st.floats(0.6, 1.2),
    seed=st.integers(0, 1000),
)
def test_shape_alone_maps_numbered_bones_in_any_pose_and_axes(
    family, twists, spacers, without, arms_down, legs, seed
):
    rows, truth = numbered(*humanoid(family, twists, spacers, without))
    random = np.random.default_rng(seed)
    turn, scale = quat.unit(random.normal(size=4)), 10 ** random.uniform(-2, 2)

    def placed(x, y, z):
        beyond = max(abs(y) - 0.18, 0)
        y, z = y - np.sign(y) * beyond * (1 - np.cos(arms_down)), z - beyond * np.sin(arms_down)
        z = z if beyond or z > 0.92 else 0.92 - (0.92 - z) * legs
        return quat.rotate(turn, np.array([x, y, z]) + random.normal(0, 0.001, 3)) * scale

    assert_maps([(n, p, placed(*head)) for n, p, head in rows], truth, quat.rotate(turn, UP))


def test_shape_finds_the_hands_toes_and_collarbones_that_the_names_do_not():
    rows, truth = humanoid()

    def odd(name):
        return name.replace("Hand", "Paw").replace("Toes", "Tip").replace("Shoulder", "Yoke")

    assert_maps([(odd(n), odd(p), h) for n, p, h in rows], {k: odd(v) for k, v in truth.items()})


def test_ears_a_tail_and_a_skirt_are_not_limbs():
    rows, truth = humanoid()
    for name, parent, start, step in (
        ("tail", "Hips", (-0.1, 0, 0.9), (-0.06, 0, -0.2)),
        *((f"ear{y}", "Head", (0, 0.08 * y, 1.7), (0, 0.15 * y, 0.1)) for y in (1, -1)),
        *((f"skirt{y}", "Hips", (0, 0.17 * y, 0.95), (0, 0.05 * y, -0.18)) for y in (1, -1)),
    ):
        for link in range(4):
            rows.append((f"{name}{link}", parent, np.add(start, np.multiply(step, link))))
            parent = rows[-1][0]
    assert_maps(*numbered(rows, truth))


@pytest.mark.parametrize("limbs", [("Shoulder", "Arm", "Hand"), ("",)])
def test_anatomy_overrules_swapped_side_names(limbs):
    rows, truth = humanoid()

    def swap(name):
        swapped = name.replace("Left", "~").replace("Right", "Left").replace("~", "Right")
        return swapped if any(limb in name for limb in limbs) else name

    assert_maps([(swap(n), swap(p), h) for n, p, h in rows], {k: swap(v) for k, v in truth.items()})


@pytest.mark.parametrize("nameless", [False, True])
def test_a_quadruped_is_refused(nameless):
    rows, truth = humanoid(without=["shoulder"])
    on_all_fours = [
        (
            n,
            p,
            (x, y, z)
            if z < 0.96
            else (z - 0.95, np.clip(y, -0.12, 0.12), 0.95 - 1.3 * max(abs(y) - 0.18, 0)),
        )
        for n, p, (x, y, z) in rows
    ]
    with pytest.raises(FootfallError, match="quadruped"):
        mapped(numbered(on_all_fours, truth)[0] if nameless else on_all_fours)


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ({"lower_leg": (0, 0.09, 0.92)}, '"LeftLowerLeg" starts where "LeftUpperLeg" does'),
        ({"lower_leg": (0, 0.5, 0.92), "foot": (0, 0.9, 0.9)}, "not a standing body"),
    ],
)
def test_a_misshapen_rest_pose_is_refused(places, message):
    with pytest.raises(FootfallError, match=message):
        mapped(humanoid(places=places)[0])


@given(st.lists(st.tuples(st.floats(0, 1), *[st.integers(-3, 3)] * 3), min_size=1, max_size=25))
def test_any_tangle_of_bones_is_mapped_or_refused_in_words(bones):
    rows = [
        (str(k), str(int(up * (k - 1))) if k else "", head) for k, (up, *head) in enumerate(bones)
    ]
    try:
        assert "hips" in mapped(rows)
    except FootfallError as error:
        assert str(error).endswith(".")


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_role_file_gives_back_any_bone_name(name, encoding):
    assert read_roles(write_roles({"foot.L": name}).encode(encoding))["foot.L"] == name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "that Footfall saved"),
        ({"rolls": {}}, 'unknown key "rolls"'),
        ({"roles": {"foot.X": "a"}}, 'unknown key "foot.X"'),
        ({"roles": {"foot.L": 3}}, 'gives 3 for "foot.L"'),
        ({"roles": []}, "names and values"),
    ],
)
def test_a_faulty_role_file_names_its_fault(change, message):
    with pytest.raises(FootfallError, match=message):
        read_roles(json.dumps(json.loads(write_roles({})) | change).encode())


def with_extras(rows, truth, name, holder, place):
    """One more bone on each side. `name` takes the side's letter, and `holder` is a limb."""
    for side, sign in zip("LR", (1, -1), strict=True):
        parent = truth[f"{holder}.{side}"] if holder else rows[0][0]
        rows.append((name.format(side), parent, np.multiply(place, (1, sign, 1))))
    return rows


@given(
    family=st.sampled_from(list(FAMILIES)),
    extras=st.sets(
        st.sampled_from(
            [
                ("IK-POLE-Leg.{}", "", (0.8, 0.1, 0.5)),
                ("knee.{}", "", (0.7, 0.1, 0.5)),
                ("elbow.{}", "", (-0.6, 0.46, 1.43)),
                ("properties_leg_{}", "", (-0.2, 0.1, 0.5)),
                ("HeelPivot.{}", "foot", (-0.09, 0.11, 0)),
                ("roll_back.{}", "foot", (-0.09, 0.12, 0)),
                ("{}_UPPER_LEG", "upper_leg", (0.01, 0.09, 0.72)),
                ("{}_LOWER_LEG", "lower_leg", (0, 0.1, 0.3)),
                ("{}_FOOT", "foot", (0.06, 0.11, 0.04)),
            ]
        ),
        min_size=1,
    ),
    nameless=st.booleans(),
)
def test_poles_pivots_holders_and_colliders_are_not_joints(family, extras, nameless):
    rows, truth = humanoid(family)
    for extra in sorted(extras):
        if extra[0].format("L") not in truth.values():
            with_extras(rows, truth, *extra)
    rows, truth = numbered(rows, truth) if nameless else (rows, truth)
    found = mapped(rows)
    legs = [role for role in truth if role.startswith(("upper_leg", "lower_leg", "foot", "toes"))]
    assert [found.get(role) for role in legs] == [truth[role] for role in legs]


@pytest.mark.parametrize("name", ["HeelPivot.{}", "roll.{}"])
def test_a_foot_with_only_a_heel_bone_has_no_toes_and_faces_as_its_names_and_knees_say(name):
    rows, truth = humanoid(
        "Rigify metarig", without=["toes"], places={"lower_leg": (0.03, 0.1, 0.5)}
    )
    assert_maps(with_extras(rows, truth, name, "foot", (-0.1, 0.11, 0)), truth)


@pytest.mark.parametrize("nameless", [False, True])
def test_one_of_several_toes_is_not_the_ball_of_the_foot(nameless):
    rows, truth = humanoid("Biped")
    with_extras(rows, truth, "Bip001 {} Toe1", "foot", (0.105, 0.145, 0.02))
    rows, truth = numbered(rows, truth) if nameless else (rows, truth)
    assert_maps(rows, {role: bone for role, bone in truth.items() if "toes" not in role})


@pytest.mark.parametrize(
    ("knee", "sole", "named", "forwards"),
    [
        (0.05, -0.15, True, True),
        (-0.1, 0.1, True, True),
        (0, -0.1, True, False),
        (-0.01, 0.1, False, True),
    ],
    ids=["misplaced feet", "bird's knees", "swapped names", "skin alone"],
)
def test_names_knees_and_skin_vote_on_the_facing(knee, sole, named, forwards):
    places = {"lower_leg": (knee - 0.01, 0.1, 0.5)}
    rows, truth = humanoid(without=["toes"], places=places)
    rows, truth = (rows, truth) if named else numbered(rows, truth)
    skeleton = skeleton_of(rows)
    weights = np.eye(len(rows))[[skeleton.index[truth["foot.L"]]] * 2]
    skin = Skin(np.array([[sole - 0.1, 0.1, 0], [sole + 0.1, 0.1, 0]]), weights)
    roles = correct_sides(skeleton, find_roles(skeleton, UP), lambda: skin)
    assert skeleton.names[roles["foot.L"]] == truth["foot.L" if forwards else "foot.R"]


@pytest.mark.parametrize("knee", [(0, 0.16, 1.18), (0.7, 0.1, 0.5), (0.1, 0.1, 0)])
def test_a_knee_that_is_not_between_hip_and_ankle_is_refused(knee):
    with pytest.raises(FootfallError, match='knee, "LeftLowerLeg", that is not between'):
        mapped(humanoid(places={"lower_leg": knee})[0])


def test_a_pole_that_is_called_the_knee_gives_way_to_the_bone_that_is_there():
    rows, truth = humanoid("Rigify metarig")
    rows = [(n.replace("shin", "b"), p.replace("shin", "b"), head) for n, p, head in rows]
    truth = {role: bone.replace("shin", "b") for role, bone in truth.items()}
    assert_maps(with_extras(rows, truth, "knee.{}", "", (0.7, 0.1, 0.5)), truth)
