"""Edits to a file that can be taken back."""

from contextlib import ExitStack
from typing import Any

from bpy.types import Action, ActionSlot, Object


class Rollback(ExitStack):
    """Edits that are taken back at the end of the `with`, unless `pop_all` keeps them."""

    def set(self, struct: Any, name: str, value: Any) -> None:
        """Set a property, to be put back at the end."""
        self.callback(setattr, struct, name, getattr(struct, name))
        setattr(struct, name, value)

    def assign(self, obj: Object, action: Action | None, slot: ActionSlot | None) -> None:
        """Assign an action and its slot, to be put back at the end."""
        if not obj.animation_data:
            self.callback(obj.animation_data_clear)
        data = obj.animation_data_create()
        self.callback(assign, obj, data.action, data.action_slot)
        assign(obj, action, slot)


def assign(obj: Object, action: Action | None, slot: ActionSlot | None) -> None:
    """Make this action and slot the object's active ones."""
    data = obj.animation_data_create()
    data.action = action
    if action:
        data.action_slot = slot
