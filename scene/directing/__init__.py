"""Gives characters their journeys: onto a path, by the keyboard, or as a crowd.

In: an operator's arguments. Out: edits to the scene, which end as ordinary keyed journeys.
"""
