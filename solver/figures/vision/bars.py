"""Words that are nothing but upright bars: 1, 11, I, II and III."""

from typing import NamedTuple

import cv2
import numpy as np

from flipwise.solver.figures.vision.image import Floats

_MOST_SLANT = 0.25


class Bars(NamedTuple):
    """`plain` bars have no serifs. `flag` is near 1 where the top juts out to the left alone."""

    stems: int
    plain: bool
    flag: float


def bars_in(word: Floats) -> Bars | None:
    """None if the middle of the word is anything but bars."""
    height = len(word)
    middle = np.s_[round(0.42 * height) : round(0.78 * height)]
    word = _upright(word, middle)
    profile = np.median(word[middle], axis=0)
    stems = np.flatnonzero(np.diff(profile > 0.4, prepend=False, append=False)).reshape(-1, 2)
    unevenness = abs(word - profile).sum(axis=1) / (profile.sum() + 1e-6)
    if not len(stems) or unevenness[middle].max() > 0.25 or np.diff(stems).max() > 0.45 * height:
        return None
    ends = height // 8
    plain = unevenness[ends : height - ends].max() < 0.25
    plain &= word.sum(axis=1).max() < 1.25 * profile.sum()
    jutting = (word[: middle.start] - profile).clip(0).sum(axis=0)
    left, right = jutting[: stems[0].sum() // 2].sum(), jutting[stems[-1].sum() // 2 :].sum()
    return Bars(len(stems), bool(plain), float((left - right) / (left + right + height**2 / 100)))


def _upright(word: Floats, middle: slice) -> Floats:
    height, width = word.shape
    rows = word[middle]
    centres = rows @ np.arange(width) / (rows.sum(axis=1) + 1e-6)
    slant = np.polyfit(np.arange(len(rows)), centres, 1)[0].clip(-_MOST_SLANT, _MOST_SLANT)
    shear = np.array([[1, -slant, (slant + _MOST_SLANT) * height / 2 + 1], [0, 1, 0]])
    return np.asarray(cv2.warpAffine(word, shear, (width + height // 2 + 2, height)))
