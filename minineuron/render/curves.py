"""Plots of series, such as the loss in each epoch."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..i18n.messages import gettext
from ..validation import validate_integer
from .colors import PALETTE
from .plot import Axis, Curve, Plot, PlotLayer, Points, compute_limits
from .screen import Screen
from .text import Figure
from .text_plot import render_plot

type Series = Sequence[float] | Mapping[int, float] | Mapping[float, float]


def loss_curve(
    train: Series | Mapping[str, Series],
    test: Series = (),
    width: int = 80,
    height: int = 11,
    colour: bool = False,
) -> Figure:
    """Plot the `train` and `test` losses, each a list from epoch 1 or a dict by epoch.

    `train` may instead be a dict of up to six such series by name. `width` and `height` are in
    characters, and `colour` enables ANSI colors.
    """
    series: Any = {gettext("train"): train, gettext("test"): test} if len(test) else {"": train}
    if isinstance(train, Mapping) and any(isinstance(name, str) for name in train):
        if len(test):
            raise ValueError("with a dict of named series as `train`, add `test` to that dict")
        series = train
    plot = create_series_plot(series, gettext("epoch"), gettext("loss"))
    return render_plot(plot, Screen(width, height, colour))


def create_series_plot(
    series: Mapping[str, Series], x_name: str, y_name: str, markers: str = "*o+x#%"
) -> Plot:
    """Return a curve for each of `series`, on a log scale if they span a factor of over 20."""
    validate_integer("the number of series", len(series), maximum=min(len(markers), len(PALETTE)))
    points_by_name = {name: _list_finite_points(values) for name, values in series.items()}
    xs, ys = list(zip(*(*points for points in points_by_name.values()))) or [(), ()]
    positive = [y for y in ys if y > 0]
    log_scale = bool(positive) and min(ys) >= 0 and max(positive) > 20 * min(positive)
    min_y = max(min(positive), 1e-16 * max(positive)) if log_scale else 0

    def transform(y: float) -> float:
        return math.log10(max(y, min_y)) if log_scale else y

    layers: list[PlotLayer] = []
    for (name, points), marker, color in zip(points_by_name.items(), markers, PALETTE):
        if points := [(x, transform(y)) for x, y in points]:
            layers.append(Curve(partial(_interpolate, points), marker, color, name))
            # The last point has a marker, so that a series of one point is visible.
            # SVG draws it as "o", and text as the character in `labels`.
            layers.append(Points(points[-1:], "o", color, labels=marker))
    x = Axis(x_name, (min([1, *xs]), max([2, *xs])))
    y_name = gettext("{title} (log scale)", title=y_name) if log_scale else y_name
    y = Axis(y_name, compute_limits(map(transform, ys)))
    return Plot("", x, y, layers, "" if layers else gettext("no epochs yet"), log_scale)


def _list_finite_points(series: Series) -> list[tuple[float, float]]:
    points = series.items() if isinstance(series, Mapping) else enumerate(series, 1)
    return sorted((x, y) for x, y in points if math.isfinite(y))


def _interpolate(points: list[tuple[float, float]], xs: Sequence[float]) -> list[float]:
    """Interpolate linearly between the sorted `points`. The result is nan outside their range."""
    ys = []
    for x in xs:
        i = bisect_right(points, (x, math.inf))
        if 0 < i < len(points):
            (x0, y0), (x1, y1) = points[i - 1], points[i]
            fraction = (x - x0) / (x1 - x0)
            ys.append(y0 * (1 - fraction) + y1 * fraction)
        else:
            ys.append(points[-1][1] if x == points[-1][0] else math.nan)
    return ys
