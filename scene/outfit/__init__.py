"""What a character is made of: everything that follows its armature and renders.

In: an armature and its scene. Out: those objects, and their `Skin` in the rest pose.
"""
