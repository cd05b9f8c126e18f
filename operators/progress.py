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
WORK_SECONDS = 0.25  # seconds of work between redraws
TIMER_SECONDS = 0.01  # seconds between the timer events that resume the work


class JobOperator(Operator):
    """From a script it runs to the end. From the interface, whatever is not quick goes modal."""

    def start(self, context: Context, work: Callable[[Object], Job[Report]]) -> set[Any]:
        """Run `work` on each selected armature, and return the operator's result."""
        self._done = 0
        self._job = self._work_on_each(each_armature(self, context), work)
        manager, self._cleanup = context.window_manager, ModalCleanup()
        manager.progress_begin(0, 100)
        self._cleanup.callback(manager.progress_end)
        self._cleanup.callback(self._job.close)
        watched = self.options.is_invoke and not self.options.is_repeat and context.window
        if self._advance(context, WORK_SECONDS if watched else float("inf")):
            return self._end()
        self._cleanup.timer(context, TIMER_SECONDS)
        self._cleanup.callback(context.workspace.status_text_set, None)
        self._cleanup.before_history(self._job.close)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        """Work on a timer event, stop on Esc, and swallow the rest, since edits would spoil it."""
        if event.type == "ESC" or self._cleanup.interrupted:
            self.report({"WARNING"}, f"{self.bl_label} was cancelled")
            return self._end()
        if event.type == "TIMER" and self._advance(context, WORK_SECONDS):
            return self._end()
        return {"RUNNING_MODAL"}

    def cancel(self, _context: Context) -> None:
        self._end()

    def _work_on_each(
        self, armatures: list[Object], work: Callable[[Object], Job[Report]]
    ) -> Job[None]:
        for index, obj in enumerate(armatures):
            with reporting(self, obj), closing(work(obj)) as job:
                shares = (each / len(armatures) for each in (index, index + 1))
                message, notes = yield from part(job, *shares)
                self._report_done(message, (f'"{obj.name}" {note}' for note in notes))

    def _report_done(self, message: str, warnings: Iterable[str]) -> None:
        self._done += 1
        self.report({"INFO"}, message)
        for warning in warnings:
            self.report({"WARNING"}, warning)

    def _advance(self, context: Context, seconds: float) -> bool:
        """Work for about this many seconds, and return whether the job has finished."""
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
        self._cleanup.close()
        return {"FINISHED" if self._done else "CANCELLED"}
