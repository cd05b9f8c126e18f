"""What rigs call their bones, as data. Names are in lower case, with no side and no separators."""

_LIMBS = "shoulder upper_arm lower_arm hand upper_leg lower_leg foot toes"

# One word for each limb above; "|" separates spellings. The same word is a different bone in
# different rows, so a row counts only as a whole.
_CONVENTIONS = {
    "Rigify, Quaternius, CloudRig": (
        "shoulder upperarm forearm hand|wrist thigh shin|knee foot toe|toes"
    ),
    "BlenRig": "clavi|shoulder arm forearm hand thigh shin foot toe1|toe",
    "Mixamo, MotionBuilder, BVH": "shoulder arm forearm hand upleg leg foot toebase|toes|toe",
    "Unity, Godot, VRM, VRoid": (
        "shoulder|clavicle upperarm lowerarm|forearm wrist|hand|fist "
        "upperleg lowerleg foot toes|toebase|toe"
    ),
    "Unreal": "clavicle upperarm lowerarm hand thigh calf foot ball",
    "Biped, Character Creator": "clavicle upperarm forearm hand thigh calf foot toe0|toebase|toe",
    "Daz, Poser": (
        "collar shldr|shldrbend forearm|forearmbend hand thigh|thighbend shin foot toe|toes"
    ),
    "Daz Genesis 9": "shoulder upperarm forearm hand thigh shin foot toes",
    "MakeHuman": "clavicle upperarm01 lowerarm01 wrist upperleg01 lowerleg01 foot toes|toe",
    "MMD": "肩 腕 ひじ|肘 手首 足d|足 ひざd|ひざ|膝 足首d|足首 足先ex|つま先",
    "MMD in English, Cats": "shoulder arm elbow wrist legd|leg kneed|knee ankled|ankle toeex|toe",
    "SMPL": "collar shoulder elbow wrist hip knee ankle foot",
    "Auto-Rig Pro": (
        "shoulder armstretch|arm forearmstretch|forearm hand "
        "thighstretch|thigh legstretch|leg foot toes01|toes"
    ),
    "Joint names": "collar|clavicle shoulder elbow wrist|hand hip|thigh knee ankle toe|ball",
}

CONVENTIONS = {
    name: {limb: word.split("|") for limb, word in zip(_LIMBS.split(), row.split(), strict=True)}
    for name, row in _CONVENTIONS.items()
}

# Whole names for these roles, the likeliest first.
HIPS = ("hips", "hip", "pelvis", "下半身", "腰", "lowerbody", "spine", "root")
HEAD = ("head", "頭", "spine006")
ROOT = ("root", "master", "traj", "reference", "全ての親", "boneroot", "rootjoint")

# Words that mark a bone as one of these, wherever they stand in its name.
TOES = frozenset({"toe", "toes", "ball", "つま先", "足先"})
SPINE = frozenset({"spine", "chest", "rib", "ribs", "torso", "abdomen", "waist", "back"})
NOT_JOINTS = frozenset(
    ("pole", "target", "pivot", "heel", "properties", "props", "collision", "collider", "hitbox")
)

SIDE_WORDS = {"l": "L", "left": "L", "左": "L", "r": "R", "right": "R", "右": "R"}
# Words that say nothing of which bone it is, wherever they stand in the name.
NOISE = frozenset({"x", "jnt", "joint", "bind", "bn", "bone", "skin", "def", "deform"})
# Prefixes that mark a copy of a bone as the one that moves the skin.
DEFORM_PREFIXES = ("def", "deform")
