"""All that Footfall remembers while Blender runs. None of it is saved, and all can be rebuilt."""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any
from weakref import WeakSet, WeakValueDictionary

if TYPE_CHECKING:  # every folder imports this module, so it can name their types and no more
    from bpy.types import Object

    from .ground.deforming import DeformingGround
    from .live.character import Character
    from .live.scene_state import SceneState
    from .paths.follower import PathFollower
    from .reading.fingerprint import Fingerprint
    from .rig.model import RigModel


class Runtime:
    """Data-blocks are known by their `session_uid`, which outlasts renaming."""

    def __init__(self) -> None:
        # Live characters.
        self.scenes: dict[int, SceneState] = {}
        self.scrubbed: set[Character] = set()  # they show another phase until the frame changes
        self.locked_scenes: set[int] = set()  # their Lock Interface is the user's to turn off again
        self.guide_owners: WeakValueDictionary[int, PathFollower] = WeakValueDictionary()
        self.ground_to_check: set[DeformingGround] = set()  # a timer is due to look at each

        # Edits.
        self.revisions: Counter[int] = Counter()  # how often each data-block has been edited
        # Fingerprints with a driver that reads a property, which a script can set unreported.
        self.polled_fingerprints: WeakSet[Fingerprint] = WeakSet()
        self.missed_edits = False  # the viewport was evaluated while a render had the characters

        # Rigs.
        self.rig_models: OrderedDict[Any, RigModel] = OrderedDict()  # the last used is last
        self.has_legs: dict[tuple[int, int], bool] = {}  # by an armature and its count of bones

        # Baked characters, each with the bake that it plays, or else 0.
        self.baked: dict[int, tuple[Object, int]] = {}
        self.baked_outdated = True

        # The scratch scene.
        self.in_scratch = False  # stepping it fires every handler, and ours must sit that out
        self.flush_due = False  # one has come and gone, and so Blender will rebuild its graph

        # A render from a window, which has a thread of its own.
        self.rendering_scenes: set[int] = set()  # that thread has begun them and not ended them
        self.tasks: SimpleQueue[tuple[Callable[[], None], Future[None]]] = SimpleQueue()
        self.on_task = False  # the main thread is doing one of those for the render
        self.saw_render = False  # at the main thread's last look

        # The interface.
        self.listeners: dict[str, list[Callable[..., None]]] = defaultdict(list)  # by event
        self.registered: dict[str, Any] = {}  # what Blender gave for each thing to be removed

    def forget_scenes(self) -> None:
        """Drop all that points at a data-block, as an undo requires. Measurements outlast that."""
        self.missed_edits = False
        self.scenes.clear()
        self.scrubbed.clear()

    def forget_all(self) -> None:
        """Drop the measurements of rigs too, as when another file is opened."""
        self.forget_scenes()
        self.revisions.clear()
        self.rig_models.clear()


runtime = Runtime()
