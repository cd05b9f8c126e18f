"""Puts a pose on one rig's own bones.

In: a `Pose`, and the `Retarget` that `setup.build_retarget` makes once for a rig.
Out: `Channels`: each bone's rotation, location and scale (`apply.retarget_pose`).
"""
