"""The settings of balance, and of the parts that lead and trail."""

from .kinds import Stage, factor

# fmt: off
BALANCE_LEAN = factor("balance.lean", 0, 1.5,
    "How far the body leans into starts, stops and turns")
EFFORT = factor("balance.effort", 0, 1.5,
    "How far the knees give, the trunk folds and the arms drive in a hard start, stop or turn")
BRACE = factor("balance.brace", 0, 1.3,
    "How far the feet land behind to drive, ahead to brake and wide to turn", stage=Stage.STEPS)
OVERSHOOT = factor("balance.overshoot", 0, 3,
    "How far the body sways past upright before it settles")

TURN_LEAD = factor("overlap.turn_lead", 0, 2,
    "How far the eyes, the head and the chest go into a turn before the hips")
SPINE_LAG = factor("overlap.spine", 0, 3,
    "How far the chest trails the hips into a lean. At 0 it does not rock with the steps")
COLLARBONES = factor("overlap.collarbones", 0, 3,
    "How far the shoulders ride forward and up with the arms")
LOOSE_ARMS = factor("overlap.arms", 0, 2,
    "How far the arms swing out in a stride or a turn, and swing on after a stop")
LOOSE_HANDS = factor("overlap.hands", 0, 3,
    "How far the wrists and the fingers trail the arms")
UNEVENNESS = factor("overlap.unevenness", 0, 3,
    "How much the left side differs from the right, and one stride from the next")
# fmt: on
