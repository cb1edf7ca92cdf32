"""Small images: a dataset's examples, first-layer weights, and hidden neurons' outputs."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import batched

from ..i18n.messages import gettext
from ..net import Net
from .canvas import join_horizontally
from .colors import BLUE, FOREGROUND, ORANGE
from .svg import (
    BOLD,
    DOCUMENT_WIDTH,
    estimate_text_width,
    render_document,
    render_paragraph,
    render_text,
)
from .text import Figure, pad_text, wrap_text
from .weight_matrices import format_shade, format_shade_legend

GRAY_LEVELS = " .:*#"
MAX_IMAGES = 64

type NamedImage = tuple[str, Sequence[float]]  # a title, and the pixels in row-major order


def format_gray_level(value: float) -> str:
    """Return the character for `value`, on a scale from 0 (blank) to 1."""
    return GRAY_LEVELS[round((len(GRAY_LEVELS) - 1) * min(1, max(0, value)))]


def _render_image(title: str, cells: Iterable[str], image_width: int) -> str:
    """Frame `cells`. Each has two characters, because a character is half as wide as tall."""
    rows = [f" |{''.join(row)}|" for row in batched(cells, image_width)]
    border = "--" * image_width
    return "\n".join([f"  {pad_text(title, len(border))}", f" .{border}.", *rows, f" '{border}'"])


def render_image_row(images: Sequence[NamedImage], image_width: int, width: int) -> str:
    """Return as many of `images` as fit side by side in `width`. Pixels range from 0 to 1."""
    texts = [
        _render_image(title, (2 * format_gray_level(x) for x in pixels), image_width)
        for title, pixels in images[: 1 + width // 8]
    ]
    return join_horizontally(texts, width, spacing=0).split("\n\n")[0]


def render_weight_images(net: Net, image_width: int, width: int, color: bool = False) -> Figure:
    """Return the weights of each first-layer neuron, arranged like the pixels they multiply."""
    prefix, matrix = "H" if net.layers[1:] else "O", net.layers[0].weights
    images = [(f"{prefix}{i}", weights) for i, weights in enumerate(matrix[:MAX_IMAGES], 1)]
    magnitudes = sorted(abs(w) for _, weights in images for w in weights)
    max_magnitude = magnitudes[len(magnitudes) * 97 // 100]  # Outliers would compress the scale.
    format_weight = partial(format_shade, max_magnitude=max_magnitude, color=color, repeat=2)
    texts = [_render_image(name, map(format_weight, ws), image_width) for name, ws in images]
    title = gettext("the first layer's weights, pixel by pixel")
    if len(matrix) > MAX_IMAGES:
        note = gettext("These are the first {n} of {total}", n=MAX_IMAGES, total=len(matrix))
        title += f". {note}"
    heading = wrap_text(f"{title}: {format_shade_legend(max_magnitude)}", width, " ")
    scaled = [(name, [w / (max_magnitude or 1) for w in weights]) for name, weights in images]
    template = "orange is -{w:.2g} or less, white is 0, and blue is {w:.2g} or more"
    legend = gettext(template, w=max_magnitude)
    figure = Figure(f"{heading}\n{join_horizontally(texts, width, spacing=0)}")
    return figure.attach_svg(lambda: render_images_svg(title, scaled, image_width, legend))


def render_images_svg(
    title: str, images: Sequence[NamedImage], image_width: int, legend: str
) -> str:
    """Return a grid of `images`. Pixels range from -1 (orange) through 0 (white) to 1 (blue)."""
    elements, grid_top = render_paragraph(12, title, BOLD)
    name_width = max(estimate_text_width(name) for name, _ in images)
    column_count = max(1, min(len(images), 8, (DOCUMENT_WIDTH - 40) // (name_width + 8)))
    column_spacing = min(240, (DOCUMENT_WIDTH - 40) // column_count)
    scale, image_height = (column_spacing - 20) / image_width, len(images[0][1]) // image_width
    size = f'width="{image_width}" height="{image_height}" stroke-width="{1.5 / scale:.3f}"'
    grid_left = (DOCUMENT_WIDTH - column_count * column_spacing) / 2
    for i, (name, pixels) in enumerate(images):
        left = grid_left + i % column_count * column_spacing + 10
        top = grid_top + i // column_count * (scale * image_height + 48) + 44
        elements.append(render_text(left + scale * image_width / 2, top - 18, name))
        transform = f'transform="translate({left:.1f} {top:.1f}) scale({scale:.3f})"'
        elements.append(f'<g {transform} shape-rendering="crispEdges" fill="{BLUE.rgb}">')
        for k, x in enumerate(pixels):
            style = f'opacity="{min(1, abs(x)):.2f}"' + (f' fill="{ORANGE.rgb}"' if x < 0 else "")
            elements.append(f'<path d="M{k % image_width} {k // image_width}h1v1h-1z" {style}/>')
        elements.append(f'<rect {size} fill="none" stroke="{FOREGROUND.rgb}"/></g>')
    note, bottom = render_paragraph(top + scale * image_height + 16, legend)
    return render_document(elements + note, bottom + 12)
