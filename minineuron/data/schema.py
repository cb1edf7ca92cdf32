"""The columns of a model: how it finds its inputs in a table, and computes its features."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import filterfalse
from typing import NamedTuple

from ..i18n.formatting import escape_text, format_list
from ..i18n.messages import Message
from .cells import MAX_MAGNITUDE, normalize_name, quote_text
from .columns import Column, Values
from .images import ImageFormat
from .labels import match_labels
from .numbers import is_number
from .table import Table
from .targets import Target
lazy from ..symbolic.parser import Expression, parse


class Schema(NamedTuple):
    """A model's preprocessing: how cells become inputs, and outputs become predictions."""

    inputs: tuple[Column, ...]
    target: Target
    derived_features: tuple[Column, ...] = ()  # Each is named by the formula that computes it.
    table_columns: tuple[str, ...] = ()  # the names of all the columns of the training table
    image: ImageFormat | None = None
    multi_target_names: tuple[str, ...] = ()  # only for a net with several numeric targets

    @property
    def columns(self) -> tuple[Column, ...]:
        """The inputs, and then the derived features."""
        return self.inputs + self.derived_features

    @property
    def input_names(self) -> list[str]:
        """The name of each input of the net. A categorical column has one for each label."""
        return [
            *([f"{column.name}={label or '?'}" for label in column.labels] or [column.name])
            for column in self.columns
        ]

    def assign_names(self, table: Table) -> Table:
        """Return `table` with a header.

        Without one, its column count must equal that of the inputs, or of exactly one of these: all
        training columns, the inputs and targets, or all training columns but the targets. Unless
        the inputs are called x1, x2, ..., each target must be a known text label, or missing.
        """
        table.validate_header()
        if table.has_header:
            return table
        names, width = [column.name for column in self.inputs], len(table.names)
        targets = self.multi_target_names or (self.target.name,)
        are_default_names = all(re.fullmatch(r"x\d+", name) for name in names)
        default_layout = table.names if are_default_names else [*names, *targets]
        all_names = self.table_columns or default_layout
        used = [name for name in all_names if name in {*names, *targets}]
        candidates = [all_names, used, [name for name in all_names if name not in targets]]
        matches = {tuple(candidate) for candidate in candidates if len(candidate) == width}
        layout = names if len(names) == width else [*matches.pop()] if len(matches) == 1 else []
        cells = [*set(xs) for name, xs in zip(layout, table.columns) if name in targets]
        labels = ["", *filterfalse(is_number, self.target.labels)]  # A number could be an input.
        if not layout or (not are_default_names and -1 in match_labels(cells, labels)):
            template = (
                "the rows have {width} cells but the net has {count} inputs ({names}): give only "
                "those columns, or a header that names them"
            )
            name_list = format_list(list(map(escape_text, names)))
            raise ValueError(Message(template, width=width, count=len(names), names=name_list))
        table = copy(table)
        table.names, table.has_header = layout, True
        return table

    def read_values(self, table: Table, strict: bool = True) -> Values:
        """Return the values of `columns`, matched by name. `strict` rejects unseen labels."""
        indices = table.find_columns([column.name for column in self.inputs], by_position=False)
        values = [
            table.transform_column(i, column, strict) for i, column in zip(indices, self.inputs)
        ]
        return values + self.compute_features(values, table)

    def compute_features(self, values: Values, table: Table) -> Values:
        """Return the values of the features, from the unscaled `values` of the inputs."""
        return [
            self._compute_feature(feature.name, values, table) for feature in self.derived_features
        ]

    def _compute_feature(self, formula: str, values: Values, table: Table) -> Sequence[float]:
        (expression, indices), results = parse_feature(formula, self.inputs), array("d")
        for row in range(len(table)):
            try:
                results.append(
                    expression.evaluate({x: values[i][row] for x, i in indices.items()}).data
                )
                if abs(results[-1]) > MAX_MAGNITUDE:
                    raise ValueError("the result is too large")
            except (ArithmeticError, ValueError) as error:
                problem = f"cannot compute {quote_text(formula)}: {error}"
                raise ValueError(table.prefix_location(row, None, problem)) from None
        return results


def parse_feature(formula: str, inputs: Sequence[Column]) -> tuple[Expression, dict[str, int]]:
    """Return the expression, and the index in `inputs` of each of its variables."""
    indices = defaultdict(list)
    for index, column in enumerate(inputs):
        if not column.labels:  # `Petal length (cm)` is the variable petal_length_cm.
            indices["_".join(re.findall(r"\w+", normalize_name(column.name)))].append(index)
    expression = parse(formula, frozenset(indices))
    for name in expression.variables:
        if len(indices.get(normalize_name(name), ())) != 1:
            template = "{formula} uses {name}, which is not exactly one of the inputs {names}"
            fields = {"formula": quote_text(formula), "name": quote_text(name)}
            raise ValueError(Message(template, **fields, names=format_list(list(indices), 12)))
    return expression, {name: indices[normalize_name(name)][0] for name in expression.variables}
