"""A two-input perceptron in the plane: its decision boundary and its weight vector.

In the legend, t is the target, as in the learning rule.
"""

import math
from collections.abc import Sequence
from copy import copy

from ..i18n.formatting import format_short
from ..i18n.messages import gettext
from ..net import Rows
from ..perceptron import Perceptron, validate_labels
from .colors import BLUE, ERROR, FOREGROUND, GREEN, ORANGE, PURPLE
from .maps import choose_stride
from .models import read_numeric_rows
from .plot import Axis, Lines, Plot, PlotLayer, Point, Points, Regions, compute_limits
from .screen import Screen
from .text import Figure
from .text_plot import render_plot

ORIGIN = 0, 0
MAX_COORDINATE = 1e150  # The square of a larger one could overflow.


def perceptron_plot(
    perceptron: Perceptron,
    rows: Rows = (),
    targets: Sequence[int] = (),
    width: int = 48,
    height: int = 15,
    colour: bool = False,
    *,
    since: Perceptron | None = None,
) -> Figure:
    """Plot `rows`, the decision boundary and the weight vector, with equal scales on the axes.

    `since`, an earlier copy of `perceptron`, adds the update as a vector between the two.
    """
    if len(perceptron.weights) != 2:
        raise ValueError(f"this plot needs exactly 2 inputs, not {len(perceptron.weights)}")
    points = read_numeric_rows(perceptron, rows)
    labels = validate_labels(targets, len(points)) if points or len(targets) else []
    visible_points = list_visible_points(perceptron, since or perceptron)
    plotter = PerceptronPlotter(points, labels, visible_points)
    return render_plot(plotter.create_plot(perceptron, since=since), Screen(width, height, colour))


def list_visible_points(*perceptrons: Perceptron) -> list[Point]:
    """Return points for the axes to include: each weight vector, and one on each boundary."""
    return [*(p.weights, _project_origin(p)) for p in perceptrons]


class PerceptronPlotter:
    """The rows and the fixed axes on which to plot a perceptron at any step of training."""

    def __init__(
        self, rows: Sequence[Point], targets: Sequence[int], visible_points: Sequence[Point]
    ):
        stride, self.note = choose_stride(len(rows))
        self.rows, self.targets = rows[::stride], targets[::stride]
        self.limits = [compute_limits(xs, 0.08) for xs in zip(ORIGIN, *rows, *visible_points)]

    def create_plot(
        self,
        perceptron: Perceptron,
        title: str = "",
        current_row: Point | None = None,
        since: Perceptron | None = None,
    ) -> Plot:
        """Return the plot of `perceptron`, with a circle around `current_row`.

        `since` is the perceptron before the update, if that is to be drawn.
        """
        perceptron = copy(perceptron)  # The SVG is rendered on demand, possibly after training.
        weights, examples = perceptron.weights, list(zip(self.rows, self.targets))
        predictions = perceptron.predict(self.rows)
        errors = [row for (row, t), y in zip(examples, predictions) if (y == 1) != (t == 1)]

        def classify(points: Sequence[Point]) -> list[int]:
            return [0 if y == 1 else -1 for y in perceptron.predict(points)]

        layers: list[PlotLayer] = [Regions(classify, [". "], [BLUE], gettext("output 1"))]
        if any(weights):
            layers.append(Lines([self._compute_boundary(perceptron)], "", FOREGROUND))
        layers += [
            Points([row for row, t in examples if t == 1], "#", BLUE, gettext("t is 1")),
            Points([row for row, t in examples if t != 1], "o", ORANGE, gettext("t is not 1")),
        ]
        if errors:
            layers.append(Points(errors, "!", ERROR, gettext("misclassified")))
        if current_row:
            layers.append(Points([current_row], "( )", FOREGROUND, gettext("current row")))
        if since and any(since.weights):
            name = gettext("previous weights")
            layers.append(Lines([(ORIGIN, since.weights)], "-", ORANGE, name, "w"))
            layers.append(Lines([(since.weights, weights)], "+", PURPLE, gettext("update")))
        if any(weights):
            layers.append(Lines([(ORIGIN, weights)], "*", GREEN, gettext("weights"), "W"))
        w1, w2, bias = map(format_short, [*weights, perceptron.bias])
        title = ": ".join(filter(None, [title, f"w = ({w1}, {w2}), b = {bias}"]))
        x, y = Axis("x1", self.limits[0]), Axis("x2", self.limits[1])
        return Plot(title, x, y, layers, self.note, equal_scales=True, axes_in_legend=True)

    def _compute_boundary(self, perceptron: Perceptron) -> tuple[Point, Point]:
        """Return a segment of the decision boundary that extends past the axes at both ends."""
        (x, y), (w1, w2) = _project_origin(perceptron), perceptron.weights
        scale = 5 * max(high - low for low, high in self.limits) / math.hypot(w1, w2)
        return (x - scale * w2, y + scale * w1), (x + scale * w2, y - scale * w1)


def _project_origin(perceptron: Perceptron) -> Point:
    """Return the point of the decision boundary that is nearest to the origin."""
    norm = math.hypot(*perceptron.weights)
    distance = max(-MAX_COORDINATE, min(MAX_COORDINATE, perceptron.bias / norm)) if norm else 0
    return [-distance * w / (norm or 1) for w in perceptron.weights]
