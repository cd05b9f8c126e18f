"""Keeps every live character posed while the scene is played and edited.

In: Blender's frame changes and updates (`playback`).
Out: stale caches dropped, and the pose written to the bones.
"""
