"""Classify a stationary point of a formula, at which its gradient is 0.

A small gradient is not enough, because multiplying f by 0.001 makes every gradient small. But
gradient / curvature is the distance to the stationary point (Newton's step), at any scale of f.

>>> from minineuron.symbolic.parser import parse
>>> [classify_point(parse(f), {"x": 0, "y": 0}) for f in ("x*y", "x^2 * y")]
['saddle', 'stationary']
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product
from math import atan2, cos, hypot, inf, sin, sumprod
from typing import Literal

from ..symbolic.derivatives import grad
from ..symbolic.parser import Expression  # a parsed formula, evaluated on Values (autograd scalars)
from ..value import Value

MAX_DISTANCE = 1e-4  # A point this close to a stationary point counts as stationary.
PROBE_DISTANCE = 10 * MAX_DISTANCE
RELATIVE_TOLERANCE = 1e-9  # Below this fraction of a vector's norm, a number counts as 0.

type Vector = Sequence[float]
type Matrix = Sequence[Vector]


def classify_point(
    f: Expression, point: Mapping[str, float]
) -> Literal["minimum", "maximum", "saddle", "stationary"] | None:
    """Return the type of `point`: "stationary" if undetermined, and None if not stationary."""
    gradient, hessian = _compute_gradient(f, point), _compute_hessian(f, point)
    directions = _compute_eigenvectors(hessian)
    curvatures = [_compute_curvature(hessian, u, u) for u in directions]  # the eigenvalues
    for direction, curvature in zip(directions, curvatures):
        tolerance = MAX_DISTANCE * abs(curvature) + RELATIVE_TOLERANCE * hypot(*gradient)
        if not abs(sumprod(gradient, direction)) <= tolerance < inf:  # inf means overflow.
            return None

    # The curvature cannot distinguish x^4 from -x^4 or x^3, so probe f on each side of the point.
    derivatives = _compute_outward_derivatives(f, point, directions)
    tolerance = hypot(*gradient) * MAX_DISTANCE / PROBE_DISTANCE
    tolerance += RELATIVE_TOLERANCE * hypot(*derivatives)
    decreases = any(derivative < -tolerance for derivative in derivatives)
    if decreases and any(derivative > tolerance for derivative in derivatives):
        return "saddle"
    if len(point) == 1:  # The probes cover every direction.
        return "maximum" if decreases else "minimum"
    # The probes sample only the eigenvectors, so an extremum needs a definite Hessian.
    tolerance = RELATIVE_TOLERANCE * hypot(*curvatures)
    if min(curvatures) > tolerance:
        return "minimum"
    return "maximum" if max(curvatures) < -tolerance else "stationary"


def _compute_gradient(f: Expression, point: Mapping[str, float]) -> Vector:
    variables = {name: Value(x) for name, x in point.items()}
    f.evaluate(variables).backward()
    return [x.grad for x in variables.values()]


def _compute_hessian(f: Expression, point: Mapping[str, float]) -> Matrix:
    """Return the second derivatives, or zeros if they do not exist, as for x^1.5 at 0."""
    variables = {name: Value(x) for name, x in point.items()}
    try:
        gradient = grad(f.evaluate(variables), variables.values())
        return [[second.data for second in grad(first, variables.values())] for first in gradient]
    except ArithmeticError, ValueError:
        return [[0.0] * len(point) for _ in point]


def _compute_outward_derivatives(
    f: Expression, point: Mapping[str, float], directions: Matrix
) -> Vector:
    """Return the derivative of `f` away from `point`, at PROBE_DISTANCE on each side of it."""
    derivatives = []
    for direction, sign in product(directions, (1, -1)):
        offsets = zip(point.items(), direction)
        probe = {name: x + sign * PROBE_DISTANCE * offset for (name, x), offset in offsets}
        with suppress(ArithmeticError, ValueError):  # The probe may be outside the domain of f.
            derivatives.append(sign * sumprod(_compute_gradient(f, probe), direction))
    return derivatives


def _compute_eigenvectors(hessian: Matrix) -> Matrix:
    """Apply Jacobi's method: rotate each pair of axes until their mixed derivative is 0."""
    size = len(hessian)
    axes = [[float(i == j) for j in range(size)] for i in range(size)]
    for _ in range(6):  # Each sweep roughly doubles the number of correct digits.
        for i, j in combinations(range(size), 2):
            u, v = axes[i], axes[j]
            if mixed := _compute_curvature(hessian, u, v):
                difference = _compute_curvature(hessian, u, u) - _compute_curvature(hessian, v, v)
                angle = atan2(2 * mixed, difference) / 2
                axes[i] = [cos(angle) * a + sin(angle) * b for a, b in zip(u, v)]
                axes[j] = [cos(angle) * b - sin(angle) * a for a, b in zip(u, v)]
    return axes


def _compute_curvature(hessian: Matrix, u: Vector, v: Vector) -> float:
    """Return the second derivative along `u` and `v`, which is u^T H v."""
    return sumprod(u, [sumprod(row, v) for row in hessian])
