import json

import numpy as np
import pytest
from footfall.core.errors import FootfallError
from footfall.core.files.presets import read_preset, write_preset
from footfall.core.files.styles import read_styles, write_styles
from footfall.core.settings import BY_PATH, IN_PRESETS
from footfall.core.settings.kinds import Unit
from hypothesis import given
from hypothesis import strategies as st
from tooling.environment import ROOT

MOODS = (ROOT / "presets" / "styles" / "Moods.json").read_bytes()
anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(
                ["changes", "response", "parts", "legs", "shape", "snap", "torso.lean"]
            ),
            inner,
            max_size=3,
        )
    ),
)


def preset(settings, **more):
    return json.dumps({"format": "footfall preset", "version": 1, "settings": settings} | more)


def styles(style, name="a"):
    return json.dumps({"format": "footfall styles", "version": 1, "styles": {name: style}})


@given(st.sampled_from([0, 1, 0.3]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_preset_gives_back_what_the_sliders_held_even_at_their_ends(share, encoding):
    values = {
        each: float(np.float32(each.minimum + (each.maximum - each.minimum) * share))
        for each in IN_PRESETS
    }
    values = {each: round(v) if each.unit is Unit.SWITCH else v for each, v in values.items()}
    assert read_preset(write_preset(values).encode(encoding)) == pytest.approx(values, abs=1e-5)


def test_a_missing_key_takes_its_default_and_angles_are_degrees():
    values = read_preset('{"settings": {"torso.lean": 30}}')
    assert values.pop(BY_PATH["torso.lean"]) == pytest.approx(np.pi / 6)
    assert all(value == each.default for each, value in values.items())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (preset({"legs.step_hight": 1}), 'unknown key "legs.step_hight".*"legs.step_height"'),
        (preset({}, author="me"), 'unknown key "author"'),
        (preset({"legs.step_height": "2"}), '"2" for "legs.step_height".*no quotes'),
        (preset({"legs.step_height": True}), 'true for "legs.step_height"'),
        (preset({"legs.step_height": float("nan")}), 'NaN for "legs.step_height"'),
        (preset({"torso.lean": 46}), '46 for "torso.lean".*-20 to 45'),
        (preset({"torso.lean": 10**400}), '"torso.lean"'),
        (preset({"movement.cadence_from_speed": 0.5}), "true or false"),
        (preset({"targets.look_weight": 1}), "presets leave alone"),
        (preset({}, version=2), "version 2"),
        (preset([]), 'for "settings"'),
        (preset({})[:-3], "not valid JSON.*line 1"),
        (preset({"arms.swing": 1}).replace("1}", '1, "arms.swing": 2}'), '"arms.swing" twice'),
        (MOODS, '"footfall preset"'),
        (" " * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=range(15),
)
def test_a_faulty_preset_names_its_fault(text, message):
    with pytest.raises(FootfallError, match=message):
        read_preset(text)


def test_a_style_set_is_written_as_it_was_read():
    moods = read_styles(MOODS)
    assert [each.name for each in moods] == ["tired", "alert", "wounded"]
    assert read_styles(write_styles(moods)) == moods


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (styles({"change": {}}), 'unknown key "change"'),
        (styles({"changes": {"torso.lean": 70}}), '70 for "a: torso.lean"'),
        (styles({"changes": {"movement.simulated_speed": 1}}), "styles leave alone"),
        (styles({"response": {"shape": "wavy"}}), '"wavy".*linear, smooth'),
        (styles({"response": {"onset": 1}}), "0 to 0.9"),
        (styles({"parts": {"tail": {}}}), 'unknown key "tail"'),
        (styles({}, " "), "Give it a name"),
    ],
)
def test_a_faulty_style_set_names_its_fault(text, message):
    with pytest.raises(FootfallError, match=message):
        read_styles(text)


@given(anything)
def test_any_content_is_read_or_refused_with_a_message(content):
    for read, text in ((read_styles, styles(content)), (read_preset, preset(content))):
        try:
            assert read(text)
        except FootfallError as error:
            assert str(error).endswith(".")
