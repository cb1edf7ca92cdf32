"""Plots of a function: beside its derivative, or with the paths of gradient descent on it."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from string import ascii_uppercase

from ..i18n.formatting import format_short
from ..i18n.messages import gettext
from ..ops import Number
from ..symbolic.derivatives import grad
from ..validation import validate_integer
from ..value import Value, as_value
from .colors import BLUE, FOREGROUND, GRAY, GREEN, ORANGE, PALETTE, Color
from .plot import (
    Axis,
    Contours,
    Curve,
    Lines,
    Plot,
    PlotLayer,
    Point,
    Points,
    Range,
    compute_limits,
    sample_range,
)


def create_derivative_plots(
    f: Callable[[Value], Number], tangent_x: float | None = None, names: Sequence[str] = ("x", "f")
) -> list[Plot]:
    """Return the plot of `f` and that of its derivative, with the tangent at x = `tangent_x`.

    `names` are those of the variable and of `f`. The x axis covers -4 to 4, and `tangent_x`.
    """

    def compute_derivative(x: float) -> float:
        variable = Value(x)
        return grad(as_value(f(variable)), [variable])[0].data

    x_name, f_name = names
    x = Axis(x_name, compute_limits([-4, 4, 1.25 * (tangent_x or 0)]))
    function = partial(_evaluate_or_nan, lambda x: as_value(f(Value(x))).data)
    derivative = partial(_evaluate_or_nan, compute_derivative)
    function_plot = _create_function_plot(function, f"{f_name}({x_name})", x, BLUE, tangent_x)
    derivative_plot = _create_function_plot(
        derivative, f"d{f_name}/d{x_name}", x, ORANGE, tangent_x
    )
    y_limits = compute_limits([0, *derivative_plot.y.limits])
    derivative_plot = derivative_plot._replace(y=Axis(derivative_plot.y.name, y_limits))
    if tangent_x is not None and math.isfinite(function(tangent_x) + derivative(tangent_x)):
        radius = (x.limits[1] - x.limits[0]) / 5
        y, gradient = function(tangent_x), derivative(tangent_x)
        start, end = ((tangent_x + dx, y + gradient * dx) for dx in (-radius, radius))
        tangent = Lines([(start, end)], "-", GREEN, gettext("tangent"))
        function_plot = function_plot._replace(layers=[tangent, *function_plot.layers])
    return [function_plot, derivative_plot]


def _create_function_plot(
    f: Callable[[float], float], name: str, x: Axis, color: Color, tangent_x: float | None
) -> Plot:
    ys = sorted(filter(math.isfinite, map(f, sample_range(x.limits, 201)))) or [0.0]
    low, high = ys[len(ys) // 20], ys[-1 - len(ys) // 20]
    if low < high:  # Values far outside the central 90%, as at a pole, would flatten the curve.
        ys = [y for y in ys if 2 * low - high <= y <= 2 * high - low]
    markers = []
    if tangent_x is not None and math.isfinite(y := f(tangent_x)):
        label = f"{x.name} = {format_short(tangent_x)}, {name} = {format_short(y)}"
        markers.append(Points([(tangent_x, y)], "o", FOREGROUND, label))
        ys.append(y)
    limits = compute_limits(ys)
    curve = Curve(partial(_sample_function, f, (limits[1] - limits[0]) / 20), "*", color)
    return Plot("", x, Axis(name, limits), [curve, *markers])


def _sample_function(
    f: Callable[[float], float], min_jump: float, xs: Sequence[float]
) -> list[float]:
    """Return `f` at `xs`, with nan before each discontinuity so that no line crosses it."""

    def is_discontinuous(a: float, b: float) -> bool:
        for _ in range(20):  # Bisection shrinks a steep continuous change, but not a jump.
            if not abs(f(b) - f(a)) > min_jump:
                return False
            middle = (a + b) / 2
            a, b = (a, middle) if abs(f(middle) - f(a)) > abs(f(b) - f(middle)) else (middle, b)
        return True

    f = cache(f)
    return [math.nan if is_discontinuous(a, b) else f(a) for a, b in pairwise([*xs, xs[-1]])]


def create_descent_plot(
    f: Callable[..., float],
    paths: Mapping[str, Sequence[Point]],
    names: Sequence[str],
    visible_points: Sequence[Point],
) -> Plot:
    """Return `paths`, which share their start, on the curve or the contours of `f`.

    `names` are those of the variables and then of `f`. The axes include `visible_points`.
    Contours have equal scales, so that a step of gradient descent crosses them at a right angle.
    Each path is wider than those drawn over it, so that it stays visible where they coincide.
    """
    validate_integer("the number of paths", len(paths), maximum=len(PALETTE))
    f = partial(_evaluate_or_nan, f)
    limits = [compute_limits(xs, 0.15) for xs in zip(*visible_points)]
    layers: list[PlotLayer]
    if has_contours := len(limits) == 2:
        title, layers = gettext("contours of {f}", f=names[2]), [Contours(f)]
    else:
        title, layers = "", [Curve(lambda xs: list(map(f, xs)), ".", GRAY)]
        limits.append(_compute_y_limits(f, limits[0], visible_points))
        paths = {name: [(x, f(x)) for (x,) in path] for name, path in paths.items()}
    for path, color, overlying_count in zip(paths.values(), PALETTE, reversed(range(len(paths)))):
        steps = list(pairwise(path))
        if not has_contours:  # On a curve, only a step that overshoots a minimum needs a line.
            steps = steps[:5] if len(paths) > 1 else steps
            steps = [(a, b) for a, b in steps if f((a[0] + b[0]) / 2) < min(a[1], b[1])]
        width_factor = 0.8 + 0.8 * overlying_count if len(paths) > 1 else 1
        layers.append(Lines(steps, "", color, scale=width_factor))
    x, y = Axis(names[0], limits[0]), Axis(names[1], limits[1])
    return Plot(title, x, y, layers + _create_step_markers(paths), equal_scales=has_contours)


def _evaluate_or_nan(f: Callable[..., float], *point: float) -> float:
    try:
        y = f(*point)
    except ArithmeticError, ValueError:
        return math.nan
    return y if abs(y) < 1e300 else math.nan  # The length of a longer axis could overflow.


def _create_step_markers(paths: Mapping[str, Sequence[Point]]) -> list[PlotLayer]:
    """Number the steps of a single path, or give each of several paths a letter."""
    first, *others = paths.values()
    start = Points(first[:1], "0", FOREGROUND, gettext("start"))
    if others:
        layers: list[PlotLayer] = []
        for i, (name, path) in enumerate(paths.items()):
            layer = Points(path[1:], ascii_uppercase[i], PALETTE[i], name, overlap_marker="*")
            layers.append(layer._replace(scale=0.8 + 1.1 * (len(others) - i) / max(2, len(others))))
        return [*layers, start]
    labels = [str(i) if i < 10 else "o" for i in range(len(first))]
    steps = Points(first, "1-9,o", PALETTE[0], gettext("steps"), labels)  # "1-9,o" is the legend.
    return [steps, start, Points(first[-1:], "@", PALETTE[1], gettext("end"))]


def _compute_y_limits(f: Callable[[float], float], x: Range, points: Sequence[Point]) -> Range:
    """Return y limits that contain `f` at `points`.

    They also contain each sample of `f` over `x` that is within 20% of that range, so not a pole.
    """
    ys = list(filter(math.isfinite, (f(*point) for point in points)))
    low, high = compute_limits(ys)
    center, radius = (low + high) / 2, 0.7 * (high - low)
    ys += [y for y in map(f, sample_range(x, 72)) if abs(y - center) <= radius]
    return compute_limits(ys, 0.02)
