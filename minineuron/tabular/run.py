"""Train a net on a table, with hyperparameters chosen to suit it.

>>> from minineuron import dataset
>>> run = train(dataset("xor"))
>>> run.status, run.model.predict([[0, 1], [1, 1]])
('learned', [1, 0])
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property, partial
from math import inf
from statistics import fmean, stdev
from typing import NamedTuple, Self

from ..data.preparation import PreparedData, Split
from ..data.selection import ColumnKeys, DataOptions
from ..data.table import Table, convert_to_table
from ..data.targets import Score
from ..optimizers import Optimizer, suggest_parameter_names
from ..trainer import DivergenceError, History, Trainer, TrainingOptions
from ..training import Example
from ..validation import is_boolean_true
from .diagnostics import LayerStatistics, NetEvaluator, diagnose_layers
from .hyperparameters import Hyperparameters, choose_hyperparameters, create_net
from .model import Model
from .verdict import RunMetrics, StopReason, classify_run

type Callback = Callable[[Run], object]

MAX_MONITORED_ROWS = 150  # The test loss curve is measured on a sample of the test set.


class Folds(NamedTuple):
    """The validation score of each fold in cross-validation."""

    scores: list[float]
    mean: float
    standard_deviation: float


class Run:
    """One run with the hyperparameters `recipe`. `fit` sets the scores, `status` and `advice`."""

    train: Score
    test: Score | None
    status: str
    advice: str

    def __init__(self, data: PreparedData, recipe: Hyperparameters, folds: int | None = None):
        self.data, self.recipe = data, recipe
        self.model = Model(create_net(data, recipe), data.schema)
        self.history = History()
        self.losses: list[float] = []  # on the training set, in each epoch
        self.test_losses: dict[int, float] = {}  # after some of the epochs
        self.stop_reason = StopReason.MAX_EPOCHS
        self.folds: Folds | None = None
        self._fold_indices = [] if folds is None else data.create_folds(folds)
        self._evaluator = NetEvaluator(self.model.net, recipe.loss)

    def fit(self, callback: Callback | None = None, is_callback_read_only: bool = False) -> Self:
        """Train, and set the scores and the status, also after divergence or Ctrl-C.

        If `is_callback_read_only`, the net is compiled once, and `callback` must not modify it.
        """
        data, recipe = self.data, self.recipe
        try:
            self.folds = self._cross_validate() if self._fold_indices else None
            self._train(callback, recompile=callback is not None and not is_callback_read_only)
        except KeyboardInterrupt:
            self.stop_reason = StopReason.INTERRUPTED
        final_loss, self.train = self._evaluate(data.train)
        self.test = self._evaluate(data.test)[1] if data.test.rows else None
        metrics = RunMetrics(
            labels=data.schema.target.labels,
            is_truth_table=data.is_truth_table,
            hyperparameters=recipe,
            losses=self.losses,
            final_loss=final_loss,
            test_losses=self.test_losses,
            stop_reason=self.stop_reason,
            train=self.train,
            test=self.test,
            compute_initial_loss=lambda: Run(data, recipe)._evaluate(data.train)[0],
            diagnose_layers=lambda: diagnose_layers(self.model.net, self.health),
        )
        self.status, self.advice = classify_run(metrics)
        return self

    @cached_property
    def health(self) -> list[LayerStatistics]:
        """The statistics of each layer on the training set."""
        examples = self._create_examples(self.data.train)
        return self._evaluator.compute_statistics(examples, self._evaluator.evaluate(examples)[1])

    def _train(self, callback: Callback | None = None, recompile: bool = False) -> None:
        recipe, net, examples = self.recipe, self.model.net, self._create_examples(self.data.train)
        monitored = self._create_examples(self.data.test)
        monitored = monitored[:: 1 + len(monitored) // MAX_MONITORED_ROWS]
        optimizer = net.optimizer = Optimizer(net.parameters(), recipe.optimizer)
        options = TrainingOptions(
            epochs=recipe.epochs,
            rate=recipe.get_learning_rate,
            batch=recipe.batch,
            seed=self.data.seed,
            l2=recipe.l2,
            penalized=[*neuron.weights for neuron in net.neurons()],  # L2 excludes the biases.
            recompile=recompile,
        )
        best_loss, best_epoch, call_count = inf, 0, 1 if recompile else recipe.epochs
        compute_loss = partial(net.compute_loss, recipe.loss)
        with Trainer(compute_loss, examples, optimizer, options) as trainer:
            self.history, self.losses = trainer.history, trainer.history.losses
            try:
                for epoch, _ in enumerate(trainer.iterate_epochs(recipe.epochs), 1):
                    if recompile:
                        self._evaluator = NetEvaluator(net, recipe.loss)
                    if monitored and (epoch < 32 or epoch % 4 == 0):  # Skipping some saves time.
                        self.test_losses[epoch], _ = self._evaluator.evaluate(monitored, call_count)
                    if self.losses[-1] < 0.99 * best_loss:
                        best_loss, best_epoch = self.losses[-1], epoch
                    if callback and is_boolean_true(callback(self)):
                        self.stop_reason = StopReason.CALLBACK
                    elif 0 < recipe.patience <= epoch - best_epoch:
                        self.stop_reason = StopReason.PLATEAU
                    elif recipe.stop_at and self.losses[-1] <= recipe.stop_at:
                        self.stop_reason = StopReason.LOW_LOSS
                    if self.stop_reason != StopReason.MAX_EPOCHS:
                        return
            except DivergenceError, OverflowError:
                self.stop_reason = StopReason.DIVERGED

    def _create_examples(self, split: Split) -> list[Example]:
        return list(zip(split.rows, self.data.schema.target.encode_outputs(split.targets)))

    def _evaluate(self, split: Split) -> tuple[float, Score]:
        """Return the mean loss and the score."""
        target, output_count = self.data.schema.target, self.model.net.sizes[-1]
        loss, activations = self._evaluator.evaluate(self._create_examples(split))
        predictions = [target.decode(row[-output_count:]) for row in activations]
        return loss, target.compute_score(predictions, split.targets, self.data.train.targets)

    def _cross_validate(self) -> Folds:
        """Use only the training set, so that the test set influences no choice."""
        scores, target, training_set = [], self.data.schema.target, self.data.train
        # R2 uses the variance of the whole training set, because that of a small fold may be 0.
        deviation = target.fit(training_set.targets, standardize=True).scale
        for indices in self._fold_indices:
            data = copy(self.data)
            data.apply_split(sorted(set(training_set.indices) - set(indices)), indices)
            fold = Run(data, self.recipe)
            fold._train()
            _, score = fold._evaluate(data.test)
            relative_error = min(1e100, score.error / deviation)  # `error` is the RMSE.
            scores.append(score.value if target.labels else 1 - relative_error * relative_error)
        return Folds(scores, fmean(scores), stdev(scores))

    def __repr__(self) -> str:
        return f"<Run: {getattr(self, 'status', 'not finished')}, {len(self.losses)} epochs>"


@suggest_parameter_names  # in the TypeError for a PyTorch keyword, such as `lr`
def train(
    table: Table,
    callback: Callback | None = None,
    *,
    target: str | int | None = None,
    task: str | None = None,
    ignore: ColumnKeys = (),
    keep: ColumnKeys = (),  # columns that are exempt from automatic exclusion
    text: ColumnKeys = (),  # numeric columns to read as categorical
    case: str | None = None,  # "keep" or "merge" labels that differ only in letter case
    features: str | Sequence[str] = (),
    test: float | Table | None = None,
    scale: bool = True,
    rows: int | None = None,
    image: Sequence[int] | None = None,
    seed: int = 0,
    folds: int | None = None,
    hidden: int | Sequence[int] | None = None,
    activation: str | None = None,
    spread: float | None = None,  # the first layer's initialization scale
    loss: str | None = None,
    optimizer: str | None = None,
    rate: float | None = None,
    schedule: str | None = None,
    batch: int | None = None,
    l2: float | None = None,
    epochs: int | None = None,
    stop_at: float | None = None,
    patience: int | None = None,
) -> Run:
    """Train on a Table or a DataFrame. docs/tables.md describes each option, and its default.

    `callback` receives the Run after each epoch. Returning True stops the training.
    """
    arguments = locals()
    options = DataOptions._make(arguments[name] for name in DataOptions._fields)
    data = PreparedData(convert_to_table(table), options)
    return Run(data, choose_hyperparameters(data, arguments), folds).fit(callback)
