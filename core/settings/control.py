"""The settings of targets, layers, variation and the mixing of styles."""

from functools import cache
from typing import Any

from .kinds import Setting, Stage, Unit, angle, seed, share, sided

_SHOT: dict[str, Any] = {"in_presets": False}
_LAYER: dict[str, Any] = {"in_presets": False, "stage": Stage.BLEND}

# fmt: off
LOOK_WEIGHT = share("targets.look_weight", 1,
    "How fully the character looks at its target", **_SHOT)
HEAD_SHARE = share("targets.head_share", 0.5,
    "The head's part in the turn, against those of the neck and the chest", **_SHOT)
NECK_SHARE = share("targets.neck_share", 0.3,
    "The neck's part in the turn", **_SHOT)
CHEST_SHARE = share("targets.chest_share", 0.2,
    "The chest's part in the turn", **_SHOT)
TURN_LIMIT = angle("targets.turn_limit", 85, 0, 130,
    "How far it turns to either side. It gives up as the target goes behind it", **_SHOT)
TILT_LIMIT = angle("targets.tilt_limit", 50, 0, 80,
    "How far it looks up or down", **_SHOT)
LOOK_SPEED = Setting("targets.look_speed", 200, 20, 720, Unit.TURNING,
    "The fastest that it turns to follow the target", **_SHOT)
HAND_WEIGHT = sided(share("targets.{}_weight", 1,
    "How fully the {} hand goes to its target", **_SHOT))
REACH_UP = angle("targets.reach_up", 80, 0, 90,
    "How far above the shoulder a hand reaches before it gives up and swings", **_SHOT)
REACH_ACROSS = angle("targets.reach_across", 70, 0, 90,
    "How far across the body a hand reaches before it gives up", **_SHOT)
REACH_BEHIND = angle("targets.reach_behind", 50, 0, 90,
    "How far behind the body a hand reaches before it gives up", **_SHOT)

PART_SHARES = (  # in the order of `roles.Part`
    share("layers.legs", 1,
        "Footfall's share of the hips and legs. Below 1 the feet are not planted", **_LAYER),
    share("layers.torso", 1,
        "Footfall's share of the spine and chest. The rest is your own keys or pose", **_LAYER),
    share("layers.head", 1,
        "Footfall's share of the neck and head", **_LAYER),
    *sided(share("layers.{}_arm", 1,
        "Footfall's share of the {} arm", **_LAYER)),
    share("layers.fingers", 1,
        "Footfall's share of the fingers that are not keyed or posed", **_LAYER),
)

DRIFT = share("variation.drift", 0,
    "Slow wandering of the steps and the posture, so that no two strides are alike",
    stage=Stage.STEPS)
JITTER = share("variation.jitter", 0,
    "Fast trembling of the trunk, head and hands")
SEED = seed("variation.seed",
    "Each number gives its own drift, jitter, idling and place in the stride")

STYLE_VARIATION = share("style.variation", 0,
    "How far each part of the body strays from the styles' weights", stage=Stage.STEPS, **_SHOT)
STYLE_SEED = seed("style.seed",
    "Characters with the same number stray in the same way")
# fmt: on


@cache
def style_weight(path: str) -> Setting:
    """The setting for the weight of one style. A character has one for each, at its own path."""
    tooltip = "How much of this style the character takes on"
    return share(path, 0, tooltip, stage=Stage.STEPS, **_SHOT)
