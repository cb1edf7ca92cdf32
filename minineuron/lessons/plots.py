"""The terminal plots of a Lesson, a step-by-step training run. Their labels call the loss "error".

A lesson's `trajectory` is a list of snapshots of its trainable parameters.
"""

from collections.abc import Sequence

from ..i18n.formatting import format_list
from ..i18n.messages import Argument, Message, gettext
from ..render.curves import create_series_plot
from ..render.function_plots import create_descent_plot
from ..render.maps import decision_map
from ..render.screen import Screen
from ..render.text import Figure
from ..render.text_plot import render_plot
from ..tabular.diagnostics import NetEvaluator
from .backpropagation import Lesson

MAX_MAP_CLASSES = 5
MAX_SURFACE_ROWS, MAX_SURFACE_MARKERS = 200, 40  # More than these are subsampled.


def render_training_plots(lesson: Lesson, screen: Screen) -> dict[str, Figure]:
    """Return the loss curve, and with two inputs and a few classes, the decision regions."""
    curve = create_series_plot({"": lesson.losses}, gettext("epoch"), gettext("error"))
    plots = {"error": render_plot(curve, screen._replace(height=11))}
    if lesson.net.sizes[0] == 2 and len(set(map(tuple, lesson.targets))) <= MAX_MAP_CLASSES:
        examples, width = (lesson.rows, lesson.targets), min(screen.width, 64)
        plots["decisions"] = decision_map(lesson.net, *examples, width, 15, screen.color)
    return plots


def validate_loss_surface_axes(lesson: Lesson, names: Sequence[str]) -> None:
    """Raise ValueError unless `names` are two different trainable parameters."""
    if len(names) != 2 or len(lesson.parameters.keys() & set(names)) != 2:
        template = "{surface} takes two of the trainable weights, as in w5,w6: {names}"
        choices = format_list(list(lesson.parameters), 12)
        raise ValueError(Message(template, surface=Argument("surface"), names=choices))


def render_loss_surface(lesson: Lesson, names: Sequence[str], screen: Screen) -> Figure:
    """Return the contours of the loss over the two parameters `names`, with their trajectory."""
    indices = [list(lesson.parameters).index(name) for name in names]
    trajectory = [[weights[i] for i in indices] for weights in lesson.trajectory]
    net = lesson.net.copy()
    first, second = (net.named_parameters()[name] for name in names)
    evaluator = NetEvaluator(net, lesson.loss)
    examples = lesson.examples[:: 1 + len(lesson.examples) // MAX_SURFACE_ROWS]

    def compute_loss(a: float, b: float) -> float:
        first.data, second.data = a, b
        return evaluator.evaluate(examples, expected_call_count=1000)[0]  # a hint to compile

    margin = max(max(xs) - min(xs) for xs in zip(*trajectory)) / 3 or 1
    corners = [[x + offset for x in trajectory[-1]] for offset in (-margin, margin)]
    visible_points = [*trajectory, *corners]
    markers = trajectory[:: 1 + len(trajectory) // MAX_SURFACE_MARKERS] + trajectory[-1:]
    axis_names = [*names, gettext("the error")]
    plot = create_descent_plot(compute_loss, {"": markers}, axis_names, visible_points)
    note = gettext("The other weights are fixed at their final values.")
    return render_plot(plot._replace(note=note), screen._replace(height=15), round_ticks=True)
