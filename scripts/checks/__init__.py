"""Checks that need another program: Blender with a window, or Node.js."""
