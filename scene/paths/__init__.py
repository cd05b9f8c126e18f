"""Walks a character along a curve.

In: `obj.footfall.path`, its curve and its stops.
Out: a transform on each frame, keyed on a guide object that the character copies.
"""
