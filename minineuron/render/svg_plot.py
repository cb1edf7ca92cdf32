"""Render a plot as SVG. A layer is one element of the plot, such as a curve or a set of points."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, groupby, pairwise

from .colors import FOREGROUND, GRAY
from .plot import (
    Contours,
    Curve,
    Lines,
    Plot,
    PlotLayer,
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
from .svg import (
    BOLD,
    CHARACTER_WIDTH,
    DOCUMENT_WIDTH,
    estimate_text_width,
    render_document,
    render_group,
    render_paragraph,
    render_text,
    shorten_name,
)

LEFT_MARGIN, RIGHT_MARGIN, AXES_HEIGHT = 150, 40, 440
PANEL_WIDTH = 640  # for each of several plots
# Dashes and shapes distinguish the layers without color.
DASHES = "none", "12 7", "3 6", "16 6 3 6", "22 6", "7 7"
# The SVG path for each marker, the character that draws a point in a text plot: a square, a
# triangle, an inverted triangle, a large square and a diamond. Any other marker is a circle.
SHAPES = {
    **dict.fromkeys("#B", "m-6-6h12v12h-12z"),
    **dict.fromkeys("+C", "m0-8l8 14h-16z"),
    **dict.fromkeys("%D", "m0 8l8-14h-16z"),
    "0": "m-9-9h18v18h-18z",
    "@": "m0-11l11 11-11 11-11-11z",
}
# the radius and the dash pattern of each marker that is drawn as a circle around a point
CIRCLE_OVERLAYS = {"X": (12, "none"), "x": (12, "4 3"), "!": (12, "none"), "( )": (16, "4 3")}


def render_plots_svg(plots: Sequence[Plot]) -> str:
    """Return the SVG document of one plot, or of several side by side."""
    width = DOCUMENT_WIDTH if len(plots) == 1 else PANEL_WIDTH
    panels, heights = zip(*(_render_panel(plot, width) for plot in plots))
    elements = [render_group(panel, i * width, 0) for i, panel in enumerate(panels)]
    return render_document(elements, max(heights), width * len(plots))


def _render_panel(plot: Plot, width: int) -> tuple[list[str], float]:
    """Return the title, axes, legend and note of `plot`, and their total height."""
    axes = _Axes(plot, width - LEFT_MARGIN - RIGHT_MARGIN)
    title, top = render_paragraph(12, plot.title, BOLD, width + LEFT_MARGIN - RIGHT_MARGIN)
    legend, bottom = axes.render_legend(top + AXES_HEIGHT + 116)
    note, bottom = render_paragraph(bottom, plot.note, width=width)
    size = f'width="{axes.width}" height="{axes.height}"'
    content = [
        *axes.render_ticks(),
        f"<svg {size}>",  # A nested viewport clips its content.
        *(*axes.render_layer(layer) for layer in plot.layers),
        f'</svg><rect {size} fill="none" stroke="{FOREGROUND.rgb}" stroke-width="1.5"/>',
    ]
    return [*title, render_group(content, LEFT_MARGIN, top + 16), *legend, *note], bottom + 12


class _Axes:
    """The area inside the axes, whose top left corner is at (0, 0)."""

    def __init__(self, plot: Plot, width: int):
        self.plot, self.x, self.y = plot, plot.x.limits, plot.y.limits
        self.width, self.height = width, AXES_HEIGHT
        if plot.equal_scales:
            size = max((self.x[1] - self.x[0]) / self.width, (self.y[1] - self.y[0]) / self.height)
            self.x = _resize_range(self.x, size * self.width)
            self.y = _resize_range(self.y, size * self.height)
        elif not any(isinstance(layer, Regions | Contours) for layer in plot.layers):
            # Pad the y range, so that no curve touches the border.
            self.y = _resize_range(self.y, 1.08 * (self.y[1] - self.y[0]))
        point_count = sum(len(layer.points) for layer in plot.layers if isinstance(layer, Points))
        self.marker_scale = 1.4 if point_count <= 20 else 1

    def _convert_to_pixels(self, point: Point) -> tuple[float, float]:
        x, y = normalize_point(point, self.x, self.y, bound=99)
        return self.width * x, self.height * y

    def _format_path(self, points: Iterable[Point]) -> str:
        return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in map(self._convert_to_pixels, points))

    def render_ticks(self) -> Iterator[str]:
        plot, width, height = self.plot, self.width, self.height
        x_step, y_step = (choose_tick_step((high - low) / 7.5) for low, high in (self.x, self.y))
        x_step = y_step if plot.equal_scales else x_step
        xs, ys = list_ticks(self.x, x_step), list_ticks(self.y, y_step)
        x_name, x_labels = format_ticks(plot.x.name, xs)
        y_name, y_labels = format_ticks(plot.y.name, ys)
        if plot.log_scale:
            y_name, ys = plot.y.name, _list_log_ticks(self.y, y_step)
            y_labels = [format_tick(10**y) for y in ys]
        label_width = CHARACTER_WIDTH + max(map(estimate_text_width, x_labels))
        stride = math.ceil(label_width / width * (self.x[1] - self.x[0]) / x_step)
        for tick, label in zip(xs, x_labels):
            x, _ = self._convert_to_pixels((tick, 0))
            yield f'<path d="M{x:.1f} 0v{height + 7}" stroke="#dddddd"/>'
            if round(tick / x_step) % stride == 0:  # Adjacent labels may not fit.
                yield render_text(x, height + 24, label)
        for tick, label in zip(ys, y_labels):
            _, y = self._convert_to_pixels((0, tick))
            yield f'<path d="M-7 {y:.1f}h{width + 7}" stroke="#dddddd"/>'
            yield render_text(-12, y, label, "end")
        yield render_text(width / 2, height + 58, x_name)
        name_offset = min(LEFT_MARGIN - 18, 44 + max(map(estimate_text_width, y_labels), default=0))
        yield render_text(-height / 2, -name_offset, y_name, "middle", ' transform="rotate(-90)"')

    def render_legend(self, top: float) -> tuple[list[str], float]:
        """Return the legend, in the coordinates of the document, and the y of its bottom."""
        elements, x = [], float(LEFT_MARGIN)
        for layer in (layer for layer in self.plot.layers if layer.name):
            name = shorten_name(layer.name, 48)
            entry_width = 80 + estimate_text_width(name)
            if x > LEFT_MARGIN and x + entry_width > LEFT_MARGIN + self.width + RIGHT_MARGIN + 30:
                x, top = LEFT_MARGIN, top + 42
            match layer:
                case Points():
                    elements.append(self._render_marker(x + 20, top, layer))
                case Regions():
                    elements.append(_render_region(f"M{x} {top - 12}h40v24h-40z", layer, 0))
                case _:
                    elements.append(self._render_stroke(f"M{x} {top}h40", layer))
            elements.append(render_text(x + 50, top, name, "start"))
            x += entry_width
        return elements, top + (20 if elements else -18)

    def render_layer(self, layer: PlotLayer) -> Iterator[str]:
        match layer:
            case Points():
                yield from self._render_points(layer)
            case Regions():
                yield from self._render_regions(layer)
            case Contours():
                yield self._render_stroke("".join(self._trace_contours(layer)), layer)
            case Curve():
                xs = sample_range(self.x, self.width // 2)
                runs = groupby(zip(xs, layer.evaluate(xs)), lambda point: math.isfinite(point[1]))
                paths = (self._format_path(run) for is_finite, run in runs if is_finite)
                yield self._render_stroke("".join(paths), layer)
            case Lines():
                yield self._render_stroke("".join(map(self._format_path, layer.segments)), layer)
                if layer.arrow_label:
                    yield self._render_arrowhead(layer)

    def _render_marker(self, x: float, y: float, layer: Points) -> str:
        color, scale = layer.color.rgb, self.marker_scale * layer.scale
        transform = f'transform="translate({x:.1f} {y:.1f}) scale({scale:.2f})"'
        if layer.marker in CIRCLE_OVERLAYS:
            radius, dashes = CIRCLE_OVERLAYS[layer.marker]
            style = f'fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}"'
            return f'<circle r="{radius}" {transform} {style}/>'
        fill, stroke = ("white", color) if layer.hollow else (color, "white")
        style = f'fill="{fill}" stroke="{stroke}" stroke-width="{1.8 if layer.hollow else 1}"'
        # Each class after the fifth has a capital letter as its marker, which is drawn as text.
        if layer.marker.isupper() and layer.region_marker:  # Only a class has a region_marker.
            return render_text(x, y, layer.marker, attributes=f" {style}{BOLD}")
        shape = f'path d="{SHAPES[layer.marker]}"' if layer.marker in SHAPES else 'circle r="6.5"'
        return f"<{shape} {transform} {style}/>"

    def _render_stroke(self, path: str, layer: Lines | Curve | Contours) -> str:
        color, width = (GRAY, 1.5) if isinstance(layer, Contours) else (layer.color, 3.5)
        width *= layer.scale if isinstance(layer, Lines) else 1
        curves = [other for other in self.plot.layers if isinstance(other, Curve)]
        dashes = DASHES[curves.index(layer) % len(DASHES) if isinstance(layer, Curve) else 0]
        return (
            f'<path d="{path}" fill="none" stroke="{color.rgb}" stroke-width="{width:g}" '
            f'stroke-dasharray="{dashes}" stroke-linejoin="round"/>'
        )

    def _render_points(self, layer: Points) -> Iterator[str]:
        positions, labeled = list(map(self._convert_to_pixels, layer.points)), list[Point]()
        yield from (self._render_marker(*position, layer) for position in positions)
        for i, (position, label) in enumerate(zip(positions, layer.labels)):
            if label.isdecimal() and all(math.dist(position, other) > 36 for other in labeled):
                labeled.append(position)
                neighbors = positions[max(0, i - 1)], positions[min(i + 1, len(positions) - 1)]
                yield render_text(*_locate_label(position, *neighbors), label)

    def _render_regions(self, layer: Regions) -> Iterator[str]:
        """Classify cells of 3 by 2 pixels, and fill each horizontal run of one class."""
        xs, ys = sample_range(self.x, self.width // 3), sample_range(self.y[::-1], self.height // 2)
        indices, paths = layer.classify([(x, y) for y in ys for x in xs]), [""] * len(layer.colors)
        for row, cells in enumerate(batched(indices, len(xs))):
            left = 0
            for index, run in groupby(cells):
                length = 3 * len(list(run))
                if index >= 0:
                    paths[index] += f"M{left} {2 * row}h{length}v2h-{length}z"
                left += length
        yield from (_render_region(path, layer, index) for index, path in enumerate(paths) if path)

    def _trace_contours(self, layer: Contours) -> Iterator[str]:
        """Marching squares: in each cell, join the points where its edges cross a level."""
        xs, ys = sample_range(self.x, 79), sample_range(self.y, 45)
        grid = [[(x, y, layer.evaluate(x, y)) for x in xs] for y in ys]
        levels = choose_contour_levels([[z for _, _, z in row] for row in grid], 8)
        for lower, upper in pairwise(grid):
            for corners in zip(lower, lower[1:], upper[1:], upper):
                for level in levels if all(math.isfinite(z) for _, _, z in corners) else ():
                    crossings = []
                    for (x0, y0, z0), (x1, y1, z1) in pairwise([*corners, corners[0]]):
                        if (z0 < level) != (z1 < level):
                            fraction = (level - z0) / (z1 - z0)
                            crossings.append((x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0)))
                    yield from map(self._format_path, batched(crossings, 2))

    def _render_arrowhead(self, layer: Lines) -> str:
        (x0, y0), (x, y) = map(self._convert_to_pixels, layer.segments[0])
        angle = math.degrees(math.atan2(y - y0, x - x0))
        transform = f'transform="translate({x:.1f} {y:.1f}) rotate({angle:.0f})"'
        return f'<path d="M3 0l-22 9v-18z" {transform} fill="{layer.color.rgb}"/>'


def _locate_label(point: Point, previous: Point, following: Point) -> tuple[float, float]:
    """Return a position beside `point` on a path: on its normal, and outside any sharp turn."""
    (x, y), (x0, y0), (x1, y1) = point, previous, following
    angle = math.atan2(y1 - y0, x1 - x0)
    dx, dy = math.sin(angle), -math.cos(angle)
    offset = (x - x0) * dx + (y - y0) * dy  # of `point` from the line between its neighbors
    distance = math.copysign(24, offset if abs(offset) > 12 else -dy)  # by default, above the path
    return x + distance * dx, y + distance * dy


def _render_region(path: str, layer: Regions, index: int) -> str:
    """Every second class is darker, so that adjacent regions differ in more than hue."""
    style = f'fill="{layer.colors[index].rgb}" opacity="{0.3 if index % 2 else 0.16}"'
    return f'<path d="{path}" {style} shape-rendering="crispEdges"/>'


def _resize_range(limits: Range, length: float) -> Range:
    center = limits[0] / 2 + limits[1] / 2
    return center - length / 2, center + length / 2


def _list_log_ticks(limits: Range, step: float) -> list[float]:
    """Return log10 of each tick.

    The ticks are the powers of 10, and also 2 and 5 times each if `limits` span under 2.5 decades.
    """
    low, high = limits[0], min(limits[1], 308)  # 1e309 overflows.
    exponents = list_ticks((low - 1, high), max(1, step))
    factors = (1, 2, 5) if high - low < 2.5 else (1,)
    return [y for n in exponents for k in factors if low <= (y := n + math.log10(k)) <= high]
