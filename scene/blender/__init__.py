"""Blender's own data and quirks, with no knowledge of walking: keys, arrays, threads and copies."""
