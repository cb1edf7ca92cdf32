"""The content of a network diagram, as records that the text and SVG renderers both read."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import count, islice
from typing import Any, NamedTuple, Self

from ..activations import ActivationSpec
from ..i18n.formatting import escape_text, format_fixed, format_short
from ..i18n.messages import gettext
from ..losses import Loss
from ..ops import Number
from ..value import Value
from .models import (
    AnyModel,
    compute_outputs,
    convert_to_model,
    encode_rows,
    encode_targets,
    get_input_output_names,
    get_net,
)
lazy from ..tabular.inspection import compute_layer_outputs


class AnnotationKind(Enum):
    """What a diagram displays beside each weight."""

    GRADIENT = auto()
    CHANGE = auto()
    DIRECTION = auto()  # the sign of the change


class Weight(NamedTuple):
    """A weight or a bias."""

    name: str
    value: float
    annotation_value: float = 0.0  # its gradient or its change


class Node(NamedTuple):
    """An input or a neuron. Its numbers are formatted, and empty if they are not displayed."""

    name: str
    weights: Sequence[Weight] = ()  # a neuron's weights, then its bias
    value: str = ""
    target: str = ""
    gradient: str = ""  # dE/dz, where E is the loss and z the neuron's weighted sum

    @property
    def captions(self) -> list[str]:
        """The value, the target and the gradient, as the lines below the name."""
        target = self.target and gettext("target {t}", t=self.target)
        return list(filter(None, [self.value, target, self.gradient and f"[{self.gradient}]"]))


class DiagramLayer(NamedTuple):
    """The inputs, or one layer of neurons."""

    title: str
    nodes: list[Node]

    @property
    def weights(self) -> list[Weight]:
        """The weights and the bias of each neuron in turn."""
        return [*node.weights for node in self.nodes]


class Diagram(NamedTuple):
    """A snapshot of a net: the inputs, then each layer."""

    layers: list[DiagramLayer]
    annotation: AnnotationKind | None = None
    selected_weight_name: str = ""  # the weight that the text renderer highlights
    hides_values: bool = False  # The labels omit the weights' values, to save width.

    @property
    def weights(self) -> list[Weight]:
        """The weights and biases of all layers."""
        return [*layer.weights for layer in self.layers]

    @property
    def has_neuron_gradients(self) -> bool:
        """Whether the neurons display dE/dz."""
        return bool(self.layers[-1].nodes[0].gradient)

    def select_weight(self, name: str) -> Self:
        """Return a copy whose text highlights the weight or bias `name`, such as "w5"."""
        if all(weight.name != name for weight in self.weights):
            raise ValueError(f"the net has no weight or bias named {name!r}")
        return self._replace(selected_weight_name=name)

    def annotate(
        self,
        annotation: AnnotationKind,
        values: Mapping[str, float],
        neuron_gradients: bool = False,
    ) -> Self:
        """Return a copy that displays `values`, given by parameter name, beside the weights.

        `neuron_gradients` adds each neuron's dE/dz, which for one row equals its bias's gradient.
        """

        def annotate_node(node: Node) -> Node:
            weights = [w._replace(annotation_value=values.get(w.name, 0.0)) for w in node.weights]
            gradient = format_fixed(weights[-1].annotation_value) if neuron_gradients else ""
            return node._replace(weights=weights, gradient=gradient)

        layers = [x._replace(nodes=list(map(annotate_node, x.nodes))) for x in self.layers[1:]]
        return self._replace(layers=[self.layers[0], *layers], annotation=annotation)

    def format_label(self, weight: Weight, name_width: int = 0, value_width: int = 0) -> str:
        """Return the name, value and annotation of `weight`, as in "w1 = 0.5000 [0.0120]"."""
        value = "" if self.hides_values else f" = {format_fixed(weight.value):>{value_width}}"
        return f"{weight.name:>{name_width}}{value}{self.format_annotation(weight)}"

    def format_annotation(self, weight: Weight) -> str:
        """Return the text that follows the value of `weight`."""
        number = weight.annotation_value
        match self.annotation:
            case AnnotationKind.GRADIENT:
                return f" [{format_fixed(number)}]"
            case AnnotationKind.CHANGE if number:
                return f" ({'+' if number > 0 else ''}{format_fixed(number)})"
        return "^" if number > 0 else "v" if number < 0 else ""

    def format_legend(self) -> str:
        """Return the explanation of the annotations, or "" if none is displayed."""
        has_changed = any(weight.annotation_value for weight in self.weights)
        match self.annotation:
            case AnnotationKind.GRADIENT if self.has_neuron_gradients:
                return gettext("[ ] is the gradient: dE/dw at a weight, dE/dz at a neuron")
            case AnnotationKind.GRADIENT:
                return gettext("[ ] is the gradient")
            case AnnotationKind.CHANGE if has_changed:
                return gettext("( ) is the change")
            case AnnotationKind.CHANGE:
                return gettext("no weight has changed")
        return gettext("^ increased, v decreased") if has_changed else ""


def create_diagram(
    model: object,
    inputs: Sequence[Number] | None = None,
    targets: Sequence[Number] | Number | None = None,
    input_names: Sequence[str] | None = None,
) -> Diagram:
    """Return the diagram of `model`, with its forward pass on `inputs` if they are given."""
    model = convert_to_model(model)
    net, (default_names, output_names) = get_net(model), get_input_output_names(model)
    input_names = input_names or default_names
    if len(input_names) != net.sizes[0]:
        raise ValueError(f"expected {net.sizes[0]} names, but got {len(input_names)}")
    values = [[""] * size for size in net.sizes]
    if inputs is not None:
        values = _format_forward_pass(model, _convert_to_row(inputs))
    target_texts = [""] * net.sizes[-1]
    if targets is not None:
        target_texts = list(map(format_short, encode_targets(model, [_convert_to_row(targets)])[0]))

    weights = (Weight(name, p.data) for name, p in net.named_parameters().items())
    nodes = [Node(escape_text(name), (), value) for name, value in zip(input_names, values[0])]
    layers, hidden_counter = [DiagramLayer(gettext("inputs"), nodes)], count(1)
    for layer, outputs in zip(net.layers, values[1:]):
        is_output = layer is net.layers[-1]
        # A layer's parameters are ordered by input, then by neuron. Its biases come last.
        matrix = [list(islice(weights, len(outputs))) for _ in range(len(nodes) + 1)]
        nodes = [
            Node(
                escape_text(output_names[i]) if is_output else f"H{next(hidden_counter)}",
                [row[i] for row in matrix],
                outputs[i],
                target_texts[i] if is_output else "",
            )
            for i in range(len(outputs))
        ]
        layers.append(DiagramLayer(_format_title(layer.activation, is_output), nodes))
    return Diagram(layers)


def create_backward_diagram(
    model: object,
    inputs: Sequence[Number],
    targets: Sequence[Number] | Number,
    loss: str | Loss = "squared",
    input_names: Sequence[str] | None = None,
) -> Diagram:
    """Return the diagram of the forward and backward passes on one row. `model` is not modified."""
    model = convert_to_model(model)
    diagram, net = create_diagram(model, inputs, targets, input_names), get_net(model).copy()
    (row,) = encode_rows(model, [_convert_to_row(inputs)])
    (target_row,) = encode_targets(model, [_convert_to_row(targets)])
    net.zero_grad()
    net.compute_loss(loss, row, target_row).backward()
    gradients = {name: p.grad for name, p in net.named_parameters().items()}
    return diagram.annotate(AnnotationKind.GRADIENT, gradients, neuron_gradients=True)


def _format_forward_pass(model: AnyModel, row: Any) -> list[list[str]]:
    """Return the net's inputs, after any scaling or one-hot encoding, and each layer's outputs."""
    (inputs,), (outputs,) = encode_rows(model, [row]), compute_outputs(model, [row])
    hidden_layers = compute_layer_outputs(get_net(model), inputs)[:-1]
    return [
        list(map(format_short, inputs)),
        *([format_fixed(output.data) for output in layer] for layer in hidden_layers),
        [format_fixed(y) if isinstance(y, float) else str(y) for y in outputs],
    ]


def _format_title(activation: ActivationSpec, is_output: bool) -> str:
    name = getattr(activation, "__name__", getattr(activation, "name", activation))
    if name == "step" and is_output:  # Translated alone, "step" would mean an optimizer's step.
        return gettext("output (step)")
    name = escape_text(name)[:16] if isinstance(name, str) and name != "<lambda>" else "custom"
    return f"{gettext('output') if is_output else gettext('hidden')} ({gettext(name)})"


def _convert_to_row(row: Any) -> Any:
    """Return one row, given a list of cells or Values, a dict or a Series, or a single cell."""
    if hasattr(row, "keys"):
        return row
    cells = row if hasattr(row, "__len__") and not isinstance(row, str) else [row]
    return [x.data if isinstance(x, Value) else x for x in cells]
