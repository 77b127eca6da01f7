"""Which words are numbers in the figure, which name its points, and which nothing explains."""

import re
from dataclasses import dataclass

import numpy as np

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError
from flipwise.solver.figures.model import Value
from flipwise.solver.figures.reading.numbers import as_value
from flipwise.solver.figures.vision.doubts import Doubts
from flipwise.solver.figures.vision.ink import OTHER_COLOUR, magnitude
from flipwise.solver.figures.vision.lines import hull_of, is_inside, size_of
from flipwise.solver.figures.vision.marks import Mark
from flipwise.solver.figures.vision.ocr import read_word
from flipwise.solver.figures.vision.trace import Stroke
from flipwise.solver.figures.vision.words import gather_words

_SURE, _GUESS = 0.9, 0.15  # certainties: below the first a reading is in doubt, and then dropped
_SMALLEST = 5  # pixels: a lower word cannot be read, and a smaller mark is a speck
_BESIDE = 2.2  # in its own heights: how far a name may be from its point
_NAME = re.compile(r"[A-Za-z]\d{0,2}'?")
_COULD_BE_NAME = re.compile(r"[0IVXLCDM]\d?'?|1|II")
_UNEXPLAINED = "the ink at {} is neither a line nor a number that can be read, and is left out"


@dataclass(frozen=True, eq=False)
class _Word:
    mark: Mark
    text: str
    certainty: float
    inside: bool
    points: list[int]  # those that it is beside, the nearest first

    @property
    def value(self) -> Value | None:
        """Only a clear reading is believed of the rarer Roman numerals."""
        least = _SURE if re.search("[LCDM]", self.text.upper()) else _GUESS
        dash = self.mark.width > 1.6 * self.mark.height * len(self.text)
        if dash or self.certainty < least or "e" in self.text.lower():
            return None
        return as_value(self.text.replace(",", "."))


def read_numbers(
    marks: list[Mark],
    lines: list[Stroke],
    points: list[complex],
    pixel: float,
    doubts: Doubts,
    deadline: Deadline,
) -> list[tuple[complex, Value]]:
    """The numbers inside the figure, each with its place."""
    hull, size, corners = hull_of(lines), size_of(lines), np.array(points)
    gathered, oddly_spaced = gather_words(marks)
    words, stray = [], 0
    for mark in gathered:
        deadline.check()
        extent, inside = max(mark.height, mark.width), is_inside(hull, mark.centre)
        if extent < max(_SMALLEST * pixel, 0.008 * size):
            continue
        distances = abs(corners - mark.centre)
        beside = [int(i) for i in distances.argsort()[:3] if distances[i] < _BESIDE * extent]
        if mark.height > 0.4 * size or not _SMALLEST * pixel <= mark.height > mark.width / 6:
            if inside or (mark.touches_line and extent > 0.05 * size):
                doubts.add(_UNEXPLAINED, _on_ink(mark))
                stray += len(mark.rows) * inside
        elif inside or beside or mark.touches_line:
            words.append(_Word(mark, *read_word(mark.image()), inside, beside))
    names = _names(words, doubts)
    numbers = []
    for word in (word for word in words if word not in names):
        mark, value = word.mark, word.value
        if not word.inside:
            if mark.touches_line and max(mark.height, mark.width) > 0.05 * size:
                doubts.add(_UNEXPLAINED, _on_ink(mark))
            elif word.text.isdigit() and word.certainty > _SURE:
                doubts.add("the number at {} is outside the figure, and is left out", mark.centre)
        elif value is None:
            doubts.add(_UNEXPLAINED, _on_ink(mark))
            stray += len(mark.rows)
        else:
            numbers.append((mark.centre, value))
            if word.certainty < _SURE or mark.touches_line or re.search("[LCDM,]", word.text):
                doubts.add(
                    f"the number at {{}} is hard to read, and is taken as {value}", mark.centre
                )
            elif mark in oddly_spaced and not re.fullmatch("[IVX]{2,}", word.text):
                doubts.add("the digits at {} could be one number or two", mark.centre)
    if stray > 2 * sum(line.length * line.width for line in lines):
        raise InputError(
            f"no clear figure was found in the picture: its {len(lines)} straight lines "
            "explain little of what it shows"
        )
    return numbers


def _on_ink(mark: Mark) -> complex:
    pixels = mark.columns + 1j * mark.rows
    return complex(pixels[abs(pixels - mark.centre).argmin()])


def _names(words: list[_Word], doubts: Doubts) -> list[_Word]:
    """Where points are lettered, a C, an I or an O beside a point that has no name is its name."""
    sure = [
        word
        for word in words
        if word.points and _NAME.fullmatch(word.text) and word.certainty > 0.5
        if not (word.inside and _COULD_BE_NAME.fullmatch(word.text))
    ]
    if len(sure) < 2:
        return []
    height = np.median([word.mark.height for word in sure])
    colour = np.median([word.mark.colour for word in sure], axis=0)

    def is_alike(word: _Word) -> bool:
        same_ink = magnitude(word.mark.colour - colour) < OTHER_COLOUR
        return bool(same_ink and word.mark.height < 1.35 * height)

    rest = [word for word in words if word not in sure]
    has_numbers = any(w.inside and w.value is not None and not is_alike(w) for w in rest)
    plain = [w for w in rest if w.inside and w.certainty > _SURE and not w.mark.touches_line]
    like_numbers = any(
        is_alike(w) and w.text.isdigit() and not _COULD_BE_NAME.fullmatch(w.text) for w in plain
    )
    names = [word for word in sure if is_alike(word) or not word.inside]
    for word in filter(is_alike, rest):
        if not like_numbers and (word.points or word.mark.touches_line):
            names.append(word)
            if not has_numbers and word.text == "1" and word in plain:
                doubts.add("the 1 at {} is taken as the name of a point", word.mark.centre)
        elif word.points and (_COULD_BE_NAME.fullmatch(word.text) or word.certainty < _SURE):
            taken = {other.points[0] for other in sure}
            rare = word.text in tuple("LCDM")  # as a number
            is_name = rare or (word.text != "1" and not taken.issuperset(word.points))
            names += [word] * (is_name or not word.inside)
            if word.inside and word.text != "1" and not rare:
                meaning = "the name of a point, not a number" if is_name else "a number, not a name"
                doubts.add(f"the sign at {{}} is taken as {meaning}", word.mark.centre)
    return names
