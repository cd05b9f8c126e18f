import bpy
import numpy as np
import pytest
from stage import add_mannequin, seek, skin

pytestmark = pytest.mark.usefixtures("blender")


@pytest.mark.parametrize(
    "proportions", [{"height": 1.75}, {"height": 0.9, "legs": 0.5, "feet": 1.6}]
)
def test_it_stands_on_the_cursor_at_its_height_fully_weighted_and_right_side_out(proportions):
    bpy.context.scene.cursor.location = (1, 2, 3)
    mesh = add_mannequin(**proportions).children[0]
    heights = skin(mesh, seek(1))[:, 2]
    assert (heights.min(), np.ptp(heights)) == pytest.approx((3, proportions["height"]), abs=1e-4)
    totals = [sum(member.weight for member in vertex.groups) for vertex in mesh.data.vertices]
    assert totals == pytest.approx(np.ones(len(totals)), abs=1e-5)
    assert not mesh.data.validate()
    assert sum(face.center @ face.normal * face.area for face in mesh.data.polygons) > 0
