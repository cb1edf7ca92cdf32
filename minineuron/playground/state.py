"""The state of the playground (a terminal UI), and its transitions. One Trainer does all training.

>>> from minineuron import dataset
>>> playground = Playground(Settings("xor"), lambda name: prepare_data(dataset(name)))
>>> playground.train(epochs=500)
>>> playground.evaluation.correct_count
4
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import cached_property, partial
from typing import NamedTuple

from ..activations import predict_class
from ..compiler.state import create_checkpoint
from ..data.preparation import PreparedData
from ..data.selection import DataOptions
from ..data.table import Table
from ..i18n.messages import Argument, Message
from ..lessons.backpropagation import create_initial_net
from ..optimizers import Optimizer, get_default_rate
from ..tabular.diagnostics import NetEvaluator
from ..tabular.model import Model
from ..trainer import DivergenceError, Trainer, TrainingOptions
from ..training import Example
from ..value import Value

DATASET_NAMES = "xor", "and", "or", "blobs", "circle", "moons", "spiral", "sine"
MAX_HIDDEN_LAYERS, MAX_LAYER_SIZE = 6, 16
MAX_WEIGHT = 1e6  # A larger magnitude counts as divergence, so that no forward pass overflows.
MAX_LOSS_POINTS = 2000
EXAMPLES_PER_FRAME = 20  # While running, a frame trains for five epochs of XOR, or one of moons.
DEFAULT_ROW_LIMIT = 1000  # A larger table is sampled, because each edit evaluates every row.
# The Trainer compiles the training step only if it expects many epochs. This count is not a limit.
NOMINAL_EPOCH_COUNT = 10_000


class Settings(NamedTuple):
    """The dataset and the hyperparameters."""

    dataset: str
    hidden: tuple[int, ...] = (2,)
    activation: str = "sigmoid"
    optimizer: str = "sgd"
    rate: float | None = None  # the learning rate; None is the optimizer's default
    seed: int = 3  # From seeds 0 to 2, a 2-2-1 net ends in a local minimum of XOR's loss.


class Phase(Enum):
    """The part of one example's training step that is displayed."""

    FORWARD = auto()
    BACKWARD = auto()
    UPDATE = auto()


class Evaluation(NamedTuple):
    """The result of the current weights on all the examples."""

    loss: float  # the mean
    outputs: list[list[float]]
    correct_count: int | None  # None for regression


def prepare_data(table: Table, options: DataOptions | None = None) -> PreparedData:
    """Return `table` with no test set. It is standardized, unless it has only -1, 0 and 1."""
    options = options or DataOptions()
    options = options._replace(test=0, rows=options.rows or DEFAULT_ROW_LIMIT)
    data = PreparedData(table, options)
    if {*values for values in [*data.values, data.targets]} <= {-1, 0, 1}:
        return PreparedData(table, options._replace(scale=False))
    return data


class Playground:
    """A net that is trained and edited. `load_dataset` takes a name in `dataset_names`."""

    def __init__(self, settings: Settings, load_dataset: Callable[[str], PreparedData]):
        self.dataset_names = list(dict.fromkeys([*DATASET_NAMES, settings.dataset]))
        self._load_dataset = load_dataset
        self.is_running = False
        self.error_message = ""  # It is displayed until the next key.
        self.typed_text: str | None = None  # the new value of the selected weight, while typed
        self.shows_help = False
        self.parameter_index = self.example_index = 0
        self.rebuild_net(settings)

    def rebuild_net(self, settings: Settings) -> None:
        """Start again at epoch 0, from the initial weights of `settings`."""
        if len(settings.hidden) > MAX_HIDDEN_LAYERS or not all(
            1 <= size <= MAX_LAYER_SIZE for size in settings.hidden
        ):
            template = "{hidden} takes up to {layers} layers, of 1 to {size} neurons each"
            limits = {"layers": MAX_HIDDEN_LAYERS, "size": MAX_LAYER_SIZE}
            raise ValueError(Message(template, hidden=Argument("hidden"), **limits))
        data = self._load_dataset(settings.dataset)
        rows, target = data.train.rows, data.schema.target
        sizes = [len(rows[0]), *settings.hidden, len(target.output_names)]
        self.net = create_initial_net(
            sizes, activation=settings.activation, output=target.activation, seed=settings.seed
        )
        self.data, self.model, self.loss_name = data, Model(self.net, data.schema), target.loss
        self.examples = list(zip(rows, target.encode_outputs(data.train.targets)))
        self.parameters = self.net.parameters()  # each neuron's weights and then its bias
        self.parameter_index = min(self.parameter_index, len(self.parameters) - 1)
        self.example_index = min(self.example_index, len(rows) - 1)
        self.epoch, self.has_diverged = 0, False
        self.losses: dict[float, float] = {}  # by epoch
        self.apply_settings(settings)

    def apply_settings(self, settings: Settings) -> None:
        """Apply the activation and the optimizer of `settings` to the current weights."""
        self.settings = settings
        for layer in self.net.layers[:-1]:
            for neuron in layer.neurons:
                neuron.activation = settings.activation
        self.optimizer = Optimizer(self.parameters, settings.optimizer, settings.rate)
        self.compute_loss = partial(self.net.compute_loss, self.loss_name)
        shuffle = not self.data.is_truth_table
        options = TrainingOptions(NOMINAL_EPOCH_COUNT, shuffle=shuffle, seed=settings.seed)
        self._trainer = Trainer(self.compute_loss, self.examples, self.optimizer, options)
        self._evaluator = NetEvaluator(self.net, self.loss_name)
        self._batches: Iterator[Sequence[Example]] | None = None  # an unfinished epoch
        self._next_example: Example | None = None  # the one that `_batches` has yielded
        self.phase: Phase | None = None
        self.changes: dict[str, float] = {}  # by parameter name, in the UPDATE phase
        self._update_evaluation()

    def reset_weights(self) -> None:
        """Restore the initial weights. After divergence, also lower the learning rate."""
        if self.has_diverged:
            rate = min(self.optimizer.rate / 10, get_default_rate(self.optimizer.rule))
            self.set_learning_rate(rate)
        self.rebuild_net(self.settings)

    def set_learning_rate(self, rate: float) -> None:
        """Change the learning rate, and keep the optimizer's state."""
        self.settings, self.optimizer.rate = self.settings._replace(rate=rate), rate
        self.has_diverged = False

    @property
    def selected_parameter(self) -> Value:
        """The selected weight or bias."""
        return self.parameters[self.parameter_index]

    def set_weight(self, value: float) -> None:
        """Assign `value` to the selected weight or bias."""
        if not abs(value) <= MAX_WEIGHT:
            raise ValueError(
                Message("a weight must be between -{n:,.0f} and {n:,.0f}", n=MAX_WEIGHT)
            )
        self.selected_parameter.data = value
        if self.phase is Phase.UPDATE:  # Its changes no longer describe the weights.
            self.phase = None
        self._update_evaluation()

    def train(self, epochs: int) -> None:
        """Run `epochs` epochs. An epoch that `advance_phase` left incomplete counts as one."""
        self.phase = None
        with self._roll_back_on_divergence():
            end = self.epoch + epochs
            while self._batches:
                self._update_on_next_example()
            for _ in self._trainer.iterate_epochs(end - self.epoch, interval=NOMINAL_EPOCH_COUNT):
                pass  # It yields every `interval` epochs.
            self.epoch = end

    def advance_frame(self) -> None:
        """If running, train for the epochs of one frame."""
        if self.is_running:
            self.train(max(1, EXAMPLES_PER_FRAME // len(self.examples)))

    def advance_phase(self) -> None:
        """Display the next of the forward pass, the backward pass and the update of an example."""
        self.is_running = False
        match self.phase:
            case Phase.FORWARD:
                self.phase = Phase.BACKWARD
            case Phase.BACKWARD:
                before = {p.name: p.data for p in self.parameters}
                with self._roll_back_on_divergence():
                    self._update_on_next_example()
                    self.changes = {p.name: p.data - before[p.name] for p in self.parameters}
                    self.phase = Phase.UPDATE
            case _:
                if not self._batches:
                    self._batches = self._trainer.iterate_batches()
                    (self._next_example,) = next(self._batches)
                indices = (i for i, x in enumerate(self.examples) if x is self._next_example)
                self.phase, self.example_index = Phase.FORWARD, next(indices)

    def _update_on_next_example(self) -> None:
        """Advance `_batches`, which first updates the weights on the example it last yielded."""
        assert self._batches
        (self._next_example,) = next(self._batches, [None])
        if not self._next_example:
            self._batches, self.epoch = None, self.epoch + 1

    @contextmanager
    def _roll_back_on_divergence(self) -> Iterator[None]:
        """Evaluate the net after the block. If it diverged, undo the block and pause."""
        restore_checkpoint, epoch = create_checkpoint(self.optimizer), self.epoch
        try:
            yield
            self.has_diverged = not all(abs(p.data) <= MAX_WEIGHT for p in self.parameters)
        except DivergenceError:
            self.has_diverged = True
        if not self.has_diverged:
            return self._update_evaluation()
        restore_checkpoint()
        self.epoch, self.is_running = epoch, False
        self.error_message = Message(
            "Training diverged. Press r to reset with a lower learning rate."
        )
        self.apply_settings(self.settings)

    def _update_evaluation(self) -> None:
        """Set `evaluation` and this epoch's loss, and discard the cached `gradients`."""
        loss, activations = self._evaluator.evaluate(self.examples)
        outputs = [row[-self.net.sizes[-1] :] for row in activations]
        matches = (predict_class(y) == t for y, t in zip(outputs, self.data.train.targets))
        correct_count = sum(matches) if self.data.schema.target.labels else None
        self.evaluation = Evaluation(loss, outputs, correct_count)
        if len(self.losses) >= MAX_LOSS_POINTS:
            self.losses = dict(list(self.losses.items())[::2])
        # A change within an epoch gets a point of its own, so that the curve shows the jump.
        self.losses[self.epoch + 0.001 * (self.epoch in self.losses)] = loss
        vars(self).pop("gradients", None)

    @cached_property
    def gradients(self) -> dict[str, float]:
        """The gradient of the mean loss over all the examples, by parameter name."""
        net = self.net.copy()
        net.zero_grad()
        for row, targets in self.examples:
            net.compute_loss(self.loss_name, row, targets).backward(scale=1 / len(self.examples))
        return {p.name: p.grad for p in net.parameters()}
