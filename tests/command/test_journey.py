import bpy
import numpy as np
import pytest
from routes import course
from stage import add_mannequin, part_of_footfall

pytestmark = pytest.mark.usefixtures("blender")
WANDERING = [np.random.default_rng(seed).uniform(-5, 5, (3, 2)) @ (1, 1j) for seed in range(3)]


def keyed(points, speed, **proportions):
    """Where it is on each frame: metres to its right, plus i times metres ahead."""
    obj, scene = add_mannequin(**proportions), bpy.context.scene
    obj.children[0].hide_viewport = True
    bake_rig = part_of_footfall("scene.baking.subject").bake_rig_of(obj, scene)
    part_of_footfall("command.journey").key_journey(bake_rig, np.append(0, points), speed)
    return -course(obj, range(1, scene.frame_end + 1))[0]


@pytest.mark.parametrize("speed", [0.4, 1.3, 8])
@pytest.mark.parametrize("points", [*WANDERING, [3j, 0], [0.1j], [2j, 2j, 4j]], ids=range(6))
def test_a_journey_ends_standing_on_its_last_point_and_never_hurries(points, speed):
    path = keyed(points, speed)
    assert path[[0, 5, -5, -1]] == pytest.approx([0, 0, points[-1], points[-1]], abs=1e-5)
    assert np.abs(np.diff(path)).max() * 30 < speed * 1.01


def test_a_journey_too_slow_to_bake_is_refused():
    with pytest.raises(Exception, match="cannot bake more than"):
        keyed([4000j], 0.05)
