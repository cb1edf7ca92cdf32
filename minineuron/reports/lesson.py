"""The report of the backpropagation `lesson`: the net and its outputs by epoch, then a summary.

The text calls the loss "error", as textbooks do. The verdict is the final status and its reason.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from math import inf
from typing import NamedTuple

from ..i18n.formatting import escape_text, format_fixed, format_list, format_short
from ..i18n.messages import gettext
from ..lessons.backpropagation import Lesson, RowResult, format_15_digits
from ..lessons.verdict import compute_verdict
from ..render.drawing import draw
from ..render.screen import Screen
from ..render.text import Figure, format_fields, format_table, wrap_text
from .flags import format_for_json
lazy from ..lessons import step_derivation
lazy from ..lessons.plots import render_loss_surface, render_training_plots
lazy from ..render.equations import format_sections

MAX_REPORTED_EPOCHS = 50  # A longer lesson reports about ten of its epochs, and ends with plots.
MAX_SUMMARY_ROWS = 8  # With more rows of data, the summary omits their outputs.
PLOT_NAMES = "error", "decisions", "surface"  # loss curve, decision regions, loss surface


class Section(NamedTuple):
    """One part of the report."""

    text: str
    follows_blank_line: bool = True
    is_diagram: bool = False  # --step keeps it on the screen.
    waits_for_key: bool = False  # after it, with --step

    def format_text(self) -> str:
        """Return the text, with its blank line."""
        return f"\n{self.text}" if self.follows_blank_line else self.text


class LessonOptions(NamedTuple):
    """Each field is set by the flag of the same name."""

    epochs: int
    every: int = 1  # One epoch in this many is reported.
    stop_at: float = -inf  # the loss at which training stops
    explain: bool = False  # Print the equations of each pass and each update.
    step: bool = False  # Wait for a key after each pass and each update.
    surface: Sequence[str] | None = None  # the two weights that span the loss surface
    loss: str | None = None

    def is_epoch_reported(self, epoch: int) -> bool:
        """Return whether the report includes `epoch`."""
        return epoch % self.every == 0 or epoch in (1, self.epochs)


class LessonReport:
    """Trains as it reports, so call only one of `iterate_sections` and `create_record`, once.

    `on_epoch_reported` is called with the number of each reported epoch, before its first update.
    """

    def __init__(
        self,
        lesson: Lesson,
        options: LessonOptions,
        screen: Screen,
        on_epoch_reported: Callable[[int], None],
    ):
        self.lesson, self.options, self.screen = lesson, options, screen
        self.on_epoch_reported = on_epoch_reported
        self.status = "interrupted"  # until the last epoch ends
        self._row_names = [",".join(map(format_short, row)) for row in lesson.rows]
        self._results: dict[int, list[RowResult]] = {}  # for each reported epoch
        self._last_drawn_weights = self._get_weights()

    def create_record(self) -> dict[str, object]:
        """Run the lesson, and return the result of --json.

        "errors" is the loss in each epoch. If training has stalled, the status is "stuck", and the
        key "stuck" has the same text as "advice".
        """
        lesson, options = self.lesson, self.options
        outputs: list[object] = []
        for batch in lesson.iterate_batches(options.epochs, lambda _: True, options.stop_at):
            outputs += [x.outputs if len(x.outputs) > 1 else x.outputs[0] for x in batch]
            if batch[0].row_index == 0 and options.is_epoch_reported(batch[0].epoch):
                self.on_epoch_reported(batch[0].epoch)
        self.status, advice = compute_verdict(lesson)
        return {
            "outputs": list(batched(outputs, len(lesson.rows))) if lesson.rows[1:] else outputs,
            "errors": lesson.losses,
            "weights": lesson.net.weights,
            "biases": lesson.net.biases,
            "status": self.status,
            "advice": format_for_json(advice),
            "stuck": format_for_json(advice) if self.status == "stuck" else None,
        }

    def iterate_sections(self) -> Iterator[Section]:
        """Run the lesson, and yield the text of each update before it is made."""
        lesson, options, width = self.lesson, self.options, self.screen.width
        yield Section(wrap_text(self._format_introduction(), width), follows_blank_line=False)
        is_detailed, is_reported = options.explain or options.step, options.is_epoch_reported
        format_batch = self._explain_batch if is_detailed else self._summarize_batch
        for batch in lesson.iterate_batches(options.epochs, is_reported, options.stop_at):
            if batch[0].row_index == 0:
                self.on_epoch_reported(batch[0].epoch)
            self._results.setdefault(batch[0].epoch, []).extend(batch)
            yield from format_batch(batch)
        self.status, advice = compute_verdict(lesson)
        yield Section(f"{self._format_heading(gettext('summary'))}\n\n{self._format_summary()}")
        yield from map(Section, self.render_plots().values())
        verdict = f"{gettext(self.status)}. {gettext(advice)}"
        yield Section(format_fields([(gettext("verdict"), verdict)], width))

    def render_plots(self) -> dict[str, Figure]:
        """Return the plots of the epochs so far, by their names in PLOT_NAMES."""
        lesson, screen, plots = self.lesson, self.screen.limit_width(100), {}
        if len(lesson.losses) > MAX_REPORTED_EPOCHS:
            plots = render_training_plots(lesson, screen)
        if self.options.surface:
            plots["surface"] = render_loss_surface(lesson, self.options.surface, screen)
        return plots

    def _format_introduction(self) -> str:
        lesson, loss, every = self.lesson, self.options.loss, self.options.every
        if (n := len(lesson.rows)) > 1:
            template = "a table of {n} rows, in batches of {batch}"
            data = gettext(template, n=n, batch=lesson.batch_size)
        else:
            row, target = (format_list(list(map(format_short, xs))) for xs in lesson.examples[0])
            data = gettext("input ({row}) with target {target}", row=row, target=target)
        shape, rate = "-".join(map(str, lesson.net.sizes)), lesson.optimizer.rate
        template = "A {shape} net learns {data}, at learning rate {rate:g}."
        sentences = [gettext(template, shape=shape, data=data, rate=rate)]
        formula = escape_text(loss) if loss and loss != "squared" else "(target - output)^2 / 2"
        template = "The error is {error}, and the biases are frozen."
        if lesson.learn_bias:
            template = "The error is {error}, and the biases learn too."
        sentences.append(gettext(template, error=gettext(formula)))
        if every > 1:
            template = "One epoch in {n} is shown: --every changes that."
            sentences.append(gettext(template, n=f"{every:,}"))
        return " ".join(sentences)

    def _summarize_batch(self, batch: list[RowResult]) -> Iterator[Section]:
        """Yield the diagram at the start of an epoch, and the outputs at its end."""
        row_count = len(self.lesson.rows)
        if batch[0].row_index == 0:
            yield self._render_diagram(batch[0], shows_row_number=False)
        if row_count == 1:
            yield Section(self._format_result(batch[0]))
        elif batch[-1].row_index == row_count - 1:
            yield Section(self._format_epoch_table(batch[-1].epoch))

    def _explain_batch(self, batch: list[RowResult]) -> Iterator[Section]:
        """Yield each row's diagram, forward pass and backward pass, and then the update."""
        lesson, width, gradients = self.lesson, self.screen.width, []
        net, parameters, optimizer = lesson.net, lesson.parameters, lesson.optimizer
        examples = [lesson.examples[result.row_index] for result in batch]
        for result, (row, targets) in zip(batch, examples):
            yield self._render_diagram(result, shows_row_number=len(lesson.rows) > 1)
            derivation = step_derivation.derive_example(net, row, targets, parameters, lesson.loss)
            gradients.append(derivation.gradients)
            forward = format_sections({gettext("forward"): derivation.forward}, width)
            backward = format_sections({gettext("backward"): derivation.backward}, width)
            yield Section(forward, waits_for_key=True)
            yield Section(backward, follows_blank_line=False, waits_for_key=True)
            # The last row's result shares a screen with the update.
            yield Section(self._format_result(result), waits_for_key=result is not batch[-1])
        weights = step_derivation.compute_updated_weights(net, lesson.loss, examples, optimizer)
        update = step_derivation.derive_update(parameters, gradients, optimizer)
        # If a student's edit to the training code gives other `weights`, list those instead.
        update = step_derivation.reconcile_update(update, parameters, weights)
        yield Section(format_sections(update, width), waits_for_key=True)

    def _get_weights(self) -> dict[str, float]:
        return {name: p.data for name, p in self.lesson.net.named_parameters().items()}

    def _format_heading(self, text: str) -> str:
        return f"== {text} ".ljust(min(self.screen.width, 80) - 1, "=")

    def _render_diagram(self, result: RowResult, shows_row_number: bool) -> Section:
        """Return the net on this row, with the sign of each change since the last diagram."""
        title = gettext("epoch {n}", n=result.epoch)
        if shows_row_number:
            title += ", " + gettext("row {n}", n=result.row_index + 1)
        net, (row, targets) = self.lesson.net, self.lesson.examples[result.row_index]
        width, color, since = self.screen.width, self.screen.color, self._last_drawn_weights
        diagram = draw(net, row, targets, width, since=since, amounts=False, colour=color)
        self._last_drawn_weights = self._get_weights()
        return Section(f"{self._format_heading(title)}\n\n{diagram}", is_diagram=True)

    def _format_result(self, result: RowResult) -> str:
        output, loss = format_15_digits(*result.outputs), format_15_digits(result.loss)
        fields = [(gettext("output"), output), (gettext("error"), loss)]
        return format_fields(fields, self.screen.width)

    def _format_epoch_table(self, epoch: int) -> str:
        rows = [[gettext("input"), gettext("target"), gettext("output"), gettext("error")]]
        for _, index, outputs, loss in self._results[epoch]:
            cells = self.lesson.targets[index], outputs, [loss]
            rows.append([self._row_names[index], *(format_15_digits(*xs) for xs in cells)])
        return format_table(rows, self.screen.width, left_columns=4)

    def _format_summary(self) -> str:
        """Return the loss of each reported epoch, and its outputs if they are few."""
        row_count, output_count = len(self.lesson.rows), self.lesson.net.sizes[-1]
        names, loss_name = [gettext("output")], gettext("error")
        if row_count > 1:
            names = self._row_names if output_count == 1 and row_count <= MAX_SUMMARY_ROWS else []
            loss_name = gettext("mean error")
        elif output_count > 1:
            names = [f"{gettext('output')} {i + 1}" for i in range(output_count)]
        format_output = format_fixed if row_count > 1 else format_15_digits
        rows = [[gettext("epoch"), *names, loss_name]]
        for epoch, results in self._results.items():
            outputs = [*map(format_output, result.outputs) for result in results]
            loss = format_15_digits(self.lesson.losses[epoch - 1])
            rows.append([f"{epoch:>5}", *outputs[: len(names)], loss])
        return format_table(rows, self.screen.width, left_columns=len(rows[0]))
