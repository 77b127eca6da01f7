"""Drawings as the pages of a PDF, and as PNG by rendering that page. PDFium does both.

The text is set in Open Sans, of which the file embeds the letters that it uses.
"""

import ctypes
import io
import math
import unicodedata
from collections.abc import Iterable
from contextlib import closing

import png
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from ttf_opensans import OPENSANS_BOLD, OPENSANS_REGULAR

from flipwise.solver.common.errors import quote
from flipwise.solver.drawing.shapes import (
    BASELINE,
    POINTS_PER_PIXEL,
    Disc,
    Drawing,
    Image,
    Mark,
    Path,
    Text,
    Written,
)
from flipwise.solver.drawing.themes import Ink, Theme

_LONGEST_PAGE = 14_400  # points; readers refuse more
_PNG_ZOOM, _MOST_PIXELS = 2, 32_000_000
_ARC = 4 * (math.sqrt(2) - 1) / 3  # the handle of a Bezier curve that draws a quarter circle
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def write_pdf(drawing: Drawing, theme: Theme) -> Written:
    return write_pages([drawing], theme)


def write_pages(pages: Iterable[Drawing], theme: Theme) -> Written:
    content = io.BytesIO()
    with closing(_Document(theme)) as document:
        for page in pages:
            document.add_page(page)
        document.pdf.save(content, flags=raw.FPDF_SUBSET_NEW_FONTS)
        return Written(content.getvalue(), document.warnings())


def write_png(drawing: Drawing, theme: Theme) -> Written:
    written, content = write_pdf(drawing, theme), io.BytesIO()
    zoom = min(_PNG_ZOOM, math.sqrt(_MOST_PIXELS / (drawing.width * drawing.height)))
    with closing(pdfium.PdfDocument(written.content)) as document:
        page = document[0]
        scale = math.floor(zoom * drawing.width) / page.get_width() * (1 - 1e-6)
        pixels = page.render(scale, rev_byteorder=True, grayscale=theme is Theme.PRINT).to_numpy()
        height, width = pixels.shape[:2]
        writer = png.Writer(width, height, greyscale=theme is Theme.PRINT)
        writer.write_packed(content, (row.tobytes() for row in pixels))
    return Written(content.getvalue(), written.warnings)


class _Font:
    def __init__(self, pdf: pdfium.PdfDocument, bold: bool) -> None:
        data = (OPENSANS_BOLD if bold else OPENSANS_REGULAR).path.read_bytes()
        buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        self.raw = raw.FPDFText_LoadFont(pdf, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True)
        self._placeholder = self._glyph("\uffff")

    def has(self, letter: str) -> bool:
        """PDFium gives the font's placeholder for a letter that it lacks."""
        return self._glyph(letter) != self._placeholder

    def width(self, letter: str) -> float:
        """In text sizes."""
        width = ctypes.c_float()
        raw.FPDFFont_GetGlyphWidth(self.raw, ord(letter), 1, width)
        return width.value

    def _glyph(self, letter: str) -> tuple[float, int]:
        outline = raw.FPDFFont_GetGlyphPath(self.raw, ord(letter), 1)
        return self.width(letter), raw.FPDFGlyphPath_CountGlyphSegments(outline)


class _Document:
    def __init__(self, theme: Theme) -> None:
        self.pdf = pdfium.PdfDocument.new()
        self._theme = theme
        self._fonts: dict[bool, _Font] = {}
        self._missing: set[str] = set()

    def close(self) -> None:
        for font in self._fonts.values():
            raw.FPDFFont_Close(font.raw)
        self.pdf.close()

    def warnings(self) -> tuple[str, ...]:
        letters = quote("".join(sorted(self._missing)))
        lost = f"the font of PDF and PNG lacks {letters}, drawn as '?'; SVG keeps every letter"
        return (lost,) if self._missing else ()

    def add_page(self, drawing: Drawing) -> None:
        scale = min(POINTS_PER_PIXEL, _LONGEST_PAGE / max(drawing.width, drawing.height))
        page = self.pdf.new_page(scale * drawing.width, scale * drawing.height)
        for (x, y), mark in drawing.marks():
            made = self._object(mark)
            turned = (scale, 0, 0, -scale, scale * x, scale * (drawing.height - y))
            raw.FPDFPageObj_Transform(made, *turned)
            raw.FPDFPage_InsertObject(page, made)
        page.gen_content()
        page.close()

    def _object(self, mark: Mark) -> object:
        """A page object in the drawing's own coordinates."""
        match mark:
            case Path():
                return self._painted(_outline(mark), mark)
            case Disc():
                return self._painted(_circle(mark), mark)
            case Text():
                return self._text(mark)
            case Image(jpeg, width, height):
                image = pdfium.PdfImage.new(self.pdf)
                image.load_jpeg(io.BytesIO(jpeg), inline=True)
                image.set_matrix(pdfium.PdfMatrix(width, 0, 0, -height, 0, height))
                image._detach_finalizer()  # the page will own it
                return image.raw

    def _painted(self, path: object, mark: Path | Disc) -> object:
        if mark.fill:
            raw.FPDFPageObj_SetFillColor(path, *_rgba(mark.fill.ink(self._theme)))
        if mark.stroke:
            ink = mark.stroke.ink(self._theme)
            width = mark.width * ink.weight
            dashes = (ctypes.c_float * len(ink.dashes))(*(dash * width for dash in ink.dashes))
            raw.FPDFPageObj_SetStrokeColor(path, *_rgba(ink))
            raw.FPDFPageObj_SetStrokeWidth(path, width)
            raw.FPDFPageObj_SetDashArray(path, dashes, len(dashes), 0)
            raw.FPDFPageObj_SetLineJoin(path, raw.FPDF_LINEJOIN_ROUND)
        fill = raw.FPDF_FILLMODE_WINDING if mark.fill else raw.FPDF_FILLMODE_NONE
        raw.FPDFPath_SetDrawMode(path, fill, mark.stroke is not None)
        return path

    def _text(self, text: Text) -> object:
        if text.bold not in self._fonts:
            self._fonts[text.bold] = _Font(self.pdf, text.bold)
        font, words = self._fonts[text.bold], unicodedata.normalize("NFC", text.words) or " "
        missing = {letter for letter in set(words) if not font.has(letter)}
        self._missing |= missing
        words = "".join("?" if letter in missing else letter for letter in words)
        made = raw.FPDFPageObj_CreateTextObj(self.pdf, font.raw, text.size)
        raw.FPDFText_SetText(made, (ctypes.c_ushort * (len(words) + 1))(*map(ord, words)))
        raw.FPDFPageObj_SetFillColor(made, *_rgba(text.role.ink(self._theme)))
        x = text.at[0] - _ANCHORS[text.anchor] * text.size * sum(map(font.width, words))
        raw.FPDFPageObj_Transform(made, 1, 0, 0, -1, x, text.at[1] + BASELINE * text.size)
        return made


def _rgba(ink: Ink) -> tuple[int, ...]:
    return *ink.rgb, round(255 * ink.opacity)


def _outline(path: Path) -> object:
    made = raw.FPDFPageObj_CreateNewPath(*path.runs[0][0])
    for number, (first, *rest) in enumerate(path.runs):
        if number:
            raw.FPDFPath_MoveTo(made, *first)
        for point in rest:
            raw.FPDFPath_LineTo(made, *point)
        if path.closed:
            raw.FPDFPath_Close(made)
    return made


def _circle(disc: Disc) -> object:
    centre, spoke = complex(*disc.centre), complex(disc.radius)
    made = raw.FPDFPageObj_CreateNewPath(centre.real + disc.radius, centre.imag)
    for _ in range(4):
        points = [centre + spoke * turn for turn in (1 + _ARC * 1j, _ARC + 1j, 1j)]
        raw.FPDFPath_BezierTo(made, *(part for p in points for part in (p.real, p.imag)))
        spoke *= 1j
    raw.FPDFPath_Close(made)
    return made
