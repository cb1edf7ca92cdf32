"""One interface to a Net, a Perceptron and a tabular Model.

A Model takes raw cells, which it standardizes and one-hot encodes. The others take numbers.
"""

from collections.abc import Sequence
from typing import Any, TypeIs

from ..net import Layer, Net, Neuron, Rows, get_rows
from ..ops import step
from ..validation import validate_rows, validate_targets
lazy from ..perceptron import Perceptron
lazy from ..tabular.model import Model

type AnyModel = Net | Perceptron | Model


def is_tabular_model(model: object) -> TypeIs[Model]:
    """Return whether `model` is a Model. A Net or a Perceptron does not trigger its lazy import."""
    return not (isinstance(model, Net) or is_perceptron(model)) and isinstance(model, Model)


def is_perceptron(model: object) -> TypeIs[Perceptron]:
    """Return whether `model` is a Perceptron. A Net does not trigger its lazy import."""
    return not isinstance(model, Net) and isinstance(model, Perceptron)


def convert_to_model(model: object) -> AnyModel:
    """Return `model`, with a Neuron or a Layer wrapped in a Net that shares its parameters."""
    if isinstance(model, Neuron):
        layer = Layer(1, 1, seed=0)
        layer.neurons = [model]
        model = layer
    if isinstance(model, Layer):
        net = Net([1, 1])
        net.layers = [model]
        return net
    if isinstance(model, Net) or is_perceptron(model) or is_tabular_model(model):
        return model
    expected = "a Net, a Layer, a Neuron, a Perceptron or a Model"
    raise TypeError(f"model must be {expected}, not {type(model).__name__}")


def get_net(model: AnyModel) -> Net:
    """Return the Net of `model`. A Perceptron becomes one neuron with a step activation."""
    if is_perceptron(model):
        return Net.from_weights([[model.weights]], [[model.bias]], step)
    return model.net if is_tabular_model(model) else model


def get_input_output_names(model: AnyModel) -> tuple[list[str], list[str]]:
    """Return the names of the net's inputs, and those of its outputs."""
    if is_tabular_model(model):
        return model.schema.input_names, model.output_names
    input_count, *_, output_count = get_net(model).sizes
    return [f"X{i + 1}" for i in range(input_count)], [f"O{i + 1}" for i in range(output_count)]


def read_numeric_rows(model: AnyModel, rows: Rows) -> list[list[float]]:
    """Return the unscaled numbers of `rows`. Named columns are matched as `predict` does."""
    if is_tabular_model(model):
        columns = model.schema.read_values(model.create_table(rows))  # inputs, then derived ones
        return validate_rows(zip(*columns[: len(model.schema.inputs)]), None)
    return validate_rows(get_rows(rows, model.column_names), get_net(model).sizes[0])


def encode_rows(model: AnyModel, rows: Any) -> list[list[float]]:
    """Return `rows` as the net receives them."""
    return model.encode_inputs(rows) if is_tabular_model(model) else read_numeric_rows(model, rows)


def encode_targets(model: AnyModel, targets: Sequence[Any]) -> list[list[float]]:
    """Return `targets` as the loss function receives them."""
    if is_tabular_model(model):
        return model.encode_targets(targets)
    return validate_targets(targets, get_net(model).sizes[-1], len(targets))


def compute_outputs(model: AnyModel, rows: Any) -> list[list[float]]:
    """Return the net's outputs for each of `rows`."""
    if is_perceptron(model):
        return [[label] for label in model.predict(rows)]
    return model.outputs(rows) if is_tabular_model(model) else model.predict(rows)
