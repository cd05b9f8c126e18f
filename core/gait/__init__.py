"""A way of walking and running, as a value that belongs to no rig.

In: `GaitCurves`, such as `human.HUMAN`, and a `Body`.
Out: a `Gait`, which is those curves made to fit that body (`calibration.calibrate_gait`).
"""
