"""A rig's measurements, the same whatever its units, axes and rest pose.

In: a skeleton with its roles, binding and skin.
Out: a `Body` in gait units (`measure.measure_body`), and the `Units` that convert them.
"""
