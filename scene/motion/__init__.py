"""One character's plans and poses, each made when it is first asked for.

In: a `RigModel`, the ground, and the character's samples, sliders, cues and targets.
Out: bone channels at any frame (`pose_cache.PoseCache`).
"""
