"""Verify that a net computes what its weights and the names of its activations imply.

A file stores only those, so it cannot represent a subclass, a monkey patch or a source edit.
"""

import math
from collections.abc import Callable
from random import Random

from ..activations import ActivationSpec, get_activation_function
from ..net import Layer, Net
from ..symbolic.formula_functions import FormulaFunction  # an activation parsed from text
from ..value import Value, as_value

# These are independent of the net's activations in ops.py, so that an edit there is detected.
_REFERENCE_ACTIVATIONS: dict[object, Callable[[float], float]] = {
    "sigmoid": lambda z: 0.5 + 0.5 * math.tanh(z / 2),
    "tanh": math.tanh,
    "relu": lambda z: max(z, 0.0),
    "leaky-relu": lambda z: max(z, 0.01 * z),
    "linear": lambda z: z,
}


def get_verified_activations(net: Net) -> list[ActivationSpec]:
    """Return each layer's activation, if these and the weights determine the net's outputs."""
    are_serializable = all(isinstance(x.activation, str | FormulaFunction) for x in net.neurons())
    rng = Random(0)
    rows = [[rng.uniform(-x, x) for _ in range(net.sizes[0])] for x in (0.1, 1, 1, 3, 10)]
    if not are_serializable or not all(_matches_reference(net, row) for row in rows):
        raise ValueError(
            "a net with a custom activation or method cannot be saved or exported, as the file "
            "would give other outputs: keep net.weights and net.biases, and use from_weights"
        )
    return [layer.activation for layer in net.layers]


def _matches_reference(net: Net, row: list[float]) -> bool:
    expected = row
    try:
        for layer in net.layers:
            expected = _compute_reference_outputs(layer, expected)
    except ArithmeticError, ValueError:  # A formula such as log(z) is undefined for this row.
        return True
    (outputs,) = net.predict([row])
    pairs = [(a, b) for a, b in zip(outputs, expected) if math.isfinite(b)]
    are_close = all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9) for a, b in pairs)
    return are_close and len(outputs) == len(expected)


def _compute_reference_outputs(layer: Layer, xs: list[float]) -> list[float]:
    zs = [math.sumprod(ws, xs) + b for ws, b in zip(layer.weights, layer.biases)]
    if layer.activation == "softmax":
        maximum = max(zs)
        total = sum(math.exp(z - maximum) for z in zs)
        return [math.exp(z - maximum) / total for z in zs]
    if layer.activation in _REFERENCE_ACTIVATIONS:
        return list(map(_REFERENCE_ACTIVATIONS[layer.activation], zs))
    return [as_value(get_activation_function(layer.activation)(Value(z))).data for z in zs]
