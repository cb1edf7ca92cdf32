"""Generate exercises whose numbers suit hand calculation.

A seed always gives the same sheet, because grading regenerates it. So neither the text nor the
order of the random draws may change.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from ..i18n.formatting import escape_text, format_fixed
from ..i18n.messages import gettext, use_locale
from ..lessons.backpropagation import (
    create_default_example,
    get_trainable_parameters,
    set_numbered_parameters,
)
from ..lessons.perceptron_table import PerceptronLog, describe_rule
from ..lessons.step_derivation import derive_example, derive_update, get_forward_backward_sections
from ..net import Net, validate_sizes
from ..optimizers import Optimizer
from ..perceptron import Perceptron
from ..render.diagram import Diagram, create_diagram
from ..render.drawing import render_diagram_text
from ..render.equations import format_sections
from ..render.text import Figure, format_fields, wrap_text
from ..symbolic.derivation import Derivation, Equation
from ..symbolic.formula_functions import parse_activation, parse_loss
from ..validation import validate_choice, validate_loss_targets
from ..value import Value
from .blanks import Blank, create_perceptron_blanks, create_propagation_blank, create_update_blank

MAX_PARAMETERS = 100
OPTION_PREFIX = "--"  # A sheet lists a teacher's options in command-line syntax.
BLANK_TEXT = "________"
TENTHS = [n / 10 for n in range(-9, 10) if n]
LEARNING_RATES = 0.1, 0.2, 0.5


class Exercise(NamedTuple):
    """Everything that determines a sheet.

    A field that is None is a default, or random by `seed`.
    """

    seed: int = 0
    kind: str = "backprop"
    layers: Sequence[int] | None = None  # the input count, then the layer sizes
    activation: str | None = None
    output: str | None = None  # the last layer's activation
    # The grader cannot recover the next fields from a sheet's diagram, so the sheet prints them.
    loss: str | None = None
    weights: Sequence[float] | None = None
    biases: Sequence[float] | None = None
    input: Sequence[float] | None = None
    target: Sequence[float] | None = None
    rate: float | None = None
    learn_bias: bool = False  # It applies only with `weights`. Otherwise the biases are trained.
    signed: bool = False  # Inputs and targets of 0 become -1, and the default activation is tanh.


class Sheet(NamedTuple):
    """A sheet or its answer key. `given_values` are the numbers that it prints, by symbol."""

    text: str
    blanks: list[Blank]
    given_values: dict[str, float]

    def get_answers(self) -> dict[str, float]:
        """Return the key's answer for each blank, as printed."""
        return {blank.name: _round_as_printed(blank.reference_answer) for blank in self.blanks}


def worksheet(
    seed: int = 0,
    kind: str = "backprop",
    layers: Sequence[int] | None = None,
    activation: str | None = None,
    output: str | None = None,
    answers: bool = False,
    width: int = 80,
    lang: str = "en",
    *,
    loss: str | None = None,
    weights: Sequence[float] | None = None,
    biases: Sequence[float] | None = None,
    input: Sequence[float] | None = None,
    target: Sequence[float] | None = None,
    rate: float | None = None,
    learn_bias: bool = False,
    signed: bool = False,
) -> Figure:
    """Return an exercise of `kind` "backprop" or "perceptron", or with `answers`, its key."""
    options = loss, weights, biases, input, target, rate, learn_bias, signed
    exercise = Exercise(seed, kind, layers, activation, output, *options)
    with use_locale(lang):
        return Figure(create_sheet(exercise, answers, width).text)


def create_sheet(
    exercise: Exercise, is_answer_key: bool = False, width: int = 80, student_id: str = ""
) -> Sheet:
    """Return the sheet of `exercise`, or its answer key."""
    seed, kind = exercise.seed, validate_choice("kind", exercise.kind, ("backprop", "perceptron"))
    sizes = list(exercise.layers or ([2, 2, 1] if kind == "backprop" else [2, 1]))
    if validate_sizes(sizes) > MAX_PARAMETERS:
        raise ValueError(gettext("a sheet has at most {n} weights and biases", n=MAX_PARAMETERS))
    rng = Random(f"{kind} {seed}")
    if kind == "backprop":
        title = gettext("Worksheet {seed}: one step of backpropagation", seed=seed)
        body = _create_backprop_sheet(exercise, sizes, rng, is_answer_key, width)
    else:
        title = gettext("Worksheet {seed}: the perceptron", seed=seed)
        body = _create_perceptron_sheet(exercise, sizes, rng, is_answer_key, width)
    name_field = gettext("KEY") if is_answer_key else f"{gettext('Name:')} {BLANK_TEXT * 2}"
    heading = wrap_text(f"{title}     {name_field}", width)
    heading += f"\nID: {escape_text(student_id)}" if student_id else ""
    parts = [heading, _format_options(exercise._replace(layers=sizes), width), body.text]
    return body._replace(text="\n\n".join(filter(None, parts)))


def _format_options(exercise: Exercise, width: int) -> str:
    """Return the line from which the grader restores a teacher's options, if it needs one."""
    options = {k: x for k, x in exercise._asdict().items() if x is not None and x is not False}
    has_formula = any(parse_activation(x) != x for x in (exercise.activation, exercise.output))
    if not has_formula and options.keys() <= {"seed", "kind", "layers", "activation", "output"}:
        return ""
    words = [gettext("Leave this as it is:")]
    for name, value in options.items():
        if name not in ("seed", "kind"):
            items = value if isinstance(value, list | tuple) else [value]
            text = ",".join(str(item).removesuffix(".0").replace(" ", "") for item in items)
            words.append(f"{OPTION_PREFIX}{name.replace('_', '-')}={text}")
    return wrap_text(" ".join(words), width)


def _create_backprop_sheet(
    exercise: Exercise, sizes: list[int], rng: Random, is_answer_key: bool, width: int
) -> Sheet:
    activation, output = map(parse_activation, (exercise.activation, exercise.output))
    net = Net(sizes, activation or ("tanh" if exercise.signed else "sigmoid"), output)
    learn_bias = exercise.learn_bias or exercise.weights is None
    parameters, rate = get_trainable_parameters(net, learn_bias), rng.choice(LEARNING_RATES)
    if exercise.rate is not None or exercise.weights is not None:
        rate = 0.25 if exercise.rate is None else exercise.rate
    row, targets, derivation = _sample_example(exercise, net, parameters, rng)
    optimizer = Optimizer(parameters.values(), rate=rate)
    update = derive_update(parameters, [derivation.gradients], optimizer)

    values = {name: parameter.data for name, parameter in net.named_parameters().items()}
    values |= {f"x{i}": x for i, x in enumerate(row, 1)}
    values |= {f"t{i}" if targets[1:] else "t": t for i, t in enumerate(targets, 1)}
    given_values = {name: _round_as_printed(x) for name, x in values.items()} | {"rate": rate}
    pass_lines = [*derivation.forward, *derivation.backward]
    blanks = [create_propagation_blank(line, given_values) for line in pass_lines]
    blanks += [*map(create_update_blank, lines) for lines in update.values()]

    instructions = gettext(
        "Take one step of gradient descent at rate {rate:g}, for the weights and the biases."
        if learn_bias
        else "Take one step of gradient descent at rate {rate:g}, for the weights alone.",
        rate=rate,
    )
    rounding = gettext("Round each result to four decimals, and go on with the rounded number.")
    sections = {
        title: [
            x if is_answer_key else _format_question(x, lines is derivation.forward) for x in lines
        ]
        for title, lines in (get_forward_backward_sections(derivation) | update).items()
    }
    parts = [
        wrap_text(f"{instructions} {rounding}", width),
        render_diagram_text(_hide_outputs(create_diagram(net, row, targets)), width),
        _format_definitions(net, exercise.loss, width),
        format_sections(sections, width),
    ]
    return Sheet("\n\n".join(filter(None, parts)), blanks, given_values)


def _sample_example(
    exercise: Exercise, net: Net, parameters: Mapping[str, Value], rng: Random
) -> tuple[list[float], list[float], Derivation]:
    """Initialize `net`, and return a row, its targets and their forward and backward equations.

    Random weights are resampled, up to 200 times, until no weighted sum is 0 and over two thirds of
    the gradients have a magnitude of at least 0.001.
    """
    loss, has_weights = parse_loss(exercise.loss), exercise.weights is not None
    input_count, *_, output_count = net.sizes
    for _ in range(1 if has_weights else 200):
        for parameter in net.parameters():
            parameter.data = 0.0 if has_weights else rng.choice(TENTHS)
        row = [rng.choice([-1, -0.5, 0.5, 1, 2]) for _ in range(input_count)]
        target_class = rng.randrange(max(2, output_count))
        targets = [float(i == target_class) for i in range(output_count)]
        if has_weights:
            row, targets = create_default_example(input_count, output_count)
        if exercise.signed:
            row, targets = ([x or -1.0 for x in values] for values in (row, targets))
        row, targets = list(exercise.input or row), list(exercise.target or targets)
        set_numbered_parameters(net, exercise.weights, exercise.biases)
        derivation = derive_example(net, row, targets, parameters, loss, _round_as_printed)
        has_zero_sum = any(line.result == 0 and line.name[0] == "z" for line in derivation.forward)
        small_count = sum(abs(line.result) < 0.001 for line in derivation.backward)
        if not has_zero_sum and 3 * small_count < len(derivation.backward):
            break
    validate_loss_targets([targets], 1, output_count, loss, net.output)
    # Float error can hide a sum of 0, as in 0.1 + 0.2 - 0.3, and change the derivative of relu.
    if any(0 < abs(line.result) < 1e-12 for line in derivation.forward):
        derivation = derive_example(
            net, row, targets, parameters, loss, lambda x: _round_as_printed(round(x, 12))
        )
    return row, targets, derivation


def _round_as_printed(x: float) -> float:
    return float(format_fixed(x))


def _format_question(line: Equation, shows_formula: bool) -> str:
    return f"{line.name} = {line.symbolic_text if shows_formula else BLANK_TEXT * 4} = {BLANK_TEXT}"


def _format_definitions(net: Net, loss: str | None, width: int) -> str:
    definitions = {
        "leaky-relu": gettext("leaky_relu(z) is z for z > 0, else 0.01*z; step(z) is 1, else 0"),
        "relu": gettext("relu(z) = max(z, 0); step(z) is 1 for z > 0, else 0"),
        "sigmoid": "sigmoid(z) = 1/(1 + exp(-z))",
        "softplus": "softplus(z) = log(1 + exp(z))",
        "softmax": gettext("logsumexp(a, b) = log(exp(a) + exp(b)), with the natural log"),
    }
    used = [layer.activation for layer in net.layers]
    if loss == "cross-entropy" and net.output == "sigmoid":
        used.append("softplus")
    return format_fields([(name, x) for name, x in definitions.items() if name in used], width)


def _hide_outputs(diagram: Diagram) -> Diagram:
    inputs, *layers = diagram.layers
    layers = [x._replace(nodes=[node._replace(value="______") for node in x.nodes]) for x in layers]
    return Diagram([inputs, *layers])


def _create_perceptron_sheet(
    exercise: Exercise, sizes: list[int], rng: Random, is_answer_key: bool, width: int
) -> Sheet:
    unsupported = exercise.activation, exercise.output, exercise.loss, exercise.input
    if sizes[1:] != [1] or sizes[0] > 4 or any(unsupported) or exercise.target or exercise.signed:
        template = (
            "a perceptron sheet has 1 to 4 inputs and one output (layers 1,1 to 4,1), and accepts "
            "only weights, a bias and a learning rate"
        )
        raise ValueError(gettext(template))
    net, rate = Net(sizes), rng.choice(LEARNING_RATES)
    rate = rate if exercise.rate is None else exercise.rate
    for _ in range(1000):  # Sample until epoch 1 has several mistakes, and epoch 2 has none.
        rows = [[rng.randint(-3, 3) for _ in range(sizes[0])] for _ in range(4)]
        targets = [rng.randint(0, 1) for _ in rows]
        for parameter in net.parameters():
            parameter.data = rng.choice(TENTHS)
        set_numbered_parameters(net, exercise.weights, exercise.biases)
        perceptron = Perceptron.from_weights(net.weights[0][0], net.biases[0][0])
        log = PerceptronLog(perceptron, rows, targets, rate)
        history = perceptron.fit(rows, targets, rate=rate, epochs=2, callback=log.record_step)
        mistakes = history.mistakes
        is_nondegenerate = len({*map(tuple, rows)}) == 4 and 0 < sum(targets) < 4
        if is_nondegenerate and mistakes[0] > 1 and mistakes[1:] == [0]:
            break
    instructions = (
        "Fill in the table. Each line ends with the weights and the bias after its update."
    )
    answer = (
        "Yes: it still made a mistake." if mistakes[-1] else "No: the last epoch made no mistake."
    )
    answer = gettext(answer) if is_answer_key else BLANK_TEXT
    question = f"{gettext('Is another epoch needed?')} {answer}"
    parts = [
        wrap_text(gettext(instructions), width),
        render_diagram_text(create_diagram(log.initial), width),
        format_fields(describe_rule(perceptron, 0, rate, learn_bias=True), width),
        log.format_steps(width, blank=not is_answer_key),
        wrap_text(question, width),
    ]
    return Sheet("\n\n".join(parts), *create_perceptron_blanks(log))
