"""The content of a plot, as records in data coordinates. text_plot.py and svg_plot.py render it.

A layer's `name`, if any, is its legend entry. Its `marker` is the character that draws it in text.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .colors import Color

type Point = Sequence[float]
type Range = tuple[float, float]

MAX_TICK_LENGTH = 7  # characters


class Points(NamedTuple):
    """A scatter plot."""

    points: Sequence[Point]
    marker: str
    color: Color
    name: str = ""
    labels: Sequence[str] = ()  # One for each point. In text it replaces the marker.
    region_marker: str = ""  # the character that fills this class's region, for the text legend
    hollow: bool = False  # SVG draws only the outline of the marker.
    scale: float = 1  # SVG multiplies the size of the marker by this.
    overlap_marker: str = ""  # In text, it marks a cell shared with another layer that sets it.


class Lines(NamedTuple):
    """Line segments, or an arrow."""

    segments: Sequence[tuple[Point, Point]]
    marker: str  # If empty, each segment uses the character nearest to its direction.
    color: Color
    name: str = ""
    arrow_label: str = ""  # If set, the segment is an arrow with this label at its head.
    scale: float = 1  # SVG multiplies the width of the line by this.


class Curve(NamedTuple):
    """The graph of a function, which maps a list of x to a list of y: nan where undefined."""

    evaluate: Callable[[Sequence[float]], Sequence[float]]
    marker: str
    color: Color
    name: str = ""


class Regions(NamedTuple):
    """The plane filled by class. `classify` maps points to class indices; -1 is not filled."""

    classify: Callable[[Sequence[Point]], Sequence[int]]
    markers: Sequence[str]
    colors: Sequence[Color]
    name: str = ""


class Contours(NamedTuple):
    """The contour lines of a function of x and y, which returns nan where it is undefined."""

    evaluate: Callable[[float, float], float]
    name: str = ""


type PlotLayer = Points | Lines | Curve | Regions | Contours


class Axis(NamedTuple):
    """The name of an axis, and the range that must be visible."""

    name: str
    limits: Range


class Plot(NamedTuple):
    """Layers on one pair of axes. Later layers are drawn over earlier ones."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[PlotLayer]
    note: str = ""
    log_scale: bool = False  # The y coordinates are the base-10 logarithms of the tick labels.
    equal_scales: bool = False  # A unit has the same length on both axes, which preserves angles.
    axes_in_legend: bool = False  # Text names the axes in the legend instead of the title.


def compute_limits(values: Iterable[float], padding: float = 0.0) -> Range:
    """Return the range of `values`, extended by the fraction `padding`. Its length is never 0."""
    values = list(values) or [0.0, 1.0]
    low, high = min(values), max(values)
    margin = (high - low) * padding if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1
    return low - margin, high + margin


def sample_range(limits: Range, count: int) -> list[float]:
    """Return `count` evenly spaced values from the first of `limits` to the second."""
    return [limits[0] + (limits[1] - limits[0]) * i / (count - 1) for i in range(count)]


def normalize_point(point: Point, x: Range, y: Range, bound: float) -> tuple[float, float]:
    """Return `point` as fractions of the axes from their top left, clipped to +/- `bound`."""
    x_fraction, y_fraction = (point[0] - x[0]) / (x[1] - x[0]), (y[1] - point[1]) / (y[1] - y[0])
    return min(bound, max(-bound, x_fraction)), min(bound, max(-bound, y_fraction))


def choose_tick_step(minimum: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of 10 that is at least `minimum`."""
    power = 10.0 ** math.floor(math.log10(minimum))
    return next(k * power for k in (1, 2, 5, 10) if k * power >= minimum)


def list_ticks(limits: Range, step: float) -> list[float]:
    """Return the multiples of `step` within `limits`."""
    first, last = math.ceil(limits[0] / step - 1e-9), math.floor(limits[1] / step + 1e-9)
    return [k * step for k in range(first, last + 1)]


def format_ticks(name: str, ticks: Sequence[float]) -> tuple[str, list[str]]:
    """Return the name of an axis, and distinct labels for its ascending `ticks`.

    If the labels would be too long, they are shifted or scaled, and the name states how:

    >>> format_ticks("f", [1000000.0, 1000000.5])
    ('f - 1000000', ['0', '0.5'])
    """
    if len(ticks) < 2:
        return name, list(map(format_tick, ticks))
    step = min(b - a for a, b in pairwise(ticks))
    exponent = math.floor(math.log10(step))
    round_offset = round(ticks[0], -exponent - 3)
    for offset, scale in (0, 1), (round_offset, 1), (round_offset, 10.0**exponent):
        values = [(tick - offset) / scale for tick in ticks]
        labels = [format_tick(value, step / scale / 20) for value in values]
        if all(abs(float(text) - x) < step / scale / 4 for text, x in zip(labels, values)):
            break
    if offset:
        name = f"{name} {'-' if offset > 0 else '+'} {abs(offset):.15g}"
    return name if scale == 1 else f"({name}) / {scale:g}", labels


def format_tick(x: float, tolerance: float = math.inf) -> str:
    """Format `x` with at least 3 significant digits, and an error of at most `tolerance`.

    MAX_TICK_LENGTH takes precedence over both.
    """
    x = 0.0 if abs(x) < tolerance / 1000 < math.inf else x  # rounding error around 0
    min_digits = max(3, len(f"{abs(x):.0f}")) if abs(x) < 999_999 else 3
    label = f"{x:.1g}"
    for digits in range(2, MAX_TICK_LENGTH + 1):
        if len(text := f"{x:.{digits}g}") <= MAX_TICK_LENGTH:
            label = text
            if digits >= min_digits and abs(float(text) - x) <= tolerance:
                break
    return label


def choose_contour_levels(grid: Iterable[Iterable[float]], count: int) -> list[float]:
    """Return `count` levels. Contour k encloses an area proportional to k squared.

    The contours of a quadratic function are then evenly spaced.
    """
    values = sorted(z for row in grid for z in row if math.isfinite(z)) or [0.0]
    return [values[int(((k + 0.7) / (count + 0.3)) ** 2 * len(values))] for k in range(count)]
