"""Activation functions: the nonlinearity that a neuron applies to its weighted sum z.

Softmax applies to a whole layer. It turns the sums, called logits, into probabilities:

    softmax(z)[i] = exp(z[i]) / (exp(z[0]) + exp(z[1]) + ...)

>>> [round(p, 2) for p in softmax([0, math.log(3)])]
[0.25, 0.75]
"""

import math
from collections.abc import Callable, Sequence
from math import inf, sqrt
from typing import NamedTuple

from . import ops
from .ops import Number, Op
from .value import Value, as_value

type ActivationSpec = str | Callable[[Value], Number]  # a key of ACTIVATIONS, or a function


class Activation(NamedTuple):
    """An activation function, the range of its outputs, and its initialization gain."""

    function: Callable[[Value], Number]
    min_output: float = -inf
    max_output: float = inf
    gain: float = 1.0  # It scales the initial weights, to offset the variance that is lost.


ACTIVATIONS = {
    "sigmoid": Activation(lambda z: z.sigmoid(), 0, 1, gain=2),
    "tanh": Activation(lambda z: z.tanh(), -1, 1),
    "relu": Activation(lambda z: z.relu(), 0, inf, gain=sqrt(2)),
    "leaky-relu": Activation(lambda z: ops.leaky_relu(z), gain=sqrt(2)),
    "linear": Activation(lambda z: z),
    "softmax": Activation(lambda z: z, 0, 1),  # Layer applies `softmax` to the unchanged sums.
}

# The largest logit, truncated toward 0 to a multiple of 256. It is 0 if abs(max(zs)) < 256.
# It is an Op (a primitive operation) so that the JIT compiler can trace it. It never receives
# Values (autograd scalars), so its list of derivatives is empty.
_compute_shift = Op("shift", lambda *zs: max(zs) - math.fmod(max(zs), 256.0), lambda *_: [])


def log_softmax(zs: Sequence[Number]) -> list[Value]:
    """Return the logarithm of each of softmax(zs), computed without taking log(0)."""
    # Subtracting a constant from every logit does not change the probabilities. Large logits need
    # it, because adding log(2) to a float near 1e16 is lost to rounding.
    shift = _compute_shift(*[as_value(z).data for z in zs])
    log_total = Value.apply(ops.logsumexp, *[z - shift for z in zs])
    return [z - shift - log_total for z in zs]


def softmax(zs: Sequence[Number]) -> list[Value]:
    """Return the probabilities that correspond to the logits `zs`."""
    return [log_probability.exp() for log_probability in log_softmax(zs)]


def get_activation(activation: ActivationSpec) -> Activation:
    """Return the Activation for a name or a function."""
    if callable(activation):
        return Activation(activation)
    if activation not in ACTIVATIONS:
        names = ", ".join(ACTIVATIONS)
        raise ValueError(f"unknown activation {activation!r:.40}: choose from {names}")
    return ACTIVATIONS[activation]


def get_activation_function(activation: ActivationSpec) -> Callable[[Value], Number]:
    """Return `get_activation(activation).function`, without its validation, for speed."""
    return activation if callable(activation) else ACTIVATIONS[activation].function


def expand_activations(
    sizes: Sequence[int],
    activation: ActivationSpec | Sequence[ActivationSpec],
    output: ActivationSpec | None,
) -> list[ActivationSpec]:
    """Return `activation` for each hidden layer, then `output`. sizes[0] is the input count."""
    hidden_count = len(sizes) - 2
    if isinstance(activation, str) or callable(activation):
        specified, hidden = [activation], [activation] * hidden_count
    else:
        specified = hidden = list(activation)
    if len(hidden) != hidden_count:
        raise ValueError(
            f"expected one activation for each hidden layer ({hidden_count}), got {len(hidden)}"
        )
    if any(get_activation(f) is ACTIVATIONS["softmax"] for f in specified):
        raise ValueError("softmax is for the last layer only: pass it as the output")
    if output is None:  # A relu output could not predict a negative target.
        last = specified[-1] if specified else "linear"
        output = "linear" if last in ("relu", "leaky-relu") else last
    if output == "softmax" and sizes[-1] == 1:
        raise ValueError("a softmax of one output is always 1: use a sigmoid output")
    return [*hidden, output]


def predict_class(outputs: Sequence[float], activation: ActivationSpec = "sigmoid") -> int:
    """Return the index of the largest output.

    A single output is class 1 if it is at least 0.5, or for tanh at least 0, and otherwise class 0.
    """
    if len(outputs) > 1:
        return outputs.index(max(outputs))
    return int(outputs[0] >= (0.0 if activation == "tanh" else 0.5))
