import csv
import io

import numpy as np
import pytest
from footfall.core.errors import FootfallError
from footfall.core.files.points import read_points
from hypothesis import given
from hypothesis import strategies as st

WAY = [0, 0.5 + 4.5j, -1.25 + 6j]


@pytest.mark.parametrize(
    "text",
    [
        "0.5,4.5 -1.25,6",
        "0.5 , 4.5; -1.25 , 6;",
        "[[0.5, 4.5], [-1.25, 6]]",
        "0,5;4,5\r\n-1,25;6\r\n",
        "0,5\t4,5\n\N{MINUS SIGN}1,25\t6,0",
        '"0,5","4,5"\n"-1,25","6"',
        "sep=;\nx;y\n0,5;4,5\n;\n-1,25;6\n;\n",
        "Route for shot 12\n\nright (m),ahead (m),\n0.5,4.5,\n(1.25),6,\nSaved on Monday",
        "#,Place,Y,X,Z\n1,Door,4.5,0.5,0\n2,Table,6,-1.25,0",
        "door,0.5,4.5\ntable,-1.25,6",
        "x [cm]\ty [cm]\n50\t450\n-125\t600",
        "# the hall\n0.5   4.5\n-1.25 6",
    ],
)
def test_the_same_way_is_read_however_it_was_saved(text):
    assert read_points(text) == pytest.approx(WAY)


def test_one_saved_row_with_decimal_commas_is_one_point():
    assert read_points("0,5;4,5\n") == pytest.approx(WAY[:2])
    assert read_points("0,5 4,5\n") == pytest.approx([0, 5j, 4 + 5j])
    assert read_points("0,5;4,5;1,1", typed=True) == pytest.approx([0, 5j, 4 + 5j, 1 + 1j])


def test_the_same_row_in_the_command_is_offered_both_ways():
    with pytest.raises(FootfallError, match=r'"0\.5,4\.5" for one, or "0,5 4,5" for two'):
        read_points("0,5;4,5", typed=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,5;4,5\n1,5", "a number missing on line 2"),
        ("x,y\nn/a,4\n1,6", '"n/a" where a number should be on line 2'),
        ("#REF!,4\n1,6", '"#REF!" where a number should be on line 1'),
        ("x,y\n0,5,4,5\n1,5,6,0", "more cells on line 2"),
        ("0,5;4,5;0,0\n1,5;6,0;0,0", "line 1 has 3 numbers"),
        ('"1,250",4', "could be thousands or decimals"),
        ("name,x,y\ndoor,1,2\nTotal,1,2", "a total on line 3"),
        ("[[0, 3],\n[2,", "cut short"),
        ("[[0, 3], [2, null]]", "in point 2"),
        ("x,y\n", "no line has two numbers"),
    ],
)
def test_a_damaged_or_doubtful_file_is_refused_with_its_cause(text, message):
    with pytest.raises(FootfallError, match=message):
        read_points(text)


@given(
    st.lists(st.tuples(*[st.integers(-9999, 9999)] * 2), min_size=1, max_size=6, unique=True),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([None, ["x", "y"], ["Rechts", "Vorne"]]),
)
def test_any_spreadsheet_dialect_gives_its_points(hundredths, separator, mark, quoting, heading):
    pairs = np.array([(1, 1), *(each for each in hundredths if each != (100, 100))], float)
    pairs[1:] /= 100
    rows = [[f"{number:g}".replace(".", mark) for number in pair] for pair in pairs]
    csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting).writerows(
        [heading, *rows] if heading else rows
    )
    assert read_points(saved.getvalue()) == pytest.approx([0, *pairs @ (1, 1j)])


@given(st.text("0123456789,.;\t \n\"'-e[]#xm()", max_size=30), st.booleans())
def test_any_text_gives_a_way_or_a_message(text, typed):
    try:
        assert np.isfinite(read_points(text, typed)).all()
    except FootfallError as error:
        assert str(error).endswith(".")
