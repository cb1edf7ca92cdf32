"""Primitive operations: a forward function and its partial derivatives for each.

For y = a * b, dy/da = b and dy/db = a. A derivative rule takes the arguments and the result,
here (a, b, y), and returns one partial derivative per argument:

>>> multiply(3, 5), multiply.derivatives(3, 5, 15)
(15, [5, 3])

Every arithmetic operation on Values (autograd scalars) takes its derivative from a rule here.
"""

import math
import operator
lazy from collections.abc import Callable, Sequence
lazy from typing import Any, Self

type Number = Any  # a float, a Value, or a Tracer (the JIT compiler's symbolic float)


class Operand:
    """The base of the types that record operations: Value, and the compiler's Tracer."""

    __slots__ = ()

    def apply(self, op: Op, *args: Number) -> Number:
        """Record op(*args), and return the result."""
        raise NotImplementedError


class Op:
    """An operation. `compute(*args)` is y, and `derivatives(*args, y)` is each dy/d(arg)."""

    def __init__(
        self, name: str, compute: Callable[..., float], derivatives: Callable[..., Sequence[Number]]
    ):
        self.name = name
        self.compute = compute
        self.derivatives = derivatives

    def __call__(self, *args: Number) -> Number:
        """Compute the result, or dispatch to the first argument that records operations."""
        for arg in args:
            if type(arg) is not float:
                if isinstance(arg, Operand):
                    return arg.apply(self, *args)
                convert_to_float(arg)  # This rejects a list or a string.
        try:
            return self.compute(*args)
        except (ArithmeticError, ValueError) as error:
            error_type = OverflowError if any(map(math.isinf, args)) else type(error)
            raise error_type(f"{self.format_call(args)} has no finite value") from None

    def format_call(self, args: Sequence[float]) -> str:
        """Return text such as "log(0)", for error messages."""
        return f"{self.name}({', '.join(f'{arg:g}' for arg in args)})"

    def __reduce__(self) -> str | tuple[object, ...]:
        # Lambdas cannot be pickled, so pickle refers to the operations of this file by name.
        is_builtin = globals().get(self.name) is self
        return self.name if is_builtin else (Op, (self.name, self.compute, self.derivatives))

    def __deepcopy__(self, memo: object) -> Self:
        return self


add = Op("add", operator.add, lambda a, b, y: [1.0, 1.0])
subtract = Op("subtract", operator.sub, lambda a, b, y: [1.0, -1.0])
multiply = Op("multiply", operator.mul, lambda a, b, y: [b, a])
divide = Op("divide", operator.truediv, lambda a, b, y: [1 / b, -y / b])  # -y/b = -a/b**2
negate = Op("negate", operator.neg, lambda x, y: [-1.0])

exp = Op("exp", math.exp, lambda x, y: [y])
log = Op("log", math.log, lambda x, y: [1 / x])
sqrt = Op("sqrt", math.sqrt, lambda x, y: [0.5 / y])  # 0.5/y = 1/(2*sqrt(x))
sin: Op = Op("sin", math.sin, lambda x, y: [cos(x)])
cos: Op = Op("cos", math.cos, lambda x, y: [-sin(x)])

# A derivative rule must be branch-free, so that it also runs on Values and Tracers. Instead of
# `if`, use the Heaviside function `step`, or `sign`. They give abs and relu the derivative 0 at 0.
step = Op("step", lambda x: 1.0 if x > 0.0 else 0.0, lambda x, y: [0.0])
sign = Op("sign", lambda x: math.copysign(1.0, x) if x != 0.0 else 0.0, lambda x, y: [0.0])
abs = Op("abs", math.fabs, lambda x, y: [sign(x)])

# Activation functions.
tanh = Op("tanh", math.tanh, lambda x, y: [1 - y * y])
relu = Op("relu", lambda x: 0.0 if x <= 0.0 else x, lambda x, y: [step(x)])
leaky_relu = Op(
    "leaky_relu", lambda x: x if x > 0.0 else 0.01 * x, lambda x, y: [0.01 + 0.99 * step(x)]
)
sigmoid = Op(
    "sigmoid",  # For x < -700, exp(-x) can overflow, and sigmoid(x) rounds to exp(x).
    lambda x: 1.0 / (1.0 + math.exp(-x)) if x > -700.0 else math.exp(x),
    lambda x, y: [y * (1 - y)],
)
softplus = Op(
    "softplus",  # log(1 + exp(x)), arranged so that exp cannot overflow
    lambda x: x + math.log1p(math.exp(-x)) if x > 0.0 else math.log1p(math.exp(x)),
    lambda x, y: [sigmoid(x)],
)


def _compute_dot(*args: float) -> float:
    """Map (w1, w2, x1, x2) to w1*x1 + w2*x2, for any number of terms."""
    length = len(args) // 2
    total = 0.0
    for i in range(length):
        total += args[i] * args[length + i]
    return total


def _differentiate_dot(*args: Number) -> Sequence[Number]:
    """Map (w1, w2, x1, x2, y) to (x1, x2, w1, w2), because d(w*x)/dw = x and d(w*x)/dx = w."""
    length = len(args) // 2
    return args[length:-1] + args[:length]


dot = Op("dot", _compute_dot, _differentiate_dot)

# The remaining operations can be skipped on a first reading.


def _differentiate_power(x: Number, n: Number) -> Number:
    """Return n * x**(n - 1). If x = n = 0, substitute 1 for x to avoid 0**-1."""
    return n * (x + (x == 0) * (n == 0)) ** (n - 1)  # True counts as 1, and False as 0.


# Both compute x**n. The exponent is a constant in `power`. In `exponential` it is a Value, with
# the derivative y * log(x). If x is 0, so is y, and substituting 1 for x avoids log(0).
power = Op("power", math.pow, lambda x, n, y: [_differentiate_power(x, n), 0.0])
exponential = Op(
    "exponential", math.pow, lambda x, n, y: [_differentiate_power(x, n), y * log(x + (x == 0))]
)


def _select_first_zero(distances: Sequence[Number]) -> list[Number]:
    """Return 1 for the first of the nonnegative `distances` that is 0, and 0 for the others."""
    indicators, is_searching = [], 1.0  # It is 1 until the first 0 is found, and then 0.
    for distance in distances:
        is_nonzero = step(distance)
        indicators.append(step(is_searching - is_nonzero))  # is_searching and not is_nonzero
        is_searching = is_searching - indicators[-1]
    return indicators


# The derivative is 1 for the first argument that equals the result, args[-1].
maximum = Op(
    "maximum",
    lambda *xs: max(xs),
    lambda *args: _select_first_zero([args[-1] - x for x in args[:-1]]),
)
minimum = Op(
    "minimum",
    lambda *xs: min(xs),
    lambda *args: _select_first_zero([x - args[-1] for x in args[:-1]]),
)


def _compute_logsumexp(*xs: float) -> float:
    """Return log(exp(x1) + exp(x2) + ...). Subtracting max(xs) prevents overflow."""
    largest = max(xs)
    return largest + math.log(math.fsum([math.exp(x - largest) for x in xs]))


logsumexp = Op(
    "logsumexp", _compute_logsumexp, lambda *args: [exp(x - args[-1]) for x in args[:-1]]
)


def convert_to_float(number: Number) -> float:
    """Return float(number), or raise TypeError if `number` is text, a list or an array."""
    if number.__class__ is float:  # The compiler's Tracer reports this class too.
        return number
    if not hasattr(number, "__float__") or getattr(number, "ndim", False):
        raise TypeError(f"expected a number, got {number!r:.40}")
    return float(number)
