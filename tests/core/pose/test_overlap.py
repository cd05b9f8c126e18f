"""Some parts of the body lead, and others trail."""

import numpy as np
import pytest
import terrains
from figures import FPS, TICK, course, mannequin, named, probe_of, walk
from footfall.core.files.presets import read_preset
from footfall.core.journey.targets import Targets
from footfall.core.plan.shot import ShotInput, plan_shot
from footfall.core.pose.solve import pose_shot
from footfall.core.settings import Settings
from physique import joint_motion, lean, pointing
from tooling.environment import ROOT

STILL = {"idle__liveliness": 0}
QUARTER_TURN = [(1.5, 0), (2, 90), (2.5, 90), (3, 0)]


def go(speed, turn=0, seconds=5, height=terrains.level, **values):
    placement = course(seconds, speed, turn)
    return walk(mannequin(), placement, slice(seconds * FPS), named(**values), height)


def pose(speed, turn=0, target=None, **values):
    figure, placement = mannequin(), course(5, speed, turn)
    settings, parts = Settings(named(**values), tick=TICK), (figure.body, figure.gait)
    plan = plan_shot(*parts, ShotInput(placement), probe_of(terrains.level), settings)
    return pose_shot(*parts, plan, settings, placement.times[: 5 * FPS], Targets(target))


def half_way(angles):
    """The frame at which a turn is half done."""
    return np.argmax(angles > (angles[0] + angles[-1]) / 2)


def hand(take, side="L"):
    return take.joint(f"hand.{side}") - take.joint(f"upper_arm.{side}")


def test_a_turn_goes_eyes_head_chest_hips():
    take, eyes = go(0, QUARTER_TURN, **STILL), np.degrees(pose(0, QUARTER_TURN, **STILL).eyes[0])
    head, chest, hips = (pointing(take, role)[0] for role in ("head", "chest", "hips"))
    assert (np.diff([half_way(each) for each in (head + eyes, head, chest, hips)]) > 2).all()


def test_with_no_turn_lead_the_body_turns_as_one():
    take = go(0, QUARTER_TURN, overlap__turn_lead=0, **STILL)
    assert np.abs(pointing(take, "head")[0] - pointing(take, "hips")[0]).max() < 2


def test_the_eyes_are_on_a_target_before_the_head_is():
    def target(times):
        return np.column_stack([9 + 0 * times, np.where(times * TICK > 2, 3, 0), 1.9 + 0 * times])

    yaw = np.degrees(pose(0, target=target, targets__look_speed=40, **STILL).eyes[0])
    assert yaw[round(2.1 * FPS)] > 10
    assert np.abs(yaw[[FPS, -1]]).max() < 0.5


def test_the_chest_trails_the_hips_into_a_lean():
    def behind(**values):
        take = go([(1, 0), (2.3, 4.2)], **values)
        hips, chest = (pointing(take, role)[1, :100] for role in ("hips", "chest"))
        return half_way(chest) - half_way(hips)

    assert behind(overlap__spine=3) > behind() + 2 > behind(overlap__spine=0) + 3


@pytest.mark.parametrize("speed", [1.3, 3.5])
def test_the_wrists_move_as_peoples_do_and_not_at_all_without_loose_hands(speed):
    assert 3.5 < joint_motion(go(speed), "lower_arm.L", "hand.L") < 7
    assert joint_motion(go(speed, overlap__hands=0), "lower_arm.L", "hand.L") < 0.1


def test_fingers_stir_in_a_walk_and_close_in_a_run_unless_they_are_held_at_rest():
    assert 5 < np.degrees(np.ptp(pose(1.3).finger_trail)) < 25
    assert np.min(pose(3.5).finger_curl) > 2
    held = pose(3.5, hands__finger_curl=0)
    assert not np.any(held.finger_curl)
    assert not held.finger_trail.any()


def test_a_collarbone_goes_forward_with_its_arm():
    take = go(1.3)
    riding = pointing(take, "chest")[0] - pointing(take, "shoulder.L")[0]
    assert np.corrcoef(riding, hand(take)[:, 0])[0, 1] > 0.9
    assert joint_motion(go(1.3, overlap__collarbones=0), "chest", "shoulder.L") < 0.1


def test_the_arms_swing_on_after_a_stop_and_out_in_a_turn():
    def loosened(speed, turn):
        loose, stiff = (go(speed, turn, arms__swing=0, overlap__arms=n, **STILL) for n in (1, 0))
        return [hand(loose, side) - hand(stiff, side) for side in "LR"]

    ahead = loosened([(2, 1.5), (2.4, 0)], 0)[0][:, 0]
    assert ahead.max() > 0.05
    assert ahead[ahead.argmax() :].min() < -0.015
    inside, outside = (np.linalg.norm(each, axis=1).mean() for each in loosened(1.5, 60))
    assert outside > inside + 0.01


def test_no_two_strides_are_alike_nor_the_two_sides_unless_unevenness_is_off():
    def swings(**values):
        take = go(1.3, seconds=9, **values)
        land = np.round(take.plan.steps.land[::2] * TICK * FPS).astype(int)
        land = land[(land > 0) & (land < 9 * FPS)]
        return np.array(
            [[np.ptp(part) for part in np.split(hand(take, s)[:, 0], land)[1:-1]] for s in "LR"]
        )

    usual, even = swings(), swings(overlap__unevenness=0)
    assert 0.015 < np.ptp(usual[0]) < 0.12
    assert 0.01 < usual[0].mean() - usual[1].mean() < 0.08
    assert np.ptp(even) < 0.002


@pytest.mark.parametrize("name", ["Robot", "Blank"])
def test_a_machine_does_not_lean_into_a_start_nor_move_as_it_waits(name):
    preset = read_preset((ROOT / "presets" / f"{name}.json").read_bytes())
    take = walk(mannequin(), course(24, [(20, 0), (20.5, 1.2)]), slice(24 * FPS), preset)
    assert np.ptp(take.heads[:, : 18 * FPS], axis=1).max() < 1e-6
    assert np.ptp(lean(take)[0]) < 5
    assert joint_motion(take, "lower_arm.L", "hand.L") < 0.1


def test_going_up_stairs_a_leg_straightens_while_it_alone_bears_the_body():
    def straightest(**values):
        take = go(0.6, seconds=6, height=terrains.stairs(0.17, 0.3, count=9), **values)
        steps = take.plan.steps
        row = np.flatnonzero(steps.height > 0.7)[0]
        alone = slice(
            *np.round([steps.lift[row - 1], steps.land[row + 1]] * np.array(TICK * FPS)).astype(int)
        )
        return np.degrees(take.knee("LR"[steps.side[row]])[alone].min())

    assert straightest() < 26


def test_on_stairs_the_arms_swing_and_it_looks_at_the_first_step_and_the_last():
    stairs = terrains.stairs(0.17, 0.3, count=10, start=2)
    take, blind = (go(0.6, 0, 12, stairs, slope__watch_steps=amount) for amount in (1, 0))
    down = pointing(take, "head")[1] - pointing(blind, "head")[1]
    first, middle, last, past = (
        np.searchsorted(take.centre[:, 0], x) for x in (1.7, 3.3, 4.5, 6.5)
    )
    assert min(down[first], down[last]) > 12
    assert max(down[middle], down[past]) < 2
    assert np.ptp(hand(take)[middle : middle + 90, 0]) > 0.15


def test_going_down_stairs_a_foot_lands_toes_first():
    take = go(0.6, height=terrains.stairs(-0.17, 0.3))
    steps = take.plan.steps
    for row in np.flatnonzero(np.diff(steps.height, prepend=0) < -0.1)[:4]:
        sole = take.sole("LR"[steps.side[row]])[round(steps.land[row] * TICK * FPS)]
        assert sole[sole[:, 0].argmin(), 2] - sole[:, 2].min() > 0.05
