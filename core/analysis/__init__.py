"""Figures and warnings about the motion, for panels and scripts.

In: a `Plan`, and for some of them a `Pose`. Out: `Stats` and `Trouble`.
"""
