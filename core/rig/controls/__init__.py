"""Decides which bones to drive so that a rig, with its constraints, takes the pose.

In: a `Skeleton`, its `Roles`, its `Binding` and its `Constraints`.
Out: a `Rigging`, by Rigify's names (`rigify`), by tracing constraints (`tracing`) or from the role
bones themselves (`rigging.drive_bones`). `evaluator` works out where the bones then go.
"""
