"""The epoch loop around `training.step`, and the library functions that run it.

A Value is an autograd scalar. A backend runs the steps, eagerly or as JIT-compiled Python code.

>>> w = Value(0.0)
>>> minimize(lambda row, t: (w * row[0] - t[0]) ** 2, [w], [[1]], [3], epochs=3).losses, w.data
([9.0, 2.25, 0.5625], 2.625)
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import batched
from math import fsum, inf, isfinite
from typing import Any, Literal, NamedTuple, Self

from .compiler.backends import CompiledBackend, EagerBackend, create_backend
from .compiler.state import CompileOptions, TrainingStep
from .i18n.messages import Argument, Message  # a parameter's name, and a translatable str
from .losses import Loss
from .net import Net, Rows, create_rng, get_rows
from .optimizers import (
    Optimizer,
    Parameters,
    Rule,
    flatten_parameters,
    get_default_rate,
    get_rule,
    suggest_parameter_names,
)
from .training import Example, RowLoss
from .validation import (
    is_boolean_true,
    validate_examples,
    validate_integer,
    validate_loss_targets,
    validate_numbers,
    validate_positive,
    validate_rows,
)
from .value import Value, as_value, find_leaves
lazy from .compiler.predictor import Predictor

type Rate = float | Callable[[int], float]  # a learning rate, or a schedule: epoch -> rate


class History:
    """The record of one call of `minimize` or `Net.fit`."""

    def __init__(self) -> None:
        self.losses: list[float] = []  # for each epoch, the mean of each row's loss before its step
        self.validation_losses: list[float] = []  # for each epoch, after its updates
        # "converged": the loss reached `stop_at`. "stopped": by the callback or early stopping.
        # "limit": neither, so training continues until the last epoch.
        self.status: Literal["limit", "converged", "stopped"] = "limit"
        self.source: str | None = None  # the generated code, if the step was compiled
        # Why it ran eagerly ("plain"), or None if it was compiled.
        self.why_plain: str | None = None

    @property
    def epochs(self) -> int:
        """The number of completed epochs."""
        return len(self.losses)

    def __repr__(self) -> str:
        loss = f", loss={self.losses[-1]:.4g}" if self.losses else ""
        return f"History(status={self.status!r}, epochs={self.epochs}{loss})"


class DivergenceError(ArithmeticError):
    """The loss or a parameter is not finite. The parameters keep their previous finite values."""


class TrainingOptions(NamedTuple):
    """The options of one run. `minimize` describes all but the last two."""

    epochs: int  # the planned number, which decides whether to compile
    rate: Rate | None = None
    batch: int = 1
    shuffle: bool = True
    seed: int | None = 0
    l2: float = 0.0
    penalized: Sequence[Value] = ()
    max_grad_norm: float | None = None
    stop_at: float = -inf
    compiled: bool | None = None
    exact: bool = False  # Compiled code must equal eager code bit for bit, even in a long run.
    recompile: bool = False  # The caller can edit the model between epochs, so trace each one.


class Trainer:
    """One training run. As a context manager, it restores the learning rate on exit.

    Whenever it yields, the Values and the optimizer are up to date, and the caller can change them.
    """

    def __init__(
        self, loss: RowLoss, examples: list[Example], optimizer: Optimizer, options: TrainingOptions
    ):
        self.examples, self.optimizer, self.options = examples, optimizer, options
        self.history = History()
        self._batch_size = min(options.batch, len(examples))
        self._loss = _MonitoredLoss(loss, optimizer)
        penalized = [w for w in options.penalized if options.l2 and w in self._loss.parameters]
        step = TrainingStep(self._loss, optimizer, options.l2, penalized)
        row_count = len(examples) * (1 if options.recompile else options.epochs)
        self._eager = EagerBackend(step)
        self._backend = create_backend(
            step, row_count, self._batch_size, options.compiled, options.exact
        )
        self.history.why_plain = self._backend.eager_reason
        self._rng = None
        if options.shuffle and len(examples) > 1:
            epoch_state = optimizer.epoch_state  # the epoch count and RNG, kept across runs
            if not epoch_state.rng or epoch_state.seed != options.seed:
                epoch_state.rng = create_rng(options.seed)
                epoch_state.seed = None if options.seed is None else int(options.seed)
            self._rng = epoch_state.rng

    def __enter__(self) -> Self:
        self._rate_before = self.optimizer.rate
        if self.options.rate is not None and not callable(self.options.rate):
            self.optimizer.rate = self.options.rate
        return self

    def __exit__(self, *_: object) -> None:
        if self.options.rate is not None:
            self.optimizer.rate = self._rate_before
        self.optimizer.zero_grad()
        # Values that are not trained also have gradients.
        for leaf in find_leaves(self._loss.last_eager_loss):
            leaf.grad = 0.0

    def iterate_epochs(self, epochs: int, interval: int = 1) -> Iterator[History]:
        """Run up to `epochs` more epochs. Yield at each multiple of `interval`, and at the end."""
        history, end = self.history, self.history.epochs + epochs
        while history.epochs < end and history.status == "limit":
            self._run_epochs(min(interval - history.epochs % interval, end - history.epochs))
            if self.options.recompile:  # A callback sees the same gradients with either backend.
                self.optimizer.zero_grad()
            yield history

    def _run_epochs(self, epoch_count: int) -> None:
        history, backend, optimizer = self.history, self._backend, self.optimizer
        max_grad_norm = optimizer.max_grad_norm
        optimizer.max_grad_norm = self.options.max_grad_norm or max_grad_norm
        try:
            for _ in range(epoch_count):
                self._end_epoch(backend.train(self._begin_epoch(), self._batch_size))
                if history.status != "limit":
                    break
        finally:  # Write the weights back to the Values, also after Ctrl-C.
            backend.flush()
            optimizer.max_grad_norm = max_grad_norm
            history.source, history.why_plain = backend.source, backend.eager_reason

    def iterate_batches(self) -> Iterator[Sequence[Example]]:
        """Run one epoch eagerly, and yield each batch for display before its update."""
        examples, total = self._begin_epoch(), 0.0
        self._backend.flush()
        for batch in batched(examples, self._batch_size):
            yield batch
            total += self._eager.train(batch, self._batch_size)
            if not isfinite(total + self._eager.sum_parameters()):
                break
        self._end_epoch(total)

    def undo_epoch(self) -> None:
        """Revert the last epoch, so that the caller can run it again and display it."""
        self._restore_checkpoint()
        self.optimizer.epoch_state.epoch_count -= 1
        self.history.losses.pop()
        self.history.status = "limit"

    def _begin_epoch(self) -> list[Example]:
        """Set the learning rate and a checkpoint, and return the examples in this epoch's order."""
        options, examples = self.options, self.examples
        if callable(options.rate):
            self._backend.flush()
            epoch = self.optimizer.epoch_state.epoch_count + 1
            name = f"the rate for epoch {epoch}"
            self.optimizer.rate = validate_positive(name, options.rate(epoch), allow_zero=True)
        if options.recompile:
            self._backend.invalidate()
        self._restore_checkpoint = self._backend.create_checkpoint()
        if self._rng:
            examples = examples.copy()
            self._rng.shuffle(examples)
        return examples

    def _end_epoch(self, total_loss: float) -> None:
        optimizer = self.optimizer
        if not isfinite(total_loss + self._backend.sum_parameters()):
            self._restore_checkpoint()
            # Reset the optimizer state: a large velocity would make the next run diverge too.
            optimizer.states = [()] * len(optimizer.parameters)
            optimizer.step_count = 0
            message = Message(
                "training diverged in epoch {epoch}: the loss or a parameter is not finite. Use a "
                "learning rate lower than {rate:g}",
                epoch=self.history.epochs + 1,
                rate=optimizer.rate,
            )
            raise DivergenceError(message)
        self._loss.validate_parameter_use(total_loss)
        optimizer.epoch_state.epoch_count += 1
        mean_loss = total_loss / len(self.examples)
        self.history.losses.append(mean_loss)
        if mean_loss <= self.options.stop_at:
            self.history.status = "converged"


class _MonitoredLoss:
    """Wraps a loss, to record its last graph and whether any graph has reached a parameter."""

    def __init__(self, loss: RowLoss, optimizer: Optimizer):
        self.loss, self.parameters = loss, set(optimizer.parameters)
        self.last_eager_loss, self.uses_parameters = Value(0.0), False

    def __call__(self, row: list[float], targets: list[float]) -> Value:
        loss = as_value(self.loss(row, targets))  # A hinge loss can be the constant 0.
        if not self.uses_parameters:
            self.uses_parameters = not self.parameters.isdisjoint(find_leaves(loss))
        if type(loss.data) is float:  # Keep only eager graphs: the compiler edits traced ones.
            self.last_eager_loss = loss
        return loss

    def validate_parameter_use(self, total_loss: float) -> None:
        """Raise ValueError if no graph has reached a parameter, unless `total_loss` is 0.

        A hinge loss that is 0 on every row is a constant, but is valid.
        """
        if total_loss and not self.uses_parameters:
            raise ValueError("the loss depends on none of the parameters, so it cannot be trained")


@suggest_parameter_names  # A PyTorch keyword such as `lr` raises a TypeError with a hint.
def minimize(
    loss: RowLoss,
    parameters: Parameters,
    rows: Rows,
    targets: Rows | None = None,
    epochs: int = 10,
    rate: Rate | None = None,
    optimizer: str | Rule | Optimizer = "sgd",
    penalized: Parameters | None = None,
    *,
    batch: int = 1,
    shuffle: bool = True,
    seed: int | None = 0,
    l2: float = 0.0,
    max_grad_norm: float | None = None,
    validation: tuple[Rows, Rows | None] | None = None,
    early_stopping_epochs: int | None = None,
    stop_at: float | None = None,
    callback: Callable[[History], object] | None = None,
    compiled: bool | None = None,
) -> History:
    """Minimize the mean of loss(row, targets) over `rows` by updating `parameters`.

    epochs: the maximum number of passes over the rows.
    rate: the learning rate, or a function from the epoch number to it. 0 only evaluates the loss.
    optimizer: "sgd", "momentum", "adam", an update rule, or an Optimizer to continue with.
    batch: the number of rows in each step. shuffle, seed: a new order of rows in each epoch.
    l2: the strength of L2 regularization on `penalized`, which defaults to all the parameters.
    max_grad_norm: a larger gradient is scaled down to this Euclidean norm.
    validation: (rows, targets), whose mean loss after each epoch is in `validation_losses`.
    early_stopping_epochs: stop after this many epochs without a lower validation loss, and
        restore the parameters of the best epoch.
    stop_at: stop once an epoch's training loss is this low.
    callback: called with the History after each epoch. Returning True stops the training.
    compiled: False is eager. True also compiles user-defined functions, which must then do the
        same arithmetic for every row and have no side effects. None compiles a long run, unless it
        calls a user-defined function.
    """
    examples, parameters = validate_examples(rows, targets), flatten_parameters(parameters)
    if not isinstance(optimizer, Optimizer):
        optimizer = Optimizer(parameters, optimizer)
    elif not set(optimizer.parameters) <= set(parameters):
        raise ValueError("the Optimizer has parameters that are not among those to train")
    if not optimizer.parameters:
        raise ValueError("there are no parameters to train")
    if rate is not None and not callable(rate):
        rate = validate_positive(Argument("rate"), rate, allow_zero=True)
    if rate == 0:  # Evaluation must not advance the caller's optimizer.
        optimizer = Optimizer(optimizer.parameters)
    if max_grad_norm is not None:
        max_grad_norm = validate_positive(Argument("max_grad_norm"), max_grad_norm)
    options = TrainingOptions(
        epochs=validate_integer(Argument("epochs"), epochs, minimum=0),
        rate=rate,
        batch=validate_integer(Argument("batch"), batch),
        shuffle=shuffle,
        seed=seed,
        l2=validate_positive(Argument("l2"), l2, allow_zero=True),
        penalized=parameters if penalized is None else flatten_parameters(penalized),
        max_grad_norm=max_grad_norm,
        stop_at=-inf if stop_at is None else validate_numbers([stop_at], "stop_at")[0],
        compiled=compiled,
        # A schedule could modify the model, unless compiled=True declares that it does not.
        recompile=callback is not None or (callable(rate) and not compiled),
    )
    validator = None
    if validation is not None or early_stopping_epochs is not None:
        validator = _ValidationMonitor(loss, optimizer, options, validation, early_stopping_epochs)

    with Trainer(loss, examples, optimizer, options) as trainer, ExitStack() as on_exit:
        if validator:
            on_exit.callback(validator.restore_best_parameters)
        for history in trainer.iterate_epochs(epochs, 1 if callback or validator else epochs):
            should_stop = validator is not None and validator.record_epoch(history)
            if (callback and is_boolean_true(callback(history))) or should_stop:
                history.status = "stopped"
    return trainer.history


class _ValidationMonitor:
    """Measures the validation loss after each epoch, and implements early stopping."""

    def __init__(
        self,
        loss: RowLoss,
        optimizer: Optimizer,
        options: TrainingOptions,
        validation: tuple[Rows, Rows | None] | None,
        early_stopping_epochs: int | None,
    ):
        with _unpack_validation(validation) as (rows, targets):
            self._examples = validate_examples(rows, targets)
        if early_stopping_epochs is not None:
            validate_integer(Argument("early_stopping_epochs"), early_stopping_epochs)
        self._early_stopping_epochs, self._options = early_stopping_epochs, options
        self._parameters = optimizer.parameters
        self._predictor = _create_loss_predictor(loss, lambda: self._parameters, options.compiled)
        self._best_loss, self._best_epoch, self._best_weights = inf, 0, list[float]()

    def record_epoch(self, history: History) -> bool:
        """Append the validation loss to `history`, and return whether to stop."""
        expected_call_count = self._options.epochs  # the calls that amortize one compilation
        if self._options.recompile:
            self._predictor.invalidate()
            expected_call_count = 1
        try:
            loss = _compute_mean(self._predictor(self._examples, expected_call_count))
        except OverflowError:
            loss = inf
        history.validation_losses.append(loss)
        if self._early_stopping_epochs is None:
            return False
        if loss < self._best_loss:
            self._best_loss, self._best_epoch = loss, history.epochs
            self._best_weights = [p.data for p in self._parameters]
        return history.epochs - self._best_epoch >= self._early_stopping_epochs

    def restore_best_parameters(self) -> None:
        """With early stopping, restore the parameters that had the lowest validation loss."""
        for p, weight in zip(self._parameters, self._best_weights):
            p.data = weight


@contextmanager
def _unpack_validation(validation: Any) -> Iterator[tuple[Any, Any]]:
    """Yield (rows, targets), and name the argument in any error about them."""
    if validation is None:
        raise ValueError("early_stopping_epochs needs validation=(rows, targets)")
    try:
        rows, targets = validation
        yield rows, targets
    except (TypeError, ValueError) as error:
        raise type(error)(f"in validation=(rows, targets): {error}") from None


def _create_loss_predictor(
    loss: RowLoss, get_parameters: Callable[[], list[Value]], compiled: bool | None
) -> Predictor:
    return Predictor(lambda example: loss(*example), get_parameters, compiled)


def _compute_mean(losses: list[list[float]]) -> float:
    return fsum(loss / len(losses) for (loss,) in losses)


def compile_step(loss: RowLoss, optimizer: Optimizer) -> Callable[..., float]:
    """Return step(rows, targets), which updates once on that batch and returns its mean loss.

    `loss` must do the same arithmetic for every row, and have no side effects. Each call reads the
    current data of every Value.
    """
    if not callable(loss) or not isinstance(optimizer, Optimizer):
        raise TypeError("compile_step takes a function loss(row, targets) and an Optimizer")
    monitored_loss = _MonitoredLoss(loss, optimizer)
    training_step = TrainingStep(monitored_loss, optimizer)
    # Never fall back to eager code if compilation fails, and reread untrained Values in each call.
    options = CompileOptions(is_required=True, reloads_frozen=True)
    backends: dict[tuple[object, ...], CompiledBackend] = {}

    def step(rows: Rows, targets: Rows | None = None) -> float:
        batch = validate_examples(rows, targets)
        shape = [len(items) if hasattr(items, "__len__") else None for items in batch[0]]
        # The generated code is specific to all of these.
        key = *shape, len(batch) > 1, id(optimizer.rule), optimizer.max_grad_norm
        if key not in backends:
            backends[key] = CompiledBackend(training_step, options)
        backend = backends[key]
        restore_checkpoint = backend.create_checkpoint()
        try:
            total_loss = backend.train(batch, len(batch))
            if not isfinite(total_loss + backend.sum_parameters()):
                restore_checkpoint()
                advice = f"use a learning rate lower than {optimizer.rate:g}"
                raise DivergenceError(f"the loss or a parameter is not finite: {advice}")
        finally:
            backend.flush()
        monitored_loss.validate_parameter_use(total_loss)
        return total_loss / len(batch)

    return step


# Net delegates to the functions below.


def fit(
    net: Net,
    rows: Rows,
    targets: Rows,
    loss: str | Loss,
    learn_bias: bool,
    optimizer: str | Rule | Optimizer,
    rate: Rate | None,
    validation: tuple[Rows, Rows] | None,
    **options: Any,
) -> History:
    """Implement `Net.fit`. The remaining `options` are those of `minimize`."""
    column_names = net.column_names or list(getattr(rows, "columns", ())) or None
    rows, targets = _validate_data(net, rows, targets, loss, column_names)
    if validation is not None:
        with _unpack_validation(validation) as pair:
            validation = _validate_data(net, *pair, loss, column_names)
    biases = {neuron.bias for neuron in net.neurons()}
    parameters = [p for p in net.parameters() if learn_bias or p not in biases]
    if not isinstance(optimizer, Optimizer):
        optimizer = _get_or_create_optimizer(net, parameters, get_rule(optimizer))
        rate = get_default_rate(optimizer.rule) if rate is None else rate
    weights = [p for p in parameters if p not in biases] if options["l2"] else []
    previous = net.optimizer, net.column_names
    if rate != 0:
        net.optimizer, net.column_names = optimizer, column_names
    step_count, row_loss = optimizer.step_count, partial(net.compute_loss, loss)
    options |= {"rate": rate, "optimizer": optimizer, "validation": validation}
    try:
        return minimize(row_loss, parameters, rows, targets, penalized=weights, **options)
    finally:
        if optimizer.step_count == step_count:  # No step was taken, as after an invalid option.
            net.optimizer, net.column_names = previous


def predict(net: Net, rows: Rows, compiled: bool | None) -> list[list[float]]:
    """Implement `Net.predict`."""
    rows = validate_rows(get_rows(rows, net.column_names), net.sizes[0])
    return Predictor(net, net.parameters, compiled)(rows)


def evaluate(net: Net, rows: Rows, targets: Rows, loss: str | Loss, compiled: bool | None) -> float:
    """Implement `Net.evaluate`."""
    examples = list(zip(*_validate_data(net, rows, targets, loss, net.column_names)))
    predictor = _create_loss_predictor(partial(net.compute_loss, loss), net.parameters, compiled)
    return _compute_mean(predictor(examples))


def _validate_data(
    net: Net, rows: Rows, targets: Rows, loss: str | Loss, column_names: list[object] | None
) -> tuple[list[list[float]], list[list[float]]]:
    input_count, *_, output_count = net.sizes
    rows = validate_rows(get_rows(rows, column_names), input_count)
    return rows, validate_loss_targets(targets, len(rows), output_count, loss, net.output)


def _get_or_create_optimizer(net: Net, parameters: list[Value], rule: Rule) -> Optimizer:
    previous = net.optimizer
    if previous and previous.rule == rule and set(previous.parameters) == set(parameters):
        return previous
    return Optimizer(parameters, rule)
