"""The settings of crouching and jumping."""

from math import radians

from . import body, steps
from .kinds import Setting, Stage, Unit, factor, share

# fmt: off
CROUCH = share("movement.crouch", 0,
    "How low it goes, standing or moving, with its feet still planted",
    stage=Stage.STEPS, in_presets=False)

AUTO_JUMP = Setting("jump.auto", 0, 0, 1, Unit.SWITCH,
    "Jump gaps that are too wide to step, and drops that are too deep",
    Stage.STEPS, title="Auto Jump", in_presets=False)
WIND_UP = factor("jump.wind_up", 0.3, 1.4,
    "How deep it sinks before it takes off", stage=Stage.STEPS, title="Wind-Up")
TUCK = factor("jump.tuck", 0, 2,
    "How far the legs fold in the air")
ARM_THROW = factor("jump.arm_throw", 0, 1.4,
    "How far the arms are thrown back and then up", stage=Stage.STEPS)
ABSORB = factor("jump.absorb", 0.3, 1.5,
    "How deep it sinks on landing. A harder landing is always deeper", stage=Stage.STEPS)
# fmt: on

# What a full crouch adds to other settings, beside lowering the hips.
CROUCHED = {
    steps.STEP_LENGTH: -0.2,
    steps.STEP_WIDTH: 0.5,
    steps.HEEL_STRIKE: -0.5,
    steps.KNEES_OUT: radians(9),
    body.LEAN: radians(33),
    body.HUNCH: radians(8),
    body.ARM_SWING: -0.5,
    body.ARM_LIFT: radians(8),
    body.ARM_SPREAD: radians(8),
    body.ELBOW_BEND: radians(50),
}
