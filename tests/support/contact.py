"""Measures of a skinned sole, (frames, vertices, 3) in metres, and of smoothness."""

import numpy as np

TOUCHING = 0.003
ARRIVING = 2  # frames at 60 a second, at each end of a contact


def slide(sole, gaps=None):
    """The most that the stillest touching vertex travels in any one contact."""
    touching = (sole[..., 2] if gaps is None else gaps) < TOUCHING
    held = touching[1:] & touching[:-1]
    moved = np.where(held, np.linalg.norm(np.diff(sole[..., :2], axis=0), axis=2), np.inf).min(1)
    down = np.flatnonzero(held.any(1))
    assert len(down), "the foot never touches the ground"
    contacts = np.split(down, np.flatnonzero(np.diff(down) > 1) + 1)
    return max(moved[contact[ARRIVING:-ARRIVING]].sum() for contact in contacts)


def steps(sole):
    down = sole[..., 2].min(1) < TOUCHING
    return int(np.sum(down[1:] & ~down[:-1]))


def peak_acceleration(track, fps=60):
    return (
        np.linalg.norm(np.diff(track, 2, axis=0).reshape(len(track) - 2, -1), axis=1).max() * fps**2
    )
