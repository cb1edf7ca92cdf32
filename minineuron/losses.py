"""Loss functions: the error of outputs o against targets t, as a Value (an autograd scalar).

    squared error = ((o1 - t1)**2 + (o2 - t2)**2 + ...) / 2
    cross-entropy = -t1*log(o1) - t2*log(o2) - ...

>>> squared([Value(0.5)], [1]).data
0.125
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add

from .ops import Number, exp, sigmoid, softplus
from .value import Value, dot

type Loss = Callable[[Sequence[Value], Sequence[Number]], Number]

LOSS_NAMES = "squared", "cross-entropy"


def squared(outputs: Sequence[Value], targets: Sequence[Number]) -> Number:
    """Return the squared-error loss: half the sum of the squared errors."""
    # Unlike sum, reduce adds no node for an initial 0.
    return 0.5 * reduce(add, [(o - t) ** 2.0 for o, t in zip(outputs, targets)])


# A probability near 0 can round to 0, which has no logarithm. The computation graph avoids that:
# if o is exp(x), then log(o) is x; and if o is sigmoid(z), the whole term is softplus(z) - t*z.
# o.op is the operation that computed o, and o.args are its operands.


def cross_entropy(outputs: Sequence[Value], targets: Sequence[Number]) -> Number:
    """Return -t1*log(o1) - t2*log(o2) - ..., for outputs that sum to 1."""
    logs = [o.args[0] if o.op is exp else o.log() for o in outputs]
    return -dot(targets, logs)


def binary_cross_entropy(outputs: Sequence[Value], targets: Sequence[Number]) -> Number:
    """Return the sum of -t*log(o) - (1 - t)*log(1 - o), for independent probabilities."""
    terms = []
    for o, t in zip(outputs, targets):
        if o.op is sigmoid:
            z = o.args[0]
            terms.append(softplus(z) - t * z)
        else:
            terms.append(-t * o.log() - (1 - t) * (1 - o).log())
    return reduce(add, terms)


def get_loss_function(loss: str | Loss, output_activation: object) -> Loss:
    """Return the function named `loss`, for a net whose last layer has `output_activation`."""
    if loss == "squared":
        return squared
    if callable(loss):
        return loss
    if loss != "cross-entropy":
        raise ValueError(f"unknown loss {loss!r:.40}: choose from {', '.join(LOSS_NAMES)}")
    if output_activation not in ("sigmoid", "softmax"):
        raise ValueError("cross-entropy needs probabilities: a sigmoid or a softmax output")
    return cross_entropy if output_activation == "softmax" else binary_cross_entropy
