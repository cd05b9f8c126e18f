"""Finds what in a scene is ground, and casts rays at it.

In: the scene's objects, and their edits.
Out: for each character, a `Terrain` of still meshes and a list of moving platforms.
"""
