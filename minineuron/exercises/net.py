"""The reference solution and the test cases of the exercise `net`.

`is_injected(name)` is false, except while tasks.py tests whether that known mistake reproduces a
student's results. "name:variant" is one form of the mistake "name".
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random, uniform

from .autodiff import Value
from .tasks import Task, is_injected

type Inputs = Sequence[Value | float]

GRADS_TEMPLATE = "[p.grad for p in {}.parameters()]"
# The initial parameters are fixed, because gradient descent does not learn XOR from all of them.
XOR_CASE = """rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
net = Net([2, 2, 1])
for p, data in zip(net.parameters(), [0.9, -0.7, 0.1, -0.6, 0.8, 0.1, 0.3, 0.2, 0]):
    p.data = data
train(net, rows, [0, 1, 1, 0], 0.1, 100)
[round(net(row)[0].data) for row in rows]"""


class Neuron:
    """A neuron with a ReLU or a linear activation."""

    def __init__(self, input_count: int, use_relu: bool):
        self.weights = [Value(uniform(-1, 1)) for _ in range(input_count)]
        if is_injected("identical-weights"):
            self.weights = [Value(0.5) for _ in range(input_count)]
        if is_injected("shared-object:weight"):
            self.weights = self.weights[:1] * input_count
        self.bias = Value(0.0)
        self.use_relu = use_relu or is_injected("extra-activation")

    def __call__(self, inputs: Inputs) -> Value:
        z = Value(0.0) if is_injected("missing-bias") else self.bias
        z = Value(z.data) if is_injected("number-for-value:bias") else z
        for w, x in zip(self.weights, inputs):
            z = z + (Value(w.data) if is_injected("number-for-value:weight") else w) * x
        return z.relu() if self.use_relu and not is_injected("missing-activation") else z

    def parameters(self) -> list[Value]:
        """Return the weights, then the bias."""
        if is_injected("persistent-state"):
            self.weights.append(self.bias)
            return self.weights
        if is_injected("parameter-order"):
            return [self.bias, *self.weights]
        return self.weights if is_injected("missing-bias-parameter") else [*self.weights, self.bias]


class Layer:
    """Neurons with the same inputs."""

    def __init__(self, input_count: int, neuron_count: int, use_relu: bool):
        self.neurons = [Neuron(input_count, use_relu) for _ in range(neuron_count)]
        if is_injected("shared-object:neuron"):
            self.neurons = self.neurons[:1] * neuron_count

    def __call__(self, inputs: Inputs) -> list[Value]:
        return [neuron(inputs) for neuron in self.neurons]

    def parameters(self) -> list[Value]:
        """Return the parameters of each neuron."""
        return [*neuron.parameters() for neuron in self.neurons]


class Net:
    """ReLU layers, then a linear one."""

    def __init__(self, sizes: list[int]):
        self.layers = [Layer(m, n, True) for m, n in pairwise(sizes[:-1])]
        self.layers.append(Layer(sizes[-2], sizes[-1], False))

    def __call__(self, inputs: Inputs) -> Inputs:
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs

    def parameters(self) -> list[Value]:
        """Return the parameters of each layer."""
        return [*layer.parameters() for layer in self.layers]


def train(net: Net, rows: list[Inputs], targets: list[float], rate: float, epochs: int) -> None:
    """Run stochastic gradient descent. The checker makes keyword arguments positional."""
    rate = 0 if is_injected("no-update") else 1 if is_injected("missing-learning-rate") else rate
    rate *= (-1 if is_injected("flipped-sign") else 1) * (1 + is_injected("doubled-gradient"))
    for index, (row, target) in list(enumerate(zip(rows, targets))) * epochs:
        if not (is_injected("never-zeroed") or (is_injected("never-zeroed:rows") and index)):
            for p in net.parameters():
                p.grad = 0.0
        (output,) = net(row)
        assert isinstance(output, Value)
        ((output + -target) ** 2 * 0.5).backward()
        for p in net.parameters():
            p.data -= rate * p.grad


def _sample_numbers(rng: Random, count: int, sizes: list[int]) -> list[float]:
    """Return `count` numbers for a model with these `sizes`."""
    if sizes[0] == 1:
        return rng.choices([-1.0, -0.5, 0.5, 0.75, 1.0], k=count)
    # With round numbers, a longer sum can be 0 in one order of addition and 1e-17 in another,
    # which would give two correct solutions different derivatives of ReLU.
    return [round(rng.uniform(-1, 1), 4) for _ in range(count)]


def _generate_model_source(rng: Random, name: str, call: str, sizes: list[int]) -> str:
    """Return the source that creates a model, and assigns random data to its parameters."""
    numbers = _sample_numbers(rng, sum((m + 1) * n for m, n in pairwise(sizes)), sizes)
    loop = f"for p, data in zip({name}.parameters(), {numbers}):\n    p.data = data\n"
    return f"{name} = {call}\n{loop}"


def create_tasks(rng: Random) -> list[Task]:
    """Return the tasks."""
    neuron_cases = [
        "len(Neuron(3, True).weights)",
        "Neuron(3, True).bias.data",
        "len({w.data for w in Neuron(3, True).weights})",
        "neuron = Neuron(2, True)\n[p is neuron.bias for p in neuron.parameters()]",
        "neuron = Neuron(2, True)\n[len(list(neuron.parameters())) for call in range(2)]",
    ]
    layer_cases = ["[type(p).__name__ for p in Layer(1, 2, True).parameters()]"]
    net_cases, training_cases = ["[type(p).__name__ for p in Net([1, 1]).parameters()]"], []
    for sizes in [[1, 1], [1, 1], [1, 1, 1], [2, 2, 1], [3, 2, 3, 1]] * 3:
        (m, n, *_), use_relu = sizes, rng.random() < 0.5
        rows = [_sample_numbers(rng, m, sizes) for _ in range(rng.randint(1, 3))]
        neuron = _generate_model_source(rng, "neuron", f"Neuron({m}, {use_relu})", [m, 1])
        neuron_cases.append(f"{neuron}neuron({rows[0]}).data")
        neuron_cases.append(
            f"{neuron}neuron({rows[0]}).backward()\n{GRADS_TEMPLATE.format('neuron')}"
        )
        layer = _generate_model_source(rng, "layer", f"Layer({m}, {n + 1}, {use_relu})", [m, n + 1])
        layer_cases.append(f"{layer}[output.data for output in layer({rows[0]})]")
        net = _generate_model_source(rng, "net", f"Net({sizes})", sizes)
        net_cases.append(f"{net}[output.data for output in net({rows[0]})]")
        net_cases.append(f"{net}net({rows[0]})[0].backward()\n{GRADS_TEMPLATE.format('net')}")
        targets, epochs = _sample_numbers(rng, len(rows), sizes), rng.randint(1, 2)
        arguments = f"rows={rows}, targets={targets}, learning_rate=0.125, epochs={epochs}"
        training_cases.append(f"{net}train(net, {arguments})\n[p.data for p in net.parameters()]")
    tasks = [Task("Neuron", neuron_cases), Task("Layer", layer_cases), Task("Net", net_cases)]
    return [
        *tasks,
        Task("train", training_cases),
        Task("XOR", [XOR_CASE], {XOR_CASE: [0, 1, 1, 0]}),
    ]
