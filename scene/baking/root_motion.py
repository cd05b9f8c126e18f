"""Moves a motion's travel onto the root, or out of the clip, and leaves the pose as it looks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...core.clips import root_motion as paths
from ...core.clips.metadata import ClipInfo
from ...core.clips.root_children import (
    ARMATURE,
    find_root_children,
    move_location,
    move_rotation,
    partly_following_root,
)
from ...core.clips.root_motion import SIGMAS, RootOptions, RootPath
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Bools, Floats
from ...core.maths.transforms import compose, decompose, transform_points, twist_about_up
from ...core.rig.controls.constraints import ConstraintKind, Constraints
from ..actions.curves import Clip, Curves, CurveSet, Motion, read_transform, transform_curves
from ..blender.data_paths import value_of
from ..blender.fcurves import TRANSFORMS, animated_channels, driven_channels
from ..blender.scratch import scratch_scene
from ..blender.stored import stored
from ..reading.motion_sources import Carrier, constraints_of, moves, prefix_of, rides_parent
from ..reading.sampling import world_matrices
from ..reading.switches import sample_switches
from ..rig.constraints import read_constraints
from .recording import curves_of, deformations
from .subject import BakeRig

# The data paths of the custom properties that a clip keys for a game engine to read.
SPEED, DISTANCE = '["RootMotion_Speed"]', '["RootMotion_Distance"]'
REAL_CLIMB = 0.15  # legs of rise or fall that earn a warning if they are left off the root
TRAVEL_SMOOTHING = 0.25  # seconds: the sigma that takes the sway out of an action's travel
SAME_MATRIX = 1e-6  # an object whose matrix would change by less than this gets no keys
NEUTRAL_DELTAS = {
    "delta_location": (0, 0, 0),
    "delta_rotation_euler": (0, 0, 0),
    "delta_rotation_quaternion": (1, 0, 0, 0),
    "delta_scale": (1, 1, 1),
}


def make_clip(bake_rig: BakeRig, motion: Motion, options: RootOptions) -> Clip:
    """Turn a motion into a clip, with its travel carried as `options.mode` asks.

    The clip has the new curves, its measured info, the drivers to mute and any warnings.
    """
    curve_set = motion.curve_set
    root, travel = _root_paths(bake_rig, motion, options)
    speed, distance = paths.measure_travel(travel, options.vertical, motion.cuts, motion.loop)
    info = ClipInfo(
        motion.kind,
        options.mode,
        curve_set.frames[0],
        curve_set.frames[-1],
        bake_rig.frame_rate,
        motion.loop,
        motion.metres_a_unit,
        float(distance[-1] * motion.metres_a_unit),
        paths.bearing(travel),
        float(travel.yaw[0] - travel.yaw[-1]),
        motion.contacts,
    )
    if options.mode == "OBJECT":
        return Clip(curve_set, info)
    constraint_states = _constraint_states(bake_rig, motion)
    root = paths.transferred(root, options)
    curves, carriers = _reroot(bake_rig, motion, root, options, constraint_states)
    curves[SPEED, 0] = speed * motion.metres_a_unit * bake_rig.frame_rate
    curves[DISTANCE, 0] = distance * motion.metres_a_unit
    for carrier in carriers:
        curves |= neutralising_curves(carrier)
    drivers = sorted(driven_channels(bake_rig.obj) & curves.keys())
    _, constraints = constraint_states[0]
    notes = [
        f'has a constraint of partial influence on "{bake_rig.skeleton.names[bone]}", which may '
        "shift that bone now that the root moves. Set the influence to 0 or 1."
        for bone in partly_following_root(bake_rig.skeleton, constraints, bake_rig.root)[:1]
    ]
    leg = bake_rig.body.frame.leg * np.linalg.norm(motion.world[0, :3, 0])
    if not options.vertical and (climb := np.ptp(motion.floor)) > REAL_CLIMB * leg:
        notes.append(
            f"rises or falls {climb * motion.metres_a_unit:.2f} m, which was left off the root. "
            "Turn on Transfer Vertical to put it there."
        )
    return Clip(replace(curve_set, curves=curve_set.curves | curves), info, drivers, notes)


def neutralising_curves(carrier: Carrier) -> Curves:
    """Constant curves that stop an object's or bone's constraints and deltas from moving it."""
    curves = {(each.path_from_id("influence"), 0): np.zeros(1) for each in constraints_of(carrier)}
    if isinstance(carrier, Object):
        animated = animated_channels(carrier)
        for name, neutral in NEUTRAL_DELTAS.items():
            deltas = {(name, index): value for index, value in enumerate(neutral)}
            if any(key in animated or value_of(carrier, key) != deltas[key] for key in deltas):
                curves |= {key: np.array([value], float) for key, value in deltas.items()}
    return curves


def travel_paths(bake_rig: BakeRig) -> set[str]:
    """The data paths that can carry travel: the object's, the root's, speed and distance."""
    carriers = [
        bake_rig.obj,
        *([_pose_bone(bake_rig, bake_rig.root)] if bake_rig.root >= 0 else []),
    ]
    own = {prefix_of(each) + name for each in carriers for name in TRANSFORMS}
    return own | {SPEED, DISTANCE}


def _constraint_states(bake_rig: BakeRig, motion: Motion) -> list[tuple[Bools, Constraints]]:
    """The constraints that the motion does not mute, for each state of the rig's keyed switches.

    Each comes with the frames on which it holds. Child Of counts as a parent.
    """
    obj, curve_set, links = bake_rig.obj, motion.curve_set, []
    for link in read_constraints(bake_rig.obj, bake_rig.skeleton).links:
        constraint = _pose_bone(bake_rig, link.bone).constraints[link.name]
        if (constraint.path_from_id("mute"), 0) not in curve_set.curves:
            is_parent = constraint.type == "CHILD_OF"
            links.append(replace(link, kind=ConstraintKind.PARENT) if is_parent else link)
    constraints = Constraints(tuple(links))
    frames: Sequence[int] = curve_set.frames
    if motion.kind != "take":  # a generated clip has the switches as they are on the Start Frame
        frames = [stored(obj).start_frame] * len(frames)
    values = sample_switches(obj, bake_rig.scene, frames, constraints.switches).values()
    table, states = np.column_stack([np.zeros(len(frames)), *values]).round(), []
    for state in np.unique(table, axis=0) if values else table[:1]:
        switched = constraints.switched(dict(zip(constraints.switches, state[1:], strict=True)))
        on = Constraints(tuple(each for each in switched.links if each.influence))
        states.append(((table == state).all(1), on))
    return states


def _root_paths(
    bake_rig: BakeRig, motion: Motion, options: RootOptions
) -> tuple[RootPath, RootPath]:
    """The root's path, and the true travel, which no sway lengthens."""
    on_journey = options.mode == "OBJECT" or (options.sigma is None and options.mode != "EXACT")
    if motion.journey and on_journey:
        return motion.journey, motion.journey
    hips = bake_rig.roles["hips"]
    carried = motion.world @ deformations(bake_rig, motion.curve_set, [hips])[hips]
    place = transform_points(carried, bake_rig.skeleton.heads[hips])
    place[:, 2] += motion.floor[0] - place[0, 2]
    exact = RootPath(place, twist_about_up(quat.from_transform(carried @ bake_rig.from_body)))
    sigma = SIGMAS["MEDIUM"] if options.sigma is None else options.sigma
    if motion.loop:
        smooth = paths.smooth_loop(exact, sigma)
        smooth.place[:, 2] += motion.floor[0] - smooth.place[0, 2]
    else:
        smooth = paths.smooth_root_path(exact, sigma, motion.cuts)
    travel = motion.journey or paths.smooth_root_path(exact, bake_rig.frame_rate * TRAVEL_SMOOTHING)
    return exact if options.mode == "EXACT" else smooth, travel


def _reroot(
    bake_rig: BakeRig,
    motion: Motion,
    root_path: RootPath,
    options: RootOptions,
    constraint_states: list[tuple[Bools, Constraints]],
) -> tuple[Curves, list[Carrier]]:
    """Curves that put the root on this path, and the object or root bone that they take over."""
    obj, skeleton, root = bake_rig.obj, bake_rig.skeleton, bake_rig.root
    curve_set = motion.curve_set
    count, line = len(curve_set.frames), list(skeleton.lineage(root))
    within = deformations(bake_rig, curve_set, line) | {ARMATURE: np.eye(4)}
    old = {bone: motion.world @ each for bone, each in within.items()}

    path, to_origin = root_path.matrices, np.eye(4)
    to_origin[:3, 3] = -root_path.place[0] * options.start_at_origin
    shift = to_origin @ path[0] @ np.linalg.inv(path) if options.mode == "IN_PLACE" else to_origin
    carried = shift @ path @ _upright_rest(bake_rig, old[root])
    carriers: list[Carrier] = []
    if root < 0:
        world = carried
    else:
        world = np.tile(motion.world[0], (count, 1, 1))
        if options.start_at_origin:
            world[:, :3, 3] += transform_points(carried[0] - motion.world[0], bake_rig.anchor)
        carriers.append(_pose_bone(bake_rig, root))
    new = {bone: world @ each for bone, each in within.items()} | {root: carried}

    curves: Curves = {}
    basis = np.linalg.solve(_parent_space(bake_rig, curve_set.frames), world)
    unchanged = np.allclose(basis, np.array(obj.matrix_basis), SAME_MATRIX, SAME_MATRIX)
    if root < 0 or moves(obj) or not unchanged:
        curves |= transform_curves(obj, *decompose(basis))
        carriers.append(obj)
    if root >= 0:
        change = np.linalg.solve(new[skeleton.parents[root]], carried)
        curves |= transform_curves(
            carriers[0],
            move_location(skeleton, root, np.zeros((count, 3)), change),
            move_rotation(skeleton, root, quat.IDENTITY, change),
            decompose(change)[2],
        )
    corrections = {bone: np.linalg.solve(new[bone], shift @ old[bone]) for bone in old}
    return curves | _root_child_curves(
        bake_rig, curve_set, constraint_states, corrections
    ), carriers


def _root_child_curves(
    bake_rig: BakeRig,
    curve_set: CurveSet,
    constraint_states: list[tuple[Bools, Constraints]],
    corrections: dict[int, Floats],
) -> Curves:
    """Curves that keep the bones which hang from the root in place, although the root moves.

    `corrections` has, for the root and each bone above it, the (T, 4, 4) that undoes its change.
    """
    skeleton, count = bake_rig.skeleton, len(curve_set.frames)
    placed: dict[int, Floats] = defaultdict(lambda: np.tile(np.eye(4), (count, 1, 1)))
    turned: dict[int, Floats] = defaultdict(placed.default_factory)  # type: ignore[attr-defined]
    mechanical = bake_rig.rigging.mechanical
    for frames, constraints in constraint_states:
        for each in find_root_children(skeleton, constraints, bake_rig.root, mechanical):
            for moves_by, by in ((placed, each.placed_by), (turned, each.turned_by)):
                if by is not None:
                    moves_by[each.bone][frames] = corrections[by][frames]
    known, curves = curves_of(bake_rig, curve_set, list(placed | turned)), Curves()
    for index in placed | turned:
        bone = _pose_bone(bake_rig, index)
        location, rotation, _ = read_transform(bone, known, count)
        if index in placed:
            location = move_location(skeleton, index, location, placed[index])
            curves |= transform_curves(bone, location=location)
        if index in turned:
            rotation = move_rotation(skeleton, index, rotation, turned[index])
            curves |= transform_curves(bone, rotation=rotation)
    return curves


def _upright_rest(bake_rig: BakeRig, carried: Floats) -> Floats:
    """(T, 4, 4) matrices that stand the rest pose on the floor, facing +X, its anchor over 0."""
    upright = np.linalg.inv(bake_rig.from_body)
    upright[:2, 3] -= transform_points(upright, bake_rig.anchor)[:2]
    scale = np.repeat(decompose(carried)[2].mean(1, keepdims=True), 3, 1)
    return compose(np.zeros_like(scale), quat.IDENTITY[None], scale) @ upright


def _parent_space(bake_rig: BakeRig, frames: range) -> Floats:
    """The world matrices of the space that the object's own transform is measured in.

    There is one for each frame if the parent moves, so that the object's keys can undo that.
    """
    obj = bake_rig.obj
    if not obj.parent:
        return np.eye(4)[None]
    still = not (moves(obj.parent) or rides_parent(obj))
    with scratch_scene(bake_rig.scene) as scratch:
        marker = scratch.add("Footfall Scratch", None)
        for name in ("parent", "parent_type", "parent_bone", "parent_vertices"):
            setattr(marker, name, getattr(obj, name))
        marker.matrix_parent_inverse = obj.matrix_parent_inverse
        graphs = map(scratch.evaluate, frames[:1] if still else frames)
        return np.array([world_matrices(marker.evaluated_get(graph), "")[0] for graph in graphs])


def _pose_bone(bake_rig: BakeRig, bone: int) -> Carrier:
    return bake_rig.obj.pose.bones[bake_rig.skeleton.names[bone]]
