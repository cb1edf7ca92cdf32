"""Render a network diagram as SVG that fits a 16:9 slide.

Every weight has a label on a row of its own, if the labels are then still legible. Otherwise
only the color and the width of an edge show its weight, and its label is a tooltip.
An annotation is a weight's gradient or change. Captions are a node's value, target and gradient.
"""

import math
from collections.abc import Iterator, Sequence

from ..i18n.formatting import format_fixed, format_short
from ..i18n.messages import gettext
from .colors import get_sign_color
from .diagram import AnnotationKind, Diagram, DiagramLayer, Node, Weight
from .svg import (
    ANNOTATION_STYLE,
    BOLD,
    FONT_SIZE,
    LINE_HEIGHT,
    SLIDE_ASPECT,
    Box,
    Drawing,
    escape_xml,
    estimate_text_width,
    format_bezier,
    render_slide,
    render_text,
    shorten_name,
)

MAX_LABELED_WIDTH = 2000  # A wider drawing is illegible once it is scaled to a slide.
MAX_LABELED_WEIGHTS = 200  # More labels never fit MAX_LABELED_WIDTH.
TOP_MARGIN = 56  # the margin above the nodes, which contains the layers' titles
UNLABELED_WIDTH, UNLABELED_HEIGHT, MIN_FONT_SIZE = 1200, 540, 14

type Position = tuple[float, float]


def render_diagram_svg(diagram: Diagram) -> str:
    """Return the SVG document of `diagram`."""
    if len(diagram.weights) <= MAX_LABELED_WEIGHTS:
        edges = _EdgeRenderer(diagram)
        drawing = _draw_labeled_net(edges)
        if max(drawing.width, SLIDE_ASPECT * drawing.height) <= MAX_LABELED_WIDTH:
            return render_slide(drawing, [edges.legend, diagram.format_legend()])
    edges = _EdgeRenderer(diagram, shows_gradients=diagram.annotation is AnnotationKind.GRADIENT)
    template = "the largest magnitude is {value}; a neuron's outline is its bias"
    note = gettext(template, value=format_short(edges.max_magnitude))
    return render_slide(_draw_unlabeled_net(edges), [edges.legend, note])


class _EdgeRenderer:
    """Renders each weight, or its gradient, as the color and the width of a path."""

    def __init__(self, diagram: Diagram, shows_gradients: bool = False):
        self.diagram, self.shows_gradients = diagram, shows_gradients
        magnitudes = (abs(self.get_displayed_value(weight)) for weight in diagram.weights)
        self.max_magnitude = max(filter(math.isfinite, magnitudes), default=0)
        self.legend = gettext(
            "{quantity}: blue is positive, orange negative; width is magnitude",
            quantity=gettext("gradients") if shows_gradients else gettext("weights"),
        )

    def get_displayed_value(self, weight: Weight) -> float:
        return weight.annotation_value if self.shows_gradients else weight.value

    def render(self, weight: Weight, path: str, widths: tuple[float, float] = (2, 8)) -> str:
        """Return `path`, with a width between `widths` that is linear in the magnitude."""
        quantity, (low, high) = self.get_displayed_value(weight), widths
        width = low + (high - low) * min(1, abs(quantity) / (self.max_magnitude or 1))
        return (
            f'<path d="{path}" fill="none" stroke="{get_sign_color(quantity).rgb}" '
            f'stroke-width="{width:.2f}" stroke-opacity="0.8">'
            f"<title>{escape_xml(self.diagram.format_label(weight))}</title></path>"
        )


def _draw_labeled_net(edges: _EdgeRenderer) -> Drawing:
    """Draw each layer as a column of labels and then a column of boxes."""
    diagram = edges.diagram
    row_height = 2 * LINE_HEIGHT if diagram.annotation else LINE_HEIGHT + 6
    height = max(
        len(layer.nodes) * (24 + max(row_height * len(node.weights), _create_box(node).size[1]))
        for layer in diagram.layers
        for node in layer.nodes
    )
    elements, input_positions, right = list[str](), list[Position](), 0.0
    for layer in diagram.layers:
        ys, boxes = _locate_nodes(layer, height), list(map(_create_box, layer.nodes))
        if input_positions:
            labels, right = _draw_labels(edges, layer, input_positions, ys, row_height)
            elements += labels
        width = max(box.size[0] for box in boxes)
        elements += [*box.render(right + width / 2, y, width) for box, y in zip(boxes, ys)]
        half_title = estimate_text_width(layer.title) / 2
        center = max(half_title, right + width / 2)
        if layer is diagram.layers[-1]:  # No title may extend past the right edge.
            center = min(center, right + width - half_title)
        elements.append(render_text(center, TOP_MARGIN / 3, layer.title, attributes=BOLD))
        right += width
        input_positions = [(right, y) for y in ys]
    return Drawing(elements, right, TOP_MARGIN + height)


def _draw_labels(
    edges: _EdgeRenderer,
    layer: DiagramLayer,
    input_positions: Sequence[Position],
    ys: Sequence[float],
    row_height: float,
) -> tuple[list[str], float]:
    """Draw an edge from each input through its label to each neuron.

    `ys` are the y coordinates of the neurons. Return the elements, and the x at which the edges
    end.
    """
    labels = {w.name: f"{w.name} = {format_fixed(w.value)}" for w in layer.weights}
    start = input_positions[0][0] + 90 + min(150, 5 * len(labels))
    end = start + max(map(estimate_text_width, labels.values())) + 16
    right, elements = end + 40 + 6 * len(input_positions), []
    for node, y in zip(layer.nodes, ys):
        for i, weight in enumerate(node.weights):
            label_y, center = y + row_height * (i - len(input_positions) / 2), (start + end) / 2
            is_bias = i == len(input_positions)
            path = "" if is_bias else format_bezier(input_positions[i], (start, label_y))
            elements.append(edges.render(weight, path + format_bezier((end, label_y), (right, y))))
            if annotation := edges.diagram.format_annotation(weight).strip():
                elements.append(
                    render_text(center, label_y + 13, annotation, "middle", ANNOTATION_STYLE)
                )
            elements.append(
                render_text(center, label_y - 13 * bool(annotation), labels[weight.name])
            )
    return elements, right


def _draw_unlabeled_net(edges: _EdgeRenderer) -> Drawing:
    """Draw each layer as a column of circles, with captions beside the inputs and the outputs."""
    layers = edges.diagram.layers
    title_width = 40 + max(estimate_text_width(layer.title) for layer in layers)
    left, right = (
        max(title_width / 2, 36 + max(map(estimate_text_width, map(_format_caption, layer.nodes))))
        for layer in (layers[0], layers[-1])
    )
    layer_spacing = max(title_width, (UNLABELED_WIDTH - left - right) / (len(layers) - 1))
    max_width = min(8, 75 / math.sqrt(len(edges.diagram.weights)))  # Many edges must be thin.
    lines, circles, input_positions = list[str](), list[str](), list[Position]()
    for index, layer in enumerate(layers):
        x, ys = left + index * layer_spacing, _locate_nodes(layer, UNLABELED_HEIGHT)
        for node, y in zip(layer.nodes, ys):
            for weight, (x0, y0) in zip(node.weights, input_positions):
                path = f"M{x0:.0f} {y0:.1f}L{x:.0f} {y:.1f}"
                lines.append(edges.render(weight, path, (max_width / 30, max_width)))
        caption_direction = -1 if index == 0 else int(layer is layers[-1])
        circles += _draw_circles(edges, layer, x, caption_direction)
        input_positions = [(x, y) for y in ys]
    return Drawing(lines + circles, x + right, TOP_MARGIN + UNLABELED_HEIGHT)


def _draw_circles(
    edges: _EdgeRenderer, layer: DiagramLayer, x: float, caption_direction: int
) -> Iterator[str]:
    """Draw the title and the nodes. `caption_direction` is -1 (left), 1 (right) or 0 (none)."""
    spacing = UNLABELED_HEIGHT / len(layer.nodes)
    radius, font_size = min(22, 0.36 * spacing), min(FONT_SIZE, 0.9 * spacing)
    yield render_text(x, TOP_MARGIN / 3, layer.title, attributes=BOLD)
    for node, y in zip(layer.nodes, _locate_nodes(layer, UNLABELED_HEIGHT)):
        outline = f"M{x:.0f} {y - radius:.2f}a{radius:.2f} {radius:.2f} 0 1 0 .01 0z"
        caption = _format_caption(node)
        yield f'<path d="{outline}" fill="#cccccc"><title>{escape_xml(caption)}</title></path>'
        if node.weights:
            yield edges.render(node.weights[-1], outline, (radius / 15, radius / 2))
        if caption_direction and font_size >= MIN_FONT_SIZE:
            anchor = "start" if caption_direction > 0 else "end"
            size = f' font-size="{font_size:.0f}"'
            yield render_text(x + caption_direction * (radius + 12), y, caption, anchor, size)


def _locate_nodes(layer: DiagramLayer, height: float) -> list[float]:
    return [TOP_MARGIN + height * (i + 0.5) / len(layer.nodes) for i in range(len(layer.nodes))]


def _create_box(node: Node) -> Box:
    gradient = node.gradient and f"[{node.gradient}]"
    return Box(shorten_name(node.name), node._replace(gradient="").captions, gradient)


def _format_caption(node: Node) -> str:
    name, captions = shorten_name(node.name), node.captions
    return f"{name} = {', '.join(captions)}" if node.value else ", ".join([name, *captions])
