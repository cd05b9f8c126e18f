"""Footfall: humanoid locomotion with planted feet and no clips.

Blender is imported only on registration, so that `core` can be used without it.
"""

from importlib import import_module

_PARTS = (
    ".properties",
    ".properties.baking",
    ".operators",
    ".panels",
    ".command",
    ".scene.handlers",
)


def register() -> None:
    for part in _PARTS:
        import_module(part, __name__).register()


def unregister() -> None:
    for part in reversed(_PARTS):
        import_module(part, __name__).unregister()
