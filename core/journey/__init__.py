"""Where the character goes, and what the animator has asked for on the way.

In: a `Placement`, which is the object's transform on each frame.
Out: a `Journey`, smooth and on the planning grid (`trace.trace_journey`).
"""
