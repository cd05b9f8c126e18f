"""The settings of the body from the pelvis up."""

from .kinds import Setting, Unit, angle, factor, share, sided

# fmt: off
BOB = factor("pelvis.bob", 0, 3,
    "How far the hips rise and fall with each step", drift=0.2)
SWAY = factor("pelvis.sway", 0, 3,
    "How far the hips shift over the standing foot", drift=0.6)
SURGE = factor("pelvis.surge", 0, 3,
    "How much the hips speed up and slow down in each step")
PELVIS_TWIST = factor("pelvis.twist", 0, 3,
    "How far the hips turn with the leading leg", drift=0.4)
PELVIS_ROLL = factor("pelvis.roll", 0, 3,
    "How far the hip drops on the side of the swinging leg", drift=0.3)
PELVIS_TILT = angle("pelvis.tilt", 0, -20, 25,
    "Tips the pelvis forward to arch the back, or tucks it under", drift=2, jitter=0.8)

LEAN = angle("torso.lean", 0, -20, 45,
    "Forward lean, on top of the lean that comes with speed", drift=4, jitter=1)
HUNCH = angle("torso.hunch", 0, -20, 50,
    "Rounds the upper back and the shoulders. Below 0 puffs out the chest")
SIDE_BEND = angle("torso.side_bend", 0, -30, 30,
    "Bends the trunk to its right, or below 0 to its left", drift=4, jitter=1)
SIDE_SWAY = angle("torso.side_sway", 0, -15, 15,
    "Rocks the trunk over the standing foot, or below 0 away from it")
SPINE_TWIST = angle("torso.spine_twist", 0, -20, 20,
    "More turn of the waist against the hips with each stride")
TORSO_TWIST = factor("torso.twist", 0, 4,
    "How far the chest turns against the hips with each stride", drift=0.5, title="Chest Twist")
SHOULDER_TWIST = angle("torso.shoulder_twist", 0, -20, 25,
    "How far the collarbones swing against the chest with each stride")
SHRUG = angle("torso.shrug", 0, -15, 25,
    "Raises the shoulders, or lets them droop", drift=2, jitter=1)

ARM_SWING = factor("arms.swing", 0, 3,
    "How far the arms swing")
ARM_LIFT = angle("arms.lift", 0, -40, 120,
    "How far forward the arms are held")
ARM_SPREAD = angle("arms.spread", 0, -10, 60,
    "How far the arms are held out, beyond what clears the body")
ELBOW_BEND = angle("arms.elbow_bend", 0, -30, 110,
    "Bend of the elbows, on top of the bend that comes with speed")
ELBOW_SWING = factor("arms.elbow_swing", 0, 3,
    "How much the elbows bend and straighten with each swing")
ELBOWS_OUT = angle("arms.elbows_out", 0, -40, 60,
    "Which way the elbows point: outwards, or below 0 tucked in")

SIDE_SWING = sided(factor("{}_arm.swing", 0, 2,
    "How far the {} arm swings", drift=0.35))
SIDE_LIFT = sided(angle("{}_arm.lift", 0, -60, 120,
    "How much further forward the {} arm is held", drift=6, jitter=1.5))
SIDE_SPREAD = sided(angle("{}_arm.spread", 0, -20, 60,
    "How much further out the {} arm is held", drift=2))
SIDE_ELBOW_BEND = sided(angle("{}_arm.elbow_bend", 0, -60, 120,
    "More bend in the {} elbow", drift=9, jitter=3))
SIDE_ELBOW_OUT = sided(angle("{}_arm.elbow_out", 0, -40, 70,
    "How much further outwards the {} elbow points"))

FINGER_CURL = factor("hands.finger_curl", 0, 3,
    "0 is the rest pose, 1 a relaxed hand and 3 a fist. Keyed or posed fingers are left alone")
WRIST_BEND = angle("hands.wrist_bend", 0, -60, 70,
    "Bends the hands towards their palms, or below 0 back", drift=6, jitter=5)
WRIST_SWING = angle("hands.wrist_swing", 0, 0, 45,
    "How far the hands trail behind the swing of the arms")
PALM_TURN = angle("hands.palm_turn", 0, -90, 90,
    "Turns the palms from the thighs to the back, or below 0 to the front", drift=8)
TWIST_BONES = share("hands.twist_bones", 1,
    "How fully the twist bones of the arms and legs share their limb's twist")

STEADINESS = share("head.steadiness", 0.85,
    "1 holds the head level and facing the way ahead. 0 lets it move with the chest",
    title="Counter-Twist")
HEAD_LAG = Setting("head.lag", 0, 0, 0.5, Unit.STEPS,
    "How far the head's movement trails the body's")
HEAD_BOB = angle("head.bob", 0, 0, 15,
    "How far the head nods with each step")
HEAD_TURN = angle("head.turn", 0, -20, 20,
    "How far the head turns from side to side with each stride")
HEAD_SWAY = angle("head.sway", 0, -15, 15,
    "How far the head rocks from side to side with each stride")
HEAD_PITCH = angle("head.pitch", 0, -35, 45,
    "Holds the head down, or below 0 up", drift=6, jitter=2)
HEAD_YAW = angle("head.yaw", 0, -60, 60,
    "Holds the head turned to its right, or below 0 to its left", drift=14, jitter=3)
HEAD_TILT = angle("head.tilt", 0, -35, 35,
    "Holds the head tipped to its right, or below 0 to its left", drift=7, jitter=2.5)
# fmt: on
