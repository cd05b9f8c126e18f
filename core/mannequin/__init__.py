"""A skinned figure, built from a few measurements.

In: `Proportions`.
Out: a `Figure` of bones and weighted meshes (`figure.build_figure`).
"""
