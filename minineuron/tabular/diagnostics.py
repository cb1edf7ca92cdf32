"""Diagnose dead, saturated and identical neurons, vanishing gradients and divergence."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil, fsum, inf
from typing import NamedTuple

from ..activations import get_activation
from ..compiler.predictor import Predictor
from ..i18n.messages import Argument, Message
from ..losses import Loss, get_loss_function
from ..net import Layer, Net
from ..training import Example
from ..value import Value, as_value
from .inspection import compute_layer_outputs

type Activations = list[list[float]]  # for each row, the output of every neuron, layer by layer


class LayerStatistics(NamedTuple):
    """One layer's gradient magnitude, and its counts of neurons that do not contribute."""

    mean_gradient: float  # the mean absolute gradient of a weight, over the weights and the rows
    dead_count: int  # neurons whose output is 0 for every row
    # Neurons whose output is near a bound of the activation for nearly every row.
    saturated_count: int
    duplicate_count: int  # neurons with the same parameters as an earlier one


class NetEvaluator:
    """Computes a net's loss, activations and layer statistics, without changing its parameters."""

    def __init__(self, net: Net, loss: str | Loss):
        self.net, self.loss = net, loss
        self._predictor = Predictor(self._measure_example, net.parameters)

    def _measure_example(self, example: Sequence[float]) -> list[Value]:
        """Return the loss and then the activations, for a row followed by its targets."""
        input_count = self.net.sizes[0]
        layers = compute_layer_outputs(self.net, example[:input_count])
        loss = get_loss_function(self.loss, self.net.output)(layers[-1], example[input_count:])
        return [as_value(loss), *[*outputs for outputs in layers]]

    def evaluate(
        self, examples: Sequence[Example], expected_call_count: int = 1
    ) -> tuple[float, Activations]:
        """Return the mean loss and the activations.

        The net is compiled if `expected_call_count` such calls would amortize the compile time.
        """
        results = self._predictor([row + targets for row, targets in examples], expected_call_count)
        return fsum(result.pop(0) / len(examples) for result in results), results

    def compute_statistics(
        self, examples: Sequence[Example], activations: Activations
    ) -> list[LayerStatistics]:
        """Return each layer's statistics. The gradients are those of a sample of `examples`."""
        net = self.net
        weights = [[*neuron.weights for neuron in layer.neurons] for layer in net.layers]
        sample_size = max(4, min(32, 20_000 // sum(map(len, weights))))
        sample, gradients = examples[:: ceil(len(examples) / sample_size)], [0.0] * len(weights)
        for row, targets in sample:
            with suppress(ArithmeticError, ValueError):  # A net that has diverged overflows.
                net.compute_loss(self.loss, row, targets).backward(1 / len(sample))
            for i, ws in enumerate(weights):
                gradients[i] += fsum([min(1e300, abs(w.grad)) / len(ws) for w in ws])
            net.zero_grad()
        by_neuron = zip(*activations)
        return [
            _summarize_layer(layer, gradient, [next(by_neuron) for _ in layer.neurons])
            for layer, gradient in zip(net.layers, gradients)
        ]


def _summarize_layer(
    layer: Layer, gradient: float, outputs: list[Sequence[float]]
) -> LayerStatistics:
    activation = get_activation(layer.activation)
    low, high, saturated = activation.min_output, activation.max_output, 0
    dead = sum(not any(ys) for ys in outputs) if (low, high) == (0, inf) else 0
    if high < inf and layer.activation != "softmax":
        margin = 0.01 * (high - low)
        counts = [sum(not low + margin < y < high - margin for y in ys) for ys in outputs]
        saturated = sum(count / len(outputs[0]) > 0.9 for count in counts)
    distinct_count = len({(*ws, b) for ws, b in zip(layer.weights, layer.biases)})
    return LayerStatistics(gradient, dead, saturated, len(layer.neurons) - distinct_count)


def diagnose_layers(net: Net, statistics: Sequence[LayerStatistics]) -> list[str]:
    """Return a sentence for each problem that the hidden layers' statistics indicate."""
    diagnoses: list[str] = []
    hidden = list(zip(net.sizes[1:-1], statistics))
    if any(2 * layer.duplicate_count >= size for size, layer in hidden):
        template = "The hidden neurons are identical: equal initial weights get equal updates."
        diagnoses.append(Message(template))
    if any(2 * layer.dead_count >= size for size, layer in hidden):
        template = "{n} of the {total} hidden neurons are dead: an inactive relu gets no gradient."
        count = sum(layer.dead_count for _, layer in hidden)
        diagnoses.append(Message(template, n=count, total=sum(net.sizes[1:-1])))
    if any(2 * layer.saturated_count > size for size, layer in hidden):
        diagnoses.append(Message("Most of a layer is saturated, where its derivative is near 0."))
    if not diagnoses and hidden and 30 * statistics[0].mean_gradient < statistics[-1].mean_gradient:
        diagnoses.append(Message("The gradients are vanishing, so the first layer hardly learns."))
    return diagnoses


def compute_loss_trend(losses: Mapping[int, float]) -> float | None:
    """Return the relative change of the mean loss from the middle third of the epochs to the last.

    >>> compute_loss_trend({1: 9.0, 2: 4.0, 3: 3.0}), compute_loss_trend({1: 9.0})
    (-0.25, None)
    """
    end = max(losses, default=0)
    middle = [loss for epoch, loss in losses.items() if end < 3 * epoch <= 2 * end]
    last = [loss for epoch, loss in losses.items() if 2 * end < 3 * epoch]
    if not middle:
        return None
    before, after = (fsum(loss / len(third) for loss in third) for third in (middle, last))
    return (after - before) / abs(before) if before else 0.0


def describe_divergence(learning_rate: float) -> str:
    """Return the advice for a run that diverged at `learning_rate`."""
    rate = Argument("rate", float(f"{learning_rate / 10:g}"))  # formatted as in rate=0.01
    return Message("The loss is diverging. Try a lower learning rate: {rate}.", rate=rate)
