"""Everything that a blend space needs."""

from collections.abc import Iterator

import numpy as np

from .generator import Piece, Studio
from .loops import gait_loops, idle_loop
from .requests import Cycle, Menu
from .transitions import start, stop, turn


def make_cycle(studio: Studio, cycle: Cycle) -> Piece:
    if not (cycle.speed or cycle.turn):
        return idle_loop(studio, cycle.idle_seconds).piece
    return gait_loops(studio, [cycle])[0].piece


def count_clips(menu: Menu) -> int:
    gaits = bool(menu.walk_speed) + bool(menu.run_speed)
    return 1 + gaits * (menu.directions + 2 * menu.starts_and_stops) + 2 * len(set(menu.turns))


def make_clip_set(studio: Studio, menu: Menu) -> Iterator[Piece]:
    idle = idle_loop(studio, menu.idle_seconds)
    yield idle.piece
    directions = (2 * np.pi * np.arange(menu.directions) / menu.directions).tolist()
    for gait, speed in (("Walk", menu.walk_speed), ("Run", menu.run_speed)):
        if speed:
            cycles = [Cycle(speed, each, strides=menu.strides) for each in directions]
            loops = gait_loops(studio, cycles, gait)
            yield from (each.piece for each in loops)
            if menu.starts_and_stops:
                yield start(studio, idle, loops[0], f"{gait}_Start")
                yield stop(studio, idle, loops[0], f"{gait}_Stop")
    for angle in dict.fromkeys(menu.turns):
        yield from (turn(studio, idle, way * angle) for way in (-1, 1))
