"""Measures of a skinned sole, (frames, vertices, 3) in metres, and of smoothness."""

import numpy as np
from terrains import gaps, level

TOUCHING, RUBBING = 0.003, 0.0005  # metres above the ground, for slide and for scuff
ARRIVING = 2  # frames at 60 a second, at each end of a contact
MAX_SLIDE = 0.001  # metres, as are the next, for a leg of 0.85 m
MAX_SCUFF, MAX_UNEVEN_SCUFF = 0.005, 0.01


def assert_no_slip(soles, height=level, max_slide=MAX_SLIDE, max_scuff=None):
    """Bound both the slide and the scuff of each sole, on ground of this height."""
    max_scuff = max_scuff or (MAX_SCUFF if height is level else MAX_UNEVEN_SCUFF)
    for sole in soles:
        above = gaps(sole, height)
        slide, scuff = _slide(sole, above), _scuff(sole, above)
        assert slide < max_slide, f"a sole slides {1000 * slide:.2f} mm"
        assert scuff < max_scuff, f"a sole scuffs {1000 * scuff:.2f} mm"


def _slide(sole, above):
    """The most that a sole travels in one contact, leaving out its landing and its lift."""
    return max(moves[ARRIVING:-ARRIVING].sum() for moves in _contacts(sole, above < TOUCHING))


def _scuff(sole, above):
    """The most that a sole travels in one contact, from its first frame to its last."""
    return max(moves.sum() for moves in _contacts(sole, above < RUBBING))


def _contacts(sole, touching):
    """For each contact, how far the stillest touching vertex moves from each frame to the next."""
    held = touching[1:] & touching[:-1]
    moved = np.where(held, np.linalg.norm(np.diff(sole[..., :2], axis=0), axis=2), np.inf).min(1)
    down = np.flatnonzero(held.any(1))
    assert len(down), "the foot never touches the ground"
    return np.split(moved[down], np.flatnonzero(np.diff(down) > 1) + 1)


def steps(sole):
    down = sole[..., 2].min(1) < TOUCHING
    return int(np.sum(down[1:] & ~down[:-1]))


def peak_acceleration(track, fps=60):
    return (
        np.linalg.norm(np.diff(track, 2, axis=0).reshape(len(track) - 2, -1), axis=1).max() * fps**2
    )
