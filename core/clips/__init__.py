"""Turns motion into clips for games.

In: a `ClipGenerator` and what the user asks for (`requests`), or motion sampled on frames.
Out: `GeneratedClip`s (`clip_set.make_clip_set`), and what a bake or an export needs: root paths,
contacts, reduced keys, a game skeleton and clip info.

Making clips is in gait units. The rest works in world units and frames, unless it says otherwise.
"""
