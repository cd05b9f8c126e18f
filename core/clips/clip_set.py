"""Makes one cycle, or the whole set of clips that a blend space needs."""

from collections.abc import Iterator

import numpy as np

from .generator import ClipGenerator, GeneratedClip
from .loops import gait_loops, idle_loop
from .requests import ClipSetOptions, Cycle
from .transitions import make_start, make_stop, make_turn


def make_cycle(generator: ClipGenerator, cycle: Cycle) -> GeneratedClip:
    """The looping clip that a cycle asks for, which is an idle if it neither moves nor turns."""
    if not (cycle.speed or cycle.turn):
        return idle_loop(generator, cycle.idle_seconds).clip
    return gait_loops(generator, [cycle])[0].clip


def count_clips(options: ClipSetOptions) -> int:
    """How many clips `make_clip_set` makes with these options."""
    gaits = bool(options.walk_speed) + bool(options.run_speed)
    return (
        1
        + gaits * (options.directions + 2 * options.starts_and_stops)
        + 2 * len(set(options.turns))
    )


def make_clip_set(generator: ClipGenerator, options: ClipSetOptions) -> Iterator[GeneratedClip]:
    """Make the clips that the options ask for, one at a time.

    The idle comes first, then each gait's loops with its start and stop, and then the turns.
    """
    idle = idle_loop(generator, options.idle_seconds)
    yield idle.clip
    directions = (2 * np.pi * np.arange(options.directions) / options.directions).tolist()
    for gait, speed in (("Walk", options.walk_speed), ("Run", options.run_speed)):
        if speed:
            cycles = [Cycle(speed, each, strides=options.strides) for each in directions]
            loops = gait_loops(generator, cycles, gait)
            yield from (each.clip for each in loops)
            if options.starts_and_stops:
                yield make_start(generator, idle, loops[0], f"{gait}_Start")
                yield make_stop(generator, idle, loops[0], f"{gait}_Stop")
    for angle in dict.fromkeys(options.turns):
        yield from (make_turn(generator, idle, way * angle) for way in (-1, 1))
