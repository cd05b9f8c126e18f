import numpy as np
from footfall.core.maths.signals import GRID, envelope, running_max, sample_spline, smooth
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

signals = arrays(float, 120, elements=st.floats(-10, 10))
radii = st.floats(0.1, 1.5)


@given(signals, radii)
def test_an_envelope_is_never_below_its_signal(signal, radius):
    assert np.all(envelope(signal, radius) >= signal - 1e-9)


@given(signals, radii)
def test_widening_takes_the_greatest_value_in_reach(signal, radius):
    reach = round(radius / GRID)
    expected = [signal[max(k - reach, 0) : k + reach + 1].max() for k in range(len(signal))]
    assert np.array_equal(running_max(signal, radius), expected)


@given(signals, radii)
def test_smoothing_sees_no_further_than_its_radius(signal, radius):
    safe = 80 - round(radius / GRID)
    assert np.allclose(smooth(signal[:80], radius)[:safe], smooth(signal, radius)[:safe])


def test_a_straight_line_is_read_exactly_between_samples():
    times = np.linspace(2.2, 4, 17)
    assert np.allclose(sample_spline(3 * (2 + np.arange(50) * GRID), 2, times), 3 * times)
