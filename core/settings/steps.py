"""The settings of the legs, the ground and the limbs' reach."""

from .kinds import Setting, Stage, Unit, angle, factor, sided

# fmt: off
STEP_LENGTH = factor("legs.step_length", 0.5, 1.4,
    "Longer, slower steps or shorter, quicker ones at the same speed",
    stage=Stage.STEPS, drift=0.16)
STEP_HEIGHT = factor("legs.step_height", 0, 7,
    "How high each foot is lifted as it swings", drift=0.5)
STEP_WIDTH = factor("legs.step_width", 0.7, 3,
    "How far apart the feet land", stage=Stage.STEPS, drift=0.4)
FORWARD_BIAS = Setting("legs.forward_bias", 0, -0.2, 0.2, Unit.LEGS,
    "Moves both feet ahead of the hips, or behind them", Stage.STEPS)
HEEL_STRIKE = factor("legs.heel_strike", 0, 1.6,
    "The landing angle: how high the toes are as the heel comes down", drift=0.25)
TOE_OFF = factor("legs.toe_off", 0.3, 1.3,
    "The leaving angle: how high the heel is as the toes let go", title="Toe-Off")
TOE_OUT = angle("legs.toe_out", 7, -20, 40,
    "How far the feet point outwards", stage=Stage.STEPS, drift=6, title="Toe-Out")

LEG_STEP_LENGTH = sided(factor("{}_leg.step_length", 0.5, 1.5,
    "How far the {} foot steps past the other", stage=Stage.STEPS))
LEG_STEP_HEIGHT = sided(factor("{}_leg.step_height", 0, 3,
    "How high the {} foot is lifted"))
LEG_KNEE_BEND = sided(factor("{}_leg.knee_bend", 0, 2,
    "How far the {} knee folds as it swings. 0 swings the leg stiffly round the side"))
LEG_TOE_OUT = sided(angle("{}_leg.toe_out", 0, -30, 40,
    "How much further outwards the {} foot points", stage=Stage.STEPS, title="Toe-Out"))
LEG_STANCE_TIME = sided(factor("{}_leg.stance_time", 0.6, 1.2,
    "How long the {} leg bears the weight alone. Less hurries off it, as if it hurt",
    stage=Stage.STEPS))
LEG_LURCH = sided(angle("{}_leg.lurch", 0, 0, 25,
    "How far the body sags over the {} leg while it bears the weight"))

MAX_STEP = Setting("ground.max_step", 0.48, 0.05, 1, Unit.LEGS,
    "The highest ledge that counts as ground. Higher things are not climbed",
    Stage.STEPS, in_presets=False)
LOOK_DOWN = Setting("ground.look_down", 3, 0, 20, Unit.LEGS,
    "How far below its soles the character looks for a floor at the start",
    Stage.STEPS, in_presets=False)
LOOK_UP = Setting("ground.look_up", 1.5, 0, 20, Unit.LEGS,
    "How far above its soles it then looks, if there is none below",
    Stage.STEPS, in_presets=False)
FOR_GROUND = MAX_STEP, LOOK_UP, LOOK_DOWN  # all that finding the floor reads
HIP_TILT = angle("ground.hip_tilt", 6, 0, 20,
    "The most that the hips tilt when one foot stands higher than the other")

SLOPE_LEAN = factor("slope.lean", 0, 3,
    "How far the hips and trunk lean into a climb")
STAIR_PUSH = factor("slope.stair_push", 0, 1.3,
    "How fully the body climbs one stair at a time. 0 glides up and down them")
WATCH_STEPS = factor("slope.watch_steps", 0, 2,
    "How far it looks down at the first and the last of a flight of steps")
SLOPE_SHORTENING = factor("slope.shortening", 0.3, 2,
    "How much the steps shorten on slopes and stairs. With less, the hips sink instead",
    stage=Stage.STEPS)

KNEES_OUT = angle("knees.outward", 0, -25, 45,
    "Which way the knees point: out for bow legs, in for knock knees")
SWING_BEND = factor("knees.swing_bend", 0, 2,
    "How far a knee folds as its leg swings. More kicks the heel up behind")
STANCE_BEND = angle("knees.stance_bend", 0, 0, 70,
    "More bend in the standing knee, which lowers the hips")

SOFT_ARMS = Setting("reach.soft_arms", 0.06, 0.01, 0.3, Unit.SHARE,
    "The last part of an arm's reach, in which it eases off a target and does not snap straight")
SOFT_LEGS = Setting("reach.soft_legs", 0, 0, 0.15, Unit.SHARE,
    "The same for a swinging leg. A planted leg is never softened")
BONE_STRETCH = Setting("reach.bone_stretch", 0, 0, 0.3, Unit.SHARE,
    "How much a limb may grow to make up the reach that it lacks. 0 never scales a bone")
# fmt: on
