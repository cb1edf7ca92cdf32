"""One training step of any net, derived line by line with the names in the net's diagram.

An Equation is one line: name = symbolic text = numeric text = result.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from inspect import signature
from itertools import chain
from math import fsum, isclose

from .. import training
from ..i18n.formatting import format_fixed, format_operands
from ..i18n.messages import gettext
from ..losses import Loss, get_loss_function
from ..net import Net, get_rows
from ..optimizers import Optimizer, sgd
from ..render.equations import format_sections
from ..render.text import Figure
from ..symbolic.derivation import Derivation, Equation, derive_equation, parenthesize_negative
from ..tabular.inspection import compute_layer_outputs
from ..validation import validate_examples, validate_rows, validate_targets
from ..value import Value, as_value, sort_topologically
from .backpropagation import get_trainable_parameters

type Sections = dict[str, list[Equation]]  # by title


def explain_step(
    net: Net,
    row: Sequence[float],
    targets: Sequence[float],
    rate: float = 0.25,
    loss: str | Loss = "squared",
    learn_bias: bool = True,
    width: int = 80,
) -> Figure:
    """Return the derivation of one step of gradient descent on `row`. `net` does not change."""
    (row,) = get_rows([row], net.column_names)
    parameters = get_trainable_parameters(net, learn_bias)
    derivation = derive_example(net, row, targets, parameters, loss)
    optimizer = Optimizer(parameters.values(), rate=rate)
    update = derive_update(parameters, [derivation.gradients], optimizer)
    weights = compute_updated_weights(net, loss, validate_examples([row], [targets]), optimizer)
    update = reconcile_update(update, parameters, weights)
    return format_sections(get_forward_backward_sections(derivation) | update, width)


def get_forward_backward_sections(derivation: Derivation) -> Sections:
    """Return the forward and backward passes of `derivation`, by title."""
    return {gettext("forward"): derivation.forward, gettext("backward"): derivation.backward}


def derive_example(
    net: Net,
    row: Sequence[float],
    targets: Sequence[float],
    parameters: Mapping[str, Value],
    loss: str | Loss = "squared",
    round_result: Callable[[float], float] = float,
) -> Derivation:
    """Derive the loss E of one example, and its gradient with respect to `parameters`.

    Each line uses the earlier results as `round_result` returns them.
    """
    xs = [Value(x) for x in validate_rows([row], net.sizes[0])[0]]
    ts = [Value(t) for t in validate_targets([targets], net.sizes[-1], 1)[0]]
    *hidden_outputs, outputs = compute_layer_outputs(net, xs)
    loss_value = as_value(get_loss_function(loss, net.output)(outputs, ts))

    names = {parameter: name for name, parameter in net.named_parameters().items()}
    names |= {x: f"x{i}" for i, x in enumerate(xs, 1)}
    names |= {t: f"t{i}" if len(ts) > 1 else "t" for i, t in enumerate(ts, 1)}
    names |= {node: f"h{i}" for i, node in enumerate(chain(*hidden_outputs), 1)}
    names |= {node: f"o{i}" for i, node in enumerate(outputs, 1)}
    neuron_numbers = {neuron.bias: i for i, neuron in enumerate(net.neurons(), 1)}
    for node in sort_topologically(loss_value):  # A neuron's sum z is the node that adds its bias.
        for bias in neuron_numbers.keys() & node.args:
            names.setdefault(node, f"z{neuron_numbers[bias]}")
    names[loss_value] = "E"
    return Derivation(loss_value, names, list(parameters.values()), round_result)


def derive_update(
    parameters: Mapping[str, Value], gradients: Sequence[Mapping[str, float]], optimizer: Optimizer
) -> Sections:
    """Derive the optimizer's next step from `gradients`, which has one item per row of a batch."""
    means, updates = [], []
    for (name, parameter), state in zip(parameters.items(), optimizer.states):
        mean = _derive_mean(f"dE/d{name}", [gradient.get(name, 0.0) for gradient in gradients])
        means.append(mean)
        if optimizer.rule is sgd:
            updates.append(_derive_sgd(name, parameter.data, mean.result, optimizer.rate))
        else:
            updates += _derive_update_rule(name, parameter.data, mean.result, state, optimizer)
    title = gettext("update: w = w - rate * dE/dw") if optimizer.rule is sgd else gettext("update")
    if len(gradients) == 1:
        return {title: updates}
    return {gettext("mean gradients"): means, title: updates}


def compute_updated_weights(
    net: Net, loss: str | Loss, batch: Sequence[training.Example], optimizer: Optimizer
) -> list[float]:
    """Return the optimizer's parameters after `training.step`, which runs on a copy of `net`."""
    net, optimizer = deepcopy((net, optimizer))
    training.step(partial(net.compute_loss, loss), batch, optimizer)
    return [parameter.data for parameter in optimizer.parameters]


def reconcile_update(update: Sections, names: Iterable[str], weights: Sequence[float]) -> Sections:
    """Return `update` if its results equal `weights`, or else a section that lists `weights`.

    They differ when a student has edited the code of the training step.
    """
    derived = {line.name: line.result for lines in update.values() for line in lines}
    actual = [Equation(name, "", "", weight) for name, weight in zip(names, weights)]
    if all(isclose(derived[line.name], line.result, abs_tol=1e-9) for line in actual):
        return update
    return {gettext("update: the code has been edited, so only the new weights are shown"): actual}


def _derive_mean(name: str, terms: Sequence[float]) -> Equation:
    texts = format_operands(terms, lambda *xs: fsum(xs) / len(xs))
    total = " + ".join(map(parenthesize_negative, texts))
    return Equation(name, "", f"({total}) / {len(terms)}", fsum(terms) / len(terms))


def _derive_sgd(name: str, w: float, grad: float, rate: float) -> Equation:
    grad_text = format_fixed(grad)
    if abs(rate * (grad - float(grad_text))) > 1e-4:  # Rounding would change the printed result.
        grad_text = f"{grad:.10g}"
    numbers = f"{format_fixed(w)} - {rate:g} * {parenthesize_negative(grad_text)}"
    return Equation(name, "", numbers, w - rate * grad)


def _derive_update_rule(
    name: str, w: float, grad: float, state: Sequence[float], optimizer: Optimizer
) -> list[Equation]:
    """Run the optimizer's update rule on Values, and return a line for each of its results."""
    # An update rule's positional parameters are w, grad, rate and step_count, followed by its
    # state.
    rule_parameters = signature(optimizer.rule).parameters.values()
    state_parameters = [x for x in rule_parameters if x.kind != x.KEYWORD_ONLY][4:]
    state_names = [f"{gettext(x.name)}_{name}" for x in state_parameters]
    inputs = [Value(x) for x in (w, grad, optimizer.rate)]
    old_state = [Value(x) for x in state or [x.default for x in state_parameters]]
    names = dict(zip(inputs + old_state, [name, f"(dE/d{name})", gettext("rate"), *state_names]))

    new_w, *new_state = map(as_value, optimizer.rule(*inputs, optimizer.step_count + 1, *old_state))
    lines = []
    for result_name, result in [*zip(state_names, new_state), (name, new_w)]:
        lines.append(derive_equation(result_name, result, names))
        names[result] = result_name
    return lines
