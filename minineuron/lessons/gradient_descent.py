"""Gradient descent on a formula, by the same step that trains a net.

>>> from minineuron.symbolic.parser import parse
>>> run_descent(parse("x^2"), {"x": 1}, rate=0.25, step_count=2).points
[[1.0], [0.5], [0.25]]
"""

from collections.abc import Mapping
from enum import StrEnum, auto
from itertools import pairwise
from math import dist
from typing import NamedTuple

from .. import training
from ..i18n.messages import Message
from ..optimizers import Optimizer, Rule
from ..symbolic.parser import Expression
from ..value import Value
from .stationary_points import classify_point

MAX_MAGNITUDE = 1e100  # A run that reaches a larger number has diverged.


class Status(StrEnum):
    """How a descent ended. The values appear in JSON output."""

    CONVERGED = auto()
    SADDLE = auto()
    MAXIMUM = auto()
    STATIONARY = auto()  # The gradient is 0, but the type of the point is undetermined.
    SLOW = "creeping"  # f is still decreasing.
    OSCILLATING = "swinging"  # The steps reverse direction, or f increases.
    CYCLING = auto()
    DIVERGED = auto()
    UNBOUNDED = "bottomless"  # f decreased monotonically until it overflowed.
    UNDEFINED = auto()  # A step left the domain of f.


class DescentResult(NamedTuple):
    """The point, the value of f and its gradient, at the start and after each step."""

    points: list[list[float]]
    values: list[float]
    gradients: list[list[float]]
    status: Status


def run_descent(
    f: Expression,
    start: Mapping[str, float],
    rate: float,
    step_count: int,
    rule: str | Rule = "sgd",
) -> DescentResult:
    """Minimize `f` from `start`. The run ends early where `f` is undefined or overflows."""
    variables = {name: Value(x) for name, x in start.items()}
    optimizer = Optimizer(variables.values(), rule, rate)
    points, values, gradients = [], [], []
    try:
        for _ in range(step_count + 1):  # The extra step evaluates f at the last point.
            point = [x.data for x in variables.values()]
            # One update on a dummy batch. It returns the value of f before the update.
            value = training.step(lambda row, targets: f.evaluate(variables), [([], [])], optimizer)
            if not all(abs(x) < MAX_MAGNITUDE for x in [value, *point]):
                raise OverflowError(Message("the formula's value is too large"))
            points.append(point)
            values.append(value)
            gradients.append([x.grad for x in variables.values()])
    except (ArithmeticError, ValueError) as error:
        if not points:
            raise
        if not isinstance(error, OverflowError):
            status = Status.UNDEFINED
        elif len(values) > 1 and values == sorted(values, reverse=True):
            status = Status.UNBOUNDED
        else:
            status = Status.DIVERGED
    else:
        point_type = classify_point(f, dict(zip(start, points[-1])))  # None if not stationary
        if point_type and values[-1] <= max(values[:-1]):  # A new highest value is not convergence.
            status = Status.CONVERGED if point_type == "minimum" else Status(point_type)
        else:
            status = _classify_trajectory(points, values)
    return DescentResult(points, values, gradients, status)


def _classify_trajectory(points: list[list[float]], values: list[float]) -> Status:
    """Return the status of a run that took every step, but did not reach a stationary point."""
    if any(dist(points[-1], point) < 1e-9 * dist(*points[-2:]) for point in points[:-2]):
        return Status.CYCLING
    midpoint = len(points) // 2 - 1  # The remaining tests use only the second half of the run.
    final_points, final_values = points[midpoint:], values[midpoint:]
    if values[-1] > min(final_values) and values[-1] == max(values):
        return Status.DIVERGED
    steps = [[b - a for a, b in zip(p, q)] for p, q in pairwise(final_points)]
    tolerance = 0.01 * max(abs(x) for step in steps for x in step)
    has_reversal = any(
        a * b < 0 and abs(b) > tolerance for u, v in pairwise(steps) for a, b in zip(u, v)
    )
    has_increase = any(a < b for a, b in pairwise(final_values))
    return Status.OSCILLATING if has_reversal or has_increase else Status.SLOW
