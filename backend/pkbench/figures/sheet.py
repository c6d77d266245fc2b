"""A page that is drawn on from the top down, in points, and saved as PDF or SVG by ReportLab."""

import io
import math
import re
import threading
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Literal
from xml.etree import ElementTree

from reportlab.graphics import renderPDF, renderSVG, shapes
from reportlab.lib.colors import Color, HexColor
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from pkbench.figures.pieces import one_line
from pkbench.figures.styles import INK, PAPER, Style

type Anchor = Literal["start", "middle", "end"]
type Place = tuple[float, float]

FONT_SIZE, LINE = 8, 10
_REGULAR, _BOLD = (
    TTFont(name, str(files("font_roboto") / "files" / f"{name}.ttf")) for name in ("Roboto-Regular", "Roboto-Bold")
)
pdfmetrics.registerFont(_REGULAR)
pdfmetrics.registerFont(_BOLD)
# ReportLab embeds a font by reading one shared file.
_embedding = threading.Lock()
# Corners, the angle of the first, and the radius that makes them look equally large.
_POLYGONS = {"square": (4, 45, 2.7), "triangle": (3, 90, 2.9), "diamond": (4, 0, 2.7), "pentagon": (5, 90, 2.4)}


def _colour(digits: str) -> Color:
    return HexColor(f"#{digits}")


class Sheet:
    """A page to draw on.

    With `embedded`, a character that our font lacks is spelt by its code point; a browser has other fonts to try.
    """

    def __init__(self, width: float, *, embedded: bool) -> None:
        self.width = width
        self.height = 0.0
        self._embedded = embedded
        # It has no height, and hangs from its origin, so that it need not be known beforehand.
        self._drawing: Any = shapes.Drawing(width, 0, initialFontName=_REGULAR.fontName)

    def line(self, places: Sequence[Place], colour: str, width: float = 0.5, dash: Sequence[float] = ()) -> None:
        flat = [number for x, y in places for number in (x, -y)]
        stroke: Any = {"strokeColor": _colour(colour), "strokeWidth": width, "strokeDashArray": list(dash) or None}
        self._drawing.add(shapes.PolyLine(flat, **stroke))

    def box(self, left: float, top: float, width: float, height: float, fill: str) -> None:
        paint: Any = {"fillColor": _colour(fill), "strokeColor": None}
        self._drawing.add(shapes.Rect(left, -top - height, width, height, **paint))

    def marker(self, x: float, y: float, style: Style) -> None:
        fill = _colour(PAPER if style.hollow else style.colour)
        paint: Any = {"fillColor": fill, "strokeColor": _colour(style.colour), "strokeWidth": 0.6}
        if style.marker in _POLYGONS:
            corners, first, radius = _POLYGONS[style.marker]
            angles = (math.radians(first + 360 * corner / corners) for corner in range(corners))
            flat = [one for angle in angles for one in (x + radius * math.cos(angle), radius * math.sin(angle) - y)]
            self._drawing.add(shapes.Polygon(flat, **paint))
        elif style.marker == "circle":
            self._drawing.add(shapes.Circle(x, -y, 2.1, **paint))
        elif style.marker:
            for across, down in ((2.2, 2.2), (2.2, -2.2)) if style.marker == "cross" else ((3, 0), (0, 3)):
                self.line([(x - across, y - down), (x + across, y + down)], style.colour, 1)

    def text(
        self,
        x: float,
        baseline: float,
        words: str,
        anchor: Anchor = "start",
        *,
        size: float = FONT_SIZE,
        colour: str = INK,
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        look: Any = {"fontName": (_BOLD if bold else _REGULAR).fontName, "fontSize": size, "fillColor": _colour(colour)}
        length = self.measure(words, size, bold)
        start = -length * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        # A browser that lacks our font must not let a wider one run into its neighbours.
        look["_svgAttrs"] = {"textLength": f"{length:.1f}", "lengthAdjust": "spacingAndGlyphs"}
        if angle:
            turned = shapes.Group(shapes.String(start, 0, self._spelt(words), **look))
            turned.translate(x, -baseline)
            turned.rotate(angle)
            self._drawing.add(turned)
        else:
            # ReportLab's SVG misplaces text whose baseline is not a whole number.
            self._drawing.add(shapes.String(x + start, -round(baseline), self._spelt(words), **look))

    def measure(self, words: str, size: float = FONT_SIZE, bold: bool = False) -> float:
        widths = (_BOLD if bold else _REGULAR).face.charWidths
        return float(sum(widths.get(ord(one), 1000) for one in self._spelt(words)) * size / 1000)

    def wrapped(self, words: str, width: float, size: float = FONT_SIZE, bold: bool = False) -> list[str]:
        """Lines no wider than this, broken within a word only if it fills a line."""
        lines: list[str] = []
        used, space = math.inf, size / 4
        for word in self._spelt(words).split():
            fits = self.measure(word, size, bold) <= width
            for place, piece in enumerate([word] if fits else word):
                gap, length = space * (place == 0), self.measure(piece, size, bold)
                if used + gap + length > width:
                    lines.append(piece)
                    used = length
                else:
                    lines[-1] += " " * (place == 0) + piece
                    used += gap + length
        return lines

    def _spelt(self, words: str) -> str:
        text, known = one_line(words), _REGULAR.face.charWidths
        if self._embedded:
            return "".join(one if ord(one) in known else f"[U+{ord(one):04X}]" for one in text)
        return text

    def pdf(self, title: str) -> bytes:
        file = io.BytesIO()
        with _embedding:
            # It would otherwise start with Helvetica, which it does not embed.
            font: Any = {"initialFontName": _REGULAR.fontName}
            canvas = Canvas(file, (self.width, self.height), invariant=True, **font)
            canvas.setTitle(one_line(title))
            canvas.setCreator("pkbench")
            renderPDF.draw(self._drawing, canvas, 0, self.height)
            canvas.save()
        return file.getvalue()

    def svg(self, title: str) -> str:
        """The page as one SVG element without ids, so that an HTML page can hold several."""
        written = ElementTree.fromstring(renderSVG.drawToString(self._drawing, useClip=True))
        size = {"width": f"{self.width:.0f}pt", "height": f"{self.height:.0f}pt"}
        frame = {
            "viewBox": f"0 0 {self.width:.0f} {self.height:.0f}",
            "font-family": "Roboto, Helvetica, Arial, sans-serif",
        }
        root = ElementTree.Element("svg", size | frame, xmlns="http://www.w3.org/2000/svg", role="img")
        ElementTree.SubElement(root, "title").text = one_line(title)
        root.append(written[-1])
        for element in written[-1].iter():
            element.tag, element.tail = element.tag.rpartition("}")[2], None
            for name in ("id", "clip"):
                element.attrib.pop(name, None)
            if style := element.get("style"):
                bold = "font-weight: bold; " * (_BOLD.fontName in style)
                element.set("style", bold + re.sub(r"font-family:[^;]*; ?", "", style))
        return ElementTree.tostring(root, encoding="unicode")
