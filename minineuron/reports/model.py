"""The report of the command `show` on a Model: its net, and its `schema`, the column encodings.

A derived feature is an input computed by a formula. `labels` are a column's categories.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..data.columns import Column
from ..i18n.formatting import escape_text, format_list
from ..i18n.messages import gettext
from ..render.drawing import draw
from ..render.maps import neuron_maps
from ..render.pixels import render_weight_images
from ..render.screen import Screen
from ..render.text import format_fields, wrap_text
from ..tabular.model import Model


def format_model(model: Model, row: Sequence[Any] | None, screen: Screen) -> str:
    """Return the report, with the forward pass of the cells in `row` if it is given."""
    schema, width, color = model.schema, screen.width, screen.color
    if schema.image and not row:  # The inputs are pixels.
        return render_weight_images(model.net, schema.image.width, width, color)
    parts: list[str] = [draw(model, row, width=width, colour=color)]
    # `neuron_maps` draws a heatmap of each hidden neuron's output over the two inputs.
    if len(model.numeric_input_names) == 2 and len(model.net.layers) > 1:
        centers = [x.mean if x.imputed_value is None else x.imputed_value for x in schema.inputs]
        # A uniform distribution extends 1.7 standard deviations to each side of its mean.
        # An unscaled input has a `scale` of 1, and its mean is its `imputed_value`.
        bounding_box = [
            [c + z * x.scale for c, x in zip(centers, schema.inputs)] for z in (-1.7, 1.7)
        ]
        with suppress(ValueError):  # A derived feature may be undefined in part of the map.
            maps = neuron_maps(model, bounding_box, width, color)
            ranges = zip(model.numeric_input_names, *bounding_box)
            extent = ", ".join(f"{low:.3g} <= {name} <= {high:.3g}" for name, low, high in ranges)
            parts.append(f"{maps}\n{wrap_text(escape_text(extent), width, ' ')}")
    targets = list(map(Column, schema.multi_target_names)) or [schema.target]
    roles = ("input", schema.inputs), ("feature", schema.derived_features), ("target", targets)
    fields = [(gettext(role), _format_encoding(x)) for role, columns in roles for x in columns]
    return "\n\n".join([*parts, f" {gettext('Encoding:')}\n{format_fields(fields, width)}"])


def _format_encoding(column: Column) -> str:
    name, mean = column.name, column.mean
    if column.labels:
        return f"{name}: {gettext(format_list([label or '?' for label in column.labels], 12))}"
    return f"({name} {'+' if mean < 0 else '-'} {abs(mean):.6g}) / {column.scale:.6g}"
