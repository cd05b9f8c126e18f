"""What is asked of each driven bone, and the plain case in which the role bones are those."""

from dataclasses import dataclass, field

from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ..binding import Binding, Follow
from ..roles import ROOT, SEGMENTS, Roles
from ..skeleton import Skeleton
from .constraints import BoneConstraint, ConstraintKind, Constraints

POLE_DISTANCE = 1.6  # from a limb to its IK pole, in lengths of the limb's upper bone


@dataclass(frozen=True)
class Anchor:
    """A point of a control that must stay on the same point of another bone, its holder."""

    holder: int
    point: Floats  # (3,) at rest, in armature space
    # A pole target stands, not on the point, but half way from it to the head of this bone.
    towards: int = -1


@dataclass(frozen=True)
class Twist:
    """A share of the turn, about a limb's axis, from one segment to the next."""

    axis: Floats  # (3,) at rest, in armature space
    near: int
    far: int
    share: float


@dataclass(frozen=True)
class Control:
    """What is asked of one driven bone: the turn that it follows, and where it is held."""

    follows: Follow
    anchor: Anchor | None = None
    like: int = -1  # a bone that copies it, and whose rest orientation it must therefore take
    # (3,) an axis, if the control follows a foot less the heel's rise about that axis.
    unbent_about: Floats | None = None
    written: bool = True  # if not, the rig's own IK brings the bone there
    twist: Twist | None = None


@dataclass(frozen=True)
class Rigging:
    """One way of driving a rig: its controls, and which constraints work or are muted."""

    method: str  # what is driven, in words for the panel
    controls: dict[int, Control]  # by bone
    mover: int  # the control whose location carries the hips
    thighs: tuple[int, int]  # bones that stand at the hip joints
    constraints: Constraints = field(default_factory=Constraints)  # those that stay at work
    muted: tuple[BoneConstraint, ...] = ()
    root: int = -1  # the control that the user moves; it is part of the journey and never written
    mechanical: frozenset[int] = frozenset()  # bones not for animators, so never keyed
    hinges: dict[str, Floats] = field(default_factory=dict)  # role -> its one axis, armature space
    spare: frozenset[int] = frozenset()  # controls that nothing depends on, and a driver may have
    # Taking this off a deform bone's name gives its control's, if constraints do not lead there.
    prefix: str = ""

    def control_of(self, skeleton: Skeleton, constraints: Constraints, bone: int) -> int:
        """The bone that turns `bone` and is neither driven nor constrained, or -1.

        `constraints` is all that the rig has, muted or not.
        """
        named = skeleton.index.get(skeleton.names[bone].removeprefix(self.prefix), bone)
        control = named if named != bone else self.constraints.source(bone)
        held = any(constraint not in self.muted for constraint in constraints.on(control))
        return -1 if held or control in self.controls else control


def drive_bones(
    skeleton: Skeleton, roles: Roles, binding: Binding, constraints: Constraints
) -> Rigging:
    """A rigging that drives the bones of the binding themselves.

    It mutes every constraint that would pull those bones or the skin elsewhere.
    """

    def anchor(bone: int, holder: int) -> Anchor | None:
        # A bone that carries its own holder goes where that holder must.
        if bone in skeleton.lineage(holder):
            return anchor(holder, binding.holders[holder])
        return Anchor(holder, skeleton.heads[bone]) if holder >= 0 else None

    controls = {
        bone: Control(binding.follows[bone], anchor(bone, holder))
        for bone, holder in binding.holders.items()
    }
    driven = {above for bone in controls for above in skeleton.lineage(bone)}
    riding = [follow.lower != ROOT for follow in binding.follows]

    def in_the_way(constraint: BoneConstraint) -> bool:
        line = list(skeleton.lineage(constraint.bone))
        reaches = (
            line[: abs(constraint.chain) + 1 if constraint.chain else None]
            if constraint.kind is ConstraintKind.IK
            else line[:1]
        )
        left_behind = (
            constraint.target >= 0 and not constraint.local and not riding[constraint.target]
        )
        return not driven.isdisjoint(reaches) or (riding[constraint.bone] and left_behind)

    muted = tuple(filter(in_the_way, constraints.links))
    method = "its bones, with their constraints muted" if muted else "its bones"
    thighs = roles["upper_leg.L"], roles["upper_leg.R"]
    return Rigging(method, controls, binding.mover, thighs, muted=muted)


def segment(role: str) -> Follow:
    """The `Follow` of a bone that turns wholly with this role's segment."""
    return Follow.only(SEGMENTS.index(role))


def pole_control(skeleton: Skeleton, ik: BoneConstraint, upper: int, end: int) -> Control:
    """The control for an IK pole, placed so that the limb keeps its upper bone's turn."""
    # Blender turns the limb until this axis of its upper bone points at the pole.
    angle = quat.about_axis(quat.Y, -ik.pole_angle)
    axis = quat.to_matrix(quat.multiply(skeleton.axes[upper], angle))[:, 0]
    size = quat.length(skeleton.heads[ik.bone] - skeleton.heads[upper])
    point = skeleton.heads[upper] + 2 * POLE_DISTANCE * size * axis
    return Control(Follow.only(ROOT), Anchor(upper, point, towards=end))


def hinge_of(skeleton: Skeleton, ik: BoneConstraint, role: str) -> dict[str, Floats]:
    """The entry of `Rigging.hinges` for a joint whose IK has only one free axis, or no entry."""
    return {role: quat.to_matrix(skeleton.axes[ik.bone])[:, ik.hinge]} if ik.hinge >= 0 else {}
