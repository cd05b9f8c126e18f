"""Moves a motion's travel onto the root, or out of the clip, and leaves the pose as it looks."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...core.clips import root_motion as paths
from ...core.clips.metadata import Facts
from ...core.clips.root_children import (
    ARMATURE,
    find_handles,
    half_tied,
    move_location,
    move_rotation,
)
from ...core.clips.root_motion import SIGMAS, RootOptions, Track
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Bools, Floats
from ...core.maths.transforms import carry, compose, decompose
from ...core.rig.controls.constraints import Kind, Wiring
from ..actions.curves import Clip, Curves, Motion, Take, read_transform, transform_curves
from ..blender.data_paths import value_of
from ..blender.fcurves import TRANSFORMS, animated_channels, driven_channels
from ..blender.scratch import scratch_scene
from ..blender.stored import stored
from ..reading.motion_sources import Carrier, constraints_of, moves, prefix_of, rides_parent
from ..reading.sampling import world_matrices
from ..reading.switches import sample_switches
from ..rig.constraints import read_wiring
from .recording import curves_of, deformations
from .subject import Subject

SPEED, DISTANCE = '["RootMotion_Speed"]', '["RootMotion_Distance"]'
REAL_CLIMB = 0.15  # legs
NEUTRAL_DELTAS = {
    "delta_location": (0, 0, 0),
    "delta_rotation_euler": (0, 0, 0),
    "delta_rotation_quaternion": (1, 0, 0, 0),
    "delta_scale": (1, 1, 1),
}


def make_clip(subject: Subject, motion: Motion, options: RootOptions) -> Clip:
    take, root, travel = motion.take, *_tracks(subject, motion, options)
    speed, distance = paths.measure_travel(travel, options.vertical, motion.cuts, motion.loop)
    facts = Facts(
        motion.kind,
        options.mode,
        take.frames[0],
        take.frames[-1],
        subject.frame_rate,
        motion.loop,
        motion.metres_a_unit,
        float(distance[-1] * motion.metres_a_unit),
        paths.bearing(travel),
        float(travel.yaw[0] - travel.yaw[-1]),
        motion.contacts,
    )
    if options.mode == "OBJECT":
        return Clip(take, facts)
    wirings = _working(subject, motion)
    curves, carriers = _reroot(subject, motion, paths.transferred(root, options), options, wirings)
    curves[SPEED, 0] = speed * motion.metres_a_unit * subject.frame_rate
    curves[DISTANCE, 0] = distance * motion.metres_a_unit
    for carrier in carriers:
        curves |= silence(carrier)
    drivers = sorted(driven_channels(subject.obj) & curves.keys())
    notes = [
        f'has a constraint of partial influence on "{subject.skeleton.names[bone]}", which may '
        "shift that bone now that the root moves. Set the influence to 0 or 1."
        for bone in half_tied(subject.skeleton, wirings[0][1], subject.root)[:1]
    ]
    leg = subject.body.frame.leg * np.linalg.norm(motion.world[0, :3, 0])
    if not options.vertical and (climb := np.ptp(motion.floor)) > REAL_CLIMB * leg:
        notes.append(
            f"rises or falls {climb * motion.metres_a_unit:.2f} m, which was left off the root. "
            "Turn on Transfer Vertical to put it there."
        )
    return Clip(replace(take, curves=take.curves | curves), facts, drivers, notes)


def silence(carrier: Carrier) -> Curves:
    """Keys that stop all but its own transform from moving it."""
    curves = {(each.path_from_id("influence"), 0): np.zeros(1) for each in constraints_of(carrier)}
    if isinstance(carrier, Object):
        animated = animated_channels(carrier)
        for name, neutral in NEUTRAL_DELTAS.items():
            deltas = {(name, index): value for index, value in enumerate(neutral)}
            if any(key in animated or value_of(carrier, key) != deltas[key] for key in deltas):
                curves |= {key: np.array([value], float) for key, value in deltas.items()}
    return curves


def travel_paths(subject: Subject) -> set[str]:
    carriers = [subject.obj, *([_posed(subject, subject.root)] if subject.root >= 0 else [])]
    own = {prefix_of(each) + name for each in carriers for name in TRANSFORMS}
    return own | {SPEED, DISTANCE}


def _working(subject: Subject, motion: Motion) -> list[tuple[Bools, Wiring]]:
    """The constraints that the take does not mute, for each state of the rig's keyed switches.

    Each comes with the frames on which it holds. Child Of counts as a parent.
    """
    obj, take, links = subject.obj, motion.take, []
    for link in read_wiring(subject.obj, subject.skeleton).links:
        constraint = _posed(subject, link.bone).constraints[link.name]
        if (constraint.path_from_id("mute"), 0) not in take.curves:
            links.append(replace(link, kind=Kind.PARENT) if constraint.type == "CHILD_OF" else link)
    wiring = Wiring(tuple(links))
    frames = take.frames if motion.kind == "take" else [stored(obj).start_frame] * len(take.frames)
    values = sample_switches(obj, subject.scene, frames, wiring.switches).values()
    table, states = np.column_stack([np.zeros(len(frames)), *values]).round(), []
    for state in np.unique(table, axis=0) if values else table[:1]:
        switched = wiring.switched(dict(zip(wiring.switches, state[1:], strict=True)))
        on = Wiring(tuple(each for each in switched.links if each.influence))
        states.append(((table == state).all(1), on))
    return states


def _tracks(subject: Subject, motion: Motion, options: RootOptions) -> tuple[Track, Track]:
    """The root's path, and the true travel, which no sway lengthens."""
    on_journey = options.mode == "OBJECT" or (options.sigma is None and options.mode != "EXACT")
    if motion.journey and on_journey:
        return motion.journey, motion.journey
    hips = subject.roles["hips"]
    carried = motion.world @ deformations(subject, motion.take, [hips])[hips]
    place = carry(carried, subject.skeleton.heads[hips])
    place[:, 2] += motion.floor[0] - place[0, 2]
    exact = Track(place, paths.twist_about_up(quat.from_transform(carried @ subject.from_body)))
    sigma = SIGMAS["MEDIUM"] if options.sigma is None else options.sigma
    if motion.loop:
        smooth = paths.smooth_loop(exact, sigma)
        smooth.place[:, 2] += motion.floor[0] - smooth.place[0, 2]
    else:
        smooth = paths.smooth_track(exact, sigma, motion.cuts)
    travel = motion.journey or paths.smooth_track(exact, subject.frame_rate / 4)
    return exact if options.mode == "EXACT" else smooth, travel


def _reroot(
    subject: Subject,
    motion: Motion,
    track: Track,
    options: RootOptions,
    wirings: list[tuple[Bools, Wiring]],
) -> tuple[Curves, list[Carrier]]:
    """The new curves, and those of the object and the root bone that they take over."""
    obj, skeleton, root, take = subject.obj, subject.skeleton, subject.root, motion.take
    count, line = len(take.frames), list(skeleton.lineage(root))
    within = deformations(subject, take, line) | {ARMATURE: np.eye(4)}
    old = {bone: motion.world @ each for bone, each in within.items()}

    path, to_origin = track.matrices, np.eye(4)
    to_origin[:3, 3] = -track.place[0] * options.start_at_origin
    shift = to_origin @ path[0] @ np.linalg.inv(path) if options.mode == "IN_PLACE" else to_origin
    carried = shift @ path @ _standing(subject, old[root])
    carriers: list[Carrier] = []
    if root < 0:
        world = carried
    else:
        world = np.tile(motion.world[0], (count, 1, 1))
        if options.start_at_origin:
            world[:, :3, 3] += carry(carried[0] - motion.world[0], subject.anchor)
        carriers.append(_posed(subject, root))
    new = {bone: world @ each for bone, each in within.items()} | {root: carried}

    curves: Curves = {}
    basis = np.linalg.solve(_parent_space(subject, take.frames), world)
    if root < 0 or moves(obj) or not np.allclose(basis, np.array(obj.matrix_basis), 1e-6, 1e-6):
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
    changes = {bone: np.linalg.solve(new[bone], shift @ old[bone]) for bone in old}
    return curves | _handles_kept(subject, take, wirings, changes), carriers


def _handles_kept(
    subject: Subject, take: Take, wirings: list[tuple[Bools, Wiring]], changes: dict[int, Floats]
) -> Curves:
    """Curves that keep the bones which hang from the root in place, as its line has `changes`."""
    skeleton, count = subject.skeleton, len(take.frames)
    placed: dict[int, Floats] = defaultdict(lambda: np.tile(np.eye(4), (count, 1, 1)))
    turned: dict[int, Floats] = defaultdict(placed.default_factory)  # type: ignore[attr-defined]
    for frames, wiring in wirings:
        for each in find_handles(skeleton, wiring, subject.root, subject.rigging.mechanical):
            for moves_by, by in ((placed, each.placed_by), (turned, each.turned_by)):
                if by is not None:
                    moves_by[each.bone][frames] = changes[by][frames]
    known, curves = curves_of(subject, take, list(placed | turned)), Curves()
    for index in placed | turned:
        bone = _posed(subject, index)
        location, rotation, _ = read_transform(bone, known, count)
        if index in placed:
            location = move_location(skeleton, index, location, placed[index])
            curves |= transform_curves(bone, location=location)
        if index in turned:
            rotation = move_rotation(skeleton, index, rotation, turned[index])
            curves |= transform_curves(bone, rotation=rotation)
    return curves


def _standing(subject: Subject, carried: Floats) -> Floats:
    """(T, 4, 4) puts the rest pose upright on the floor, facing +X, with its anchor over 0."""
    upright = np.linalg.inv(subject.from_body)
    upright[:2, 3] -= carry(upright, subject.anchor)[:2]
    scale = np.repeat(decompose(carried)[2].mean(1, keepdims=True), 3, 1)
    return compose(np.zeros_like(scale), quat.IDENTITY[None], scale) @ upright


def _parent_space(subject: Subject, frames: range) -> Floats:
    """What the object's own transform is measured from. Its keys undo a parent that moves."""
    obj = subject.obj
    if not obj.parent:
        return np.eye(4)[None]
    still = not (moves(obj.parent) or rides_parent(obj))
    with scratch_scene(subject.scene) as scratch:
        marker = scratch.add("Footfall Scratch", None)
        for name in ("parent", "parent_type", "parent_bone", "parent_vertices"):
            setattr(marker, name, getattr(obj, name))
        marker.matrix_parent_inverse = obj.matrix_parent_inverse
        return np.array(
            [
                world_matrices(marker.evaluated_get(scratch.evaluate(frame)), "")[0]
                for frame in (frames[:1] if still else frames)
            ]
        )


def _posed(subject: Subject, bone: int) -> Carrier:
    return subject.obj.pose.bones[subject.skeleton.names[bone]]
