"""A drawing as TikZ: a picture to `\\input`, or a LaTeX document around that picture.

The text takes the document's font. The output compiles under pdfLaTeX whatever the names in it.
"""

import unicodedata
from collections.abc import Iterator

from flipwise.solver.common.errors import quote
from flipwise.solver.drawing.shapes import (
    BASELINE,
    XY,
    Disc,
    Drawing,
    Image,
    Path,
    Text,
    Written,
    decimal,
    printable,
)
from flipwise.solver.drawing.themes import Role, Theme

_UNIT = 0.75  # points to a pixel
_LONGEST = 4_000  # pixels; a larger drawing is scaled down, since TeX's lengths are bounded
_MOST_LINES = 20_000  # about what pdfLaTeX has memory for
_RUNS_IN_A_PATH = 20  # TikZ takes quadratic time over one path

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                    "`'^~=u.\"rHvc", strict=True))  # fmt: skip
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_LETTERS = {
    **{letter: rf"\{letter}" for letter in "#$%&_{}"},
    **{letter: f"${letter}$" for letter in "<>|"},
    **{letter: f"{{{letter}}}" for letter in "-`',"},  # no ligatures
    **{letter: letter for letter in "ßøØłŁæÆœŒ"},
    **{
        letter: rf"$\{name}$"
        for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True)
    },
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    '"': "''",
    "\u2212": "$-$",
    "\u2026": r"\dots{}",
}


def write_tikz(drawing: Drawing, theme: Theme) -> Written:
    picture = _Picture(drawing, theme)
    body = list(picture.commands())
    colours = (rf"\definecolor{{c{code}}}{{HTML}}{{{code}}}" for code in sorted(picture.colours))
    unit = f"{picture.unit:.6f}pt"
    rows = [
        f"% {printable(drawing.title)}",
        r"% Needs \usepackage{tikz}. A picture that is wider than the line shrinks to fit.",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tikzpicture}}[x={unit},y=-{unit},line join=round,inner sep=0pt]",
        r"\providecommand\flipwiseletter[1]{\ifdefined\Umathchar#1\else?\fi}",
        *colours,
        rf"\useasboundingbox (0,0) rectangle {picture.place((drawing.width, drawing.height))};",
        *body,
        r"\end{tikzpicture}}%",
    ]
    return Written("".join(f"{row}\n" for row in rows).encode(), tuple(picture.warnings()))


def write_latex(drawing: Drawing, theme: Theme) -> Written:
    picture = write_tikz(drawing, theme)
    opening = b"\\documentclass{standalone}\n\\usepackage{tikz}\n\\begin{document}\n"
    opening += b"\\setlength\\linewidth{\\maxdimen}%\n"  # the page grows to the picture
    return Written(opening + picture.content + b"\\end{document}\n", picture.warnings)


class _Picture:
    def __init__(self, drawing: Drawing, theme: Theme) -> None:
        self._drawing, self._theme = drawing, theme
        self._shrink = min(1.0, _LONGEST / max(drawing.width, drawing.height))
        self.unit = _UNIT * self._shrink
        self.colours: set[str] = set()
        self._foreign: set[str] = set()
        self._lines, self._has_image = 0, False

    def commands(self) -> Iterator[str]:
        for origin, mark in self._drawing.marks():
            match mark:
                case Path():
                    yield from self._path(mark, origin)
                case Disc(centre, radius):
                    circle = f"circle[radius={self._length(radius)}]"
                    yield rf"\path[{self._paint(mark)}] {self.place(centre, origin)} {circle};"
                case Text():
                    yield self._text(mark, origin)
                case Image():
                    self._has_image = True

    def warnings(self) -> Iterator[str]:
        if self._foreign:
            yield (
                f"pdfLaTeX will set {quote(''.join(sorted(self._foreign)))} as '?'; "
                "use LuaLaTeX or XeLaTeX with a font that has these letters"
            )
        if self._has_image:
            yield "TikZ cannot hold the picture under the lines; SVG, PDF and PNG show it"
        if self._lines > _MOST_LINES:
            yield f"{self._lines:,} lines may be too many for pdfLaTeX; use LuaLaTeX, or the PDF"

    def place(self, point: XY, origin: XY = (0, 0)) -> str:
        """TikZ reads each coordinate as a length, so even those must be within TeX's bounds."""
        x, y = point[0] + origin[0], point[1] + origin[1]
        if self._shrink < 1:
            return f"({x * self.unit:.4f}pt,{-y * self.unit:.4f}pt)"
        return f"({decimal(x)},{decimal(y)})"

    def _length(self, pixels: float) -> str:
        return f"{pixels * self.unit:.3f}pt"

    def _colour(self, role: Role) -> str:
        code = role.ink(self._theme).colour.removeprefix("#").upper()
        self.colours.add(code)
        return f"c{code}"

    def _paint(self, mark: Path | Disc) -> str:
        options = []
        if mark.fill:
            options.append(f"fill={self._colour(mark.fill)}")
            if (opacity := mark.fill.ink(self._theme).opacity) < 1:
                options.append(f"fill opacity={opacity}")
        if mark.stroke:
            ink = mark.stroke.ink(self._theme)
            width = mark.width * ink.weight
            options += [f"draw={self._colour(mark.stroke)}", f"line width={self._length(width)}"]
            if ink.dashes:
                on, off = (self._length(dash * width) for dash in ink.dashes)
                options.append(f"dash pattern=on {on} off {off}")
        return ",".join(options)

    def _path(self, path: Path, origin: XY) -> Iterator[str]:
        paint, ending = self._paint(path), ["cycle"] * path.closed
        runs = [" -- ".join([self.place(p, origin) for p in run] + ending) for run in path.runs]
        self._lines += len(runs)
        for first in range(0, len(runs), _RUNS_IN_A_PATH):
            yield rf"\path[{paint}] {' '.join(runs[first : first + _RUNS_IN_A_PATH])};"

    def _text(self, text: Text, origin: XY) -> str:
        options = (
            f"anchor={_ANCHORS[text.anchor]},text={self._colour(text.role)},"
            rf"scale={text.size * self.unit / 10:.3f},font=\fontsize{{10}}{{12}}\selectfont"
        ) + r"\bfseries" * text.bold
        at = self.place((text.at[0], text.at[1] + BASELINE * text.size), origin)
        words = "".join(map(self._letter, unicodedata.normalize("NFC", text.words)))
        return rf"\node[{options}] at {at} {{{words}}};"

    def _letter(self, letter: str) -> str:
        if letter in _LETTERS or letter.isascii():
            return _LETTERS.get(letter, letter)
        base, *accents = list(unicodedata.normalize("NFD", letter))
        if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
            return rf"\{_ACCENTS[accents[0]]}{{{base}}}"
        self._foreign.add(letter)
        return rf"\flipwiseletter{{{letter}}}"
