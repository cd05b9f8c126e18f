"""The parts of benchmark.py. Each is run in a process of its own that has bpy."""

from tooling import extension

extension.isolate()
