"""The settings that can be keyed for a walk along a path."""

from .kinds import Setting, Stage, Unit, angle

# fmt: off
PATH_SPEED = Setting("path.speed", 1.3, 0, 12, Unit.SPEED,
    "How fast it follows its path, where no corner or stair slows it. 0 pauses", Stage.JOURNEY,
    in_presets=False)
FACE_ANGLE = angle("path.face_angle", 0, -360, 360,
    "How far it faces to the right of its path, or of the object that it faces",
    stage=Stage.JOURNEY, in_presets=False)
# fmt: on
