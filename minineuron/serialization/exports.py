"""Export a net as a standalone Python module, as PyTorch code, or as an SVG figure.

A Model is a Net with a Schema, which describes the preprocessing: the input columns, the target,
and features that formulas derive from the inputs. A column with `labels` is categorical.
"""

import math
import re
import textwrap
from collections.abc import Sequence

from ..activations import ActivationSpec, get_activation_function, softmax
from ..compiler.codegen import CodeGenerator, format_block, format_python_list
from ..compiler.tape import Tape
from ..data.cells import CATEGORICAL_NA_STRINGS
from ..data.columns import Column
from ..data.schema import Schema, parse_feature
from ..net import Net
from ..perceptron import Perceptron
from ..render.diagram import create_diagram
from ..render.svg_net import render_diagram_svg
from ..tabular.model import Model
from ..validation import validate_choice
from ..value import Value, as_value
from .verification import get_verified_activations  # It rejects a custom forward pass.

_TEXT_WRAPPER = textwrap.TextWrapper(88, subsequent_indent=" " * 6, break_on_hyphens=False)
_TORCH_MODULES = {
    "sigmoid": "Sigmoid()",
    "tanh": "Tanh()",
    "relu": "ReLU()",
    "leaky-relu": "LeakyReLU(0.01)",
    "linear": "Identity()",
    "softmax": "Softmax(dim=-1)",
}

_PYTHON_TEMPLATE = '''def outputs(row):
    """Return the outputs of the last layer."""
    xs = encode(row)
    for activate, weights, biases in zip(ACTIVATIONS, WEIGHTS, BIASES):
        xs = activate([compute_weighted_sum(ws, xs, b) for ws, b in zip(weights, biases)])
    return xs


def compute_weighted_sum(weights, xs, bias):
    total = 0.0
    for w, x in zip(weights, xs):
        total += w * x
    return total + bias'''

_TORCH_TEMPLATE = '''model = nn.Sequential(
{layers}
).double()

# To continue training with CrossEntropyLoss or BCEWithLogitsLoss, use logits(x), not
# model(x): they apply the last activation themselves. The two share their weights.
logits = model[:-1]

with torch.no_grad():
    for layer, weights, biases in zip(model[::2], WEIGHTS, BIASES):
        layer.weight.copy_(torch.tensor(weights, dtype=torch.float64))
        layer.bias.copy_(torch.tensor(biases, dtype=torch.float64))


def outputs(row):
    """Return the outputs of the last layer."""
    return model(torch.tensor(encode(row), dtype=torch.float64)).tolist()'''

_ENCODE_TEMPLATE = '''def encode(row):
    """Return the net's inputs for a list of cells in the order of INPUTS, or for a dict."""
    fields = getattr(row, "_fields", ())  # A named tuple may have another order.
    if any(field in INPUTS and [field] != INPUTS[i : i + 1] for i, field in enumerate(fields)):
        row = row._asdict()
    if hasattr(row, "keys"):
        row = [row[name] for name in INPUTS]
    if len(row) != len(INPUTS):
        raise ValueError(f"expected {{len(INPUTS)}} inputs, but got {{len(row)}}")
{body}


def parse_number(cell, allows_text=True):
    """Return the number in a cell such as -1500.5, or nan for a missing value such as #N/A."""
    if cell is None or str(cell).strip().lower() in NA_STRINGS:
        return math.nan
    if isinstance(cell, str) and not allows_text:  # 1.500 may mean 1500, and 0.95 may mean 95%.
        raise ValueError(f"expected an int or a float, not the text {{cell!r}}")
    with contextlib.suppress(ValueError):
        if math.isfinite(float(cell)) and "_" not in str(cell):
            return float(cell)
    raise ValueError(f"expected a finite float literal such as -1500.5, not {{cell!r}}")


def standardize(x, mean, scale, fill):
    return ((fill if math.isnan(x) else x) - mean) / scale'''

_ONE_HOT_TEMPLATE = '''def encode_one_hot(cell, labels, mean, scale):
    matches = [label == str(cell).strip() for label in labels]
    if not any(matches):
        matches = [normalize_label(label) == normalize_label(cell) for label in labels]
    if sum(matches) != 1 and normalize_label(cell):
        raise ValueError(f"{cell!r} is not one of {labels}")
    return [(match - mean) / scale for match in matches]


def normalize_label(cell):
    """Return a key that is equal for Yes and yes, for 1.0 and 1, and for N/A and ""."""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())
    if cell is None or text in NA_STRINGS:
        return ""
    try:
        return repr(float(text) + 0.0)
    except ValueError:
        return text.rstrip(".") or text'''


def export(model: Net | Model | Perceptron, to: str = "python") -> str:
    """Return `model` as the text of a file. `to` is "python", "torch" or "svg".

    Names and labels appear in code only as string literals.
    """
    if validate_choice("format", to, ("python", "torch", "svg")) == "svg":
        return render_diagram_svg(create_diagram(model)) + "\n"
    model = Model.from_net(model) if isinstance(model, Net) else model
    if not isinstance(model, Model) or model.perceptron:
        type_name = type(getattr(model, "perceptron", model)).__name__
        raise TypeError(f"only a Net or its Model can be exported as code, not a {type_name}")
    net, schema, imports = model.net, model.schema, ["import contextlib", "import math"]
    functions = [_generate_predict(schema), _generate_encode(schema)]
    if any(column.labels for column in schema.inputs):
        functions.append(_ONE_HOT_TEMPLATE)
        imports.append("import unicodedata")
    functions += _generate_python_layers(net) if to == "python" else [_generate_torch_layers(net)]
    body = "\n\n\n".join(functions)
    if math_names := sorted(set(re.findall(r"(?<![\w.])(\w+)\(", body)) & set(vars(math))):
        imports.append(f"from math import {', '.join(math_names)}")
    if to == "torch":
        imports += ["", "import torch", "from torch import nn"]
    constants = [
        _format_constant("INPUTS", [column.name for column in schema.inputs]),
        _format_constant("LABELS", schema.target.label_values),
        _TEXT_WRAPPER.fill(f"NA_STRINGS = {sorted(CATEGORICAL_NA_STRINGS)!a}"),
        _format_constant("WEIGHTS", net.weights) + "  # [layer][neuron][input]",
        _format_constant("BIASES", net.biases),
    ]
    docstring = f'"""A {"-".join(map(str, net.sizes))} net from minineuron. Call predict(row)."""'
    return "\n".join([docstring, "", *imports, "", *constants, "", "", body, ""])


def _format_constant(name: str, items: Sequence[object]) -> str:
    # A list has only numbers, so its line can break at any space.
    lines = [(_TEXT_WRAPPER.fill if isinstance(x, list) else str)(f"    {x!a},") for x in items]
    return "\n".join([f"{name} = [", *lines, "]"])


def _generate_predict(schema: Schema) -> str:
    target = schema.target
    result = "ys" if schema.multi_target_names else f"ys[0] * {target.scale!r} + {target.mean!r}"
    if target.labels:
        result = "LABELS[ys[0] >= 0.5]" if len(target.labels) == 2 else "LABELS[ys.index(max(ys))]"
    return f"def predict(row):\n    ys = outputs(row)\n    return {result}"


def _generate_encode(schema: Schema) -> str:
    def format_scaling(variable: str, column: Column) -> str:
        fill = column.mean if column.imputed_value is None else column.imputed_value
        return f"standardize({variable}, {column.mean!r}, {column.scale!r}, {fill!r})"

    lines, inputs = [], []
    for i, column in enumerate(schema.inputs):
        if column.labels:
            arguments = f"{list(column.labels)!a}, {column.mean!r}, {column.scale!r}"
            inputs.append(f"*encode_one_hot(row[{i}], {arguments})")
        else:
            is_ambiguous = column.notation.unit == "%" or column.notation.thousands == "."
            option = ", allows_text=False" if is_ambiguous else ""
            lines.append(f"x{i + 1} = parse_number(row[{i}]{option})")
            inputs.append(format_scaling(f"x{i + 1}", column))
    for number, feature in enumerate(schema.derived_features, 1):
        (expression, indices), tape = parse_feature(feature.name, schema.inputs), Tape()
        point = {name: tape.variable(f"x{i + 1}") for name, i in indices.items()}
        lines += _generate_assignments(tape, {f"f{number}": expression.evaluate(point)})
        inputs.append(format_scaling(f"f{number}", feature))
    lines += ["return [", *(f"    {item}," for item in inputs), "]"]
    return _ENCODE_TEMPLATE.format(body="\n".join(f"    {line}" for line in lines))


def _generate_torch_layers(net: Net) -> str:
    activations = get_verified_activations(net)
    names = [validate_choice("PyTorch layer", f, _TORCH_MODULES) for f in activations]
    layers = zip(net.sizes, net.sizes[1:], names)
    lines = [f"    nn.Linear({m}, {n}), nn.{_TORCH_MODULES[name]}," for m, n, name in layers]
    return _TORCH_TEMPLATE.format(layers="\n".join(lines))


def _generate_python_layers(net: Net) -> list[str]:
    """Return the forward pass, with a function for each activation, generated by tracing."""
    activations, functions, names = get_verified_activations(net), {}, []
    for size, f in zip(net.sizes[1:], activations):
        name = f if isinstance(f, str) else f"formula{activations.index(f) + 1}"
        names.append("apply_" + re.sub(r"\W", "_", name))
        functions[f] = "\n".join(format_block(f"def {names[-1]}(zs):", _trace_activation(f, size)))
    return [_PYTHON_TEMPLATE, *functions.values(), f"ACTIVATIONS = {format_python_list(names)}"]


def _trace_activation(activation: ActivationSpec, size: int) -> list[str]:
    tape = Tape()  # It records the arithmetic on its symbolic variables.
    if activation == "softmax":  # Only softmax needs all the sums at once.
        outputs = softmax([tape.variable(f"zs[{i}]") for i in range(size)])
        ys = {f"y{i}": y for i, y in enumerate(outputs, 1)}
        return [*_generate_assignments(tape, ys), f"return {format_python_list(ys)}"]
    y = as_value(get_activation_function(activation)(Value(tape.variable("z"))))
    loop = format_block("for z in zs:", [*_generate_assignments(tape, {"y": y}), "ys.append(y)"])
    return ["ys = []", *loop, "return ys"]


def _generate_assignments(tape: Tape, results: dict[str, Value]) -> list[str]:
    """Return lines of code that compute each of `results` and assign it to its name."""
    # These are functions that could not be inlined, and that the exported module cannot import.
    if tape.generated_globals:
        name = next(iter(tape.generated_globals)).removeprefix("f_")
        raise ValueError(f"cannot export {name}: it may use only arithmetic, math and one `if`")
    return CodeGenerator(tape).generate_assignments({name: y.data for name, y in results.items()})
