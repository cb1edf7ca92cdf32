"""Plots of what a model has learned, over its one or two inputs.

`model` is a Net, a Perceptron or a Model. Pass a Model its raw rows and targets: it
standardizes and one-hot encodes them itself.
"""

import math
from collections.abc import Iterable, Sequence
from copy import copy, deepcopy
from itertools import batched, compress, cycle, islice
from typing import NamedTuple

from ..activations import predict_class
from ..i18n.formatting import escape_text, format_short
from ..i18n.messages import gettext
from ..net import Rows
from ..perceptron import Perceptron
from ..validation import validate_integer
from .canvas import join_horizontally
from .colors import BLUE, ERROR, FOREGROUND, GREEN, ORANGE, PALETTE, Color, apply_style
from .models import (
    AnyModel,
    compute_outputs,
    convert_to_model,
    encode_rows,
    encode_targets,
    get_input_output_names,
    get_net,
    is_tabular_model,
    read_numeric_rows,
)
from .plot import Axis, Curve, Plot, PlotLayer, Point, Points, Regions, compute_limits, sample_range
from .screen import Screen
from .text import Figure, wrap_text
from .text_plot import render_plot
lazy from ..tabular.inspection import compute_layer_outputs
lazy from .pixels import NamedImage, format_gray_level, render_images_svg

# For each class, two characters: the marker of its rows, and the fill of its region. There is no
# X, which marks errors, and no O, whose fill would be the marker of class 0.
CLASS_STYLES = ["o ", "#.", "+:", "@-", "%~", *[x.upper() + x for x in "abcdefghijklmnpqrstuvwyz"]]
MAX_POINTS, MAX_NEURON_MAPS = 1000, 40


def choose_stride(row_count: int) -> tuple[int, str]:
    """Return the stride that selects at most MAX_POINTS rows, and a note if it skips any."""
    stride = max(1, math.ceil(row_count / MAX_POINTS))
    return stride, gettext("(1 row in {n} shown)", n=stride) if stride > 1 else ""


class _Example(NamedTuple):
    """A row, with the indices of its true and predicted classes."""

    row: Point
    label: int
    prediction: int
    is_test: bool


class _Snapshot:
    """A model with a copy of its weights, and the sample of rows to plot."""

    def __init__(self, model: object, rows: Rows, input_count: int):
        """Raise ValueError unless `model` has `input_count` numeric inputs."""
        self._model = convert_to_model(copy(model) if isinstance(model, Perceptron) else model)
        self._weights = [p.data for p in get_net(self._model).parameters()]
        names = [name.lower() for name in get_input_output_names(self._model)[0]]
        self.output_name = "output"
        if is_tabular_model(self._model):
            names, self.output_name = (
                self._model.numeric_input_names,
                self._model.schema.target.name,
            )
        if len(names) != input_count:
            actual = len(names) or "a categorical one"
            message = f"this plot needs exactly {input_count} numeric input(s), not {actual}"
            raise ValueError(message)
        rows = read_numeric_rows(self._model, rows)
        self.row_count, (self.stride, self.sampling_note) = len(rows), choose_stride(len(rows))
        self.rows = rows[:: self.stride]
        self.axes = [
            Axis(name, compute_limits([row[i] for row in self.rows], 0.06))
            for i, name in enumerate(names)
        ]

    @property
    def model(self) -> AnyModel:
        """The model with the copied weights. The SVG is rendered on demand, after any training."""
        if self._weights != [p.data for p in get_net(self._model).parameters()]:
            self._model = deepcopy(self._model)
            for p, weight in zip(get_net(self._model).parameters(), self._weights):
                p.data = weight
        return self._model

    def _decode(self, vectors: Sequence[Sequence[float]]) -> list[float]:
        """Return the class or the number that each vector of outputs or targets represents."""
        if is_tabular_model(self._model):
            return list(map(self._model.schema.target.decode, vectors))
        return [vector[0] if len(vector) == 1 else predict_class(vector) for vector in vectors]

    def predict(self, rows: Sequence[Point]) -> list[float]:
        return self._decode(compute_outputs(self.model, rows))

    def select_targets(self, targets: Sequence[object]) -> list[float]:
        """Return the targets of the plotted rows, in the form that `predict` returns."""
        if len(targets) != self.row_count:
            raise ValueError(f"there are {self.row_count} rows but {len(targets)} targets")
        selected = list(targets)[:: self.stride]
        return self._decode(encode_targets(self._model, selected) if selected else [])

    def create_test_mask(self, test_indices: Iterable[int]) -> list[bool]:
        """Return, for each plotted row, whether its index is among `test_indices`."""
        name, last = "each of test_indices", self.row_count - 1
        indices = {validate_integer(name, i, minimum=0, maximum=last) for i in test_indices}
        return [i in indices for i in range(0, self.row_count, self.stride)]

    def get_class_names(self, targets: Sequence[float]) -> dict[float, str]:
        """Return the name of each class, by the value that `predict` returns for it."""
        if is_tabular_model(self._model):
            return dict(enumerate(self._model.schema.target.labels))
        if len(names := get_input_output_names(self._model)[1]) > 1:
            return dict(enumerate(names))
        values = set(targets)
        if len(values) < 2:  # The usual classes are 1, and 0 or a negative number.
            values |= {1, min([0, *targets])}
        return {value: format_short(value) for value in sorted(values)}


def decision_map(
    model: object,
    rows: Rows = (),
    targets: Sequence[object] = (),
    width: int = 80,
    height: int = 19,
    colour: bool = False,
    *,
    test_indices: Iterable[int] = (),
) -> Figure:
    """Plot the decision regions of a two-input classifier, its `rows`, and its errors on them.

    The rows at `test_indices` are marked as test rows.
    """
    plot = create_decision_plot(model, rows, targets, test_indices)
    return render_plot(plot, Screen(width, height, colour))


def create_decision_plot(
    model: object, rows: Rows, targets: Sequence[object], test_indices: Iterable[int] = ()
) -> Plot:
    """Return the plot that `decision_map` renders."""
    snapshot = _Snapshot(model, rows, 2)
    values = snapshot.select_targets(targets)
    names = snapshot.get_class_names(values)
    if not 2 <= len(names) <= len(CLASS_STYLES):
        raise ValueError(f"a decision map needs 2 to {len(CLASS_STYLES)} classes, not {len(names)}")
    indices = {value: index for index, value in enumerate(names)}

    def find_nearest_class(prediction: float) -> int:
        return indices[min(reversed(names), key=lambda value: abs(value - prediction))]

    def classify(points: Sequence[Point]) -> list[int]:
        predictions = snapshot.predict(points)
        return [indices[y] if y in indices else find_nearest_class(y) for y in predictions]

    colors = list(islice(cycle([ORANGE, BLUE, *PALETTE[2:]]), len(names)))
    layers: list[PlotLayer] = [Regions(classify, [style[1] for style in CLASS_STYLES], colors)]
    labels, mask = [indices[value] for value in values], snapshot.create_test_mask(test_indices)
    examples = list(map(_Example, snapshot.rows, labels, classify(snapshot.rows), mask))
    layers += _create_class_markers(examples, names.values(), colors)
    layers += [layer for layer in _create_error_markers(examples) if layer.points]
    x, y = snapshot.axes
    return Plot(gettext("decision boundary"), x, y, layers, snapshot.sampling_note)


def _create_class_markers(
    examples: Sequence[_Example], names: Iterable[str], colors: Sequence[Color]
) -> list[Points]:
    """Return a layer for the test rows of each class, and then one for its training rows."""
    training, test = [], []
    for label, (name, style, color) in enumerate(zip(names, CLASS_STYLES, colors)):
        region_marker = style[1].strip() or gettext("blank")
        layer = Points([], style[0], color, name, region_marker=region_marker)
        members = [example for example in examples if example.label == label]
        training.append(layer._replace(points=[x.row for x in members if not x.is_test]))
        if rows := [x.row for x in members if x.is_test]:  # In text, the region gives the class.
            test.append(layer._replace(points=rows, name="", labels="*" * len(rows), hollow=True))
    legend = [Points([], "*", FOREGROUND, gettext("test row"), hollow=True)] if test else []
    return [*test, *training, *legend]


def _create_error_markers(examples: Sequence[_Example]) -> list[Points]:
    errors = [example for example in examples if example.prediction != example.label]
    return [
        Points([x.row for x in errors if not x.is_test], "X", ERROR, gettext("misclassified")),
        Points([x.row for x in errors if x.is_test], "x", ERROR, gettext("misclassified (test)")),
    ]


def fitted_curve(
    model: object,
    rows: Rows = (),
    targets: Sequence[object] = (),
    width: int = 80,
    height: int = 15,
    colour: bool = False,
    *,
    test_indices: Iterable[int] = (),
) -> Figure:
    """Plot the output of a one-input model and its `rows`, of which `test_indices` are marked."""
    plot = create_fitted_plot(model, rows, targets, test_indices)
    return render_plot(plot, Screen(width, height, colour))


def create_fitted_plot(
    model: object, rows: Rows, targets: Sequence[object], test_indices: Iterable[int] = ()
) -> Plot:
    """Return the plot that `fitted_curve` renders."""
    snapshot = _Snapshot(model, rows, 1)
    (x,), values = snapshot.axes, snapshot.select_targets(targets)
    curve = Curve(lambda xs: snapshot.predict([[x] for x in xs]), "*", BLUE, gettext("prediction"))
    points = [(*row, target) for row, target in zip(snapshot.rows, values)]
    layers: list[PlotLayer] = [Points(points, "o", ORANGE, gettext("target")), curve]
    if any(mask := snapshot.create_test_mask(test_indices)):
        training_points = [point for point, is_test in zip(points, mask) if not is_test]
        layers[:1] = [
            Points(list(compress(points, mask)), "+", GREEN, gettext("test row"), hollow=True),
            Points(training_points, "o", ORANGE, gettext("training row")),
        ]
    y_limits = compute_limits(values or curve.evaluate(sample_range(x.limits, 72)), 0.1)
    return Plot("", x, Axis(snapshot.output_name, y_limits), layers, snapshot.sampling_note)


def neuron_maps(model: object, rows: Rows = (), width: int = 80, colour: bool = False) -> Figure:
    """Plot the output of each hidden neuron of a two-input model, over the range of `rows`.

    A neuron whose output is 0 over that whole range is labeled dead.
    """
    snapshot = _Snapshot(model, rows, 2)
    (x, y), neuron_count = snapshot.axes, sum(get_net(snapshot.model).sizes[1:-1])
    if not neuron_count:
        return Figure(" " + gettext("no hidden neurons"))
    dead_label = gettext("H{n} dead")  # The SVG may be rendered in another locale.

    def compute_images(column_count: int, row_count: int) -> list[NamedImage]:
        """Return each neuron's outputs on a grid, scaled to the range from 0 to 1."""
        xs, ys = sample_range(x.limits, column_count), sample_range(y.limits[::-1], row_count)
        net, images = get_net(snapshot.model), list[NamedImage]()
        grid = encode_rows(snapshot.model, [(a, b) for b in ys for a in xs])
        hidden = [[*layer for layer in compute_layer_outputs(net, row)[:-1]] for row in grid]
        for number, nodes in enumerate(islice(zip(*hidden), MAX_NEURON_MAPS), 1):
            outputs = [node.data for node in nodes]
            low, high = compute_limits(outputs) if any(outputs) else (0, 1)
            name = f"H{number}" if any(outputs) else dead_label.format(n=number)
            images.append((name, [(output - low) / (high - low) for output in outputs]))
        return images

    title = f"{gettext('hidden neurons')}, {y.name} vs. {x.name}"
    note = gettext("These are the first {n} of {total}", n=MAX_NEURON_MAPS, total=neuron_count)
    note = f". {note}" if neuron_count > MAX_NEURON_MAPS else ""
    legend = gettext("each from its lowest output (blank) through . : * to its highest (#)") + note
    svg_legend = gettext("each from its lowest output (white) to its highest (blue)") + note
    maps = [_render_neuron_map(name, pixels, colour) for name, pixels in compute_images(12, 6)]
    heading = wrap_text(escape_text(f"{title}: {legend}"), width, " ")
    figure = Figure(f"{heading}\n{join_horizontally(maps, width, spacing=0)}")
    return figure.attach_svg(
        lambda: render_images_svg(title, compute_images(24, 24), 24, svg_legend)
    )


def _render_neuron_map(name: str, pixels: Sequence[float], color: bool) -> str:
    rows = map("".join, batched(map(format_gray_level, pixels), 12))
    lines = [f" |{apply_style(row, BLUE.ansi if color else '')}|" for row in rows]
    return "\n".join([f" .{f' {name} ':-^12}.", *lines, f" '{'-' * 12}'"])
