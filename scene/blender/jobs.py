"""Long work that can be watched, and dropped half way with nothing changed."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

Result = TypeVar("Result")
Job = Generator[float, None, Result]  # yields the share that is done; closing it cancels it


def part(job: Job[Result], start: float, end: float) -> Job[Result]:
    """Run a job as the stretch from `start` to `end` of a larger job's progress."""
    with closing(job):
        while True:
            try:
                share = next(job)
            except StopIteration as done:
                return done.value
            yield start + (end - start) * share


def finish(job: Job[Result]) -> Result:
    """Run a job to its end, and return its result."""
    while True:
        try:
            next(job)
        except StopIteration as done:
            return done.value
