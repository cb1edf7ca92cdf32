"""Render a plot on a grid of characters.

A layer is one element of the plot, such as a curve. Its marker is the character that draws it.
"""

import math
from bisect import bisect
from collections.abc import Sequence

from ..i18n.formatting import escape_text
from ..i18n.messages import gettext
from ..validation import validate_integer
from .canvas import Canvas, join_horizontally
from .plot import (
    MAX_TICK_LENGTH,
    Contours,
    Curve,
    Lines,
    Plot,
    Point,
    Points,
    Range,
    Regions,
    choose_contour_levels,
    choose_tick_step,
    format_tick,
    format_ticks,
    list_ticks,
    normalize_point,
    sample_range,
)
from .screen import Screen
from .text import Figure, measure_width, wrap_items, wrap_text
lazy from .svg_plot import render_plots_svg

LEFT_MARGIN = MAX_TICK_LENGTH + 1  # columns for the y tick labels and the axis
# For each overlay marker, its characters by column offset from the point, which stays visible.
# "!" marks a misclassified row, and "( )" the current row.
MARKER_OFFSETS = {"!": {1: "!"}, "( )": {-1: "(", 2: ")"}}

type Cell = tuple[int, int]  # a row and a column


def render_plot(
    plot: Plot, viewport: Screen, round_ticks: bool = False, legend: bool = True
) -> Figure:
    """Return `plot` in `viewport`, whose width includes the labels and whose height excludes them.

    `round_ticks` puts the ticks at round numbers. Otherwise they are at the ends of the axes
    and the middle of the y axis, which needs less space.
    """
    grid = _Grid(plot, viewport, round_ticks or plot.equal_scales)
    grid.draw_layers()
    title, x_name, y_name = plot.title, grid.draw_x_axis(), grid.draw_y_axis()
    if not plot.axes_in_legend or (x_name, y_name) != (plot.x.name, plot.y.name):
        x_name = escape_text(x_name)
        has_x_label = not grid.round_ticks and measure_width(x_name) + 2 * LEFT_MARGIN <= grid.width
        if has_x_label:
            column = LEFT_MARGIN + (grid.width - measure_width(x_name)) // 2
            grid.canvas.write(grid.height + 1, column, x_name)
        axes = y_name if has_x_label and not title else f"{y_name} vs. {x_name}"
        title = f"{title}, {axes}" if title else axes
    parts = [
        wrap_text(escape_text(title), viewport.width, " "),
        grid.canvas.render(viewport.color),
        render_legend(plot, viewport.width) if legend else "",
    ]
    return Figure("\n".join(filter(None, parts))).attach_svg(lambda: render_plots_svg([plot]))


def render_plots(plots: Sequence[Plot], viewport: Screen) -> Figure:
    """Return `plots` side by side in `viewport`. In text they are stacked if it is narrow."""
    panel_width = (viewport.width + 2) // len(plots) - 2
    panel = viewport._replace(width=panel_width) if panel_width >= 30 else viewport
    text = join_horizontally([render_plot(plot, panel) for plot in plots], viewport.width)
    return Figure(text).attach_svg(lambda: render_plots_svg(plots))


def render_legend(plot: Plot, width: int) -> str:
    """Return the marker and the name of each named layer, and then the plot's note."""
    entries = [f"{plot.y.name} vs. {plot.x.name}"] if plot.axes_in_legend else []
    for layer in plot.layers:
        marker, name = "", layer.name
        match layer:
            case Points(region_marker=region_marker) if region_marker and name:  # a predicted class
                marker, name = layer.marker, f"{name} ({region_marker})"
            case Points() | Curve():
                marker = layer.marker
            case Lines():
                marker = 2 * layer.marker + layer.arrow_label
            case Regions():
                marker = layer.markers[0].strip()
        if marker and name:
            entries.append(gettext("{marker} {name}", marker=marker, name=name))
    for marker in {x.overlap_marker for x in plot.layers if isinstance(x, Points)} - {""}:
        entries.append(gettext("{marker} {name}", marker=marker, name=gettext("overlap")))
    return wrap_items(map(escape_text, filter(None, [*entries, plot.note])), width, "   ")


class _Grid:
    """The `width` by `height` cells inside the axes."""

    def __init__(self, plot: Plot, viewport: Screen, round_ticks: bool):
        self.plot, self.round_ticks, self.canvas = plot, round_ticks, Canvas()
        self.width = validate_integer("width", viewport.width, 20, maximum=1000) - LEFT_MARGIN
        self.height = validate_integer("height", viewport.height, minimum=3, maximum=1000)
        self.x, self.y, self.tick_step = plot.x.limits, plot.y.limits, 0.0
        if plot.equal_scales:
            self._equalize_scales()
        self.xs = sample_range(self.x, self.width)
        self.ys = sample_range(self.y[::-1], self.height)
        self._occupied_cells: set[Cell] = set()
        self._first_layer_by_cell: dict[Cell, Points] = {}

    def _equalize_scales(self) -> None:
        """Extend the limits so that one row covers as many data units as two columns.

        Each tick then falls on a cell.
        """
        columns, rows = self.width - 1, self.height - 1
        min_size = max(
            (self.x[1] - self.x[0]) / (columns - 1), (self.y[1] - self.y[0]) / (rows - 1) / 2
        )
        self.tick_step = choose_tick_step(6 * min_size)
        column_size = self.tick_step / (2 * math.floor(self.tick_step / min_size / 2))

        def center_range(limits: Range, cell_count: int, cell_size: float) -> Range:
            first = round(sum(limits) / 2 / cell_size - cell_count / 2)
            return first * cell_size, (first + cell_count) * cell_size

        self.x = center_range(self.x, columns, column_size)
        self.y = center_range(self.y, rows, 2 * column_size)

    def _convert_to_cell(self, point: Point) -> Cell:
        x, y = normalize_point(point, self.x, self.y, bound=20)
        return round(y * (self.height - 1)), round(x * (self.width - 1))

    def _write_cell(self, row: int, column: int, marker: str, style: str = "") -> None:
        if 0 <= row < self.height and 0 <= column < self.width:
            self.canvas.write(row, LEFT_MARGIN + column, marker, style)

    def draw_layers(self) -> None:
        curves = [layer for layer in self.plot.layers if isinstance(layer, Curve)]
        arrows = []
        for layer in self.plot.layers:
            match layer:
                case Regions():
                    self._draw_regions(layer)
                case Contours():
                    self._draw_contours(layer)
                case Lines(arrow_label=""):
                    self._draw_lines(layer)
                case Lines():  # Arrows are drawn last, so that they can avoid the points.
                    arrows.append(layer)
                case Points():
                    self._draw_points(layer)
                case Curve() if layer is curves[0]:
                    self._draw_curves(curves)
        self._draw_arrows(arrows)

    def _draw_regions(self, layer: Regions) -> None:
        for i, index in enumerate(layer.classify([(x, y) for y in self.ys for x in self.xs])):
            if index >= 0:
                (row, column), pattern = divmod(i, self.width), layer.markers[index]
                marker = pattern[column % len(pattern)]
                self._write_cell(row, column, marker, layer.colors[index].ansi)

    def _draw_contours(self, layer: Contours) -> None:
        """Draw a dot in each cell that a level separates from its right or lower neighbor."""
        values = [[layer.evaluate(x, y) for x in self.xs] for y in self.ys]
        levels = choose_contour_levels(values, 5)
        bands = [[bisect(levels, z) if math.isfinite(z) else -1 for z in row] for row in values]
        for r, (row, next_row) in enumerate(zip(bands, [*bands[1:], bands[-1]])):
            for c, (band, right, lower) in enumerate(zip(row, [*row[1:], row[-1]], next_row)):
                if band != right or band != lower:
                    self._write_cell(r, c, ".")

    def _draw_curves(self, curves: Sequence[Curve]) -> None:
        drawn = []
        for curve in reversed(curves):
            ys = curve.evaluate(self.xs)
            rows = {
                c: self._convert_to_cell((0, y))[0] for c, y in enumerate(ys) if math.isfinite(y)
            }
            drawn.append((rows, curve))
            for column, row in rows.items():
                self._write_cell(row, column, curve.marker, curve.color.ansi)
                previous = rows.get(column - 1, row)
                for r in range(min(row, previous) + 1, max(row, previous)):  # a steep segment
                    nearer_column = column - (abs(r - previous) < abs(r - row))
                    self._write_cell(r, nearer_column, curve.marker, curve.color.ansi)
        for i, (rows, curve) in enumerate(drawn):  # Curves that overlap alternate by column.
            for column in range(i, self.width, len(drawn)):
                self._write_cell(rows.get(column, -1), column, curve.marker, curve.color.ansi)

    def _draw_lines(self, layer: Lines) -> None:
        for segment in layer.segments:
            start, end = map(self._convert_to_cell, segment)
            marker = layer.marker or _choose_line_marker(end[0] - start[0], end[1] - start[1])
            for cell in _rasterize_segment(start, end):
                self._write_cell(*cell, marker, layer.color.ansi)

    def _draw_points(self, layer: Points) -> None:
        labels = layer.labels or [layer.marker] * len(layer.points)
        for point, label in reversed(list(zip(layer.points, labels))):  # The first is on top.
            row, column = self._convert_to_cell(point)
            if layer.overlap_marker:
                first_layer = self._first_layer_by_cell.setdefault((row, column), layer)
                label = label if first_layer is layer else layer.overlap_marker
            for offset, marker in MARKER_OFFSETS.get(label, {0: label}).items():
                if not offset or (row, column + offset) not in self._occupied_cells:
                    self._write_cell(row, column + offset, marker, layer.color.ansi)
                    self._occupied_cells.add((row, column + offset))

    def _draw_arrows(self, arrows: Sequence[Lines]) -> None:
        """Draw the labels and then the shafts, neither adjacent to a point on its row."""

        def is_cell_free(row: int, column: int) -> bool:
            neighbors = [(row, column + offset) for offset in (-1, 0, 1)]
            return 0 <= row < self.height and self._occupied_cells.isdisjoint(neighbors)

        for arrow in reversed(arrows):
            row, column = self._convert_to_cell(arrow.segments[0][1])
            candidates = [(row, column), (row - 1, column), (row + 1, column), (row, column + 3)]
            cell = next((cell for cell in candidates if is_cell_free(*cell)), candidates[1])
            self._write_cell(*cell, arrow.arrow_label, arrow.color.ansi)
            self._occupied_cells.add(cell)
        for arrow in arrows:
            for cell in _rasterize_segment(*map(self._convert_to_cell, arrow.segments[0])):
                if is_cell_free(*cell):
                    self._write_cell(*cell, arrow.marker, arrow.color.ansi)

    def draw_y_axis(self) -> str:
        """Draw the axis and its tick labels. Return its name, which states any offset."""
        ys = [self.ys[i] for i in (-1, (self.height - 1) // 2, 0)]
        if self.round_ticks:
            step = self.tick_step or choose_tick_step(2.5 * (self.ys[0] - self.ys[1]))
            ys = list_ticks(self.y, step)
        name, labels = format_ticks(self.plot.y.name, ys)
        if self.plot.log_scale:
            name, labels = self.plot.y.name, [format_tick(10**y) for y in ys]
        for row in range(self.height):
            self.canvas.write(row, LEFT_MARGIN - 1, "|")
        for y, label in zip(ys, labels):
            self.canvas.write(self._convert_to_cell((0, y))[0], 0, f"{label:>{LEFT_MARGIN - 1}}+")
        return name

    def draw_x_axis(self) -> str:
        """Draw the axis and the tick labels that fit. Return its name, which states any offset."""
        xs = list(self.x)
        if self.round_ticks:
            step = self.tick_step or choose_tick_step(10 * (self.xs[1] - self.xs[0]))
            xs = list_ticks(self.x, step)
        name, labels = format_ticks(self.plot.x.name, xs)
        self.canvas.write(self.height, LEFT_MARGIN - 1, "+" + "-" * self.width)
        free_column = LEFT_MARGIN - 1
        for x, label in zip(xs, labels):
            column = LEFT_MARGIN + self._convert_to_cell((x, 0))[1]
            last_start = LEFT_MARGIN + self.width - len(label)
            start = min(max(column - len(label) // 2, LEFT_MARGIN), last_start)
            if start > free_column:
                self.canvas.write(self.height, column, "+" if self.round_ticks else "-")
                self.canvas.write(self.height + 1, start, label)
                free_column = start + len(label)
        return name


def _rasterize_segment(start: Cell, end: Cell) -> list[Cell]:
    """Return the cells between `start` and `end`: one in each row, unless nearly horizontal."""
    row_delta, column_delta = end[0] - start[0], end[1] - start[1]
    count = abs(row_delta) if 3 * abs(row_delta) >= abs(column_delta) else abs(column_delta)
    fractions = [i / count for i in range(1, count)]
    return [
        (round(start[0] + row_delta * t), round(start[1] + column_delta * t)) for t in fractions
    ]


def _choose_line_marker(row_delta: int, column_delta: int) -> str:
    if 4 * abs(row_delta) < abs(column_delta):
        return "-"
    if abs(row_delta) > 2 * abs(column_delta):
        return "|"
    return "\\" if row_delta * column_delta > 0 else "/"
