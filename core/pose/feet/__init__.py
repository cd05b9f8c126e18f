"""Where each foot is at any time: rolling through a stance, or on its swing to the next.

In: a stretch of the `Plan`'s footsteps.
Out: `FootGoals` (`goals.find_foot_goals`), which the legs are solved to reach.
"""
