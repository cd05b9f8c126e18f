"""Works through the inputs, and says how it is going."""

import sys
import traceback
from argparse import Namespace
from contextlib import closing

from ..core.errors import FootfallError
from ..scene.blender.jobs import Job
from ..scene.export.export import ExportResult
from .process_file import process_file
from .quiet import quiet_stdout

FAILED, INTERRUPTED = 1, 130  # exit codes
LOG_STEP = 25  # per cent between lines of progress, when they do not go to a terminal


def run(options: Namespace) -> int:
    """Process every input, and return the exit code.

    The names of the files written go to standard output, and all else to standard error.
    """
    failures, count = 0, len(options.inputs)
    protected = {each.resolve(): "an input" for each in options.inputs}
    for number, (source, target) in enumerate(zip(options.inputs, options.targets, strict=True), 1):
        label = f"[{number}/{count}] {source.name}"
        try:
            with quiet_stdout():
                job = process_file(source, target, options, protected)
                done = _run_with_progress(job, label, options.quiet)
        except KeyboardInterrupt:
            _say(f"{label}: interrupted")
            return INTERRUPTED
        except FootfallError as error:
            failures += 1
            _say(f"error: {error.about(str(source))}")
        except Exception:  # one file's surprise must not cost the rest of the batch
            failures += 1
            _say(f'error: "{source}" met a fault in Footfall or Blender:\n{traceback.format_exc()}')
        else:
            protected |= {each.resolve(): f'made from "{source}"' for each in done.files}
            for note in done.notes:
                _say(f'warning: "{source}" {note}')
            print(*done.files, sep="\n", flush=True)
    if count > 1 and (failures or not options.quiet):
        _say(f"{count - failures} of {count} files done")
    return FAILED if failures else 0


def _run_with_progress(job: Job[ExportResult], label: str, quiet: bool) -> ExportResult:
    """Run the job, with one line that counts up on a terminal, or a line a quarter in a log."""
    step, end = (1, "\r") if sys.stderr.isatty() else (LOG_STEP, "\n")
    shown, done = -1, None
    with closing(job):
        while done is None:
            try:
                percent = min(int(100 * next(job)), 99)
            except StopIteration as stop:
                percent, done, end = 100, stop.value, "\n"
            if percent // step > shown and not quiet:
                shown = percent // step
                _say(f"{label}: {percent}%", end)
    return done


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
