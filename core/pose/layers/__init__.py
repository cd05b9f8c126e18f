"""The layers of a pose, in the order in which they are applied.

In and out of each: `PoseTracks`. None of them poses a leg, so none can make a planted foot slide.
"""

from .arm_clearance import ARM_CLEARANCE
from .arms import ARM_STRIDE
from .balance import BALANCE
from .floor import FLOOR
from .follow_through import HAND_TRAIL, LOOSE_ARM_SWING
from .foot_contact import FOOT_CONTACT
from .gaze import EYES, GAZE
from .hand_targets import HAND_TARGETS
from .hop import HOP
from .idle import IDLE
from .jump import JUMP
from .lean import TRUNK_LEAN
from .look_at import LOOK_AT
from .pelvis import PELVIS_STRIDE
from .platforms import PLATFORMS
from .spine import DELAYED_HEAD, SPINE

POSE_LAYERS = (
    # The stride, as on level ground.
    TRUNK_LEAN,
    PELVIS_STRIDE,
    ARM_STRIDE,
    # What the body does as well, or instead.
    JUMP,
    HOP,
    PLATFORMS,
    FLOOR,
    IDLE,
    # What follows from that.
    SPINE,
    BALANCE,
    LOOSE_ARM_SWING,
    GAZE,
    DELAYED_HEAD,
    EYES,
    FOOT_CONTACT,
    # Aiming and avoiding, from the body as it then is.
    LOOK_AT,
    ARM_CLEARANCE,
    HAND_TARGETS,
    HAND_TRAIL,
)
