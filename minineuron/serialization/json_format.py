"""Save and load models as JSON that a person can read and write. docs/files.md has the format.

A Model is a Net or a Perceptron with a Schema, which describes the preprocessing of its columns.
"""

import json
import os
from math import inf
from typing import Any

from ..data.cells import normalize_name
from ..data.columns import Column
from ..data.images import ImageFormat
from ..data.numbers import Notation
from ..data.schema import Schema, parse_feature
from ..data.targets import Target
from ..data.text_files import FilePath, read_text
from ..i18n.formatting import escape_text
from ..net import Net
from ..perceptron import Perceptron
from ..symbolic.formula_functions import FormulaFunction
from ..tabular.model import Model
from ..validation import validate_choice, validate_integer, validate_numbers, validate_positive
from .atomic_write import write_atomically
from .verification import get_verified_activations

type Record = dict[str, Any]

VERSION = 3  # Each version only adds optional keys, so one reader opens them all.
VERSION_2_KEYS = {"layout", "image", "formula", "fill", "boolean", *Notation._fields}
MAX_FILE_BYTES = 30_000_000


def save(model: Net | Model | Perceptron, path: FilePath, force: bool = False) -> None:
    """Write `model` to `path`. A saved net is replaced, but any other file only with `force`."""
    write_atomically(path, serialize_model(model), force or _is_model_file(path))


def load(path: FilePath) -> Any:
    """Return the Net, Model or Perceptron that was saved at `path`. No code is executed."""
    text = read_text(path, MAX_FILE_BYTES, error_hint="it is not a saved net")
    try:
        # An integer beyond the range of a float becomes infinity, which validation rejects.
        return _parse_file(json.loads(text, parse_int=lambda x: int(x) if len(x) < 300 else inf))
    except json.JSONDecodeError as error:
        reason = f"it is not JSON, or is damaged ({error})"
    except RecursionError:
        reason = "it is nested too deeply"
    except (TypeError, ValueError) as error:
        reason = str(error)
    raise ValueError(f"cannot load {escape_text(os.fspath(path))}: {reason}")


def serialize_model(model: Net | Model | Perceptron) -> str:
    """Return the text of the file, in the lowest format version that can hold `model`."""
    record = _create_record(model)
    if not isinstance(model, Model) and model.column_names:
        record["columns"] = model.column_names
    record = {"format": "minineuron", "version": _find_lowest_version(record), **record}
    try:
        _parse_file(record)  # A file that could not be loaded is never written.
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot save this net: {error}") from None
    return _format_json(record) + "\n"


def _find_lowest_version(record: Record) -> int:
    has_scaled_one_hot = any({"labels", "scale"} <= x.keys() for x in record.get("inputs", ()))
    is_perceptron_with_schema = {"perceptron", "inputs"} <= record.keys()
    if has_scaled_one_hot or is_perceptron_with_schema or record.keys() & {"outputs", "columns"}:
        return 3
    parts = [record, record.get("target", {}), *record.get("inputs", ()), *record.get("layers", ())]
    return 2 if any(part.keys() & VERSION_2_KEYS for part in parts) else 1


def _is_model_file(path: FilePath) -> bool:
    try:
        return os.path.isfile(path) and bool(load(path))
    except OSError, ValueError:
        return False


def _create_record(model: Net | Model | Perceptron) -> Record:
    match model:
        case Perceptron():  # If "strict", a weighted sum of 0 gives the negative label.
            fields = {"weights": model.weights, "bias": model.bias, "strict": model.strict}
            return {"perceptron": fields | {"low": model.negative_label}}
        case Model(schema=schema):
            optional: Record = {"layout": schema.table_columns, "image": schema.image}
            optional["outputs"] = schema.multi_target_names
            return {
                **{key: list(items) for key, items in optional.items() if items},
                "inputs": list(map(_create_column_record, schema.inputs)),
                "features": list(map(_create_column_record, schema.derived_features)),
                "target": _create_column_record(schema.target),
                **_create_record(model.perceptron or model.net),
            }
        case Net():
            layers = []
            activations = get_verified_activations(model)
            for f, weights, biases in zip(activations, model.weights, model.biases):
                layer: Record = {"activation": f}
                if isinstance(f, FormulaFunction):
                    layer = {"activation": "formula", "formula": f.text}
                layers.append(layer | {"weights": weights, "biases": biases})
            return {"layers": layers}
    raise TypeError(f"model must be a Net, a Model or a Perceptron, not {type(model).__name__}")


def _create_column_record(column: Column) -> Record:
    record: Record = {"name": column.name}
    if not column.labels or (column.mean, column.scale) != (0, 1):
        record |= {"mean": column.mean, "scale": column.scale}
    if column.imputed_value is not None:
        record["fill"] = column.imputed_value
    # "boolean": the labels are False and True. The notation is the numbers' unit and separators.
    optional = {"labels": [*column.labels], "boolean": column.boolean, **column.notation._asdict()}
    return record | {key: value for key, value in optional.items() if value}


def _format_json(value: Any, indent: str = "") -> str:
    """Return JSON with one line for each neuron and each column."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items) or "name" in value:  # or a column
        text = json.dumps(value, ensure_ascii=False)
        return text if text.isprintable() else json.dumps(value)
    keys = [f'"{key}": ' for key in value] if isinstance(value, dict) else [""] * len(value)
    lines = [f"{indent}  {key}{_format_json(x, indent + '  ')}" for key, x in zip(keys, items)]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def _validate_record(record: object, description: str, fields: Record) -> Record:
    """Return `record` with defaults. `fields` maps each key to a default, or to a required type."""
    if not isinstance(record, dict):
        raise ValueError(f"{description} must be written in {{ }}")
    for key in record:  # A misspelled key must not be replaced by its default.
        validate_choice(f"key in {description}:", key, fields)
    for key, field in fields.items():
        if key not in record and isinstance(field, type):
            raise ValueError(f'{description} has no "{key}"')
        expected = field if isinstance(field, type) else type(field)
        if type(record.get(key, field)) not in ((int, float) if expected is float else (expected,)):
            raise ValueError(f'"{key}" in {description} must be of type {expected.__name__}')
    return fields | record


def _parse_file(record: object) -> Net | Model | Perceptron:
    if not isinstance(record, dict) or record.get("format") != "minineuron":
        raise ValueError('it is not a saved net: it has no "format": "minineuron"')
    if (version := validate_integer('"version"', record.get("version"))) > VERSION:
        reason = f"its format version is {version}, above {VERSION}"
        raise ValueError(f"{reason}: get a newer minineuron")
    fields: Record = {"perceptron": dict} if "perceptron" in record else {"layers": list}
    fields |= {key: [] for key in ("inputs", "features", "layout", "image", "outputs", "columns")}
    fields |= {"format": str, "version": int, "target": {}}
    root = _validate_record(record, "the file", fields)
    net = _parse_net(root["layers"]) if "layers" in root else _parse_perceptron(root["perceptron"])
    if not (root["inputs"] or root["features"] or root["target"]):
        net.column_names = _parse_column_names(root["columns"], net)
        return net
    model = Model(net, _parse_schema(root))
    sizes, expected = model.net.sizes, (len(model.schema.input_names), len(model.output_names))
    if expected != (sizes[0], sizes[-1]) or not root["inputs"]:
        template = "the columns need {} inputs and {} outputs, not {}"
        raise ValueError(template.format(*expected, sizes))
    return model


def _parse_column_names(names: list[object], net: Net | Perceptron) -> list[object] | None:
    count = net.sizes[0] if isinstance(net, Net) else len(net.weights)
    if names and (len(names) != count or not all(isinstance(x, str | int | float) for x in names)):
        raise ValueError(f'"columns" must be {count} strings or numbers')
    return names or None


def _parse_schema(root: Record) -> Schema:
    schema = Schema(
        inputs=tuple(_parse_column(column, "an input") for column in root["inputs"]),
        target=Target(*_parse_column(root["target"], "the target")),
        derived_features=tuple(_parse_column(column, "a feature") for column in root["features"]),
        table_columns=_validate_strings(root["layout"], '"layout"'),
        multi_target_names=_validate_strings(root["outputs"], '"outputs"'),
    )
    if len({normalize_name(column.name) for column in schema.inputs}) < len(schema.inputs):
        raise ValueError("two inputs have the same name")
    for feature in schema.derived_features:  # Its name is a formula of the inputs.
        parse_feature(feature.name, schema.inputs)
    if len(schema.target.labels) == 1 or any(feature.labels for feature in schema.derived_features):
        raise ValueError("a target needs two labels or more, and a feature can have none")
    if not root["image"]:
        return schema
    image, pixel_count = validate_numbers(root["image"], '"image"'), len(schema.input_names)
    width, height, max_value = image if len(image) == 3 else (0, 0, 0)
    if width * height != pixel_count or width % 1 or height % 1 or width < 1:
        raise ValueError(f'"image" must be [width, height, maximum] for {pixel_count} pixels')
    return schema._replace(image=ImageFormat(int(width), int(height), max_value))


def _parse_net(records: list[object]) -> Net:
    fields = {"activation": str, "weights": list, "biases": list, "formula": ""}
    layers = [_validate_record(x, f"layer {i}", fields) for i, x in enumerate(records, 1)]
    activations = [
        FormulaFunction(x["formula"], "z") if x["activation"] == "formula" else x["activation"]
        for x in layers
    ]
    weights, biases = [x["weights"] for x in layers], [x["biases"] for x in layers]
    rows = [row for matrix in [*weights, biases] for row in matrix if type(row) is list]
    if any(type(x) is bool for row in rows for x in row):
        raise ValueError("weights and biases must be numbers, not true or false")
    return Net.from_weights(weights, biases, activations[:-1], activations[-1] if layers else None)


def _parse_perceptron(record: object) -> Perceptron:
    fields = {"weights": list, "bias": float, "strict": False, "low": 0}
    values = _validate_record(record, "the perceptron", fields)
    perceptron = Perceptron.from_weights(values["weights"], values["bias"], values["strict"])
    perceptron.negative_label = validate_integer('"low"', values["low"], -1, 0)
    return perceptron


def _parse_column(record: Any, description: str) -> Column:
    fields = {"name": str, "mean": 0.0, "scale": 1.0, "labels": [], "fill": 0.0, "boolean": False}
    values = _validate_record(record, description, fields | Notation()._asdict())
    labels = _validate_strings(values["labels"], f"the labels of {description}")
    if len(set(labels)) < len(labels):
        raise ValueError(f"the labels of {description} must all differ")
    mean, fill = validate_numbers([values["mean"], values["fill"]], "mean and fill")
    scale = validate_positive("scale", values["scale"])
    notation = Notation(*(values[key] for key in Notation._fields))
    column = Column(values["name"], mean, scale, labels, None, notation, values["boolean"])
    return column._replace(imputed_value=fill) if "fill" in record else column


def _validate_strings(items: list[Any], description: str) -> tuple[str, ...]:
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"{description} must be strings")
    return tuple(items)
