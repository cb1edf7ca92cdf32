"""One frame of the playground: the status and settings, the net, the plots, and the keys."""

from itertools import batched, pairwise
from math import ceil
from os.path import basename

from ..i18n.formatting import escape_text, format_fixed, format_short
from ..i18n.messages import gettext
from ..render.canvas import join_horizontally
from ..render.colors import BLUE, ERROR, REVERSE_VIDEO, apply_style
from ..render.curves import create_series_plot
from ..render.diagram import AnnotationKind, Diagram, create_backward_diagram, create_diagram
from ..render.drawing import render_diagram_text
from ..render.maps import CLASS_STYLES, create_decision_plot, create_fitted_plot
from ..render.plot import Axis, Plot, Points, compute_limits
from ..render.screen import Screen
from ..render.text import format_table, measure_width, pad_text, wrap_items, wrap_text
from ..render.text_plot import render_legend, render_plot
from .keys import HELP
from .state import Phase, Playground

MIN_PLOTS_HEIGHT = 9  # The complete diagram is drawn only if this many lines remain for plots.
MIN_PLOT_WIDTH = 26
MAX_TABLE_ROWS = 4


def render_frame(playground: Playground, screen: Screen) -> str:
    """Return the frame, which fills the height of `screen`."""
    if playground.shows_help:
        return _render_help(screen)
    status = wrap_items(_list_status_items(playground), screen.width)
    settings = wrap_items(_list_settings(playground), screen.width)
    keys = wrap_items(_list_key_hints(playground), screen.width)
    top = f"{status}\n{settings}".split("\n")
    bottom = _render_message(playground, screen) + keys.split("\n")
    height = max(0, screen.height - len(top) - len(bottom))
    net = _render_net(playground, screen._replace(height=height - MIN_PLOTS_HEIGHT))
    plots = _render_plots(playground, screen._replace(height=height - len(net)))
    return "\n".join([*top, *[*net, *plots, *[""] * height][:height], *bottom])


def _render_help(screen: Screen) -> str:
    key_width = max(len(gettext(keys)) for keys, _ in HELP)
    return "\n".join(
        wrap_text(gettext(text), screen.width, f" {gettext(keys):<{key_width}}  ")
        for keys, text in HELP
    )


def _list_status_items(playground: Playground) -> list[str]:
    loss, _, correct_count = playground.evaluation
    items = [gettext("running") if playground.is_running else gettext("paused")]
    items += [gettext("epoch {n}", n=playground.epoch), f"{gettext('loss')} {format_fixed(loss)}"]
    total = len(playground.examples)
    if correct_count is not None:
        items.append(gettext("{n} of {total} correct", n=correct_count, total=total))
    return [*items, gettext("[e] example {n}", n=playground.example_index + 1)]


def _list_settings(playground: Playground) -> list[str]:
    """Return each setting, after the keys that change it in brackets."""
    settings = playground.settings
    return [
        f"[d] {escape_text(basename(settings.dataset))[:24]}",
        f"[h u] {'-'.join(map(str, playground.net.sizes))}",
        f"[a] {gettext(settings.activation)}",
        f"[o] {settings.optimizer}",
        gettext("[l L] learning rate {rate:g}", rate=playground.optimizer.rate),
    ]


def _list_key_hints(playground: Playground) -> list[str]:
    if playground.typed_text is not None:
        return gettext("Tab next weight  Enter done  Esc cancel").split("  ")
    keys = gettext("n epoch  s step  Tab next weight  r reset  ? help  q quit").split("  ")
    return [gettext("Space pause") if playground.is_running else gettext("Space run"), *keys]


def _render_message(playground: Playground, screen: Screen) -> list[str]:
    """Return the line above the keys: an error, or else the phase or the selected weight."""
    error_message = gettext(playground.error_message)
    text = escape_text(error_message or _format_status_line(playground))
    lines = wrap_text(text, screen.width, " ").split("\n")
    style = ERROR.ansi if error_message and screen.color else ""
    return [apply_style(line, style) for line in lines]


def _format_status_line(playground: Playground) -> str:
    name, value = playground.selected_parameter.name, playground.selected_parameter.data
    label = f"{name} = {format_fixed(value)}"
    if playground.typed_text is not None:
        return gettext("{label}. New value: {text}_", label=label, text=playground.typed_text)
    match playground.phase:
        case Phase.FORWARD:
            loss = playground.compute_loss(*playground.examples[playground.example_index])
            template = "Forward pass: this example's loss is E = {loss}. Press s."
            return gettext(template, loss=format_fixed(loss.data))
        case Phase.BACKWARD:
            return gettext("Backward pass: [ ] is dE/dw at a weight, dE/dz at a neuron. Press s.")
        case Phase.UPDATE:
            template = "Update: ( ) is the change. {name} was {old} and is {new}. Press s."
            old = format_fixed(value - playground.changes[name])
            return gettext(template, name=name, old=old, new=format_fixed(value))
    if playground.is_running:  # The gradient needs a slow pass over all the examples.
        return label
    gradient = format_fixed(playground.gradients[name])
    # The hints name keys: = starts typing a value.
    template = "{label}, gradient {gradient}   + - change by 0.1  < > by 1  = type"
    return gettext(template, label=label, gradient=gradient)


def _create_diagram(playground: Playground) -> Diagram:
    net, names = playground.net, playground.data.schema.input_names
    row, targets = playground.examples[playground.example_index]
    if playground.phase is Phase.BACKWARD:
        diagram = create_backward_diagram(net, row, targets, playground.loss_name, names)
    else:
        diagram = create_diagram(net, row, targets, names)
    if playground.phase is Phase.UPDATE:
        diagram = diagram.annotate(AnnotationKind.CHANGE, playground.changes)
    return diagram.select_weight(playground.selected_parameter.name)


def _render_net(playground: Playground, viewport: Screen) -> list[str]:
    """Return the whole net if it fits `viewport`, and otherwise the selected neuron."""
    diagram = _create_diagram(playground)
    if any(len(layer.weights) > viewport.height for layer in diagram.layers):  # a line per weight
        return _render_neuron(diagram, viewport)
    variants, legend = [diagram], diagram.format_legend()
    if diagram.annotation is AnnotationKind.CHANGE:
        variants.append(diagram._replace(hides_values=True))
    texts = [render_diagram_text(variant, viewport.width, viewport.color) for variant in variants]
    lines = min(  # the shorter variant, without blank lines or the lines of its legend
        ([x for x in text.split("\n") if x.strip() not in legend] for text in texts), key=len
    )
    if playground.phase is not Phase.BACKWARD:
        lines.append("")  # The backward pass needs this line, and the plots should not move.
    return lines if len(lines) <= viewport.height else _render_neuron(diagram, viewport)


def _render_neuron(diagram: Diagram, viewport: Screen) -> list[str]:
    """Return the selected neuron's weights beside their inputs, a page at a time."""
    input_nodes, layer, node, selected = next(
        (input_layer.nodes, layer, node, weight)
        for input_layer, layer in pairwise(diagram.layers)
        for node in layer.nodes
        for weight in node.weights
        if weight.name == diagram.selected_weight_name
    )
    inputs = [*(f"{x.name[:12]} {x.value:>7}" for x in input_nodes), gettext("bias")]
    input_width, name_width = max(map(measure_width, inputs)), len(diagram.weights[-2].name)
    labels = [diagram.format_label(weight, name_width, value_width=7) for weight in node.weights]
    cells, style = [], REVERSE_VIDEO if viewport.color else ""
    for input_text, weight, label in zip(inputs, node.weights, labels):
        label = "==" + apply_style(f">{label}<", style) if weight is selected else f"-- {label} "
        cells.append(f" {pad_text(input_text, input_width, align_left=False)} {label}")
    column_count = max(1, viewport.width // (input_width + max(map(len, labels)) + 8))
    row_count = max(1, min(viewport.height - 2, ceil(len(cells) / column_count)))
    pages = list(batched(cells, row_count * column_count))
    page_index = node.weights.index(selected) // len(pages[0])
    heading = [
        f"{layer.title}: ({node.name}) {', '.join(node.captions)}",
        gettext("[j] next neuron"),
    ]
    if len(pages) > 1:
        heading.append(gettext("page {n} of {total}", n=page_index + 1, total=len(pages)))
    columns = ["\n".join(column) for column in batched(pages[page_index], row_count)]
    body = join_horizontally(columns, viewport.width + 2).split("\n")
    padding = [""] * (row_count + 1 - len(body))
    return [*wrap_items(heading, viewport.width).split("\n"), *body, *padding]


def _render_plots(playground: Playground, viewport: Screen) -> list[str]:
    """Return the model's plot, the loss curve and the table of outputs, as far as they fit."""
    table = _render_output_table(playground)
    width = viewport.width - max(map(measure_width, table.split("\n"))) - 1
    if not table or width < 2 * MIN_PLOT_WIDTH + 2:
        table, width = "", viewport.width
    plot_width = max(width * 6 // 11, MIN_PLOT_WIDTH) if width > 2 * MIN_PLOT_WIDTH else width
    plot_viewport = viewport._replace(width=plot_width)
    prediction_plot, legend = _render_prediction_plot(playground, plot_viewport, viewport.width)
    curve, curve_width = "", width - plot_width - 1 if prediction_plot else width
    if curve_width >= 20:
        plot = create_series_plot({"": playground.losses}, gettext("epoch"), gettext("loss"))
        height = viewport.height - len(legend)
        curve = _render_plot_to_height(plot, Screen(curve_width, height, viewport.color))
    plots = join_horizontally(
        [*filter(None, [prediction_plot, curve, table])], viewport.width + 1, 1
    )
    return plots.split("\n") + legend


def _render_plot_to_height(plot: Plot, viewport: Screen) -> str:
    """Return `plot` with no legend, as tall as `viewport` including its title and its x axis."""
    height = viewport.height - 3
    while height >= 3:
        text = render_plot(plot, viewport._replace(height=height), legend=False)
        if (excess := text.count("\n") + 1 - viewport.height) <= 0:
            return text
        height -= excess  # The title has wrapped.
    return ""


def _render_prediction_plot(
    playground: Playground, viewport: Screen, legend_width: int
) -> tuple[str, list[str]]:
    """Return the decision map, the fitted curve or the predictions, and the legend's lines."""

    def render(plot: Plot) -> tuple[str, list[str]]:
        legend = render_legend(plot, legend_width).splitlines()
        text = _render_plot_to_height(plot, viewport._replace(height=viewport.height - len(legend)))
        return text, legend if text else []

    data, model = playground.data, playground.model
    labels, input_count = data.schema.target.labels, len(model.numeric_input_names)
    if input_count == 1 or (input_count == 2 and 2 <= len(labels) <= len(CLASS_STYLES)):
        rows, targets, _ = data.collect_points()
        create_plot = create_decision_plot if input_count == 2 else create_fitted_plot
        try:
            return render(create_plot(model, rows, targets))
        except ValueError:
            # A derived feature, an input such as log(x1), can be undefined in the plot.
            if not data.schema.derived_features:
                raise
    if labels:
        return "", []
    predictions = list(map(model.schema.target.decode, playground.evaluation.outputs))
    limits = compute_limits(data.targets, 0.1)
    layer = Points(list(zip(data.train.targets, predictions)), "o", BLUE)
    axes = Axis(gettext("target"), limits), Axis(gettext("output"), limits)
    return render(Plot("", *axes, [layer]))


def _render_output_table(playground: Playground) -> str:
    """Return each example's inputs, target and output, if they are few."""
    if len(playground.examples) > MAX_TABLE_ROWS or playground.net.sizes[-1] > 1:
        return ""
    rows = [["x", "t", gettext("output")]]
    for (row, (target,)), (output,) in zip(playground.examples, playground.evaluation.outputs):
        rows.append([",".join(map(format_short, row)), format_short(target), format_fixed(output)])
    return format_table(rows, width=1000)
