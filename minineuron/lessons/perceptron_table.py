"""The perceptron's learning rule row by row: a log of its steps, and their table.

A Step is one row's weighted sum, output y and target t, with the parameters after any update.
"""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from typing import NamedTuple

from ..i18n.formatting import format_short
from ..i18n.messages import Argument, gettext
from ..perceptron import EXACT_CONTEXT, Perceptron, Step, convert_to_decimals
from ..render.text import format_table, wrap_text

HEAD_LENGTH, TAIL_LENGTH = 16, 12  # the lines that a long table keeps at its start and its end
MAX_LOGGED_UPDATES = 50  # After this many, only the weights at the end of each epoch are logged.
MAX_INPUT_COLUMNS = 6


class PerceptronUpdate(NamedTuple):
    """A step on a misclassified row, with the perceptron before and after it."""

    before: Perceptron
    after: Perceptron
    step: Step


class PerceptronLog:
    """The steps of one run. Pass `record_step` to `Perceptron.fit` as its callback."""

    def __init__(
        self,
        initial: Perceptron,
        rows: Sequence[Sequence[float]],
        targets: Sequence[int],
        rate: float,
        keep_all_steps: bool = False,
    ):
        self.initial = Perceptron.from_weights(initial.weights, initial.bias, initial.strict)
        self.rows, self.targets, self.rate = rows, targets, rate
        self.first_steps: list[Step] = []
        self.last_steps: deque[Step] = deque(maxlen=None if keep_all_steps else TAIL_LENGTH)
        self.step_count = self.epoch_count = self.mistake_count = 0
        self._first_mistakes: list[Step] = []
        self._best_weight_candidates: list[Step] = []

    def record_step(self, step: Step) -> None:
        """Add `step` to the log."""
        is_mistake = step.output != step.target
        self.step_count += 1
        self.epoch_count = step.epoch
        self.mistake_count += is_mistake
        (self.first_steps if self.step_count <= HEAD_LENGTH else self.last_steps).append(step)
        if is_mistake and self.mistake_count <= MAX_LOGGED_UPDATES:
            self._first_mistakes.append(step)
            self._best_weight_candidates.append(step)
        elif step.row == len(self.rows) - 1:
            self._best_weight_candidates.append(step)

    def create_perceptron_at(self, step: Step) -> Perceptron:
        """Return the perceptron as it was after `step`."""
        weights = list(map(float, step.weights))
        return Perceptron.from_weights(weights, float(step.bias), self.initial.strict)

    def find_best_perceptron(self) -> tuple[Perceptron, int]:
        """Return the logged perceptron that classifies the most rows correctly, and that count."""
        rows = list(map(convert_to_decimals, self.rows))

        def count_correct(perceptron: Perceptron) -> int:
            with localcontext(EXACT_CONTEXT):
                outputs = list(
                    map(perceptron.apply_threshold, map(perceptron.compute_weighted_sum, rows))
                )
            return sum((y == 1) == (t == 1) for y, t in zip(outputs, self.targets))

        distinct = {(*step.weights, step.bias): step for step in self._best_weight_candidates}
        candidates = [self.initial, *map(self.create_perceptron_at, distinct.values())]
        best = max(candidates, key=count_correct)
        return best, count_correct(best)

    def find_largest_rotation(self) -> PerceptronUpdate | None:
        """Return the logged update that rotates the weight vector, of two inputs, the most.

        Angles of 45 degrees or more tie, and the first update wins a tie.
        """

        def compute_angle(update: PerceptronUpdate) -> float:
            (a, b), (c, d) = update.before.weights, update.after.weights
            angle = math.atan2(abs(a * d - b * c), a * c + b * d) if (a or b) and (c or d) else -1
            return round(min(angle, math.pi / 4), 6)  # Large angles tie, so the first is chosen.

        states = [self.initial, *map(self.create_perceptron_at, self._first_mistakes)]
        updates = map(PerceptronUpdate, states, states[1:], self._first_mistakes)
        return max(updates, key=compute_angle, default=None)

    def format_steps(self, width: int, blank: bool = False) -> str:
        """Return the table of steps, or with `blank`, the table for a student to fill in."""
        input_count = len(self.initial.weights)
        indices = range(1, min(input_count, MAX_INPUT_COLUMNS) + 1)
        xs, ws = ([f"{letter}{i}" for i in indices] for letter in "xw")
        header = [gettext("epoch"), gettext("row"), *xs, gettext("sum"), "y", "t", *ws, "b", ""]
        initial = _format_numbers([*self.initial.weights[:MAX_INPUT_COLUMNS], self.initial.bias])
        rows = [header, [gettext("start"), *[""] * (len(xs) + 4), *initial, ""]]
        rows += [self._format_step(step, blank) for step in self.first_steps]
        notes = []
        if omitted_count := self.step_count - len(self.first_steps) - len(self.last_steps):
            rows.append(["...", *[""] * (len(header) - 1)])
            template = "{n:,} lines are omitted; {option} shows them."
            notes.append(gettext(template, n=omitted_count, option=Argument("all", True)))
        rows += [self._format_step(step, blank) for step in self.last_steps]
        if input_count > MAX_INPUT_COLUMNS:
            template = "Only the first {n} of {count} inputs are listed."
            notes.append(gettext(template, n=MAX_INPUT_COLUMNS, count=input_count))
        table = format_table(rows, width, repeated_columns=2)
        if "\n\n" in table:  # It exceeds `width`, so omit the column that marks the mistakes.
            table = format_table([row[:-1] for row in rows], width, repeated_columns=2)
        return "\n".join([table, *(wrap_text(note, width, " ") for note in notes)])

    def _format_step(self, step: Step, blank: bool) -> list[str]:
        input_cells = _format_numbers(
            [step.epoch, step.row + 1, *self.rows[step.row][:MAX_INPUT_COLUMNS]]
        )
        parameters = _format_numbers([*step.weights[:MAX_INPUT_COLUMNS], step.bias])
        if blank:
            blanks = ["______"] * len(parameters)
            return [*input_cells, "______", "___", str(step.target), *blanks, ""]
        marker = gettext("<- wrong") if step.output != step.target else ""
        results = _format_numbers([step.total, step.output, step.target])
        return [*input_cells, *results, *parameters, marker]


def _format_numbers(numbers: Iterable[float | Decimal]) -> list[str]:
    return [format_short(float(number)) for number in numbers]


def describe_rule(
    perceptron: Perceptron, negative_label: int, rate: float, learn_bias: bool
) -> list[tuple[str, str]]:
    """Return the formulas of the output and of the learning rule, each after its label."""
    output = gettext(
        "y = 1 if sum {operator} 0, else {label}, where sum = w.x + b",
        operator=">" if perceptron.strict else ">=",
        label=negative_label,
    )
    bias = gettext("b' = b + rate * (t - y)") if learn_bias else gettext("b is frozen")
    rule = gettext("w' = w + rate * (t - y) * x and {bias}, at rate {rate:g}", bias=bias, rate=rate)
    return [(gettext("output"), output), (gettext("rule"), rule)]
