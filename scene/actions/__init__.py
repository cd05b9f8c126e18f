"""Writes curves into actions, and keeps what it takes to go back.

In: curves as arrays. Out: actions with their metadata, and `obj.footfall_bake`.
"""
