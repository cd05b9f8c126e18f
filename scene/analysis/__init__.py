"""What panels, the overlay and scripts are told about a character's motion.

In: its caches. Out: stats, footprints and trouble spots, in world space and frames.
"""
