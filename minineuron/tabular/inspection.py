"""Record each layer's outputs by calling `Net.__call__`, so that any override takes effect."""

from collections.abc import Sequence

from ..net import Layer, Net
from ..ops import Number
from ..value import Value, as_value


class _RecordingLayer:
    """A proxy for a Layer, which keeps its latest outputs."""

    def __init__(self, layer: Layer):
        self.layer = layer
        self.outputs = [Value(0.0) for _ in layer.neurons]  # in case the net skips this layer

    def __call__(self, *args: Sequence[Number]) -> list[Value]:
        self.outputs = self.layer(*args)
        return self.outputs

    def __getattr__(self, name: str) -> object:
        return getattr(self.layer, name)


def compute_layer_outputs(net: Net, row: Sequence[Number]) -> list[list[Value]]:
    """Return the outputs of each hidden layer, and then those of the whole net."""
    layers = list(map(_RecordingLayer, net.layers))
    shallow_copy = object.__new__(type(net))
    vars(shallow_copy).update(vars(net), layers=layers)
    outputs = list(map(as_value, shallow_copy(row)))
    return [*(layer.outputs for layer in layers[:-1]), outputs]
