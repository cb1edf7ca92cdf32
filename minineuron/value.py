"""Value: a scalar with reverse-mode automatic differentiation.

Arithmetic on Values builds a computation graph, in which each result is a node with an edge to
each of its arguments. The Values that were created directly are the leaves. `backward` traverses
the graph from the result y to the leaves, and applies the chain rule on every edge:

    dy/d(arg) += dy/d(node) * d(node)/d(arg)

It is += because a Value can be an argument more than once, as in x * x.

>>> x = Value(3.0)
>>> y = x * x + 2 * x
>>> y.backward()
>>> y.data, x.grad
(15.0, 8.0)
"""

lazy from collections.abc import Collection, Sequence
lazy from typing import NoReturn, SupportsFloat

from . import ops
from .ops import Number, Op, Operand, convert_to_float  # A Number is a Value or a float.


class Value(Operand):
    """A number `data`, with the gradient `grad` that `backward` accumulates for it."""

    __slots__ = ("args", "data", "grad", "name", "op", "saved_inputs")

    def __init__(self, data: SupportsFloat, name: str = ""):
        self.data = data if type(data) is float else convert_to_float(data)
        self.grad = 0.0
        self.name = name  # for formulas and figures
        self.op: Op | None = None  # the operation that computed it; None for a leaf
        self.args: Sequence[Number] = ()  # the arguments of `op`: Values and constants
        self.saved_inputs: Sequence[float] = ()  # their data at the time of the forward pass

    @staticmethod
    def apply(op: Op, *args: Number) -> Value:
        """Compute op(*args), and record the operation for `backward`."""
        inputs = []
        for arg in args:
            if type(arg) is float:
                inputs.append(arg)
            else:
                inputs.append(arg.data if isinstance(arg, Value) else convert_to_float(arg))
        node = Value(op(*inputs))
        node.op, node.args, node.saved_inputs = op, args, inputs
        return node

    def backward(self, scale: float = 1.0) -> None:
        """Add the derivative of `scale * self` with respect to each leaf to that leaf's `grad`."""
        nodes = sort_topologically(self)
        for node in nodes:  # Leaves are not reset, so their gradients accumulate across calls.
            node.grad = 0.0
        self.grad += scale  # dy/dy = 1
        for node in reversed(nodes):
            assert node.op
            try:
                derivatives = node.op.derivatives(*node.saved_inputs, node.data)
            except (ArithmeticError, ValueError) as error:
                call = node.op.format_call(node.saved_inputs)
                raise type(error)(f"{call} has no derivative") from None
            for arg, derivative in zip(node.args, derivatives):
                if isinstance(arg, Value):
                    arg.grad += node.grad * derivative  # the chain rule

    def detach(self) -> Value:
        """Return a new leaf with the same data, through which no gradient flows back."""
        return Value(self.data)

    # Python evaluates x - 2 as x.__sub__(2), and 2 - x as x.__rsub__(2).
    # fmt: off
    def __add__(self, b: Number) -> Value: return self._apply_binary(ops.add, b)
    def __radd__(self, a: float) -> Value: return self.apply(ops.add, a, self)
    def __sub__(self, b: Number) -> Value: return self._apply_binary(ops.subtract, b)
    def __rsub__(self, a: float) -> Value: return self.apply(ops.subtract, a, self)
    def __mul__(self, b: Number) -> Value: return self._apply_binary(ops.multiply, b)
    def __rmul__(self, a: float) -> Value: return self.apply(ops.multiply, a, self)
    def __truediv__(self, b: Number) -> Value: return self._apply_binary(ops.divide, b)
    def __rtruediv__(self, a: float) -> Value: return self.apply(ops.divide, a, self)
    def __pow__(self, b: Number) -> Value:  # Only `exponential` differentiates the exponent.
        return self._apply_binary(ops.exponential if isinstance(b, Value) else ops.power, b)
    def __rpow__(self, a: float) -> Value: return self.apply(ops.exponential, a, self)
    def __neg__(self) -> Value: return self.apply(ops.negate, self)
    def __abs__(self) -> Value: return self.apply(ops.abs, self)
    # fmt: on

    def exp(self) -> Value:
        """Return e**self."""
        return self.apply(ops.exp, self)

    def log(self) -> Value:
        """Return the natural logarithm."""
        return self.apply(ops.log, self)

    def sqrt(self) -> Value:
        """Return the square root."""
        return self.apply(ops.sqrt, self)

    def sin(self) -> Value:
        """Return the sine of an angle in radians."""
        return self.apply(ops.sin, self)

    def cos(self) -> Value:
        """Return the cosine of an angle in radians."""
        return self.apply(ops.cos, self)

    def tanh(self) -> Value:
        """Return the hyperbolic tangent, which is between -1 and 1."""
        return self.apply(ops.tanh, self)

    def sigmoid(self) -> Value:
        """Return 1 / (1 + e**-self), which is between 0 and 1."""
        return self.apply(ops.sigmoid, self)

    def relu(self) -> Value:
        """Return max(self, 0)."""
        return self.apply(ops.relu, self)

    def _apply_binary(self, op: Op, b: Number) -> Value:
        if getattr(b, "ndim", 0):  # Python then lets the NumPy array `b` apply `op` elementwise.
            return NotImplemented  # type: ignore[no-any-return]
        return self.apply(op, self, b)

    # Comparisons and formatting use `data` and add no node. Hashing is by identity.
    # fmt: off
    def __lt__(self, b: Number) -> Number: return self.data < b
    def __le__(self, b: Number) -> Number: return self.data <= b
    def __gt__(self, b: Number) -> Number: return self.data > b
    def __ge__(self, b: Number) -> Number: return self.data >= b
    def __eq__(self, b: Number) -> Number: return self.data == b
    def __ne__(self, b: Number) -> Number: return self.data != b
    def __bool__(self) -> bool: return bool(self.data)
    def __round__(self, ndigits: int | None = None) -> float: return round(self.data, ndigits)
    def __format__(self, spec: str) -> str: return format(self.data, spec)
    __hash__ = object.__hash__
    # fmt: on

    def __repr__(self) -> str:
        name = f", name={self.name!r}" if self.name else ""
        return f"Value(data={self.data!r}, grad={self.grad!r}{name})"

    def __float__(self) -> NoReturn:
        raise TypeError(
            "converting a Value to a float would detach it from the computation graph: write "
            "v.tanh() instead of math.tanh(v), or v.data for the float"
        )


def sort_topologically(root: Value) -> list[Value]:
    """Return the non-leaf nodes of the graph of `root`, each after all of its arguments.

    A node's gradient is complete only after every node that uses it has contributed, which the
    reverse of this order guarantees. For x*x + 2*x, the order is [x*x, 2*x, their sum].

    This is a post-order depth-first search. The explicit stack avoids the recursion limit.
    """
    nodes, visited = [], set()
    stack = [(root, False)] if root.op else []
    while stack:
        node, is_expanded = stack.pop()
        if is_expanded:  # All of its arguments are in `nodes` by now.
            nodes.append(node)
        elif node not in visited:
            visited.add(node)
            stack.append((node, True))
            for arg in reversed(node.args):
                if isinstance(arg, Value) and arg.op:
                    stack.append((arg, False))
    return nodes


def find_leaves(root: Value) -> list[Value]:
    """Return the leaves of the graph of `root`, each once, in order of first use."""
    args = [root] + [*node.args for node in sort_topologically(root)]
    return list(dict.fromkeys(arg for arg in args if isinstance(arg, Value) and not arg.op))


def as_value(number: Number) -> Value:
    """Return a Value unchanged, and a constant as a new leaf."""
    return number if isinstance(number, Value) else Value(number)


def dot(ws: Collection[Number], xs: Collection[Number]) -> Value:
    """Return the dot product w1*x1 + w2*x2 + ... as a single node."""
    if len(ws) != len(xs):
        raise ValueError(f"dot needs two lists of equal length, got {len(ws)} and {len(xs)}")
    return Value.apply(ops.dot, *ws, *xs)
