"""Measures the memory that the caches hold."""

import gc
import resource
import tracemalloc
from collections.abc import Callable
from functools import partial

from benchmarks.bench import crowd_of, live, main, module, ops, play, row


def in_all() -> None:
    """Measure a crowd by the size of the process, so that Blender's own allocations count."""
    crowd = crowd_of(150, 1000)
    for each in crowd:
        each.footfall.enabled = False
    play(1, 2)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    for each in crowd:
        each.footfall.enabled = True
    play(1, 1000)
    after = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row(
        "Memory, 150 over 1,000 frames", f"{after - before:.0f} MB", f"Blender, {before:.0f} MB", ""
    )


def most_used(work: Callable[[], object]) -> float:
    """Give the peak of what Python and NumPy allocate during the work, in megabytes."""
    gc.collect()
    tracemalloc.start()
    work()
    maximum = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return maximum


def played(count: int, frames: int) -> float:
    crowd_of(count, frames)
    module("scene.runtime").runtime.forget_scenes()
    return most_used(partial(play, 1, frames))


def baked(frames: int) -> float:
    live(frames)
    return most_used(ops.footfall.bake)


def scaling() -> None:
    for work, many, baseline, few in (
        ("100 over 250 frames", played(100, 250), "10", played(10, 250)),
        ("10 over 2,500 frames", played(10, 2500), "250", played(10, 250)),
        ("a bake of 10,000 frames", baked(10_000), "1,000", baked(1000)),
    ):
        row(f"Memory, {work}", f"{many:.0f} MB", f"{baseline}, {few:.0f} MB", f"{many / few:.2g}")


if __name__ == "__main__":
    main(in_all, scaling)
