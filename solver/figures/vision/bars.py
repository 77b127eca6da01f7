"""Words that are nothing but upright bars: 1, 11, I, II and III."""

from typing import NamedTuple

import cv2
import numpy as np

from flipwise.solver.figures.vision.image import Floats

_MOST_SLANT = 0.25


class Bars(NamedTuple):
    """`plain` bars have no serifs. `lopsided` is near 0 for I, and greater for 1."""

    stems: int
    plain: bool
    lopsided: float


def bars_in(word: Floats) -> Bars | None:
    """None if the middle of the word is anything but bars."""
    height = len(word)
    middle = np.s_[round(0.42 * height) : round(0.78 * height)]
    word = _upright(word)
    profile = np.median(word[middle], axis=0)
    stems = np.flatnonzero(np.diff(profile > 0.4, prepend=False, append=False)).reshape(-1, 2)
    unevenness = abs(word - profile).sum(axis=1) / (profile.sum() + 1e-6)
    if not len(stems) or unevenness[middle].mean() > 0.25:
        return None
    widths = np.diff(stems)
    if widths.max() > min(0.45 * height, 1.5 * widths.min() + 1):  # two have run together
        return None
    ends = height // 8
    plain = unevenness[ends : height - ends].max() < 0.25
    plain &= word.sum(axis=1).max() < 1.25 * profile.sum()
    return Bars(len(stems), bool(plain), _lopsided(word))


def _lopsided(word: Floats) -> float:
    """The share of the ink that a half turn moves, which no slant changes."""
    word = cv2.GaussianBlur(np.pad(word, 4), (0, 0), 0.04 * len(word))
    moments = cv2.moments(word)
    centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    turned = cv2.warpAffine(word, cv2.getRotationMatrix2D(centre, 180, 1), word.shape[::-1])
    return float(abs(word - turned).sum() / (2 * word.sum()))


def _upright(word: Floats) -> Floats:
    """The word, sheared so that its ink gathers in the fewest columns."""
    height, width = word.shape

    def sheared(slant: float) -> Floats:
        shear = np.array([[1, -slant, (slant + _MOST_SLANT) * height / 2 + 1], [0, 1, 0]])
        return np.asarray(cv2.warpAffine(word, shear, (width + height // 2 + 2, height)))

    views = map(sheared, np.linspace(-_MOST_SLANT, _MOST_SLANT, 21))
    return max(views, key=lambda view: float(np.square(view.sum(axis=0)).sum()))
