"""The path that a root takes under a moving body."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import BELL, gaussian
from ..maths.transforms import compose

SUFFIXES = {
    "OBJECT": "_Footfall",
    "EXACT": "_RootMotion",
    "SMOOTH": "_RootMotionSmooth",
    "IN_PLACE": "_InPlace",
}
SIGMAS = {"LIGHT": 2.0, "MEDIUM": 4.0, "STRONG": 8.0}  # frames
MOST_SIGMA = 1000


@dataclass(frozen=True)
class RootOptions:
    mode: str = "OBJECT"
    sigma: float | None = None  # None follows the journey, or is Medium where there is none
    start_at_origin: bool = False
    yaw: bool = True
    vertical: bool = False


@dataclass(frozen=True)
class Track:
    """A point on the floor and a facing, on every frame."""

    place: Floats  # (T, 3)
    yaw: Floats  # (T,) from +X, unwrapped

    def __getitem__(self, rows: slice) -> "Track":
        return Track(self.place[rows], self.yaw[rows])

    @property
    def matrices(self) -> Floats:
        return compose(self.place, quat.about(quat.Z, self.yaw))


def smooth_track(track: Track, sigma: float, cuts: tuple[int, ...] = ()) -> Track:
    """`cuts` are the rows that follow a teleport, which nothing is smoothed across."""
    shots = [track[a:b] for a, b in pairwise((0, *cuts, len(track.yaw)))]
    return Track(
        np.concatenate([gaussian(shot.place, sigma) for shot in shots]),
        np.concatenate([gaussian(shot.yaw, sigma) for shot in shots]),
    )


def smooth_loop(track: Track, sigma: float) -> Track:
    """A loop is padded with itself, played end to end, so that it still closes."""
    count, matrices = len(track.yaw) - 1, track.matrices
    lap, turn = matrices[-1] @ np.linalg.inv(matrices[0]), track.yaw[-1] - track.yaw[0]
    extra = int(BELL * sigma / count) + 1
    laps = range(-extra, extra + 2)
    places = [(np.linalg.matrix_power(lap, k) @ matrices[:-1])[:, :3, 3] for k in laps]
    long = Track(np.vstack(places), np.concatenate([track.yaw[:-1] + k * turn for k in laps]))
    return smooth_track(long, sigma)[extra * count : (extra + 1) * count + 1]


def transferred(track: Track, options: RootOptions) -> Track:
    """Only what the options give to the root. The rest holds as it is on the first frame."""
    place = track.place.copy()
    if not options.vertical:
        place[:, 2] = place[0, 2]
    return Track(place, track.yaw if options.yaw else np.full_like(track.yaw, track.yaw[0]))


def measure_travel(
    track: Track, vertical: bool, cuts: tuple[int, ...] = (), steady: bool = False
) -> tuple[Floats, Floats]:
    """Each frame's speed, in units a frame, and the distance gone. A teleport covers none."""
    steps = quat.length(np.diff(track.place[:, : 2 + vertical], axis=0))
    if steady:  # so each frame is an arc, which is longer than its chord
        steps = steps / np.sinc(np.diff(track.yaw) / (2 * np.pi))
    walked = np.ones(len(steps))
    walked[np.array(cuts, int) - 1] = 0
    beside, sides = (np.append(each, 0) + np.append(0, each) for each in (steps * walked, walked))
    return beside / np.maximum(sides, 1), np.append(0, np.cumsum(steps * walked))


def bearing(track: Track) -> float:
    """The mean direction of travel from the facing, + to the right."""
    x, y, _ = np.diff(track.place, axis=0).T
    return -float(np.angle(np.sum((x + 1j * y) * np.exp(-0.5j * (track.yaw[1:] + track.yaw[:-1])))))
