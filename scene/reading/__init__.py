"""Reads the scene as plain data, and tells when it has been edited.

In: objects, with their keys, settings, bones and meshes.
Out: `Samples` of transforms and sliders, skeletons, surfaces, and fingerprints that show an edit.
"""
