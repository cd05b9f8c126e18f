"""Scenes for the demo and the manual. Each module needs bpy, and takes a folder to write to."""

from tooling import extension

extension.isolate()
