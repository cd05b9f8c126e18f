"""Footfall's motion, in NumPy alone.

From `Body` onwards everything is in gait units, which make all bodies alike: lengths are in legs
(thigh plus shin) and times in ticks (the square root of leg over gravity, 0.29 s for an adult).
Gravity is then 1 and speed squared is the Froude number. Angles are radians.

Body space has its origin on the floor under the hips, with X forward, Y left and Z up. An axis
of length two that leads an array is left, right.
"""
