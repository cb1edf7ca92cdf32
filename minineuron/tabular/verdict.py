"""The verdict of a training run: its status, and advice that explains it.

The conditions compare scores with the baseline, and losses with each other, so none of them
depends on the scale of the loss. docs/verdicts.md lists them. A score is the accuracy or R2, and
the baseline predicts the majority class or the mean of the training rows.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import accumulate
from math import sqrt
from statistics import fmean, mode
from typing import NamedTuple

from ..data.cells import quote_text
from ..data.targets import Score
from ..i18n.formatting import format_list
from ..i18n.messages import Argument, Message, join_messages
from .diagnostics import compute_loss_trend, describe_divergence
from .hyperparameters import Hyperparameters

LOW_SKILL, HIGH_SKILL = 0.1, 0.75  # for `Score.skill`, where 0 is the baseline and 1 is perfect
MIN_EPOCHS_FOR_PLATEAU = 10  # A shorter run is classified by its initial and final losses.


class StopReason(StrEnum):
    """Why training ended. The values appear in JSON output."""

    MAX_EPOCHS = "limit"
    LOW_LOSS = "converged"
    PLATEAU = "levelled"
    CALLBACK = "stopped"
    INTERRUPTED = "interrupted"
    DIVERGED = "diverged"


class RunMetrics(NamedTuple):
    """The metrics that determine the status.

    Its two functions are slow, and are called only if needed.
    """

    labels: Sequence[str]  # empty for regression
    is_truth_table: bool  # The rows contain every combination of binary inputs.
    hyperparameters: Hyperparameters
    losses: Sequence[float]  # the training loss in each epoch
    final_loss: float  # after the last update
    test_losses: Mapping[int, float]  # by epoch
    stop_reason: StopReason
    train: Score
    test: Score | None
    compute_initial_loss: Callable[[], float]
    diagnose_layers: Callable[[], list[str]]


def classify_run(run: RunMetrics) -> tuple[str, Message]:
    """Return the status and the advice."""
    status = _choose_status(run)
    diagnoses = [] if status == "learned" else run.diagnose_layers()
    return status, join_messages(" ", _explain_status(status, run) + diagnoses)


def _choose_status(run: RunMetrics) -> str:
    train, final_score = run.train, run.test or run.train
    threshold = 1 if run.is_truth_table and run.labels else HIGH_SKILL
    has_high_skill = min(train.skill, final_score.skill) >= threshold
    beats_baseline = _beats_baseline(run, final_score)
    learned_nothing = train.skill < LOW_SKILL and not beats_baseline
    losses = [*run.losses, run.final_loss]
    if len(run.losses) < MIN_EPOCHS_FOR_PLATEAU and not has_high_skill:
        losses.insert(0, run.compute_initial_loss())
    has_doubled = any(not x <= 2 * minimum for x, minimum in zip(losses, accumulate(losses, min)))

    if run.stop_reason is StopReason.DIVERGED or (learned_nothing and has_doubled):
        return "diverged"
    if not has_high_skill and _is_still_improving(run, losses[0]):
        return "still improving"
    if learned_nothing:
        return "stuck"
    if run.test and train.skill >= threshold and _has_generalization_gap(run, run.test):
        return "overfitting"
    if run.test and not beats_baseline:
        return "unproven"  # The test score is not significantly above the baseline.
    return "learned" if has_high_skill else "partly learned"


def _is_still_improving(run: RunMetrics, initial_loss: float) -> bool:
    """Return whether training ended while the training and test losses were still falling."""
    if run.stop_reason in (StopReason.LOW_LOSS, StopReason.PLATEAU):
        return False
    if len(run.losses) < MIN_EPOCHS_FOR_PLATEAU:
        return not run.losses or run.final_loss < (1 - 1e-6) * initial_loss
    # A decaying learning rate lowers the loss by itself, because it reduces the gradient noise.
    min_decrease = 0.1 if run.hyperparameters.schedule == "falling" else 0.02
    changes = map(compute_loss_trend, [dict(enumerate(run.losses, 1)), run.test_losses])
    # Each change is relative, and is None if there are too few epochs.
    return all(change is None or change < -min_decrease for change in changes)


def _compute_errors(run: RunMetrics, score: Score) -> list[float]:
    """Return each row's 0-1 loss, or its absolute error in regression."""
    pairs = zip(score.predictions, score.targets)
    return [float(p != t) if run.labels else abs(p - t) for p, t in pairs]


def _beats_baseline(run: RunMetrics, score: Score) -> bool:
    """A sign test: the net must be better on more rows than it is worse, by two standard errors."""
    constant = mode(run.train.targets) if run.labels else fmean(run.train.targets)
    baseline = score._replace(predictions=[constant] * len(score.targets))
    pairs = list(zip(_compute_errors(run, score), _compute_errors(run, baseline)))
    better_count, worse_count = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    return score.skill > 0 and better_count - worse_count > 2 * sqrt(better_count + worse_count)


def _has_generalization_gap(run: RunMetrics, test: Score) -> bool:
    """Return whether the test score is 0.1 lower, with errors two standard errors larger."""
    train_errors, test_errors = _compute_errors(run, run.train), _compute_errors(run, test)
    mean = fmean(train_errors + test_errors)
    variance = fmean((error - mean) * (error - mean) for error in train_errors + test_errors)
    error_margin = 2 * sqrt(variance * (1 / len(train_errors) + 1 / len(test_errors)))
    is_significant = fmean(test_errors) - fmean(train_errors) > error_margin
    return run.train.value - test.value > 0.1 and is_significant


def _explain_status(status: str, run: RunMetrics) -> list[str]:
    if status == "diverged":
        return [describe_divergence(run.hyperparameters.rate)]
    sentences = _describe_score(run)
    if status == "still improving":
        epochs = Argument("epochs", 4 * max(run.hyperparameters.epochs, 25))
        sentences.append(Message("The loss has not reached a plateau: try {x}.", x=epochs))
    elif status == "overfitting":
        sentences.append(Message("The training score is significantly higher. Try more rows."))
    elif status == "unproven":
        sentences.append(Message("Its test score is not significantly above the baseline."))
    elif status != "learned" and not run.hyperparameters.hidden:
        sentences.append(Message("With no hidden layer, the model is linear."))
    if not run.test and not run.is_truth_table:
        sentences.append(Message("There is no test set ({test}).", test=Argument("test")))
    return sentences


def _describe_score(run: RunMetrics) -> list[str]:
    """Describe the score on the test rows, or on the training rows if there is no test set."""
    score = run.test or run.train
    template = "It classifies {correct:,} of the {n:,} {rows} correctly."
    if not run.labels:
        template = "In the {rows}, {fraction:.1%} of the variance is unexplained."
    rows = Message("test rows") if run.test else Message("training rows")
    correct = [t for t, p in zip(score.targets, score.predictions) if t == p]
    fields = {"correct": len(correct), "n": len(score.targets), "fraction": min(1, 1 - score.value)}
    sentences: list[str] = [Message(template, rows=rows, **fields)]
    if score.value <= score.baseline:
        sentences.append(Message("That is no better than the baseline."))
    if run.labels and (missed := sorted(set(score.targets) - set(correct))):
        names = format_list([quote_text(run.labels[int(index)]) for index in missed], 3)
        sentences.append(Message("Its recall is 0 for {names}.", names=names))
    return sentences
