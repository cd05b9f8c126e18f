"""Runs long work on the selected characters, with progress and Esc to cancel."""

from collections.abc import Callable, Iterable
from contextlib import closing
from time import perf_counter
from typing import Any

from bpy.types import Context, Event, Object, Operator

from ..scene.blender.jobs import Job, part
from .modal import ModalCleanup
from .selection import each_armature, reporting

Report = tuple[str, list[str]]  # what was done, and warnings that follow the character's name
AT_A_TIME = 0.25  # seconds of work between redraws


class Stepped(Operator):
    """From a script it runs to the end. From the interface, whatever is not quick goes modal."""

    def start(self, context: Context, work: Callable[[Object], Job[Report]]) -> set[Any]:
        self._done = 0
        self._job = self._each(each_armature(self, context), work)
        manager, self._lent = context.window_manager, ModalCleanup()
        manager.progress_begin(0, 100)
        self._lent.callback(manager.progress_end)
        self._lent.callback(self._job.close)
        watched = self.options.is_invoke and not self.options.is_repeat and context.window
        if self._advance(context, AT_A_TIME if watched else float("inf")):
            return self._end()
        self._lent.timer(context, 0.01)
        self._lent.callback(context.workspace.status_text_set, None)
        self._lent.before_history(self._job.close)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        """Every other event is swallowed, since an edit now would pull the scene from under it."""
        if event.type == "ESC" or self._lent.interrupted:
            self.report({"WARNING"}, f"{self.bl_label} was cancelled")
            return self._end()
        if event.type == "TIMER" and self._advance(context, AT_A_TIME):
            return self._end()
        return {"RUNNING_MODAL"}

    def cancel(self, _context: Context) -> None:
        self._end()

    def _each(self, armatures: list[Object], work: Callable[[Object], Job[Report]]) -> Job[None]:
        for index, obj in enumerate(armatures):
            with reporting(self, obj), closing(work(obj)) as job:
                shares = (each / len(armatures) for each in (index, index + 1))
                message, notes = yield from part(job, *shares)
                self._tell(message, (f'"{obj.name}" {note}' for note in notes))

    def _tell(self, message: str, warnings: Iterable[str]) -> None:
        self._done += 1
        self.report({"INFO"}, message)
        for warning in warnings:
            self.report({"WARNING"}, warning)

    def _advance(self, context: Context, seconds: float) -> bool:
        """Whether it has finished."""
        until = perf_counter() + seconds
        try:
            for share in self._job:
                context.window_manager.progress_update(100 * share)
                if perf_counter() > until:
                    text = f"{self.bl_label}: {share:.0%}. Esc cancels"
                    context.workspace.status_text_set(text)
                    return False
        except BaseException:
            self._end()
            raise
        return True

    def _end(self) -> set[Any]:
        self._lent.close()
        return {"FINISHED" if self._done else "CANCELLED"}
