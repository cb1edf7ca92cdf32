"""The backpropagation lesson: its initial net, and training that yields before each update."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from math import inf
from typing import NamedTuple

from ..activations import ActivationSpec
from ..i18n.formatting import format_count
from ..i18n.messages import Argument, Message
from ..losses import Loss, get_loss_function
from ..net import Net
from ..optimizers import Optimizer, Rule
from ..trainer import Trainer, TrainingOptions
from ..training import Example
from ..validation import (
    validate_integer,
    validate_loss_targets,
    validate_numbers,
    validate_positive,
    validate_rows,
)
from ..value import Value, as_value

DEFAULT_SIZES = 2, 2, 1
DEFAULT_WEIGHTS = 0.1, 0.5, -0.7, 0.3, 0.2, 0.4  # w1 to w6
MAX_TRAJECTORY_SAMPLES = 500


class RowResult(NamedTuple):
    """The forward pass on one row, before its update."""

    epoch: int
    row_index: int
    outputs: list[float]
    loss: float


def create_initial_net(
    sizes: Sequence[int] = DEFAULT_SIZES,
    weights: Sequence[float] | None = None,
    biases: Sequence[float] | None = None,
    activation: ActivationSpec = "sigmoid",
    output: ActivationSpec | None = None,
    seed: int | None = None,
) -> Net:
    """Return a net with these `weights` and `biases`.

    Without `weights`, it has DEFAULT_WEIGHTS if `sizes` and `seed` are the defaults, and otherwise
    random weights.
    """
    net = Net(sizes, activation, output, seed or 0)
    for p in net.parameters():
        p.data = round(p.data, 2)  # The diagram then displays each weight exactly.
    if weights is None and seed is None and tuple(sizes) == DEFAULT_SIZES:
        weights = DEFAULT_WEIGHTS
    set_numbered_parameters(net, weights, biases)
    return net


def set_numbered_parameters(
    net: Net, weights: Sequence[float] | None, biases: Sequence[float] | None
) -> None:
    """Assign w1, w2, ... and b1, b2, ..., as the diagram numbers them. None changes nothing."""
    for kind, numbers in ("weight", weights), ("bias", biases):
        pattern = re.compile(rf"{kind[0]}\d+")
        parameters = [p for name, p in net.named_parameters().items() if pattern.fullmatch(name)]
        if numbers is not None and len(numbers) != len(parameters):
            shape, expected = "-".join(map(str, net.sizes)), format_count(len(parameters), kind)
            template = "a {shape} net has {expected}, not {n}"
            raise ValueError(Message(template, shape=shape, expected=expected, n=len(numbers)))
        for p, x in zip(parameters, validate_numbers(numbers or [], kind)):
            p.data = x


def create_default_example(input_count: int, output_count: int) -> Example:
    """Return (row, targets). The row is [..., 0, 1, 0, 1], and the targets are [1, 0, 0, ...]."""
    row = [float((input_count - i) % 2) for i in range(input_count)]
    return row, [float(i == 0) for i in range(output_count)]


def get_trainable_parameters(net: Net, learn_bias: bool) -> dict[str, Value]:
    """Return the parameters by name, without the biases unless `learn_bias`."""
    frozen = set() if learn_bias else {neuron.bias for neuron in net.neurons()}
    return {name: p for name, p in net.named_parameters().items() if p not in frozen}


def format_15_digits(*xs: float) -> str:
    """Return `xs` to 15 significant digits. Adding 0.0 turns -0.0 into 0.0."""
    return ", ".join(f"{x + 0.0:.15g}" for x in xs)


class LessonSettings(NamedTuple):
    """How a lesson trains. `rate` is the learning rate, and `batch` is the batch size."""

    rate: float | None = None
    loss: str | Loss = "squared"
    optimizer: str | Rule = "sgd"
    batch: int = 1
    learn_bias: bool = False


class Lesson:
    """Trains a net on a few rows, and yields before each update so that it can be displayed."""

    def __init__(
        self,
        net: Net,
        rows: list[list[float]],
        targets: list[list[float]],
        settings: LessonSettings,
    ):
        rate, self.loss, rule, batch_size, self.learn_bias = settings
        self.net, self.rows = net, validate_rows(rows, net.sizes[0])
        self.targets = validate_loss_targets(
            targets, len(rows), net.sizes[-1], self.loss, net.output
        )
        self.examples = list(zip(self.rows, self.targets))
        self.parameters = get_trainable_parameters(net, self.learn_bias)
        if rate is not None:
            validate_positive(Argument("rate"), rate, allow_zero=True)
        self.optimizer = Optimizer(self.parameters.values(), rule, rate)
        self.batch_size = min(validate_integer(Argument("batch"), batch_size), len(rows))
        self.losses: list[float] = []  # the mean in each epoch
        self.trajectory: list[list[float]] = []  # `parameters` at the start and after some epochs
        self._record_parameters()

    def iterate_batches(
        self, epochs: int, is_displayed: Callable[[int], bool], stop_at: float = -inf
    ) -> Iterator[list[RowResult]]:
        """Train on the rows in order. If is_displayed(epoch), yield each batch before its update.

        Training ends early if an epoch's mean loss reaches `stop_at`. The last epoch is always
        displayed.
        """
        undisplayed_epochs = sum(not is_displayed(epoch) for epoch in range(1, epochs))
        # Undisplayed epochs may be compiled. With `exact`, that does not change the rounding.
        options = TrainingOptions(
            undisplayed_epochs, batch=self.batch_size, shuffle=False, stop_at=stop_at, exact=True
        )
        loss = partial(self.net.compute_loss, self.loss)
        interval = 1 + epochs // MAX_TRAJECTORY_SAMPLES
        with Trainer(loss, self.examples, self.optimizer, options) as trainer:
            history, self.losses = trainer.history, trainer.history.losses
            # The status is "limit" until the loss reaches `stop_at`.
            while history.epochs < epochs and history.status == "limit":
                first_epoch = history.epochs + 1
                next_displayed = next(filter(is_displayed, range(first_epoch, epochs)), epochs)
                for _ in trainer.iterate_epochs(next_displayed - first_epoch, interval):
                    if history.status == "limit" and history.epochs % interval == 0:
                        self._record_parameters()
                if history.status != "limit":  # Repeat the last epoch for display.
                    trainer.undo_epoch()
                epoch, row_indices = history.epochs + 1, count()
                for batch in trainer.iterate_batches():
                    try:
                        results = [self._evaluate_row(epoch, next(row_indices)) for _ in batch]
                    except OverflowError:
                        continue  # The update overflows too, and raises DivergenceError.
                    yield results
                self._record_parameters()

    def copy_initial_net(self) -> Net:
        """Return the net as it was before training."""
        net = self.net.copy()
        parameters = get_trainable_parameters(net, self.learn_bias)
        for p, data in zip(parameters.values(), self.trajectory[0]):
            p.data = data
        return net

    def _record_parameters(self) -> None:
        self.trajectory.append([p.data for p in self.optimizer.parameters])

    def _evaluate_row(self, epoch: int, index: int) -> RowResult:
        outputs = self.net(self.rows[index])
        loss = get_loss_function(self.loss, self.net.output)(outputs, self.targets[index])
        return RowResult(epoch, index, [output.data for output in outputs], as_value(loss).data)
