"""The Drive operator."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Context, Event, Operator, Scene

from ..core.errors import FootfallError
from ..core.paths import keyboard
from ..scene.blender.stored import stored
from ..scene.blender.timeline import stretch_of
from ..scene.directing.chase_camera import DISTANCE, chase_view
from ..scene.directing.drive import DriveRecording
from ..scene.live import playback, registry
from ..scene.runtime import runtime
from .modal import ModalCleanup, views_of
from .selection import active_character, fail

KEYS = {
    **dict.fromkeys(("W", "UP_ARROW"), keyboard.FORWARD),
    **dict.fromkeys(("S", "DOWN_ARROW"), keyboard.BACK),
    **dict.fromkeys(("A", "LEFT_ARROW"), keyboard.LEFT),
    **dict.fromkeys(("D", "RIGHT_ARROW"), keyboard.RIGHT),
    **dict.fromkeys(("LEFT_SHIFT", "RIGHT_SHIFT"), keyboard.RUN),
    "Q": keyboard.STEP_LEFT,
    "E": keyboard.STEP_RIGHT,
}
KEEPING, CANCELLING = ("RET", "NUMPAD_ENTER", "SPACE"), ("ESC", "RIGHTMOUSE")
ZOOMS = {"WHEELUPMOUSE": 0.9, "WHEELDOWNMOUSE": 1 / 0.9}  # factors on the view's distance
HELP = "W/S: forward, back   A/D: turn   Q/E: sidestep   Shift: run   Enter: keep   Esc: discard"
POLL_SECONDS = 1 / 60  # seconds between looks at the playhead


class FOOTFALL_OT_drive(Operator):
    """Play from this frame, steer the character with the keyboard, and keep the take as keys"""

    bl_idname = "footfall.drive"
    bl_label = "Drive"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Driving needs a window and a character that is live")
        obj = active_character(context)
        return bool(not bpy.app.background and obj and stored(obj).enabled and obj.mode != "EDIT")

    def invoke(self, context: Context, _event: Event) -> set[Any]:
        scene, obj = context.scene, active_character(context)
        if stretch_of(scene) != 1:
            return fail(self, "Time Stretching is on. Make its Old and New equal while you drive.")
        first = scene.frame_preview_start if scene.use_preview_range else scene.frame_start
        self._end = scene.frame_preview_end if scene.use_preview_range else scene.frame_end
        if not first <= scene.frame_current < self._end:
            return fail(self, "There is nothing left to play from here. Go to an earlier frame.")
        playback.refresh(scene, context.evaluated_depsgraph_get())
        try:
            plan_cache = registry.plan_cache_of(obj, scene)
            if scene.frame_current < (start := plan_cache.options.walk_start):
                raise FootfallError(f"holds still before frame {start}. Lower its Start Frame.")
            self._recording = DriveRecording(obj, scene, plan_cache)
        except FootfallError as error:
            return fail(self, error.about(obj.name))
        self._obj, self._scene, self._frame = obj, scene, scene.frame_current
        self._pressed: set[str] = set()
        self._view: Any = None
        self._cleanup = ModalCleanup()
        self._cleanup.before_history(self._recording.discard)
        if stored(obj).drive.follow and (views := views_of(context.window)):
            view = context.region_data or max(views, key=lambda e: e.width * e.height).data
            self._follow_in_view(view, DISTANCE * plan_cache.units.leg)
        self._play(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if self._cleanup.interrupted or (event.type in CANCELLING and event.value == "PRESS"):
            self.cancel(context)
            return {"CANCELLED"}
        frame = self._scene.frame_current
        looped = frame < self._frame or frame >= self._end
        if looped or (event.type in KEEPING and event.value == "PRESS"):
            self._cleanup.close()
            last = self._recording.keep(self._end if looped else frame)
            self._scene.frame_set(self._recording.first)
            name = self._recording.action.name
            self.report({"INFO"}, f'Kept the take in "{name}", to frame {last}')
            return {"FINISHED"}
        self._frame = frame
        if event.type in KEYS and event.value in ("PRESS", "RELEASE"):
            (self._pressed.add if event.value == "PRESS" else self._pressed.discard)(event.type)
        elif event.type == "WINDOW_DEACTIVATE":  # no release will come
            self._pressed.clear()
        elif event.type in ZOOMS and self._view:
            self._view.view_distance *= ZOOMS[event.type]
        self._recording.steer(frame, {KEYS[each] for each in self._pressed})
        return {"PASS_THROUGH" if event.type.startswith("TIMER") else "RUNNING_MODAL"}

    def cancel(self, _context: Context) -> None:
        self._cleanup.close()
        if not self._cleanup.interrupted:
            self._recording.discard()
            self._scene.frame_set(self._recording.first)

    def _play(self, context: Context) -> None:
        """Start playback, the timer and the status text, all of which the cleanup ends."""
        cleanup, screen = self._cleanup, context.screen

        def stop() -> None:
            if screen.is_animation_playing:
                bpy.ops.screen.animation_cancel(restore_frame=False)

        stop()  # the scene may be playing backwards
        bpy.ops.screen.animation_play()
        cleanup.callback(stop)
        cleanup.timer(context, POLL_SECONDS)
        cleanup.status(context, HELP)

    def _follow_in_view(self, view: Any, distance: float) -> None:
        """Have this view follow the character until the cleanup puts it back."""
        self._view, cleanup = view, self._cleanup
        for name in ("view_location", "view_rotation"):
            cleanup.callback(setattr, view, name, getattr(view, name).copy())
        cleanup.set(view, "view_perspective", "PERSP")
        cleanup.set(view, "view_distance", distance)
        cleanup.listen("frame_change_post", self._follow)

    def _follow(self, scene: Scene, _graph: Any) -> None:
        """Move the view after the character, in the frame's own handler so that it never lags."""
        if not (runtime.in_scratch or self._cleanup.interrupted):
            with suppress(FootfallError):  # the panel gives the message
                plan_cache = registry.plan_cache_of(self._obj, self._scene)
                place, turn = chase_view(plan_cache, scene.frame_current_final)
                self._view.view_location, self._view.view_rotation = place, turn
