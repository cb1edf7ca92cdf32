"""Checks of the core modules, which students edit: ops.py, value.py, net.py and so on.

Each task compares one behavior with precomputed values, or with finite differences. A case is
Python source whose last line is the result. An Op's `compute(*args)` returns y, and its derivative
rule `derivatives(*args, y)` returns each dy/d(arg).
"""

# ruff: noqa: F401  (The cases run in this module's namespace.)
from collections.abc import Sequence
from contextlib import suppress
from inspect import signature
from math import cos, e, log, sin, sqrt, tanh
from typing import NoReturn, Self

from .. import losses, ops, optimizers, training
from ..activations import ACTIVATIONS, softmax
from ..i18n.messages import Message
from ..net import Net, Neuron
from ..optimizers import Optimizer
from ..perceptron import Perceptron
from ..value import Value
from .tasks import Task

DIFFERENCE_STEP = 1e-5
# No coordinate is 0 or repeats, so relu, abs, maximum and minimum are differentiable there.
GRADIENT_CHECK_POINTS = [0.6, 1.5, 0.3, 2.0], [-0.7, 2.0, -1.2, 0.4], [2.5, -0.5, 3.0, 1.0]

# fmt: off
OP_VALUES = {
    "add(2, 3)": 5, "subtract(2, 3)": -1, "multiply(2, 3)": 6, "divide(3, 2)": 1.5,
    "negate(2)": -2, "exp(2)": e * e, "log(2)": log(2), "sqrt(9)": 3, "sin(2)": sin(2),
    "cos(2)": cos(2), "step(2)": 1, "step(0)": 0, "sign(-2)": -1, "abs(-2)": 2, "tanh(2)": tanh(2),
    "relu(-2)": 0, "relu(2)": 2, "leaky_relu(-2)": -0.02, "leaky_relu(2)": 2,
    "sigmoid(2)": 1 / (1 + e**-2), "softplus(2)": log(1 + e**2), "softplus(-2)": log(1 + e**-2),
    "dot(1, 2, 3, 4)": 11, "power(2, 3)": 8, "exponential(2, 3)": 8, "maximum(1, 3, 2)": 3,
    "minimum(2, 1, 3)": 1, "logsumexp(1, 2)": log(e + e * e),
}
OPERATOR_VALUES = {
    "x + 3": 7, "3 + x": 7, "x - 3": 1, "3 - x": -1, "x * 3": 12, "3 * x": 12, "x / 2": 2,
    "2 / x": 0.5, "x ** 3": 64, "3 ** x": 81, "-x": -4, "abs(-x)": 4, "x.exp()": e**4,
    "x.log()": log(4), "x.sqrt()": 2, "x.sin()": sin(4), "x.cos()": cos(4), "x.tanh()": tanh(4),
    "x.sigmoid()": 1 / (1 + e**-4), "(-x).relu()": 0,
}
ACTIVATION_VALUES = {
    "sigmoid": 1 / (1 + e**2), "tanh": tanh(-2), "relu": 0, "leaky-relu": -0.02, "linear": -2,
}
# fmt: on

# Each of these returns the source of a test case.
_format_backward_case = "x = Value(3.0)\n{}\ny.backward()\nx.grad".format
_format_perceptron_case = "p = Perceptron.from_weights([1, -2], 1)\n{}".format
_format_fit_call = "p.fit([{}], [{}], rate=0.5, epochs=1)\np.weights, p.bias".format
_format_neuron_case = (
    "n = Neuron(2, {!r})\nn.set_weights([2, -3], 1)\nn([1, 2]).data, n([2, 1]).data".format
)
_format_step_case = (
    "w = Value(1.0)\noptimizer = Optimizer([w], rate=0.25)\n"
    "def compute_loss(row, targets):\n    return w * row[0]\n{}\nw.data"
).format
_STEP_CALL = "training.step(compute_loss, [([2], [])], optimizer)"

# Each check comes after those that it depends on, so the first failure is the cause of the others.
EXPECTED_BY_TASK: dict[str, dict[str, object]] = {
    Message("value.py: the operators and methods"): {
        f"x = Value(4.0)\n({formula}).data": y for formula, y in OPERATOR_VALUES.items()
    },
    Message("value.py: backward applies the chain rule"): {
        _format_backward_case("y = x * 2"): 2,
        "x = Value(3.0)\n(x * 2).backward(scale=5)\nx.grad": 10,
    },
    Message("value.py: backward adds the contributions to a gradient"): {
        _format_backward_case("y = x * x"): 6,
        _format_backward_case("(x * 2).backward()\ny = x * 5"): 7,
    },
    Message("value.py: backward visits the nodes in reverse topological order"): {
        _format_backward_case("y = (x * 2 + 1) * 5"): 10,
        _format_backward_case("v = x * 2\ny = v * 5 + v"): 12,
        _format_backward_case("v = x * 2\ny = v + v * 5"): 12,
    },
    "activations.py: ACTIVATIONS": {
        f"ACTIVATIONS[{name!r}].function(Value(-2.0)).data": y
        for name, y in ACTIVATION_VALUES.items()
    },
    "activations.py: softmax": {"[p.data for p in softmax([0, log(3)])]": [0.25, 0.75]},
    "net.py: Neuron": {_format_neuron_case("linear"): (-3, 2), _format_neuron_case("relu"): (0, 2)},
    "net.py: Layer, Net": {
        "net = Net.from_weights([[[1, 2], [3, -4]], [[5, 6]]], [[1, 0], [2]], 'relu')\n"
        "net([2, 1])[0].data, net([0, 1])[0].data": (39, 17)
    },
    "losses.py: squared": {"losses.squared([Value(3.0), Value(1.0)], [1, 4]).data": 6.5},
    "losses.py: cross_entropy": {
        "losses.cross_entropy([Value(0.2), Value(0.8)], [0, 1]).data": -log(0.8),
        "losses.cross_entropy(softmax([0, log(3)]), [0, 1]).data": -log(0.75),
    },
    "losses.py: binary_cross_entropy": {
        "losses.binary_cross_entropy([Value(0.2), Value(0.4)], [0, 1]).data": -log(0.8 * 0.4),
        "losses.binary_cross_entropy([Value(log(3)).sigmoid()], [1]).data": -log(0.75),
    },
    # These take (w, grad, rate, step_count, *state), and return the new (w, *state).
    "optimizers.py: sgd": {"optimizers.sgd(1.0, 3.0, 0.25, 1)": (0.25,)},
    "optimizers.py: momentum": {"optimizers.momentum(1.0, 3.0, 0.25, 2, 10.0)": (-2, 12)},
    "optimizers.py: adam": {
        "optimizers.adam(1.0, 3.0, 0.25, 2, 1.0, 2.0)": (
            1 - 0.25 * (1.2 / 0.19) / sqrt(2.007 / 0.001999),
            1.2,
            2.007,
        )
    },
    "optimizers.py: Optimizer.step": {_format_step_case("w.grad = 2.0\noptimizer.step()"): 0.5},
    "optimizers.py: Optimizer.zero_grad": {
        "w = Value(1.0)\nw.grad = 2.0\nOptimizer([w]).zero_grad()\nw.grad": 0
    },
    Message("training.py: step updates the parameters by the mean gradient"): {
        _format_step_case(_STEP_CALL): 0.5,
        _format_step_case("training.step(compute_loss, [([2], []), ([4], [])], optimizer)"): 0.25,
    },
    Message("training.py: step zeroes the gradients"): {
        _format_step_case(f"w.grad = 8.0\n{_STEP_CALL}"): 0.5
    },
    Message("training.py: step does not modify the learning rate"): {
        _format_step_case(f"{_STEP_CALL}\n{_STEP_CALL}"): 0
    },
    Message("training.py: step applies L2 regularization"): {  # l2=0.5, penalized=[w]
        _format_step_case("training.step(compute_loss, [([2], [])], optimizer, 0.5, [w])"): 0.375
    },
    Message("perceptron.py: the weighted sum and the threshold"): {
        _format_perceptron_case("p([0, 1]), p([1, 1]), p([2, 1])"): (0, 1, 1)
    },
    Message("perceptron.py: the learning rule"): {
        _format_perceptron_case(_format_fit_call([2, 3], 1)): ([2, -0.5], 1.5),
        _format_perceptron_case(_format_fit_call([3, 1], 0)): ([-0.5, -2.5], 0.5),
    },
}


class TracerStub(Value):
    """A symbolic Value, with no data. Every operation returns it, and float() and bool() fail."""

    def __init__(self) -> None:
        pass

    def _return_self(self, *args: object) -> Self:
        return self

    def _reject_conversion(self) -> NoReturn:
        raise TypeError("the derivative rule requires a float")

    apply = __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _return_self  # type: ignore[assignment]
    __bool__ = __float__ = _reject_conversion


def _count_arguments(op: ops.Op) -> int:
    parameters = signature(op.derivatives).parameters.values()
    is_variadic = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    return len(GRADIENT_CHECK_POINTS[0]) if is_variadic else max(len(parameters) - 1, 1)


def _estimate_derivative(op: ops.Op, point: Sequence[float], index: int) -> float:
    """Return the central finite difference of `op` with respect to the argument at `index`."""
    f_plus, f_minus = (
        op.compute(*point[:index], point[index] + step, *point[index + 1 :])
        for step in (DIFFERENCE_STEP, -DIFFERENCE_STEP)
    )
    return (f_plus - f_minus) / (2 * DIFFERENCE_STEP)


def _create_derivative_task(name: str, op: ops.Op) -> Task:
    """Return a gradient check of `op`. "derivative-rule" names the hint for its failure."""
    expected: dict[str, object] = {}
    for point in GRADIENT_CHECK_POINTS:
        point = point[: _count_arguments(op)]
        arguments = ", ".join(map(str, point))
        with suppress(ArithmeticError, ValueError):  # The point is outside the domain.
            estimates = [_estimate_derivative(op, point, i) for i in range(len(point))]
            if op is ops.power:  # Its exponent is a constant, unlike that of `exponential`.
                estimates[1] = 0
            case = f"y = ops.{name}({arguments})\nops.{name}.derivatives({arguments}, y)"
            expected[case] = estimates
    return Task(f"ops.py: {name}.derivatives", list(expected), expected, "derivative-rule")


def create_tasks() -> list[Task]:
    """Return a task for each check, including the operations that a student added to ops.py."""
    operations = {name: op for name, op in vars(ops).items() if isinstance(op, ops.Op)}
    tasks = []
    for name in operations:
        if expected := {f"ops.{c}": y for c, y in OP_VALUES.items() if c.startswith(f"{name}(")}:
            tasks.append(Task(f"ops.py: {name}.compute", list(expected), expected))
    tasks += [_create_derivative_task(name, op) for name, op in operations.items()]
    tasks += [Task(name, list(values), values) for name, values in EXPECTED_BY_TASK.items()]
    counts = {
        f"len(ops.{name}.derivatives(*[TracerStub()] * {count + 1}))": count
        for name, count in zip(operations, map(_count_arguments, operations.values()))
    }
    return [*tasks, Task(Message("ops.py: the derivative rules work on Values"), [*counts], counts)]
