"""Typed lines: words such as `ABC CDEF AIF`, or a row of labels for each line."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.figures.groups import Groups
from flipwise.solver.figures.lines import check_line_count, merge_overlaps
from flipwise.solver.figures.model import MAX_VERTICES, Doubt, Figure, Name

MAX_CHARACTERS = 500_000

Row = tuple[int, list[str]]  # its number in the file, and its words

_SEPARATORS = re.compile(r"[\s,;|\"\u201c\u201d()\[\]]+")
_LABEL = re.compile(r"\w[\w.'\u2019\u2032]*")
_LETTER = re.compile(r"[^\W\d_]_?\d*['\u2019\u2032]*|\S")  # with its index and primes
_DASHED = re.compile(r"(?<=[\w'])[-\u2013](?=\w)")
_MERGES_NAMED = 5
_FORMS = (
    "A figure is a picture, JSON, SVG, CSV rows of x1,y1,x2,y2, or typed lines such as ABC CDEF AIF"
)


def _words(text: str) -> list[str]:
    return [
        word for part in _SEPARATORS.split(normalize("NFC", text)) if (word := part.rstrip("."))
    ]


def _letters(word: str) -> list[str]:
    return _DASHED.split(word) if _DASHED.search(word) else _LETTER.findall(word)


def split_labels(text: str) -> list[str]:
    """The labels of one line, from `ABC` or `A1 B2 C3`."""
    words = _words(text)
    return _letters(words[0]) if len(words) == 1 else words


def read_typed(rows: list[tuple[int, str]], deadline: Deadline) -> Figure:
    check_line_count(len(rows))
    if sum(len(text) for _, text in rows) > MAX_CHARACTERS:
        raise InputError(f"typed lines are limited to {MAX_CHARACTERS:,} characters")
    worded = [(number, words) for number, text in rows if (words := _words(text))]
    titles = _count_titles(worded)
    warnings = [
        Doubt(f"row {number}, {quote(' '.join(words))}, is taken as a title")
        for number, words in worded[:titles]
    ]
    worded = worded[titles:]
    if _one_line_a_row(worded):
        lines = [(f"row {number}", split_labels(" ".join(words))) for number, words in worded]
    else:
        check_line_count(sum(len(words) for _, words in worded))
        lines = [
            (f"row {number}, {quote(word)}", _letters(word))
            for number, words in worded
            for word in words
        ]
    for where, labels in lines:
        for label in labels:
            if not _LABEL.fullmatch(label):
                raise InputError(f"{where}: {quote(label)} is not a label. {_FORMS}")
    figure = figure_from_labels(lines, warnings, deadline)
    _check_is_figure(figure, [word for _, words in worded for word in words])
    return figure


def _check_is_figure(figure: Figure, words: list[str]) -> None:
    """Any text spells lines. Those of a figure enclose something, and most points are meetings."""
    parts, encloses = Groups(len(figure.names)), False
    for line in figure.lines:
        for vertex in line[1:]:
            encloses |= not parts.join(line[0], vertex)
    through = Counter(vertex for line in figure.lines for vertex in line)
    loose = sum(count == 1 for count in through.values())
    if encloses and 2 * loose <= len(through):
        return
    problem = (
        f"{loose} of the {len(through)} points are on one line only"
        if encloses
        else "the lines enclose nothing"
    )
    prose = re.compile("[A-Z][a-z]{2}" if encloses else "[a-z]{3}|[A-Z][a-z]")
    if word := next(filter(prose.search, words), None):
        raise InputError(
            f"this is no figure: it has words such as {quote(word)}, and read as typed lines, "
            f"{problem}. {_FORMS}"
        )
    figure.warnings.append(Doubt(f"the text is read as typed lines, but {problem}"))


def _count_titles(rows: list[Row]) -> int:
    """Leading rows with ordinary words, where the rows after them have none."""

    def prose(row: Row) -> bool:
        return any(re.search(r"[a-z]{3}|:$", word) for word in row[1])

    leading = next((i for i, row in enumerate(rows) if not prose(row)), 0)
    below = {word for _, words in rows[leading:] for word in words}
    # A row that meets two others could be a line through a point with a long name.
    meets = any(len(below.intersection(words)) > 1 for _, words in rows[:leading])
    return 0 if meets or any(map(prose, rows[leading:])) else leading


def _one_line_a_row(rows: list[Row]) -> bool:
    """Labels come again in other rows, as lines meet; words that spell whole lines do not."""
    rows_with = Counter(word for _, words in rows for word in set(words))
    if all(len(word) < 9 and len(_letters(word)) == 1 for word in rows_with):
        return True
    linked = sum(len(words) > 1 and any(rows_with[w] > 1 for w in words) for _, words in rows)
    return len(rows) > 2 and 3 * linked > 2 * len(rows)


def figure_from_labels(
    rows: Sequence[tuple[str, Sequence[Name]]], warnings: list[Doubt], deadline: Deadline
) -> Figure:
    """Each row is where a line was given, and its labels."""
    if not rows:
        raise InputError("the figure has no lines")
    check_line_count(len(rows))
    names: dict[str, Name] = {}
    for where, labels in rows:
        deadline.check()
        for label, times in Counter(map(str, labels)).items():
            if times > 1:
                raise InputError(f"{where}: the line passes through {quote(label)} twice")
        if len(labels) < 2:
            raise InputError(f"{where}: a line needs at least two points")
        names |= {str(label): label for label in labels}
    if len(names) > MAX_VERTICES:
        raise InputError(f"the figure has more than the limit of {MAX_VERTICES:,} labels")
    order = sorted(names, key=lambda name: (len(name), name))
    index = {name: position for position, name in enumerate(order)}
    merged = merge_overlaps([[index[str(v)] for v in labels] for _, labels in rows], deadline)
    for _, sources in [line for line in merged if len(line[1]) > 1][:_MERGES_NAMED]:
        places = " and ".join(f"({rows[source][0]})" for source in sorted(sources)[:_MERGES_NAMED])
        warnings.append(Doubt(f"{places} share two points, and are taken as one straight line"))
    lines = [line for line, _ in merged]
    return Figure([names[name] for name in order], lines, warnings=warnings)
