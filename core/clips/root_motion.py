"""The path that a root takes under a moving body."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import GAUSSIAN_REACH, gaussian
from ..maths.transforms import compose

# What each mode of root motion adds to an action's name.
SUFFIXES = {
    "OBJECT": "_Footfall",
    "EXACT": "_RootMotion",
    "SMOOTH": "_RootMotionSmooth",
    "IN_PLACE": "_InPlace",
}
SIGMAS = {"LIGHT": 2.0, "MEDIUM": 4.0, "STRONG": 8.0}  # frames of smoothing
MAX_SIGMA = 1000  # frames


@dataclass(frozen=True)
class RootOptions:
    """How much of a body's travel a bake gives to the root, and how smoothly."""

    mode: str = "OBJECT"  # a key of SUFFIXES
    sigma: float | None = None  # frames; None follows the journey, or is Medium with no journey
    start_at_origin: bool = False
    yaw: bool = True  # the root takes the turning
    vertical: bool = False  # the root takes the rise and fall


@dataclass(frozen=True)
class RootPath:
    """A point on the floor and a facing, on every frame."""

    place: Floats  # (T, 3)
    yaw: Floats  # (T,) from +X, unwrapped

    def __getitem__(self, rows: slice) -> "RootPath":
        return RootPath(self.place[rows], self.yaw[rows])

    @property
    def matrices(self) -> Floats:
        return compose(self.place, quat.about_axis(quat.Z, self.yaw))


def smooth_root_path(root_path: RootPath, sigma: float, cuts: tuple[int, ...] = ()) -> RootPath:
    """The root path smoothed with a Gaussian of `sigma` frames.

    `cuts` are the rows that follow a teleport, which nothing is smoothed across.
    """
    shots = [root_path[a:b] for a, b in pairwise((0, *cuts, len(root_path.yaw)))]
    return RootPath(
        np.concatenate([gaussian(shot.place, sigma) for shot in shots]),
        np.concatenate([gaussian(shot.yaw, sigma) for shot in shots]),
    )


def smooth_loop(root_path: RootPath, sigma: float) -> RootPath:
    """A loop's root path smoothed. It is padded with laps of itself, so that it still closes."""
    count, matrices = len(root_path.yaw) - 1, root_path.matrices
    lap, turn = matrices[-1] @ np.linalg.inv(matrices[0]), root_path.yaw[-1] - root_path.yaw[0]
    extra = int(GAUSSIAN_REACH * sigma / count) + 1
    laps = range(-extra, extra + 2)
    places = [(np.linalg.matrix_power(lap, k) @ matrices[:-1])[:, :3, 3] for k in laps]
    long = RootPath(
        np.vstack(places), np.concatenate([root_path.yaw[:-1] + k * turn for k in laps])
    )
    return smooth_root_path(long, sigma)[extra * count : (extra + 1) * count + 1]


def transferred(root_path: RootPath, options: RootOptions) -> RootPath:
    """The part of the path that the options give to the root. The rest holds its first value."""
    place = root_path.place.copy()
    if not options.vertical:
        place[:, 2] = place[0, 2]
    return RootPath(
        place, root_path.yaw if options.yaw else np.full_like(root_path.yaw, root_path.yaw[0])
    )


def measure_travel(
    root_path: RootPath, vertical: bool, cuts: tuple[int, ...] = (), steady: bool = False
) -> tuple[Floats, Floats]:
    """Each frame's speed, in units a frame, and the distance gone. A teleport covers none.

    A `steady` path, such as a loop's, is taken to go in arcs between its frames.
    """
    steps = quat.length(np.diff(root_path.place[:, : 2 + vertical], axis=0))
    if steady:  # an arc is longer than its chord
        steps = steps / np.sinc(np.diff(root_path.yaw) / (2 * np.pi))
    walked = np.ones(len(steps))
    walked[np.array(cuts, int) - 1] = 0
    beside, sides = (np.append(each, 0) + np.append(0, each) for each in (steps * walked, walked))
    return beside / np.maximum(sides, 1), np.append(0, np.cumsum(steps * walked))


def bearing(root_path: RootPath) -> float:
    """The mean direction of travel from the facing, + to the right."""
    x, y, _ = np.diff(root_path.place, axis=0).T
    return -float(
        np.angle(np.sum((x + 1j * y) * np.exp(-0.5j * (root_path.yaw[1:] + root_path.yaw[:-1]))))
    )
