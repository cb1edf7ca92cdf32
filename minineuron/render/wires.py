"""Draw a diagram as text, with a wire and a label for every weight.

A source is an input of the layer: an input of the net, or a neuron of the previous layer.
Every weight has a row. Each source connects to a vertical line, its bus, and from there a
wire runs along the row of each of its weights:

    (X1)--+------ w1
          |  .--- w3
          '--|--- w2
    (X2)-----+--- w4

Wires may cross but never overlap, so a source must not be on a row whose wire starts to the
left of the source's bus. The router evaluates a few layouts and returns the one of least cost.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..i18n.formatting import format_fixed
from .canvas import Canvas
from .colors import FOREGROUND, REVERSE_VIDEO, get_sign_color
from .diagram import AnnotationKind, Diagram, DiagramLayer
from .text import measure_width


def draw_node_link_diagram(diagram: Diagram, stub_length: int) -> Canvas:
    """Draw all layers. A stub is the wire beside a node, a label or a bus: 2 characters, or 1."""
    canvas, (inputs, first_layer, *_) = _WireCanvas(diagram, stub_length), diagram.layers
    input_height = 1 + len(inputs.nodes[0].captions)
    route = _route_first_layer(len(inputs.nodes), len(first_layer.nodes), input_height)
    rows, left, title_columns = route.source_rows, 1, [1]
    for sources, layer in pairwise(diagram.layers):
        if sources is not inputs:
            route = _route_layer(rows, len(layer.nodes))
        first_bus = canvas.draw_nodes(sources, rows, left)
        buses = [first_bus + column * (stub_length + 1) for column in route.bus_columns]
        for node, row, bus in zip(sources.nodes, rows, buses):
            start = left + measure_width(node.name) + 2
            canvas.write(row, start, "-" * (bus - start))
        left, rows = canvas.draw_weights(layer, route, buses), route.neuron_rows
        title_columns.append(left + 2 - len(layer.title) // 2)
    canvas.draw_nodes(diagram.layers[-1], rows, left)
    canvas.draw_titles(title_columns)
    return canvas


class _WireCanvas(Canvas):
    def __init__(self, diagram: Diagram, stub_length: int):
        super().__init__()
        self.diagram, self.stub_length = diagram, stub_length

    def draw_titles(self, columns: Sequence[int]) -> None:
        """Write the titles near `columns`, with no overlap and none past the right edge."""
        top, right, free_column = min(self.rows) - 2, self.width + 2 * (self.stub_length - 1), 0
        for layer, column in zip(self.diagram.layers, columns):
            column = max(free_column, min(column, right - len(layer.title)))
            self.write(top, column, layer.title)
            free_column = column + len(layer.title) + 2

    def draw_nodes(self, layer: DiagramLayer, rows: Sequence[int], left: int) -> int:
        """Write each node's name above its numbers. Return the first column free for a bus."""
        right = left
        for node, row in zip(layer.nodes, rows):
            width = measure_width(node.name) + 2
            self.write(row, left, f"({node.name})", FOREGROUND.ansi)
            right = max(right, left + width)
            for caption_row, caption in enumerate(node.captions, row + 1):
                start = max(left + (width + 1 - len(caption)) // 2, left - self.stub_length, 1)
                self.write(caption_row, start, caption)
                right = max(right, start + len(caption))
        return right + self.stub_length

    def draw_weights(self, layer: DiagramLayer, route: _Route, buses: Sequence[int]) -> int:
        """Draw from the columns `buses` to the arrowheads. Return the column of the neurons."""
        name_width = max(len(w.name) for w in layer.weights)
        value_width = max(7, *(len(format_fixed(w.value)) for w in layer.weights))
        labels = {w: self.diagram.format_label(w, name_width, value_width) for w in layer.weights}
        # Reserve a column for ^ or v, the sign of a change, so no wire moves between epochs.
        has_direction = self.diagram.annotation is AnnotationKind.DIRECTION
        min_width = name_width + value_width + 3 + has_direction
        start = max(buses) + 2 * self.stub_length + 1
        junction = start + max(min_width, *map(len, labels.values())) + 1 + self.stub_length
        for node, rows, neuron_row in zip(layer.nodes, route.weight_rows, route.neuron_rows):
            for weight, row, bus in zip(node.weights, rows, [*buses, None]):
                label_column = start + name_width - len(weight.name) - 1
                wire_column = bus or label_column  # A bias has no source, and so no bus.
                label, style = labels[weight].lstrip(), get_sign_color(weight.value).ansi
                wire, text = "-", f" {label} "
                if weight.name == self.diagram.selected_weight_name:
                    wire, text, style = "=", f">{label}<", f"{style};{REVERSE_VIDEO}".lstrip(";")
                self.write(row, wire_column, wire * (junction - wire_column))
                self.write(row, label_column, text, style)
            self._draw_bus(junction, rows, [neuron_row])
            self.write(neuron_row, junction + 1, "-" * self.stub_length + ">")
        for i, (row, bus) in enumerate(zip(route.source_rows, buses)):
            self._draw_bus(bus, [row], [rows[i] for rows in route.weight_rows])
        return junction + self.stub_length + 2

    def _draw_bus(self, column: int, left_rows: list[int], right_rows: list[int]) -> None:
        """Draw a vertical line that joins the wires on its left to those on its right."""
        top, bottom = min(left_rows + right_rows), max(left_rows + right_rows)
        for row in range(top, bottom + 1):
            wire_count = (row in left_rows) + (row in right_rows)
            corner = "." if row == top else "'" if row == bottom else "+"
            self.write(row, column, "-" if top == bottom else ["|", corner, "+"][wire_count])


class _Route(NamedTuple):
    """The positions of one layer's wires."""

    source_rows: tuple[int, ...]
    bus_columns: list[int]  # for each source, the index of its bus's column
    weight_rows: list[list[int]]  # for each neuron, the rows of its weights and its bias

    @property
    def neuron_rows(self) -> tuple[int, ...]:
        """The row of each neuron: the middle one of its weights' rows."""
        return tuple(rows[(len(rows) - 1) // 2] for rows in self.weight_rows)

    def get_bus_rows(self, source: int) -> range:
        """Return the rows that the bus of the source with index `source` covers."""
        rows = [self.source_rows[source], *(rows[source] for rows in self.weight_rows)]
        return range(min(rows), max(rows) + 1)

    def count_crossings(self) -> int:
        """Count wire-bus crossings: from each source to its bus, and from there to each weight."""
        buses = [(column, self.get_bus_rows(i)) for i, column in enumerate(self.bus_columns)]
        return sum(
            (other_column < column and self.source_rows[i] in bus_rows)
            + (other_column > column) * sum(rows[i] in bus_rows for rows in self.weight_rows)
            for i, column in enumerate(self.bus_columns)
            for other_column, bus_rows in buses
        )


@lru_cache(maxsize=256)
def _route_first_layer(source_count: int, neuron_count: int, source_height: int) -> _Route:
    """Place each source, of `source_height` rows, on one of its wires' rows if possible."""
    row_stride = source_height if neuron_count == 1 else 1  # rows from one weight to the next
    neuron_height = (source_count + 1) * row_stride + 1
    rows = tuple(
        round(i * (neuron_count - 1) / max(1, source_count - 1)) * neuron_height + i * row_stride
        for i in range(source_count)
    )
    if source_count > 1 and all(b - a >= source_height for a, b in pairwise(rows)):
        orders = _list_bus_orders(source_count)
        routes = (_create_route(rows, neuron_count, 0, row_stride, order) for order in orders)
        return min(routes, key=_Route.count_crossings)
    return _route_layer(tuple(range(0, 3 * source_count, 3)), neuron_count)


@lru_cache(maxsize=256)
def _route_layer(source_rows: tuple[int, ...], neuron_count: int) -> _Route:
    """Route a layer whose sources are already placed on `source_rows`."""
    min_height = neuron_count * (len(source_rows) + 2) - 1
    centered_top = (source_rows[0] + source_rows[-1] - min_height + 3) // 2

    def compute_cost(route: _Route) -> float:
        top, bottom = route.weight_rows[0][0], route.weight_rows[-1][-1]
        skipped_rows = bottom - top + 1 - min_height
        return 4 * skipped_rows + route.count_crossings() + 0.6 * abs(top - centered_top)

    routes = (
        _create_route(source_rows, neuron_count, top, 1, order)
        for top in range(centered_top - 2, centered_top + 3)
        for order in _list_bus_orders(len(source_rows))
    )
    return min(routes, key=compute_cost)


def _list_bus_orders(count: int) -> list[list[int]]:
    """Return the candidate orders of the buses, from left to right."""
    middle_first = sorted(range(count), key=lambda i: abs(2 * i - count + 1))
    return [list(range(count)), list(range(count))[::-1], middle_first]


def _create_route(
    source_rows: tuple[int, ...], neuron_count: int, top: int, row_stride: int, order: list[int]
) -> _Route:
    """Give each weight a row from `top` down, skipping rows where two wires would overlap."""
    ranks = {source: rank for rank, source in enumerate(order)}
    ranks_by_row = {row: ranks[source] for source, row in enumerate(source_rows)}
    route, row = _Route(source_rows, [0] * len(source_rows), []), top
    for _ in range(neuron_count):
        rows = []
        for source in range(len(source_rows)):
            while ranks_by_row.get(row, -1) > ranks[source]:
                row += 1
            rows.append(row)
            row += row_stride
        route.weight_rows.append([*rows, row])
        row += 2

    # Buses with disjoint rows share a column.
    columns, min_separation = route.bus_columns, 1 if neuron_count > 1 else 0
    for rank, source in enumerate(order):
        bus = route.get_bus_rows(source)
        for earlier in order[:rank]:
            other = route.get_bus_rows(earlier)
            if bus.start < other.stop + min_separation and other.start < bus.stop + min_separation:
                columns[source] = max(columns[source], columns[earlier] + 1)
    return route
