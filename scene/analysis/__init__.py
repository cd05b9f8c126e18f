"""What panels, the overlay and scripts are told about a character's motion.

In: the character's `PlanCache`.
Out: stats, footprints and trouble spots, in world space and frames.
"""
