"""The elements that all SVG figures share, at a size that is legible on a slide."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..i18n.formatting import escape_text
from .colors import FOREGROUND
from .text import measure_width, wrap_text

DOCUMENT_WIDTH, FONT_SIZE, LINE_HEIGHT = 960, 24, 32
CHARACTER_WIDTH = 14  # an upper bound for the mean width of a character
BOLD = ' font-weight="bold"'
ANNOTATION_STYLE = ' fill="#8f2d6d"'  # the purple of the palette, darkened for text
SLIDE_ASPECT = 16 / 9


def estimate_text_width(text: str) -> int:
    """Return the approximate width of `text` in pixels."""
    return CHARACTER_WIDTH * measure_width(text)


def shorten_name(name: str, max_length: int = 20) -> str:
    """Return `name`, with its middle replaced by an ellipsis if it exceeds `max_length`."""
    half = (max_length - 3) // 2
    return name if len(name) <= max_length else f"{name[:half]}...{name[-half:]}"


def escape_xml(text: str) -> str:
    """Return `text` as ASCII character data."""
    return "".join(
        c if c.isascii() and c not in "<>&" else f"&#{ord(c)};" for c in escape_text(text)
    )


def render_text(x: float, y: float, text: str, anchor: str = "middle", attributes: str = "") -> str:
    """Return a text element, vertically centered on `y`."""
    position = f'x="{x:.0f}" y="{y + FONT_SIZE / 3:.0f}" text-anchor="{anchor}"'
    return f"<text {position}{attributes}>{escape_xml(text)}</text>"


class Box(NamedTuple):
    """A node of a diagram: a name above lines of text, of which the last may be a gradient."""

    name: str
    lines: Sequence[str] = ()
    gradient: str = ""

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        texts = [self.name, *self.lines, *filter(None, [self.gradient])]
        width = 24 + max(map(estimate_text_width, texts))
        return max(64, width), max(64, 16 + LINE_HEIGHT * len(texts))

    def render(self, x: float, y: float, width: float, fill: str = "#f4f4f4") -> list[str]:
        """Return the elements of the box, `width` wide and centered on (`x`, `y`)."""
        texts = [(self.name, BOLD), *((line, "") for line in self.lines)]
        texts += [(self.gradient, ANNOTATION_STYLE)] if self.gradient else []
        height, top = self.size[1], y - LINE_HEIGHT * (len(texts) - 1) / 2
        return [
            f'<rect x="{x - width / 2:.0f}" y="{y - height / 2:.0f}" width="{width:.0f}" '
            f'height="{height:.0f}" rx="{16 if texts[1:] else 32}" fill="{fill}" '
            f'stroke="{FOREGROUND.rgb}" stroke-width="2"/>',
            *(
                render_text(x, top + LINE_HEIGHT * i, text, attributes=attributes)
                for i, (text, attributes) in enumerate(texts)
            ),
        ]


def format_bezier(*points: tuple[float, float]) -> str:
    """Return the `d` attribute of a curve through `points`, horizontal at each of them."""
    return "M{:.0f} {:.0f}".format(*points[0]) + "".join(
        f"C{(x0 + x1) / 2:.0f} {y0:.0f} {(x0 + x1) / 2:.0f} {y1:.0f} {x1:.0f} {y1:.0f}"
        for (x0, y0), (x1, y1) in pairwise(points)
    )


def render_group(elements: Iterable[str], x: float, y: float) -> str:
    """Return a group of `elements`, moved right by `x` and down by `y`."""
    return "\n".join([f'<g transform="translate({x:.0f} {y:.0f})">', *elements, "</g>"])


class Drawing(NamedTuple):
    """Elements, and the size of the rectangle from (0, 0) that contains them."""

    elements: list[str]
    width: float
    height: float


def render_slide(drawing: Drawing, notes: Iterable[str]) -> str:
    """Return a 16:9 document, scaled to contain `drawing` above the paragraphs `notes`."""
    elements, bottom = list[str](), drawing.height + 20
    width = max(DOCUMENT_WIDTH, drawing.width + 48, SLIDE_ASPECT * drawing.height)
    for note in notes:
        lines, bottom = render_paragraph(bottom, note, width=width)
        elements += lines
    elements.append(render_group(drawing.elements, (width - drawing.width) / 2, 0))
    slide_width = max(width, SLIDE_ASPECT * (bottom + 40))
    slide_height = slide_width / SLIDE_ASPECT
    content = render_group(elements, (slide_width - width) / 2, (slide_height - bottom) / 2)
    return render_document([content], slide_height, slide_width)


def render_paragraph(
    top: float, text: str, attributes: str = "", width: float = DOCUMENT_WIDTH
) -> tuple[list[str], float]:
    """Return `text` wrapped and centered in `width`, and the y coordinate of its bottom."""
    lines = wrap_text(escape_text(text), int(width - 40) // CHARACTER_WIDTH).splitlines()
    elements = [
        render_text(width / 2, top + LINE_HEIGHT * (i + 0.5), line, attributes=attributes)
        for i, line in enumerate(lines)
    ]
    return elements, top + LINE_HEIGHT * len(lines)


def render_document(elements: Iterable[str], height: float, width: float = DOCUMENT_WIDTH) -> str:
    """Return a document of `elements` on a white background."""
    size = f'width="{width:.0f}" height="{height:.0f}"'
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="sans-serif" font-size="{FONT_SIZE}" fill="{FOREGROUND.rgb}">'
    )
    return "\n".join([root, f'<rect {size} fill="white"/>', *elements, "</svg>"])
