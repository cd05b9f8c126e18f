"""Finds which bone plays which role.

In: a `Skeleton`, the world's up, and `Evidence` from the skin and the constraints.
Out: `Roles` (`search.find_roles`), which `sides.true_sides` then puts on their real sides.
"""
