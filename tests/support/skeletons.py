"""Skeletons in the shape and naming of the rigs that people bring, as (name, parent, head) rows."""

# ruff: noqa: E501

import numpy as np

LIMBS = ("shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "toes")
PLACES = {
    "shoulder": (0.01, 0.03, 1.44),
    "upper_arm": (-0.01, 0.18, 1.43),
    "lower_arm": (-0.02, 0.46, 1.43),
    "hand": (-0.01, 0.71, 1.43),
    "upper_leg": (0, 0.09, 0.92),
    "lower_leg": (0.015, 0.1, 0.5),
    "foot": (-0.02, 0.11, 0.08),
    "toes": (0.11, 0.12, 0.02),
}
WORDS, LETTERS, SMALL = ("Left", "Right"), ("L", "R"), ("l", "r")

# The pattern of a limb bone's name, its sides, the limbs, and the trunk from hips to head.
# fmt: off
FAMILIES = {
    "Mixamo": ("mixamorig7:{side}{}", WORDS, "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
               "mixamorig7:{}", "Hips Spine Spine1 Spine2 Neck Head"),
    "Mixamo copy": ("Bob_{side}{}.001", WORDS, "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
                    "Bob_{}.001", "Hips Spine Spine1 Spine2 Neck Head"),
    "Rigify metarig": ("{}.{side}", LETTERS, "shoulder upper_arm forearm hand thigh shin foot toe",
                       "spine{}", "~ .001 .002 .003 .004 .005 .006"),
    "Unity": ("{side}{}", WORDS, "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes",
              "{}", "Hips Spine Chest UpperChest Neck Head"),
    "VRM 1": ("{side}{}", ("left", "right"), "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes",
              "{}", "hips spine chest neck head"),
    "VRoid": ("J_Bip_{side}_{}", LETTERS, "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase",
              "J_Bip_C_{}", "Hips Spine Chest UpperChest Neck Head"),
    "Unreal 5": ("{}_{side}", SMALL, "clavicle upperarm lowerarm hand thigh calf foot ball",
                 "{}", "pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 neck_02 head"),
    "Biped": ("Bip001 {side} {}", LETTERS, "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
              "Bip001 {}", "Pelvis Spine Spine1 Neck Head"),
    "Character Creator": ("CC_Base_{side}_{}", LETTERS, "Clavicle Upperarm Forearm Hand Thigh Calf Foot ToeBase",
                          "CC_Base_{}", "Hip Waist Spine01 Spine02 NeckTwist01 NeckTwist02 Head"),
    "Daz Genesis 8": ("{side}{}", SMALL, "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe",
                      "{}", "hip abdomenLower abdomenUpper chestLower chestUpper neckLower neckUpper head"),
    "Daz Genesis 9": ("{side}_{}", SMALL, "shoulder upperarm forearm hand thigh shin foot toes",
                      "{}", "hip spine1 spine2 spine3 spine4 neck1 neck2 head"),
    "MakeHuman": ("{}.{side}", LETTERS, "clavicle upperarm01 lowerarm01 wrist upperleg01 lowerleg01 foot toes",
                  "{}", "root spine05 spine04 spine03 spine02 spine01 neck01 head"),
    "MMD": ("{side}{}", ("左", "右"), "肩 腕 ひじ 手首 足 ひざ 足首 つま先", "{}", "腰 上半身 上半身2 首 頭"),
    "MMD in Blender": ("{}.{side}", LETTERS, "肩 腕 ひじ 手首 足 ひざ 足首 つま先", "{}", "腰 上半身 首 頭"),
    "SMPL": ("m_avg_{side}_{}", LETTERS, "Collar Shoulder Elbow Wrist Hip Knee Ankle Foot",
             "m_avg_{}", "Pelvis Spine1 Spine2 Spine3 Neck Head"),
    "Auto-Rig Pro": ("{}.{side}", SMALL, "shoulder arm_stretch forearm_stretch hand thigh_stretch leg_stretch foot toes_01",
                     "{}.x", "root spine_01 spine_02 neck head"),
    "BVH": ("{side}{}", WORDS, "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe", "{}", "Hips Chest Chest2 Neck Head"),
}
# fmt: on


def humanoid(family="Unity", twists=False, spacers=False, without=(), places=None):
    """The rows, and the true bone for each role of the limbs, the hips and the head."""
    pattern, sides, limbs, trunk_pattern, trunk = FAMILIES[family]
    trunk = [trunk_pattern.format(word.strip("~")) for word in trunk.split()]
    necks = (
        2 if family == "Rigify metarig" else sum("neck" in n.lower() or n == "首" for n in trunk)
    )
    spines = len(trunk) - necks - 1
    heights = [*np.linspace(0.95, 1.42, spines + 1)[:-1], *np.linspace(1.5, 1.6, necks + 1)]
    rows = [(n, p, (0, 0, z)) for n, p, z in zip(trunk, ["", *trunk], heights, strict=False)]
    roles = {"hips": trunk[0], "head": trunk[-1]}
    for side, word, sign in zip("LR", sides, (1, -1), strict=True):
        for limb, name in zip(LIMBS, limbs.split(), strict=True):
            if limb in ("shoulder", "upper_leg"):
                parent = trunk[spines - 1] if limb == "shoulder" else trunk[0]
            if limb in without:
                continue
            name = pattern.format(name, side=word)
            head = np.multiply((PLACES | (places or {}))[limb], (1, sign, 1))
            if spacers and limb == "upper_leg":
                rows.append((f"Spacer {side}", parent, (0, 0.02 * sign, 0.95)))
                parent = rows[-1][0]
            if twists and limb in ("lower_arm", "hand", "lower_leg", "foot"):
                rows.append((f"{parent}_twist", parent, (head + rows[-1][2]) / 2))
                parent = rows[-1][0]
            rows.append((name, parent, head))
            roles[f"{limb}.{side}"] = parent = name
            for finger in range(4) if limb == "hand" else ():
                knuckle = head + (0.02 * finger - 0.03, 0.09 * sign, 0)
                rows.append((f"Digit{finger}a {side}", name, knuckle))
                rows.append((f"Digit{finger}b {side}", rows[-1][0], knuckle + (0, 0.04 * sign, 0)))
    return rows, roles


def numbered(rows, roles):
    names = {name: f"Node_{number}" for number, (name, _, _) in enumerate(rows)} | {"": ""}
    renamed = [(names[name], names[parent], head) for name, parent, head in rows]
    return renamed, {role: names[bone] for role, bone in roles.items()}
