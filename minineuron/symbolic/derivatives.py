"""The backward pass on Values (autograd scalars), not floats, so that a derivative is a graph.

>>> x = Value(2.0)
>>> (first,) = grad(x**3, [x])
>>> (second,) = grad(first, [x])
>>> first.data, second.data
(12.0, 12.0)
"""

from collections.abc import Iterable, Sequence

from .. import ops
from ..ops import Number
from ..value import Value, as_value, sort_topologically


def grad(y: Value, xs: Iterable[Value]) -> list[Value]:
    """Return the derivative of `y` with respect to each of `xs`. No `.grad` changes."""
    xs = [xs] if isinstance(xs, Value) else list(xs)
    if not all(isinstance(x, Value) for x in xs):
        raise TypeError("grad takes a list of Values, as in grad(y, [x])")
    y = as_value(y)
    dependent_nodes, nodes = set(xs), []  # The loop adds every node that depends on one of `xs`.
    for node in sort_topologically(y):
        if not dependent_nodes.isdisjoint(node.args):
            dependent_nodes.add(node)
            nodes.append(node)
    gradients: dict[Value, Number] = {y: 1.0}
    for node in reversed(nodes):
        if node not in gradients:
            continue
        for arg, derivative in zip(node.args, _differentiate_node(node, dependent_nodes)):
            if arg in dependent_nodes and (isinstance(derivative, Value) or derivative):
                term = _multiply_factors(gradients[node], derivative)  # the chain rule
                gradients[arg] = gradients[arg] + term if arg in gradients else term
    return [as_value(gradients.get(x, 0.0)) for x in xs]


def _differentiate_node(node: Value, dependent_nodes: set[Value]) -> Sequence[Number]:
    """Return the local derivative of `node` with respect to each of its arguments."""
    assert node.op
    rule = node.op.derivatives
    args = list(map(_restore_saved_input, node.args, node.saved_inputs))
    if node.op is ops.exponential:  # x**n. In `ops.power`, n is a constant.
        args[0] = as_value(args[0])  # This keeps log(2) symbolic, instead of 0.693...
        # A negative base has no logarithm, which only the exponent's derivative needs.
        if args[0] < 0 and node.args[1] not in dependent_nodes:
            rule = ops.power.derivatives
    try:
        return rule(*args, node)
    except (ArithmeticError, ValueError) as error:
        call = node.op.format_call(node.saved_inputs)
        raise type(error)(f"{call} has no derivative") from None


def _restore_saved_input(arg: Number, saved_input: float) -> Number:
    """Return `arg` with the data that it had in the forward pass, even if that has changed."""
    if not isinstance(arg, Value) or arg.data is saved_input:
        return arg
    restored = arg + 0.0  # a new node, through which the gradient still reaches `arg`
    restored.data = saved_input
    return restored


def _multiply_factors(a: Number, b: Number) -> Number:
    """Return a * b, with no node for a constant factor of 1."""
    for factor, other in (a, b), (b, a):
        if not isinstance(factor, Value) and factor == 1:
            return other
    return a * b
