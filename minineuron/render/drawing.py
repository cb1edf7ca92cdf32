"""`draw`: the diagram of a model, or the computation graph of a Value."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ..i18n.formatting import escape_text, format_list
from ..i18n.messages import gettext
from ..net import Layer, Module, Net, Neuron
from ..ops import Number
from ..validation import validate_integer
from ..value import Value
from .diagram import AnnotationKind, Diagram, create_diagram
from .models import convert_to_model, get_net
from .screen import Screen
from .text import Figure, measure_width, wrap_text
from .wires import draw_node_link_diagram
lazy from .graph import render_graph
lazy from .svg_net import render_diagram_svg
lazy from .weight_matrices import render_heatmap, render_weight_table

MAX_EDGES, MAX_NODES_WITH_EDGES, MAX_TABLE_CELLS = 36, 8, 400  # in one layer
MAX_SVG_WEIGHTS = 1000  # A notebook displays a larger net as text.


def draw(
    model: Any,
    inputs: Sequence[Number] | None = None,
    targets: Sequence[Number] | Number | None = None,
    width: int = 80,
    gradients: bool = False,
    since: Any = None,
    amounts: bool = True,
    colour: bool = False,
    names: Sequence[str] | None = None,
) -> Figure:
    """Return the diagram of a Module, a Perceptron or a tabular Model, or the graph of a Value.

    `inputs` and `targets` add the forward pass of one row, and `names` labels the inputs.
    `gradients` adds each weight's `.grad`. `since`, an earlier copy of the model or a dict
    of its weights by name, adds each weight's change: on edges, only its sign if not `amounts`.
    `width` is in characters, and `colour` enables ANSI colors.
    A user's Module is drawn as each Net, Layer and Neuron in it, under its attribute path.
    Its `since` must be a Module.
    """
    validate_integer("width", width, minimum=30)
    if isinstance(model, Value):
        if any(argument is not None for argument in (inputs, targets, since, names)):
            raise ValueError("inputs, targets, since and names apply to a model, not to a Value")
        return render_graph(model, width)
    if gradients and since is not None:
        raise ValueError("pass either `gradients` or `since`, not both")
    annotation = AnnotationKind.GRADIENT if gradients else None
    if since is not None:
        annotation = AnnotationKind.CHANGE if amounts else AnnotationKind.DIRECTION
    if not isinstance(model, Module) or isinstance(model, Net | Layer | Neuron):
        diagram = _annotate(create_diagram(model, inputs, targets, names), model, annotation, since)
        return render_diagram(diagram, width, colour)
    if any(argument is not None for argument in (inputs, targets, names)):
        raise ValueError(
            f"cannot apply inputs, targets or names to {type(model).__name__}: draw cannot "
            "infer how its layers connect. Draw one of the layers, or a Value that it returns"
        )
    return _render_module(model, annotation, since, Screen(width, color=colour))


def _render_module(
    model: Module, annotation: AnnotationKind | None, since: object, screen: Screen
) -> Figure:
    """Return the diagram of each component of `model`, and the names of its other parameters."""
    components, parts = _find_components(model), []
    if not components:
        raise ValueError(
            f"cannot draw {type(model).__name__}: it has no Net, Layer or Neuron in its "
            "attributes. Draw a Value that it returns to see the computation graph"
        )
    earlier = _find_components(since) if isinstance(since, Module) else {}
    if since is not None and list(earlier) != list(components):
        raise ValueError("`since` must be an earlier copy of the same Module")
    for path, component in components.items():
        diagram = _annotate(create_diagram(component), component, annotation, earlier.get(path))
        parts.append(wrap_text(f"{escape_text(path)}:", screen.width, " "))
        parts.append(render_diagram_text(diagram, screen.width, screen.color))
    drawn = {*_get_parameters(component).values() for component in components.values()}
    if names := [
        escape_text(name) for name, p in model.named_parameters().items() if p not in drawn
    ]:
        note = gettext("parameters outside these layers: {names}", names=format_list(names))
        parts.append(wrap_text(note, screen.width, " ", "   "))
    return Figure("\n\n".join(parts))


def _find_components(model: Module) -> dict[str, Module]:
    """Return each Net, Layer and Neuron in `model`, at any depth, once by attribute path."""
    components, visited = dict[str, Module](), set[int]()

    def visit(path: str, module: Module) -> None:
        visited.add(id(module))
        if isinstance(module, Net | Layer | Neuron):
            components[path] = module
            return
        for name, child in module.named_children().items():
            if id(child) not in visited:
                visit(f"{path}.{name}" if path else name, child)

    visit("", model)
    return components


def _annotate(
    diagram: Diagram, model: object, annotation: AnnotationKind | None, since: object
) -> Diagram:
    """Return `diagram` with the gradients of `model`, or with its changes from `since`."""
    if annotation is None:
        return diagram
    parameters = _get_parameters(model)
    if annotation is AnnotationKind.GRADIENT:
        return diagram.annotate(annotation, {name: p.grad for name, p in parameters.items()})
    if not isinstance(since, dict):
        since = {name: p.data for name, p in _get_parameters(since).items()}
    if since.keys() != parameters.keys():
        raise ValueError("`since` must be an earlier copy of the same net")
    return diagram.annotate(annotation, {x: p.data - since[x] for x, p in parameters.items()})


def _get_parameters(model: object) -> dict[str, Value]:
    return get_net(convert_to_model(model)).named_parameters()


def render_diagram(diagram: Diagram, width: int, color: bool = False) -> Figure:
    """Return `diagram` as text, and as SVG too if it has at most MAX_SVG_WEIGHTS weights."""
    figure = Figure(render_diagram_text(diagram, width, color))
    if len(diagram.weights) > MAX_SVG_WEIGHTS:
        return figure
    return figure.attach_svg(lambda: render_diagram_svg(diagram))


def render_diagram_text(diagram: Diagram, width: int, color: bool = False) -> str:
    """Render each layer as nodes and edges if they fit `width`, or else as a table or a heatmap."""
    diagram, notes = _abbreviate_names(diagram, width // 4)
    if diagram.has_neuron_gradients:  # Omit the weights' values if that makes all layers fit.
        compact, layer_count = diagram._replace(hides_values=True), len(diagram.layers) - 1
        counts = [_render_node_link_layers(x, 0, width, color)[1] for x in (diagram, compact)]
        diagram = compact if counts[0] < counts[1] == layer_count else diagram
    parts, index = [], 0
    while index < len(diagram.layers) - 1:
        previous_layer, layer = diagram.layers[index : index + 2]
        text, layer_count = _render_node_link_layers(diagram, index, width, color)
        if layer_count:
            parts.append(f" {gettext('continued:')}\n{text}" if index else text)
        elif len(previous_layer.nodes) * len(layer.nodes) <= MAX_TABLE_CELLS:
            parts.append(render_weight_table(diagram, index + 1, width))
        else:
            parts.append(render_heatmap(diagram, index + 1, width, color))
        index += layer_count or 1
    if notes := list(filter(None, [*notes, diagram.format_legend()])):
        parts.append("\n".join(wrap_text(note, width, " ", "   ") for note in notes))
    return "\n\n".join(parts)


def _render_node_link_layers(
    diagram: Diagram, start: int, width: int, color: bool
) -> tuple[str, int]:
    """Return the text of as many layers after index `start` as fit `width`, and their count."""
    fitting_canvas, layer_count = None, 0
    for previous_layer, layer in pairwise(diagram.layers[start:]):
        input_count, neuron_count = len(previous_layer.nodes), len(layer.nodes)
        if max(input_count, neuron_count) > MAX_NODES_WITH_EDGES:
            break
        if input_count * neuron_count > MAX_EDGES:
            break
        if neuron_count > 1 and len(layer.nodes[0].captions) > input_count + 1:
            break  # The captions, the lines below a neuron's name, would reach the next neuron.
        section = diagram._replace(layers=diagram.layers[start : start + layer_count + 2])
        candidates = (draw_node_link_diagram(section, padding) for padding in (2, 1))
        canvas = next((canvas for canvas in candidates if canvas.width <= width), None)
        if canvas is None:
            break
        fitting_canvas, layer_count = canvas, layer_count + 1
    return fitting_canvas.render(color) if fitting_canvas else "", layer_count


def _abbreviate_names(diagram: Diagram, max_width: int) -> tuple[Diagram, list[str]]:
    """Replace each name wider than `max_width` by one like X3 or O2, with a note of the name."""
    layers, notes = list(diagram.layers), []
    for index, prefix in (0, "X"), (-1, "O"):
        nodes = list(layers[index].nodes)
        for i, node in enumerate(nodes):
            if measure_width(node.name) > max_width:
                nodes[i] = node._replace(name=f"{prefix}{i + 1}")
                notes.append(gettext("{short} is {long}", short=nodes[i].name, long=node.name))
        layers[index] = layers[index]._replace(nodes=nodes)
    return diagram._replace(layers=layers), notes
