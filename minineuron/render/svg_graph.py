"""Render a computation graph as SVG, from the leaves on the left to the result on the right.

A node's column is its longest distance from the result. An edge that skips a column has a
dummy node there, so that it never passes behind a node.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from .svg import Box, Drawing, format_bezier, render_slide

COLUMN_SPACING, ROW_SPACING, ARROW_LENGTH = 64, 24, 14
EDGE_COLOR, LEAF_FILL, OPERATION_FILL = "#555555", "#dcecf6", "#f4f4f4"


class GraphNode(NamedTuple):
    """A node's text, and the indices of its arguments in the list of nodes."""

    box: Box
    arguments: list[int]


def render_graph_svg(nodes: Sequence[GraphNode]) -> str:
    """Return the SVG document of `nodes`, which are in topological order."""
    depths = [0] * len(nodes)
    for index in reversed(range(len(nodes))):
        for argument in nodes[index].arguments:
            depths[argument] = max(depths[argument], depths[index] + 1)
    columns, height = _arrange_columns(nodes, depths)
    widths = [
        max(nodes[i].box.size[0] for i in ys if depths[i] == d) for d, ys in enumerate(columns)
    ]
    total_width = sum(widths) + COLUMN_SPACING * (len(widths) - 1)
    right_edges = list(
        accumulate(widths, lambda x, width: x - width - COLUMN_SPACING, initial=total_width)
    )
    elements = []
    for depth, (ys, width, right) in enumerate(zip(columns, widths, right_edges)):
        for index, y in ys.items():
            (box, arguments), left = nodes[index], right - width
            if depths[index] > depth:
                source = right_edges[depth + 1], columns[depth + 1][index]
                elements.append(_render_edge(source, (left, y), (right, y)))
                continue
            fill = OPERATION_FILL if arguments else LEAF_FILL
            elements += box.render(left + width / 2, y, width, fill)
            for argument, arrow_y in _locate_arrowheads(nodes[index], y):
                source = right_edges[depth + 1], columns[depth + 1][argument]
                elements.append(_render_edge(source, (left - ARROW_LENGTH, arrow_y)))
                arrowhead = f"M{left:.0f} {arrow_y:.0f}l-{ARROW_LENGTH}-6v12z"
                elements.append(f'<path d="{arrowhead}" fill="{EDGE_COLOR}"/>')
    return render_slide(Drawing(elements, total_width, height), [])


def _arrange_columns(
    nodes: Sequence[GraphNode], depths: Sequence[int]
) -> tuple[list[dict[int, float]], float]:
    """Return for each depth the y of each node or passing edge, by node index; and the height."""
    columns, heights = [{len(nodes) - 1: 0.0}], [nodes[-1].box.size[1]]
    for depth in range(1, max(depths) + 1):
        destinations = defaultdict[int, list[float]](list)
        for index, y in columns[-1].items():
            if depths[index] >= depth:
                destinations[index].append(y)
                continue
            for argument, arrow_y in _locate_arrowheads(nodes[index], y):
                destinations[argument].append(arrow_y)
        # Sorting by the mean y of the destinations, the barycenter heuristic, reduces crossings.
        order = sorted(destinations, key=lambda index: fmean(destinations[index]))
        sizes = [nodes[i].box.size[1] if depths[i] == depth else ROW_SPACING for i in order]
        heights.append(sum(sizes) + ROW_SPACING * (len(sizes) - 1))
        top_edges = accumulate((size + ROW_SPACING for size in sizes), initial=-heights[-1] / 2)
        columns.append({i: top + size / 2 for i, top, size in zip(order, top_edges, sizes)})
    height = max(heights)
    return [{i: y + height / 2 for i, y in ys.items()} for ys in columns], height


def _locate_arrowheads(node: GraphNode, y: float) -> list[tuple[int, float]]:
    """Return each argument, and the y at which its edge enters `node`: the first is at the top."""
    count, span = len(node.arguments), node.box.size[1] - 24
    return [(arg, y + span * ((i + 0.5) / count - 0.5)) for i, arg in enumerate(node.arguments)]


def _render_edge(*points: tuple[float, float]) -> str:
    path = format_bezier(*points)
    return f'<path d="{path}" fill="none" stroke="{EDGE_COLOR}" stroke-width="2.5"/>'
