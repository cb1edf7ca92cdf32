"""Check a gradient against the central difference (f(x + h) - f(x - h)) / 2h.

>>> check_gradient(lambda x, y: x * y.tanh(), [2.0, 0.5]).ok
True
>>> check_gradient(lambda x: x * x.data, [3.0]).ok  # .data detaches one of the factors
False
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..ops import Number
from ..validation import validate_numbers
from ..value import Value, as_value
from .derivatives import grad


class GradientCheck(NamedTuple):
    """The result of `check_gradient`. It is true if the check passed."""

    ok: bool
    error: float  # the maximum of |derivative - estimate| / max(1, |derivative|)
    slopes: list[float]  # the gradient from the derivative rules
    estimates: list[float]  # the gradient from finite differences

    def __bool__(self) -> bool:
        return self.ok


def check_gradient(
    f: Callable[..., Number], point: Sequence[float], tolerance: float = 1e-6
) -> GradientCheck:
    """Compare the gradient of f(*point) with finite differences. `f` takes autograd scalars."""
    point = validate_numbers(point, "point")
    xs = [Value(x) for x in point]
    gradient = [derivative.data for derivative in grad(f(*xs), xs)]

    def evaluate_on_axis(i: int, x: float) -> float:
        return as_value(f(*map(Value, [*point[:i], x, *point[i + 1 :]]))).data

    estimates = [_estimate_derivative(partial(evaluate_on_axis, i), x) for i, x in enumerate(point)]
    errors = [abs(a - b) / max(1, abs(a)) for a, b in zip(gradient, estimates)]
    ok = all(error <= tolerance for error in errors)
    return GradientCheck(ok, max(errors, default=0.0), gradient, estimates)


def _estimate_derivative(f: Callable[[float], float], x: float) -> float:
    """Return f'(x) at the step h that minimizes truncation error plus rounding error."""

    def compute_difference(h: float) -> float:
        return (f(x + h) - f(x - h)) / ((x + h) - (x - h))  # After rounding, this is not 2h.

    candidates = [(math.inf, math.inf)]  # (error, estimate)
    for h in [scale * 10.0**-k for scale in (1, abs(x)) for k in range(2, 9)]:
        with suppress(ArithmeticError, ValueError):  # x - h may be outside the domain of f.
            coarse, fine = compute_difference(h), compute_difference(h / 2)
            error = abs(coarse - fine) + 1e-15 * abs(f(x + h)) / h
            candidates.append((error, fine + (fine - coarse) / 3))  # Richardson extrapolation
    return min(candidates)[1]
