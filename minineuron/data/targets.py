"""The target of a model: a class or a number. It determines the loss function and the score."""

import re
from collections.abc import Sequence
from math import fsum, sqrt
from statistics import mode
from typing import NamedTuple

from ..activations import predict_class
from .columns import Column


class Score(NamedTuple):
    """How well `predictions` match `targets`."""

    value: float  # the accuracy, or R2 for regression
    baseline: float  # the value for predicting the training rows' majority class, or their mean
    error: float  # the error rate, or the root mean square error
    predictions: list[float]
    targets: list[float]

    @property
    def skill(self) -> float:
        """The skill score: `value` rescaled so that 1 is perfect and 0 is max(baseline, 0)."""
        reference = max(self.baseline, 0)
        return (self.value - reference) / (1 - reference or 1)


class Target(Column):
    """Class indices if it has `labels`, or else numbers. Two classes share one output: P(1)."""

    @property
    def loss(self) -> str:
        """The name of the default loss function."""
        return "cross-entropy" if self.labels else "squared"

    @property
    def activation(self) -> str:
        """The activation of the output layer."""
        return {0: "linear", 2: "sigmoid"}.get(len(self.labels), "softmax")

    @property
    def output_names(self) -> list[str]:
        """The name of each output of the net."""
        if len(self.labels) == 2:
            return [f"{self.name}={self.labels[1]}"]
        return list(self.labels) or [self.name]

    @property
    def label_values(self) -> Sequence[str | int]:
        """The labels that `Model.predict` returns: booleans, integers if all are, or text."""
        if self.boolean:  # The labels were given as bools, not as text.
            return [label == "True" for label in self.labels]
        are_integers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in self.labels)
        return list(map(int, self.labels)) if are_integers else self.labels

    def encode_outputs(self, values: Sequence[float]) -> list[list[float]]:
        """Return the outputs that the net should give for `values`: class indices, or numbers."""
        return list(map(list, zip(*self.encode(values)[-len(self.output_names) :])))

    def decode(self, outputs: Sequence[float]) -> float:
        """Return the class index or the unscaled number for one row's `outputs`."""
        return predict_class(outputs) if self.labels else outputs[0] * self.scale + self.mean

    def compute_score(
        self, predictions: list[float], targets: list[float], training_targets: list[float]
    ) -> Score:
        """Return the accuracy or R2. The baseline is the mode or mean of `training_targets`."""
        n = len(targets)
        if self.labels:
            accuracy = sum(p == t for p, t in zip(predictions, targets)) / n
            baseline = targets.count(mode(training_targets)) / n
            return Score(accuracy, baseline, 1 - accuracy, predictions, targets)

        def sum_squared_errors(estimates: Sequence[float]) -> float:
            return fsum([min(1e300, (p - t) * (p - t)) for p, t in zip(estimates, targets)])

        # `error`, `baseline` and `total` are the residual, baseline and total sums of squares.
        error = sum_squared_errors(predictions)
        baseline = sum_squared_errors([fsum(training_targets) / len(training_targets)] * n)
        total = sum_squared_errors([fsum(targets) / n] * n) if len(set(targets)) > 1 else baseline
        total = total or 1
        return Score(1 - error / total, 1 - baseline / total, sqrt(error / n), predictions, targets)
