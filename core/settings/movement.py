"""The settings of timing, running and standing."""

from .kinds import Setting, Stage, Unit, angle, factor, share

# fmt: off
WEIGHT = share("weight", 1,
    "0 is the pose without Footfall and 1 is all Footfall", stage=Stage.BLEND, in_presets=False)

SIMULATED_SPEED = Setting("movement.simulated_speed", 1.3, 0, 12, Unit.SPEED,
    "How fast a character with no journey walks on the spot. 0 stands", Stage.JOURNEY)
MOVE_DIRECTION = angle("movement.move_direction", 0, -360, 360,
    "Which way a character on the spot walks: 0 ahead, 90 to its right, 180 backwards",
    stage=Stage.JOURNEY, in_presets=False)
CADENCE_FROM_SPEED = Setting("movement.cadence_from_speed", 1, 0, 1, Unit.SWITCH,
    "Step at the rate that suits the speed. Off, Cadence sets it and the step length yields",
    Stage.STEPS, title="Cadence from Speed")
CADENCE = Setting("movement.cadence", 1.8, 0.85, 6, Unit.CADENCE,
    "The rate of steps set by hand. It is raised where the legs could not reach",
    Stage.STEPS, drift=0.15)
DUTY_FACTOR = factor("movement.duty_factor", 0.85, 1.25,
    "How much of each walking stride a foot spends on the ground", stage=Stage.STEPS)
SNAP = share("movement.snap", 0,
    "0 eases from pose to pose. 1 holds each, then jerks to the next")
PHASE_OFFSET = Setting("movement.phase_offset", 0, -2, 2, Unit.STEPS,
    "Moves every footfall sooner. After a start from standing it is taken up step by step",
    Stage.STEPS, in_presets=False)

RUN_THRESHOLD = factor("run.threshold", 0.3, 1.4,
    "The speed at which walking becomes running, about 2.1 m/s for an adult", stage=Stage.STEPS)
RUN_DUTY_FACTOR = factor("run.duty_factor", 0.75, 1.25,
    "How much of each running stride a foot spends on the ground", stage=Stage.STEPS)
RUN_STEP_LENGTH = factor("run.step_length", 0.6, 1.4,
    "The length of a running step, on top of that under Legs", stage=Stage.STEPS)
RUN_LEAN = angle("run.lean", 0, -15, 30,
    "More forward lean while running")
RUN_ENERGY = factor("run.energy", 0.3, 2,
    "Scales the bounce, the twist, the arms' swing and the feet's lift while running")

STEP_THRESHOLD = Setting("idle.step_threshold", 0.13, 0.07, 0.3, Unit.LEGS,
    "How far a standing character may be moved before it takes a step", Stage.STEPS)
SETTLE_TIME = Setting("idle.settle_time", 1, 0.5, 4, Unit.STEPS,
    "How long the body takes to come to rest after its last step")
LIVELINESS = factor("idle.liveliness", 0, 2,
    "Scales all that a standing body does. 0 is as still as a statue", stage=Stage.STEPS)
BREATHING = factor("idle.breathing", 0, 8,
    "How far the chest and shoulders move with each breath")
BREATH_RATE = factor("idle.breath_rate", 0.3, 4,
    "How fast it breathes, about 15 times a minute for an adult")
WEIGHT_SHIFT = factor("idle.weight_shift", 0, 2.5,
    "How fully it stands on one leg, with the hips and shoulders tilted")
SHIFT_RATE = factor("idle.shift_rate", 0.2, 4,
    "How often the weight changes legs", stage=Stage.STEPS)
GLANCES = factor("idle.glances", 0, 2,
    "How far it looks about, when it has nothing to look at")
FOOT_MOVES = factor("idle.foot_moves", 0, 1.5,
    "How often it moves a foot, in a long wait", stage=Stage.STEPS)
# fmt: on
