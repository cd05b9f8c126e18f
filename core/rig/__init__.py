"""Which bone is which, and which bones to drive.

In: a `Skeleton` and its `Skin`, as plain data in armature space.
Out: `Roles` (from `mapping`), a `Binding` of every bone to a body segment, and a `Rigging`
(from `controls`) that names the bones to write.
"""
