"""Journeys that Footfall makes itself: along a path, from the keyboard, and for a crowd.

In: a curve's points or a drawn stroke, the speeds and stops asked for, or the keys held.
Out: a `Polyline` and the `SpeedProfile` along it, a steered course, or a crowd's `Member`s.

Lengths and times are in gait units.
"""
