"""Makes an armature ready to be posed, and writes poses to its bones.

In: an armature and its outfit.
Out: its roles (`setup.set_up`), a `RigModel` (`model_cache.model_of`) and a `PoseWriter`.
"""
