"""Adds handlers to Blender's events, and takes them off again."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.app.handlers import persistent


def attach(handlers: Mapping[str, Any]) -> None:
    for event, handler in handlers.items():
        getattr(bpy.app.handlers, event).append(persistent(handler))


def detach(handlers: Mapping[str, Any]) -> None:
    for event, handler in handlers.items():
        getattr(bpy.app.handlers, event).remove(handler)
