"""A layer with too many weights for nodes and edges: as a table, or if larger, as a heatmap."""

import math
from collections.abc import Sequence
from itertools import batched

from ..i18n.formatting import format_fixed
from ..i18n.messages import gettext
from .colors import apply_style, get_sign_color
from .diagram import AnnotationKind, Diagram, DiagramLayer, Node, Weight
from .text import format_table, measure_width, pad_text, wrap_text

SHADES = "=~-.+*#"  # from the most negative to the most positive
MAX_HEATMAP_ROWS = 64

type Matrix = list[list[float]]


def format_shade(value: float, max_magnitude: float, color: bool, repeat: int = 1) -> str:
    """Return `repeat` copies of the character for `value`, on a scale of +/- `max_magnitude`."""
    fraction = value / max_magnitude if max_magnitude else 0
    level = round(max(-3, min(3, 3 * fraction))) if math.isfinite(fraction) else 0
    return apply_style(SHADES[3 + level] * repeat, get_sign_color(level).ansi if color else "")


def format_shade_legend(max_magnitude: float) -> str:
    """Return the scale of `format_shade`."""
    if not max_magnitude:
        return gettext(". is 0")
    return f"{-max_magnitude:.3g} {' '.join(SHADES)} {max_magnitude:.3g}"


def render_weight_table(diagram: Diagram, index: int, width: int) -> str:
    """Return the weights of the layer at `index`, with a row for each of its inputs."""
    previous_layer, layer = diagram.layers[index - 1 : index + 1]
    nodes, tables = layer.nodes, list[str]()
    labels = [f"{x.name} = {x.value}" if x.value else x.name for x in previous_layer.nodes]
    ranges = [_format_range(row) for row in zip(*(node.weights for node in nodes))]
    key_count = 1 if width < 60 else 2  # header columns; a narrow table omits the weights' names
    weight_name_range = _format_range([nodes[0].weights[0], nodes[-1].weights[-2]])
    for title, matrix in _get_matrices(diagram, layer).items():
        rows = [[gettext("from"), "", *(node.name for node in nodes)]]
        for i, (label, names, row) in enumerate(zip([*labels, gettext("bias")], ranges, matrix)):
            is_selected = [node.weights[i].name == diagram.selected_weight_name for node in nodes]
            cells = zip(map(format_fixed, row), is_selected)
            rows.append([label, names, *(f">{text}<" if flag else text for text, flag in cells)])
        if tables and nodes[0].gradient:
            rows.append(["dE/dz", "", *(node.gradient for node in nodes)])
        if not tables and nodes[0].value:
            rows.append([gettext("output"), "", *(node.value for node in nodes)])
        if not tables and nodes[0].target:
            rows.append([gettext("target"), "", *(node.target for node in nodes)])
        rows = [row[:key_count] + row[2:] for row in rows]
        heading = wrap_text(f"{layer.title}: {title}, {weight_name_range}", width, " ")
        tables.append(f"{heading}\n\n{format_table(rows, width, key_count, key_count)}")
    return "\n\n".join(tables)


def render_heatmap(diagram: Diagram, index: int, width: int, color: bool) -> str:
    """Return the weights of the layer at `index`, with one character for each block of them."""
    previous_layer, layer = diagram.layers[index - 1 : index + 1]
    block_height = math.ceil(len(previous_layer.nodes) / MAX_HEATMAP_ROWS)
    groups = batched(previous_layer.nodes, block_height)
    labels = [*(first.name + (".." if rest else "") for first, *rest in groups), gettext("bias")]
    margin = max(map(measure_width, labels))
    available_width = width - margin - 3
    block_width = math.ceil(len(layer.nodes) / available_width)
    repeat = 2 if 2 * len(layer.nodes) <= available_width else 1
    parts = []
    for title, (*weights, biases) in _get_matrices(diagram, layer).items():
        cells = _pool_by_magnitude(weights, block_height, block_width)
        cells += _pool_by_magnitude([biases], 1, block_width)
        max_magnitude = max(abs(x) for row in cells for x in row)
        heading = f"{layer.title}: " + gettext(
            "{quantity} from {n} inputs (rows) to {neurons} (columns).",
            quantity=title,
            n=f"{len(previous_layer.nodes):,}",
            neurons=_format_range(layer.nodes),
        )
        if block_height * block_width > 1:
            heading += " " + gettext(
                "Each character is the largest in magnitude in a block of {height} by {width}.",
                height=block_height,
                width=block_width,
            )
        shades = [
            "".join(format_shade(x, max_magnitude, color, repeat) for x in row) for row in cells
        ]
        lines = [f" {pad_text(label, margin)}  {row}" for label, row in zip(labels, shades)]
        legend = f"{gettext('shades:')} {format_shade_legend(max_magnitude)}"
        parts += [wrap_text(heading, width, " "), "\n".join(lines), wrap_text(legend, width, " ")]
    captioned_layers = [previous_layer, layer] if index == 1 else [layer]
    notes = list(filter(None, map(_format_captions, captioned_layers)))
    selected = [w for w in layer.weights if w.name == diagram.selected_weight_name]
    notes += [f">{diagram.format_label(w)}<" for w in selected]
    return "\n".join(["\n\n".join(parts), *(wrap_text(note, width, " ", "   ") for note in notes)])


def _get_matrices(diagram: Diagram, layer: DiagramLayer) -> dict[str, Matrix]:
    """Return the weights and any gradients or changes, by title. Each last row is the biases."""
    rows = list(zip(*(node.weights for node in layer.nodes)))
    matrices = {gettext("weights"): [[w.value for w in row] for row in rows]}
    if diagram.annotation:
        is_gradient = diagram.annotation is AnnotationKind.GRADIENT
        title = gettext("gradients") if is_gradient else gettext("changes in the weights")
        matrices[title] = [[w.annotation_value for w in row] for row in rows]
    return matrices


def _pool_by_magnitude(matrix: Matrix, height: int, width: int) -> Matrix:
    """Return the element of largest magnitude in each block of `height` by `width`."""
    return [
        [
            max((*row[i : i + width] for row in rows), key=abs)
            for i in range(0, len(matrix[0]), width)
        ]
        for rows in batched(matrix, height)
    ]


def _format_range(items: Sequence[Node | Weight]) -> str:
    return items[0].name if len(items) == 1 else f"{items[0].name}..{items[-1].name}"


def _format_captions(layer: DiagramLayer) -> str:
    """Return the nodes' values and targets, which a heatmap does not display."""
    if not layer.nodes[0].captions:
        return ""
    if len(layer.nodes) > MAX_HEATMAP_ROWS:
        return f"{layer.title}: " + gettext("{n} values, not shown", n=f"{len(layer.nodes):,}")
    texts = []
    for node in layer.nodes:
        value, *others = node._replace(value=node.value or "?").captions
        texts.append(f"{node.name}={value}" + "".join(f" ({other})" for other in others))
    return f"{layer.title}: {', '.join(texts)}"
