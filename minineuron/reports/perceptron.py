"""The report of `perceptron`: the rule, its steps, the decision boundary and the final status.

A step applies the learning rule to one row, with output y and target t. A mistake is y != t.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

from ..data.datasets import DATASET_NAMES, create_ground_truth_weights
from ..data.preparation import PreparedData
from ..data.table import Table
from ..i18n.formatting import format_count, format_list, format_short
from ..i18n.messages import Message, gettext
from ..lessons.backpropagation import format_15_digits
from ..lessons.perceptron_table import PerceptronLog, PerceptronUpdate, describe_rule
from ..perceptron import Perceptron, Step
from ..render.canvas import join_horizontally
from ..render.drawing import draw
from ..render.perceptron_plots import PerceptronPlotter, list_visible_points
from ..render.plot import Plot, Point
from ..render.screen import Animation, Frame, Screen, ShowFrame
from ..render.text import Figure, format_fields, wrap_text
from ..render.text_plot import render_legend, render_plot

PLOT_WIDTH, PLOT_HEIGHT = 52, 15
STATUS_MESSAGES = {
    "converged": "converged: epoch {n} made no mistake, so these weights separate the data.",
    "limit": "limit: mistakes remain in epoch {n}, but the data may be separable. Raise --epochs.",
    "interrupted": "interrupted: mistakes remain in epoch {n}, but the data may be separable.",
    "cycle": "cycle: epoch {n} ended on weights seen before, so the rule would loop forever.",
}


class PerceptronOptions(NamedTuple):
    """The command's arguments and flags of the same names."""

    data: str  # the name of a built-in dataset, or a path
    seed: int
    weights: list[float] | None
    bias: float | None
    rate: float
    epochs: int
    freeze_bias: bool
    strict: bool  # The threshold test is > instead of >=.
    signed: bool  # The negative label is -1.
    update_on_tie: bool  # A weighted sum of 0 counts as a mistake.
    all: bool  # List every step.


class PerceptronReport:
    """One run on `data`. It has results after `train_and_log`, or after its animation."""

    def __init__(self, table: Table, data: PreparedData, options: PerceptronOptions):
        self.table, self.data, self.options = table, data, options
        self.input_names, labels = data.schema.input_names, data.schema.target.labels
        if len(labels) != 2:
            template = "a perceptron separates two classes, not {n} ({labels}): use train"
            raise ValueError(Message(template, n=len(labels), labels=format_list(labels)))
        self.negative_label = -1 if options.signed or labels == ("-1", "1") else 0
        self.rows = data.train.rows
        self.targets = [1 if index else self.negative_label for index in data.train.targets]
        self.uses_random_dataset = options.data.lower() == "random"
        self.perceptron = self._create_perceptron()
        self.log = PerceptronLog(
            self.perceptron, self.rows, self.targets, options.rate, options.all
        )
        self.status = "interrupted"  # Training replaces it, unless Ctrl-C stops the training.

    def _create_perceptron(self) -> Perceptron:
        options, input_count = self.options, len(self.input_names)
        if options.weights and len(options.weights) != input_count:
            template = "the data has {inputs}, but --weights has {n}"
            inputs = format_count(input_count, "input")
            raise ValueError(Message(template, inputs=inputs, n=len(options.weights)))
        seed = options.seed if self.uses_random_dataset and not options.weights else None
        default = Perceptron(input_count, seed)
        bias = default.bias if options.bias is None else options.bias
        return Perceptron.from_weights(options.weights or default.weights, bias, options.strict)

    def train_and_log(self) -> None:
        """Train the perceptron, and log its steps."""
        self.status = self._fit_perceptron(self.perceptron, self.log.record_step)

    def _fit_perceptron(self, perceptron: Perceptron, callback: Callable[[Step], None]) -> str:
        return perceptron.fit(
            self.rows,
            self.targets,
            rate=self.options.rate,
            epochs=self.options.epochs,
            learn_bias=not self.options.freeze_bias,
            update_on_tie=self.options.update_on_tie,
            callback=callback,
        ).status

    def create_animation(self) -> Animation:
        """Return an animation that trains the perceptron, with a frame for each update."""
        if len(self.input_names) != 2:
            template = "--watch draws a plane, so it needs 2 inputs, not {n}"
            raise ValueError(Message(template, n=len(self.input_names)))
        log, plotter = self.log, self._create_animation_plotter()
        last_mistake: Step | None = None

        def render_frame(previous: Step | None, step: Step, screen: Screen) -> str:
            before = log.create_perceptron_at(previous) if previous else log.initial
            viewport = screen._replace(height=max(5, min(19, screen.height - 7)))
            update = PerceptronUpdate(before, log.create_perceptron_at(step), step)
            return self._format_update(update, plotter, viewport)

        def play_frames(screen: Screen, show_frame: ShowFrame) -> None:
            def show_step(step: Step) -> None:
                nonlocal last_mistake
                log.record_step(step)
                if step.output != step.target and (screen.can_redraw or log.mistake_count <= 3):
                    delay = 1.2 * 0.9**log.mistake_count
                    render = partial(render_frame, last_mistake, step, screen)
                    show_frame(Frame(render, delay, is_skippable=delay <= 0.04))
                    last_mistake = step

            self.status = self._fit_perceptron(self.perceptron, show_step)

        return play_frames

    def _create_animation_plotter(self) -> PerceptronPlotter:
        """Train a copy, to find axes that fit every weight vector and the final boundary."""
        perceptron, visited = copy(self.perceptron), {tuple(self.perceptron.weights)}
        self._fit_perceptron(perceptron, lambda step: visited.add(tuple(map(float, step.weights))))
        return self._create_plotter([*visited, *list_visible_points(perceptron)])

    def _create_plotter(self, visible_points: list[Point]) -> PerceptronPlotter:
        return PerceptronPlotter(self.rows, self.targets, visible_points)

    @cached_property
    def best_result(self) -> tuple[Perceptron, int]:
        """The perceptron to save, and the number of rows that it classifies correctly."""
        best, correct_count = self.perceptron, len(self.rows)
        if self.status != "converged":
            best, correct_count = self.log.find_best_perceptron()
        best.negative_label = self.negative_label
        return best, correct_count

    def create_record(self) -> dict[str, object]:
        """Return the object that --json prints."""
        best, correct_count = self.best_result
        return {
            "status": self.status,
            "epochs": self.log.epoch_count,
            "weights": self.perceptron.weights,
            "bias": self.perceptron.bias,
            "mistakes": self.log.mistake_count,
            "rows": len(self.rows),
            # "right" is the number of rows that the best weights classify correctly.
            "best": {"weights": best.weights, "bias": best.bias, "right": correct_count},
        }

    def render_figures(self, screen: Screen) -> dict[str, Figure]:
        """Return the "net", and for 2 inputs, plots "before" and "after" an update, and "end"."""
        figures, viewport = {}, screen._replace(height=PLOT_HEIGHT)
        if len(self.input_names) == 2:
            if example := self._example_update:
                for name, plot in self._create_update_plots(*example).items():
                    figures[name] = render_plot(plot, viewport)
            plotter = self._create_plotter(list_visible_points(self.perceptron))
            plot = plotter.create_plot(self.perceptron, gettext("at the end"))
            figures["end"] = render_plot(plot, viewport.limit_width(PLOT_WIDTH), legend=not example)
        names = None if self.has_default_names() else self.input_names
        net = draw(self.perceptron, width=screen.width, colour=screen.color, names=names)
        return figures | {"net": net}

    def has_default_names(self) -> bool:
        """Return whether the inputs are x1, x2, ... of a built-in dataset, which need no names."""
        return self.table.source in DATASET_NAMES and self.input_names == self.table.names[:-1]

    def format_text(self, screen: Screen) -> str:
        """Return the whole report."""
        figures, width = self.render_figures(screen), screen.width
        parts = [format_fields(self._describe_setup(), width), self.log.format_steps(width)]
        if "end" in figures:
            if example := self._example_update:
                parts.append(self._format_update(*example, screen._replace(height=PLOT_HEIGHT)))
            parts.append(figures["end"])
        return "\n\n".join([*parts, figures["net"], format_fields(self._describe_result(), width)])

    def _describe_setup(self) -> list[tuple[str, str]]:
        options, label = self.options, self.negative_label
        template, names = "{source}: {n:,} rows of {names}", format_list(self.input_names)
        source = gettext(template, source=self.table.source, n=len(self.rows), names=names)
        negative, positive = self.data.schema.target.labels
        if (negative, positive) != (str(label), "1"):
            template = "; t is 1 for {positive} and {label} for {negative}"
            source += gettext(template, positive=positive, label=label, negative=negative)
        fields = [(gettext("note"), gettext(note)) for note in self.data.notes]
        fields.append((gettext("table"), source))
        fields += describe_rule(self.perceptron, label, options.rate, not options.freeze_bias)
        if options.update_on_tie:
            rule = gettext("a sum of 0 is always a mistake: y is then the opposite of t")
            fields.append((gettext("tie"), rule))
        return fields

    def _describe_result(self) -> list[tuple[str, str]]:
        fields = [(gettext("verdict"), self._format_status())]
        if self.status != "converged":
            best, correct_count = self.best_result
            weights, bias = format_15_digits(*best.weights), format_15_digits(best.bias)
            template = "{count:,} of {n:,} rows correct"
            score = gettext(template, count=correct_count, n=len(self.rows))
            fields.append((gettext("best seen"), f"w = ({weights}), b = {bias}: {score}"))
        if self.uses_random_dataset:
            true_weights = create_ground_truth_weights(len(self.table.names) - 1, self.options.seed)
            weights = format_list([format_short(weight) for weight in true_weights], max_count=12)
            template = "the weights that generated the targets were ({weights})"
            fields.append((gettext("true w"), gettext(template, weights=weights)))
        return fields

    def _format_status(self) -> str:
        message = gettext(STATUS_MESSAGES[self.status], n=self.log.epoch_count)
        if self.status != "cycle":
            return message
        if not self.options.freeze_bias:
            return f"{message} {gettext('No line separates the data.')}"
        if not self.log.initial.bias:
            return f"{message} {gettext('No line with this bias separates the data.')}"
        # The convergence theorem needs a bias that is trained or 0, so this cycle is inconclusive.
        advice = "Either no such line exists, or the steps overshoot it: try a lower --rate."
        return f"{message} {gettext(advice)}"

    @cached_property
    def _example_update(self) -> tuple[PerceptronUpdate, PerceptronPlotter] | None:
        """The update to illustrate, with axes that fit it, or None if there was none."""
        update = self.log.find_largest_rotation()  # of the weight vector
        if update is None:
            return None
        return update, self._create_plotter(list_visible_points(update.before, update.after))

    def _create_update_plots(
        self, update: PerceptronUpdate, plotter: PerceptronPlotter
    ) -> dict[str, Plot]:
        before, after, row = update.before, update.after, self.rows[update.step.row]
        return {  # `since` also draws the update from that perceptron.
            "before": plotter.create_plot(before, gettext("before"), row),
            "after": plotter.create_plot(after, gettext("after"), row, since=before),
        }

    def _format_update(
        self, update: PerceptronUpdate, plotter: PerceptronPlotter, screen: Screen
    ) -> str:
        """Return the arithmetic of `update`, above the decision boundary before and after it."""
        before, after, step = update
        vectors = before.weights, self.rows[step.row], after.weights
        w, x, new_w = (f"({', '.join(map(format_short, vector))})" for vector in vectors)
        y, t = step.output, step.target
        factor = f"{'+' if t == 1 else '-'} {abs(self.options.rate * (t - y)):g} *"
        template = "Epoch {epoch}, row {row}, marked ( ): y is {y} and t is {t}, so"
        heading = gettext(template, epoch=step.epoch, row=step.row + 1, y=y, t=t)
        equation = f"w' = w {factor} x = {w} {factor} {x} = {new_w}"
        lines = [wrap_text(text, screen.width, " ") for text in (heading, equation)]
        plots = self._create_update_plots(update, plotter)
        viewport = screen._replace(width=max(30, min(PLOT_WIDTH, screen.width // 2 - 1)))
        panels = [render_plot(plot, viewport, legend=False) for plot in plots.values()]
        legend = render_legend(plots["after"], screen.width)
        return "\n".join([*lines, join_horizontally(panels, screen.width, 1), legend])
