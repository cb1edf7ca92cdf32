"""Rosenblatt's perceptron: one threshold neuron and its learning rule. Read this file first.

The output y is 1 if w.x + b >= 0, where w.x is w1*x1 + w2*x2 + ... For an input row x with
target t, the update is

    w = w + rate * (t - y) * x        b = b + rate * (t - y)

`rate` is the learning rate. An epoch is one pass over all the rows.

>>> p = Perceptron(2)
>>> p.fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], rate=1).status
'converged'
>>> p.weights, p.bias, p([1, 1])
([2.0, 1.0], -3.0, 1)
"""

from collections.abc import Callable, Iterable
from decimal import Context, Decimal, localcontext
from math import inf
from operator import index
from typing import Literal, NamedTuple, Self, SupportsFloat

from .net import Row, Rows, create_rng, get_rows, validate_row, validate_sizes
from .optimizers import suggest_parameter_names

# With this many digits, no sum of products of floats is rounded.
EXACT_CONTEXT = Context(prec=2000)


class Step(NamedTuple):
    """One application of the learning rule: a line of the table that students fill in."""

    epoch: int
    row: int  # the row's index
    total: Decimal  # w.x + b
    output: int  # With `update_on_tie`, it is the opposite of `target` if w.x + b = 0.
    target: int
    weights: list[Decimal]  # after the update
    bias: Decimal


class PerceptronHistory(NamedTuple):
    """The result of `Perceptron.fit`. "cycle": the parameters repeated. "limit": `epochs` ran."""

    status: Literal["converged", "cycle", "limit"]
    epochs: int
    mistakes: list[int]  # the number of misclassified rows in each epoch


class Perceptron:
    """A linear classifier. `inputs` is the number of its inputs.

    Its parameters start at 0, or at random values if `seed` is given. If `strict`, its output is 1
    only if w.x + b > 0.
    """

    def __init__(self, inputs: int, seed: int | None = None, strict: bool = False):
        validate_sizes([inputs, 1])
        initial = [0.0] * (inputs + 1)
        if seed is not None:
            rng = create_rng(seed)
            initial = [round(rng.uniform(-1, 1), 2) for _ in initial]
        *self.w, self.b = convert_to_decimals(initial)
        self.strict = strict
        self.negative_label = 0  # -1 after `fit` on the targets -1 and 1
        self.column_names: list[object] | None = None  # set by `fit` on a DataFrame

    def compute_weighted_sum(self, x: list[Decimal]) -> Decimal:
        """Return w.x + b."""
        total = self.b
        for wi, xi in zip(self.w, x):
            total += wi * xi
        return total

    def apply_threshold(self, total: Decimal) -> int:
        """Return the output y for the sum `total`."""
        is_positive = total > 0 if self.strict else total >= 0
        return 1 if is_positive else self.negative_label

    def update_parameters(
        self, x: list[Decimal], t: int, y: int, rate: Decimal, learn_bias: bool
    ) -> None:
        """Apply the learning rule to the row `x`, whose target is `t` and whose output was `y`."""
        self.w = [wi + rate * (t - y) * xi for wi, xi in zip(self.w, x)]
        if learn_bias:
            self.b = self.b + rate * (t - y)

    @suggest_parameter_names  # A PyTorch keyword such as `lr` raises a TypeError with a hint.
    def fit(
        self,
        rows: Rows,
        targets: Iterable[SupportsFloat],
        *,
        rate: float = 0.1,
        epochs: int = 1000,
        learn_bias: bool = True,
        update_on_tie: bool = False,
        callback: Callable[[Step], object] | None = None,
    ) -> PerceptronHistory:
        """Train until an epoch has no mistake, the parameters repeat, or `epochs` is reached.

        With `update_on_tie`, a sum of 0 is a mistake for both classes. `callback` receives
        each Step.
        """
        xs = self._convert_rows(rows)
        ts = validate_labels(targets, len(xs))
        if not (0 < rate < inf and index(epochs) >= 1):
            raise ValueError(f"rate must be above 0 and epochs at least 1, got {rate} and {epochs}")
        (exact_rate,) = convert_to_decimals([rate])
        if min(ts) < 1:  # The targets show whether the negative label is 0 or -1.
            self.negative_label = min(ts)
        self.column_names = self.column_names or list(getattr(rows, "columns", ())) or None

        mistakes, visited_parameters = [], set()
        with localcontext(EXACT_CONTEXT):
            for epoch in range(1, epochs + 1):
                visited_parameters.add((*self.w, self.b))
                mistakes.append(0)
                for i, (x, t) in enumerate(zip(xs, ts)):
                    total = self.compute_weighted_sum(x)
                    y = self.apply_threshold(total)
                    if update_on_tie and total == 0:
                        y = self.negative_label if t == 1 else 1
                    if y != t:
                        mistakes[-1] += 1
                        self.update_parameters(x, t, y, exact_rate, learn_bias)
                    if callback:
                        callback(Step(epoch, i, total, y, t, self.w, self.b))
                if mistakes[-1] == 0:
                    return PerceptronHistory("converged", epoch, mistakes)
                if (*self.w, self.b) in visited_parameters:
                    return PerceptronHistory("cycle", epoch, mistakes)
        return PerceptronHistory("limit", epochs, mistakes)

    def predict(self, rows: Rows) -> list[int]:
        """Return the output for each row."""
        with localcontext(EXACT_CONTEXT):
            sums = map(self.compute_weighted_sum, self._convert_rows(rows))
            return list(map(self.apply_threshold, sums))

    def __call__(self, row: Row) -> int:
        return self.predict([row])[0]

    def _convert_rows(self, rows: Rows) -> list[list[Decimal]]:
        rows = get_rows(rows, self.column_names)
        return [convert_to_decimals(validate_row(row, len(self.w))) for row in rows]

    @classmethod
    def from_weights(cls, weights: Row, bias: float = 0, strict: bool = False) -> Self:
        """Create a perceptron with these parameters."""
        *w, b = convert_to_decimals(validate_row([*weights, bias]))
        perceptron = cls(len(w), strict=strict)
        perceptron.w, perceptron.b = w, b
        return perceptron

    @property
    def weights(self) -> list[float]:
        """The weights, as floats."""
        return [float(wi) for wi in self.w]

    @property
    def bias(self) -> float:
        """The bias, as a float."""
        return float(self.b)

    def __repr__(self) -> str:
        return f"Perceptron(weights={self.weights}, bias={self.bias})"


def convert_to_decimals(numbers: Iterable[float]) -> list[Decimal]:
    """Return Decimals, whose arithmetic matches a hand calculation: in floats, .3 - .1 - .2 < 0."""
    return [Decimal(repr(float(number))) for number in numbers]


def validate_labels(targets: Rows | Row, row_count: int) -> list[int]:
    """Return `targets` as ints, if there is one for each row and they are valid labels."""
    labels = validate_row(
        t[0] if isinstance(t, list | tuple) and len(t) == 1 else t for t in get_rows(targets)
    )
    if len(labels) != row_count or not labels:
        raise ValueError(f"there are {row_count} rows and {len(labels)} targets")
    if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
        distinct = sorted(set(labels))[:6]
        raise ValueError(f"a perceptron's targets are 0 and 1, or -1 and 1, not {distinct}")
    return [int(label) for label in labels]
