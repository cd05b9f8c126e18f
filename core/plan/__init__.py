"""When and where each foot lands, for a whole shot.

In: a body, its gait, a shot's placement, a ground probe, settings and cues.
Out: a `Plan` (`shot.plan_shot`), which nothing changes afterwards.
"""
