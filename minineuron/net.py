"""Neuron, Layer and Net: a multilayer perceptron.

A neuron computes activation(w1*x1 + w2*x2 + ... + b). A layer is a list of neurons with the same
inputs, and a net is a sequence of layers. Net([2, 3, 1]) has two inputs, three hidden neurons and
one output:

>>> net = Net([2, 3, 1], activation="tanh", output="sigmoid")
>>> xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> history = net.fit(xor, [0, 1, 1, 0], epochs=1000)
>>> [round(outputs[0]) for outputs in net.predict(xor)]
[0, 1, 1, 0]
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count, pairwise
from math import isfinite, sqrt
from operator import index
from random import Random
from typing import Any, Self, SupportsFloat
lazy from copy import deepcopy

from .activations import (
    ActivationSpec,
    expand_activations,
    get_activation,
    get_activation_function,
    predict_class,
    softmax,
)
from .losses import Loss, get_loss_function
from .ops import Number, convert_to_float
from .optimizers import Optimizer, Rule, suggest_parameter_names
from .value import Value, as_value, dot
lazy from . import trainer

type Row = Iterable[SupportsFloat]
type Rows = Iterable[Any]  # a list of Rows, a NumPy array or a DataFrame

MAX_PARAMETERS = 250_000
MAX_LAYERS = 200
_DEFAULT_SEEDS = Random(0)


class Module:
    """The base class of models. Its parameters are its leaf Values (autograd scalars)."""

    def parameters(self) -> list[Value]:
        """Return the parameters in attributes, sequences, dicts and nested Modules, each once."""
        return [value for _, value in _find_members(self, Value)]

    def named_parameters(self) -> dict[str, Value]:
        """Return the parameters by attribute path, such as "cell.neurons.0.bias"."""
        return {".".join(map(str, path)): value for path, value in _find_members(self, Value)}

    def named_children(self) -> dict[str, Module]:
        """Return the outermost nested Modules by attribute path."""
        return {".".join(map(str, path)): child for path, child in _find_members(self, Module)}

    def zero_grad(self) -> None:
        """Set every parameter's gradient to 0."""
        for p in self.parameters():
            p.grad = 0.0

    def state_dict(self) -> dict[str, float]:
        """Return each parameter's data by attribute path, for `json.dumps`."""
        # Unlike Net's names w1, w2, ..., paths let `load_state_dict` detect other layer sizes.
        return {path: p.data for path, p in Module.named_parameters(self).items()}

    def load_state_dict(self, state: Mapping[str, float]) -> None:
        """Restore the result of `state_dict`. A mismatch raises ValueError and changes nothing."""
        if not isinstance(state, Mapping):
            raise TypeError(f"expected the result of state_dict(), got {state!r:.40}")
        parameters = Module.named_parameters(self)
        for path in [*parameters, *state]:
            if path not in state or path not in parameters:
                missing_from = "the state" if path in parameters else "this model"
                raise ValueError(f"the parameter {path!r} is missing from {missing_from}")
        for p, data in zip(parameters.values(), validate_row(state[path] for path in parameters)):
            p.data = data

    def copy(self) -> Self:
        """Return an independent copy."""
        return deepcopy(self)


class Neuron(Module):
    """One neuron with random weights and a bias of 0. `inputs` is the number of inputs."""

    def __init__(
        self, inputs: int, activation: ActivationSpec = "sigmoid", seed: int | None = None
    ):
        validate_sizes([inputs, 1])
        if activation == "softmax":
            raise ValueError("softmax normalizes across several neurons: use it in a Layer")
        # Random weights make neurons learn different features. This is LeCun's uniform
        # initialization, under which the variance of z does not grow with the number of inputs.
        rng, limit = create_rng(seed), get_activation(activation).gain * sqrt(3 / inputs)
        self.weights = [Value(rng.uniform(-limit, limit)) for _ in range(inputs)]
        self.bias = Value(0.0)
        self.activation = activation

    def __call__(self, inputs: Collection[Number]) -> Value:
        if isinstance(inputs, (dict, set)):
            raise TypeError(f"a row is a list of numbers, not a {type(inputs).__name__}")
        if len(inputs) != len(self.weights):
            raise ValueError(f"expected {len(self.weights)} inputs, but got {len(inputs)}")
        z = dot([*self.weights, self.bias], [*inputs, 1.0])  # The bias has the constant input 1.
        return self.activate(z)

    def activate(self, z: Value) -> Value:
        """Apply the activation function to the weighted sum `z`."""
        return as_value(get_activation_function(self.activation)(z))

    def set_weights(self, weights: Row, bias: float = 0) -> None:
        """Assign the data of every weight and of the bias."""
        numbers = validate_row(weights, len(self.weights), "weights") + validate_row([bias])
        for p, data in zip([*self.weights, self.bias], numbers):
            p.data = data

    def __repr__(self) -> str:
        *weights, bias = [as_value(p).data for p in [*self.weights, self.bias]]
        return f"Neuron(weights={weights}, bias={bias})"


class Layer(Module):
    """`size` neurons that share `inputs` inputs. Calling it returns a list of Values."""

    def __init__(
        self,
        inputs: int,
        size: int,
        activation: ActivationSpec = "sigmoid",
        seed: int | None = None,
    ):
        validate_sizes([inputs, size])
        self.is_softmax = activation == "softmax"
        neuron_activation, rng = "linear" if self.is_softmax else activation, create_rng(seed)
        self.neurons = [Neuron(inputs, neuron_activation, rng.getrandbits(64)) for _ in range(size)]

    def __call__(self, inputs: Collection[Number]) -> list[Value]:
        outputs = [neuron(inputs) for neuron in self.neurons]
        return softmax(outputs) if self.is_softmax else outputs

    @property
    def activation(self) -> ActivationSpec:
        """The name of the activation, or its function."""
        return "softmax" if self.is_softmax else self.neurons[0].activation

    @property
    def weights(self) -> list[list[float]]:
        """A copy of the weights, indexed as [neuron][input]."""
        return [[as_value(w).data for w in neuron.weights] for neuron in self.neurons]

    @property
    def biases(self) -> list[float]:
        """A copy of the biases."""
        return [as_value(neuron.bias).data for neuron in self.neurons]

    def __repr__(self) -> str:
        return f"Layer({len(self.neurons[0].weights)}, {len(self.neurons)}, {self.activation!r})"


class Net(Module):
    """Fully connected layers. `sizes` is the number of inputs, then the size of each layer.

    `activation` is for the hidden layers and `output` for the last. By default they are the same,
    except that `output` is linear if `activation` is relu or leaky-relu.
    """

    optimizer: Optimizer | None = None  # The next call of `fit` reuses its state.
    column_names: list[object] | None = None  # set by `fit` on a DataFrame

    def __init__(
        self,
        sizes: Sequence[int],
        activation: ActivationSpec | Sequence[ActivationSpec] = "sigmoid",
        output: ActivationSpec | None = None,
        seed: int | None = 0,
    ):
        validate_sizes(sizes)
        rng, activations = create_rng(seed), expand_activations(sizes, activation, output)
        self.layers = [
            Layer(input_count, size, f, rng.getrandbits(64))
            for (input_count, size), f in zip(pairwise(sizes), activations)
        ]
        for name, p in self._get_numbered_parameters().items():
            p.name = name

    def __call__(self, row: Iterable[Number]) -> list[Value]:
        """Run the forward pass: each layer's outputs are the next layer's inputs."""
        outputs: Any = row if hasattr(row, "__len__") else list(row)
        for layer in self.layers:
            outputs = layer(outputs)
        return list(outputs)

    def compute_loss(self, loss: str | Loss, row: list[float], targets: list[float]) -> Value:
        """Return the loss of one example. `fit` minimizes this with `training.step`."""
        return as_value(get_loss_function(loss, self.output)(self(row), targets))

    @suggest_parameter_names  # A PyTorch keyword such as `lr` raises a TypeError with a hint.
    def fit(
        self,
        rows: Rows,
        targets: Rows,
        epochs: int = 10,
        rate: trainer.Rate | None = None,
        loss: str | Loss = "squared",
        optimizer: str | Rule | Optimizer = "sgd",
        *,
        batch: int = 1,
        shuffle: bool = True,
        seed: int | None = 0,
        learn_bias: bool = True,
        l2: float = 0.0,
        max_grad_norm: float | None = None,
        validation: tuple[Rows, Rows] | None = None,
        early_stopping_epochs: int | None = None,
        stop_at: float | None = None,
        callback: Callable[[trainer.History], object] | None = None,
        compiled: bool | None = None,
    ) -> trainer.History:
        """Train on `rows` and `targets`. `help(minimize)` describes the other options.

        `loss` is "squared", "cross-entropy" or a function of (outputs, targets). The biases are
        frozen unless `learn_bias`, and `l2` penalizes only the weights.
        """
        arguments = locals()  # all of the above, by name
        return trainer.fit(arguments.pop("self"), **arguments)

    def predict(self, rows: Rows, compiled: bool | None = None) -> list[list[float]]:
        """Return the outputs for each row, as floats. See `help(minimize)` for `compiled`."""
        return trainer.predict(self, rows, compiled)

    def classify(self, rows: Rows) -> list[int]:
        """Return the index of the predicted class for each row."""
        return [predict_class(outputs, self.output) for outputs in self.predict(rows)]

    def evaluate(
        self, rows: Rows, targets: Rows, loss: str | Loss = "squared", compiled: bool | None = None
    ) -> float:
        """Return the mean loss over `rows`, without changing the net."""
        return trainer.evaluate(self, rows, targets, loss, compiled)

    @classmethod
    def from_weights(
        cls,
        weights: Sequence[Sequence[Sequence[float]]],
        biases: Sequence[Sequence[float]] | None = None,
        activation: ActivationSpec | Sequence[ActivationSpec] = "sigmoid",
        output: ActivationSpec | None = None,
    ) -> Self:
        """Create a net from weights[layer][neuron][input] and biases[layer][neuron]."""
        try:
            sizes = [len(weights[0][0]), *map(len, weights)]
            bias_counts = sizes[1:] if biases is None else list(map(len, biases))
        except TypeError, LookupError:
            expected = "weights[layer][neuron][input] and biases[layer][neuron]"
            raise TypeError(f"expected lists nested as {expected}") from None
        if bias_counts != sizes[1:]:
            raise ValueError(f"the layers need {sizes[1:]} biases, not {bias_counts}")
        net = cls(sizes, activation, output)
        for i, layer in enumerate(net.layers):
            for j, neuron in enumerate(layer.neurons):
                try:
                    neuron.set_weights(weights[i][j], 0 if biases is None else biases[i][j])
                except (TypeError, ValueError) as error:
                    raise type(error)(f"layer {i + 1}, neuron {j + 1}: {error}") from None
        return net

    def named_parameters(self) -> dict[str, Value]:
        """Return w1, w2, ... and b1, b2, ... as diagrams label them, then any others by path."""
        numbered = self._get_numbered_parameters()
        numbered_values = set(numbered.values())
        by_path = super().named_parameters()
        others = {path: p for path, p in by_path.items() if p not in numbered_values}
        return numbered | others

    def _get_numbered_parameters(self) -> dict[str, Value]:
        """Number the weights by input: with two neurons, w1 and w2 both multiply x1."""
        named: dict[str, Value] = {}
        weight_numbers, bias_numbers = count(1), count(1)
        for layer in self.layers:
            for outgoing in zip(*[neuron.weights for neuron in layer.neurons]):
                named |= {f"w{next(weight_numbers)}": as_value(w) for w in outgoing}
            named |= {f"b{next(bias_numbers)}": as_value(n.bias) for n in layer.neurons}
        return named

    def neurons(self) -> list[Neuron]:
        """Return the neurons of all the layers."""
        return [*layer.neurons for layer in self.layers]

    @property
    def output(self) -> ActivationSpec:
        """The last layer's activation."""
        return self.layers[-1].activation

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, then the size of each layer."""
        input_count = len(self.layers[0].neurons[0].weights)
        return [input_count] + [len(layer.neurons) for layer in self.layers]

    @property
    def weights(self) -> list[list[list[float]]]:
        """A copy of the weights, indexed as [layer][neuron][input]."""
        return [layer.weights for layer in self.layers]

    @property
    def biases(self) -> list[list[float]]:
        """A copy of the biases, indexed as [layer][neuron]."""
        return [layer.biases for layer in self.layers]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Net) or type(other) is not type(self):
            return NotImplemented
        first, second = (
            (net.named_parameters(), net.sizes, net.output, [n.activation for n in net.neurons()])
            for net in (self, other)
        )
        return first == second

    def __repr__(self) -> str:
        hidden = [layer.activation for layer in self.layers[:-1]]
        hidden = hidden or ["sigmoid" if self.output == "softmax" else self.output]
        activation = hidden if len(set(hidden)) > 1 else hidden[0]
        return f"Net({self.sizes}, activation={activation!r}, output={self.output!r})"


def _find_members[T](module: Module, member_type: type[T]) -> list[tuple[tuple[object, ...], T]]:
    """Return (path, member) for each `member_type` within `module`, except computed Values."""
    members, visited = [], {id(module)}

    def visit(items: Iterable[tuple[object, Any]], path: tuple[object, ...]) -> None:
        for key, item in items:
            if id(item) in visited:
                continue
            visited.add(id(item))
            if isinstance(item, member_type):
                if not (isinstance(item, Value) and item.op):
                    members.append(((*path, key), item))
            elif isinstance(item, (list, tuple, deque)) or getattr(item, "dtype", None) == "object":
                visit(enumerate(item), (*path, key))
            elif isinstance(item, (Module, dict)):
                visit(_get_items(item), (*path, key))

    visit(_get_items(module), ())
    return members


def _get_items(owner: Module | dict[Any, Any]) -> Iterable[tuple[object, Any]]:
    if isinstance(owner, dict):
        return owner.items()
    slots = [name for name in getattr(owner, "__slots__", ()) if hasattr(owner, name)]
    return [*vars(owner).items(), *[(name, getattr(owner, name)) for name in slots]]


def create_rng(seed: int | None) -> Random:
    """Return a new generator. A `seed` of None is the next number of a fixed sequence."""
    return Random(_DEFAULT_SEEDS.getrandbits(64) if seed is None else index(seed))


def validate_sizes(sizes: Sequence[int]) -> int:
    """Validate the `sizes` of a net against the limits, and return its number of parameters."""
    if not hasattr(sizes, "__len__") or not 2 <= len(sizes) <= MAX_LAYERS + 1:
        raise ValueError(f"a net needs an input size and 1 to {MAX_LAYERS} layers, as in [2, 1]")
    for size in sizes:
        if isinstance(size, bool) or not hasattr(size, "__index__") or size < 1:
            raise ValueError(f"a number of inputs or neurons is a positive integer, not {size!r}")
    parameter_count = sum((input_count + 1) * size for input_count, size in pairwise(sizes))
    if parameter_count > MAX_PARAMETERS:
        raise ValueError(
            f"this net would have {parameter_count:,} weights and biases, and the limit is "
            f"{MAX_PARAMETERS:,}: use smaller layers, or PyTorch"
        )
    return parameter_count


def validate_row(row: Row, length: int | None = None, item_name: str = "inputs") -> list[float]:
    """Return `row` as a list of finite floats, with `length` items if that is given."""
    if isinstance(row, (dict, set, str, bytes)) or not hasattr(row, "__iter__"):
        raise TypeError(f"expected a list of numbers, got {row!r:.40}")
    numbers = [x if type(x) is float else convert_to_float(x) for x in row]
    if length is not None and len(numbers) != length:
        raise ValueError(f"expected {length} {item_name}, but got {len(numbers)}")
    if not all(map(isfinite, numbers)):
        raise ValueError(f"expected finite numbers, got {numbers!r:.60}")
    return numbers


def get_rows(table: Any, column_names: list[object] | None = None) -> list[Any]:
    """Return a list, an array or a DataFrame as a list of rows.

    If `column_names` is given, the columns of a DataFrame are matched to it by name.
    """
    if column_names and hasattr(table, "columns"):
        table = _select_columns(table, list(table.columns), column_names)
    table = table.to_numpy() if hasattr(table, "to_numpy") else table
    rows = table.tolist() if hasattr(table, "tolist") else list(table)
    if column_names and rows and hasattr(rows[0], "iloc"):  # Each row is a pandas Series.
        return [_select_columns(row, list(row.index), column_names) for row in rows]
    return rows


def _select_columns(table: Any, actual: list[object], expected: list[object]) -> Any:
    if set(actual) != set(expected):
        raise ValueError(f"the model was trained on the columns {expected}, but got {actual}")
    return table if actual == expected else table[expected]
