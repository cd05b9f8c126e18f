"""The whole body's pose, as a pure function of time.

In: a `Plan`, settings and targets, and the times that are wanted.
Out: a `Pose`, which is each segment's rotation in the world (`solve.pose_shot`).

`layers` lists the steps that shape the named tracks of `tracks`. The legs are solved last.
"""
