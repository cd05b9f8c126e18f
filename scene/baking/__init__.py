"""Makes actions that play without Footfall.

In: a live character or an existing action, and `BakeOptions`.
Out: a new action for each root motion mode, played and listed (`writing.BakeResult`).
"""
