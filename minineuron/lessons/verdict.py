"""The verdict of a finished lesson: its status, and the reason for it.

Success is measured by abs(output - target), because the scale of a custom loss is arbitrary. A
lesson is the training run of the command `lesson`, whose messages call the loss "error".
"""

from collections.abc import Sequence
from math import inf, isfinite
from typing import NamedTuple

from ..i18n.messages import Argument, Message, join_messages
from ..net import Net
from ..tabular.diagnostics import (
    LayerStatistics,
    NetEvaluator,
    compute_loss_trend,
    describe_divergence,
    diagnose_layers,
)
from ..training import Example
from .backpropagation import Lesson
lazy from ..perceptron import Perceptron

# A smaller relative change of the loss in each epoch is a plateau. The threshold is this low
# because XOR starts with many epochs of slow descent.
PLATEAU_THRESHOLD = 1e-6


class Verdict(NamedTuple):
    """The status ("learned", "still improving", "stuck" or "diverged"), and its explanation."""

    status: str
    explanation: str


def compute_verdict(lesson: Lesson) -> Verdict:
    """Return the verdict on the net after its last update."""
    net, examples, rate = lesson.net, lesson.examples, lesson.optimizer.rate
    evaluator = NetEvaluator(net, lesson.loss)
    try:
        final_loss, activations = evaluator.evaluate(examples)  # every neuron's output, by row
    except OverflowError:
        final_loss = inf
    if not isfinite(final_loss):
        return Verdict("diverged", describe_divergence(rate))
    max_error = max(
        abs(output - target)
        for outputs, (_, targets) in zip(activations, examples)
        for output, target in zip(outputs[-len(targets) :], targets)
    )
    if max_error <= _compute_tolerance(examples):
        template = "The worst output is {distance:.2g} from its target."
        return Verdict("learned", Message(template, distance=max_error))
    if final_loss < 0:
        template = "The error is below 0, so it does not measure the distance from the targets."
        return Verdict("stuck", Message(template))
    if rate == 0:
        return Verdict("stuck", Message("The learning rate is 0, so no weight changes."))

    trend_sign, is_above_initial_loss = _compute_trend_sign(lesson, final_loss)
    if trend_sign > 0 and is_above_initial_loss:
        return Verdict("diverged", describe_divergence(rate))
    statistics = evaluator.compute_statistics(examples, activations)
    reasons = diagnose_layers(net, statistics)
    if _has_linear_boundary(net, statistics) and _is_proven_inseparable(examples):
        template = "This net's decision boundary is a line, and no line separates these rows."
        reasons.append(Message(template))
    # After a spike that left dead neurons, the loss can decrease and yet stay above its start.
    elif trend_sign < 0 and not (is_above_initial_loss and reasons):
        return Verdict("still improving", Message("The error has not reached a plateau yet."))
    elif not reasons and not lesson.learn_bias:
        template = "The biases are frozen: try {argument}."
        reasons.append(Message(template, argument=Argument("learn_bias", True)))
    reasons = reasons or [Message("The error has reached a plateau.")]
    return Verdict("stuck", join_messages(" ", reasons))


def _compute_trend_sign(lesson: Lesson, final_loss: float) -> tuple[int, bool]:
    """Return the sign of the loss's recent change, and whether the loss ends above its start.

    With several updates in an epoch, the weights change while its mean loss is measured. That
    mean differs systematically from `final_loss`, so the two are not compared.
    """
    losses = lesson.losses
    if lesson.batch_size == len(lesson.examples):
        losses = [*losses, final_loss]
    change = compute_loss_trend(dict(enumerate(losses, 1)))
    if change is None:  # One epoch of several updates is noisy, so only a doubling counts.
        initial = NetEvaluator(lesson.copy_initial_net(), lesson.loss)
        initial_loss, _ = initial.evaluate(lesson.examples)
        return (1, True) if final_loss > 2 * initial_loss else (-1, False)
    threshold = PLATEAU_THRESHOLD * len(losses) / 3  # `change` spans a third of the epochs.
    return (change > threshold) - (change < -threshold), losses[-1] > losses[0]


def _compute_tolerance(examples: Sequence[Example]) -> float:
    """Return the largest distance between an output and its target that counts as learned.

    It is 0.4 times the targets' range if they have two values, as binary and one-hot targets do.
    Otherwise it is a tenth of their range, or of the target's magnitude if there is only one.
    """
    values = {*targets for _, targets in examples}
    span = max(values) - min(values) or abs(max(values)) or 1
    is_binary = len(values) == 2 and len(examples) > 1
    return (0.4 if is_binary else 0.1) * span


def _has_linear_boundary(net: Net, statistics: Sequence[LayerStatistics]) -> bool:
    """Return whether the hidden layers are linear, or are one layer of identical neurons."""
    acts_as_one_neuron = len(net.layers) == 2 and statistics[0].duplicate_count == net.sizes[1] - 1
    return acts_as_one_neuron or all(layer.activation == "linear" for layer in net.layers[:-1])


def _is_proven_inseparable(examples: Sequence[Example]) -> bool:
    """Return whether there are two classes on which perceptron training repeats its weights."""
    classes = sorted({tuple(targets) for _, targets in examples})
    if len(classes) != 2:
        return False
    rows = [row for row, _ in examples]
    labels = [classes.index(tuple(targets)) for _, targets in examples]
    result = Perceptron(len(rows[0])).fit(rows, labels, rate=1, epochs=1 + 100_000 // len(rows))
    return result.status == "cycle"
