"""The reference solution and the test cases of the exercise `autodiff`.

`is_injected(name)` is false, except while tasks.py tests whether that known mistake reproduces a
student's results. A task's `implied_mistake` is reported if none does and all earlier tasks pass.
"""

from itertools import product
from random import Random

from ..i18n.messages import Message
from .tasks import Task, is_injected

SECOND_CALL_CASE = "a = Value({})\n(a * 5).backward()\na.grad = 0.0\n(a * {}).backward()\na.grad"


class Value:
    """A Value whose `backward` follows each path separately, which suits only small graphs."""

    def __init__(self, data: float, *edges: tuple[Value, float]):
        self.data, self.grad, self.edges = data, 0.0, edges  # (argument, local derivative) pairs

    def __add__(self, other: Value | float) -> Value:
        b = other if isinstance(other, Value) else Value(other)
        return Value(self.data + b.data, (self, 1), (b, 1))

    def __mul__(self, other: Value | float) -> Value:
        b = other if isinstance(other, Value) else Value(other)
        return Value(self.data * b.data, (self, b.data), (b, self.data))

    def __pow__(self, n: float) -> Value:
        return Value(self.data**n, (self, n * self.data ** (n - 1)))

    def relu(self) -> Value:
        """Return max(self, 0)."""
        is_active = self.data >= 0 if is_injected("relu-tie") else self.data > 0
        return Value(max(self.data, 0.0), (self, is_active))

    def backward(self) -> None:
        """Add the derivative of this Value to the gradient of each node."""
        self._propagate_gradient(0 if is_injected("zero-gradients") else 1)

    def _propagate_gradient(self, gradient: float, depth: int = 0) -> None:
        self.grad += gradient
        if depth and is_injected("backward-order"):
            return
        for arg, derivative in self.edges:
            factor = 1 if is_injected("missing-chain-rule") else gradient
            arg._propagate_gradient(factor * derivative, depth + 1)


def _create_case(rng: Random, operation_count: int, reuse: str = "") -> str:
    """Return a random graph and its backward pass. `reuse` is "", "leaves" or "nodes"."""
    leaves, nodes, lines = ["a"], ["a"], []
    for index in range(1, operation_count + 1):
        template = rng.choice(["{} + {}", "{} * {}"] * 2 + ["{} ** 2", "{}.relu()"])
        if template.endswith("{}") and (not reuse or rng.random() < 0.2):
            leaves.append(other := "abcdef"[len(leaves)])
        else:
            other = rng.choice(nodes if reuse == "nodes" else leaves)
        operands = rng.sample([nodes[-1], other], 2) if template.endswith("{}") else [nodes[-1]]
        nodes.append("y" if index == operation_count else f"v{index}")
        lines.append(f"{nodes[-1]} = {template.format(*operands)}")
    data = rng.sample([-3.0, -2.0, -1.0, 1.5, 2.0, 3.0], len(leaves))
    definitions = [f"{name} = Value({x})" for name, x in zip(leaves, data)]
    gradients = ", ".join(f"{name}.grad" for name in leaves)
    return "\n".join([*definitions, *lines, "y.backward()", gradients])


def create_tasks(rng: Random) -> list[Task]:
    """Return the tasks. Each task for `backward` requires one more feature than the previous."""
    pairs = [rng.sample([-3.0, -2.0, 0.5, 2.0, 3.0, 4.0], 2) for _ in range(5)]
    formulas = {
        "__add__": ["a + b", "a + 3"],
        "__mul__": ["a * b", "a * 3"],
        "__pow__": [f"a ** {n}" for n in (2, 3, -1, 0.5)],
        "relu": ["a.relu()"],
    }
    forward_tasks, backward_tasks = [], []
    for name, expressions in formulas.items():
        forward_cases, backward_cases = [], []
        operands = [*pairs, (0.0, 2.0)] if name == "relu" else pairs
        for (a, b), expression in product(operands, expressions):
            source = f"a = Value({abs(a) if name == '__pow__' else a})\n"
            source += f"b = Value({b})\n" if "b" in expression else ""
            forward_cases.append(f"{source}({expression}).data")
            gradients = "a.grad, b.grad" if "b" in expression else "a.grad"
            backward_cases.append(f"{source}y = {expression}\ny.backward()\n{gradients}")
        forward_tasks.append(Task(name, forward_cases))
        # A failure of the first of these tasks may be in backward itself.
        mistake = "" if name == "__add__" else "local-derivative"
        backward_tasks.append(Task(f"backward, {name}", backward_cases, implied_mistake=mistake))

    tree_cases, leaf_cases, node_cases = (
        [_create_case(rng, size, reuse) for size in [1, 2, 3, 4, 5] * 8]
        for reuse in ("", "leaves", "nodes")
    )
    call_cases = [SECOND_CALL_CASE.format(*pair) for pair in pairs]
    return [
        *forward_tasks,
        *backward_tasks,
        Task(Message("backward, several operations"), tree_cases),
        Task(
            Message("backward, reused leaves"), leaf_cases, implied_mistake="overwritten-gradient"
        ),
        Task(Message("backward, reused nodes"), node_cases, implied_mistake="backward-order"),
        Task(Message("backward, a second call"), call_cases, implied_mistake="persistent-state"),
    ]
