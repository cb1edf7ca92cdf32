"""A net with its schema: it takes a table's cells, and predicts a label or a number."""

import os
from collections.abc import Iterable, Iterator, Sequence
from math import isfinite
from typing import Any, Self
from warnings import warn

from ..compiler.predictor import Predictor
from ..data.columns import Column, Values, describe_missing_values, encode_rows
from ..data.schema import Schema
from ..data.table import Table, convert_to_table
from ..data.targets import Target
from ..i18n.formatting import escape_text, format_list
from ..i18n.messages import Message
from ..net import Net
from ..ops import step
from ..perceptron import Perceptron

type Rows = Table | Iterable[Any]  # or a DataFrame. A row is a list, a dict or a Series.


class Model:
    """A Net or a Perceptron, with the names, scaling and labels of its columns."""

    def __init__(self, net: Net | Perceptron, schema: Schema):
        self.schema, self.perceptron = schema, net if isinstance(net, Perceptron) else None
        if isinstance(net, Perceptron):  # This Net is for figures. The Perceptron itself predicts.
            net = Net.from_weights([[net.weights]], [[net.bias]], step)
        self.net = net

    @classmethod
    def from_net(cls, net: Net | Perceptron) -> Self:
        """Return a Model that predicts the net's outputs. Unnamed inputs become x1, x2, ..."""
        if isinstance(net, Perceptron):
            sizes = [len(net.weights), 1]
            target = Target("y", labels=(str(net.negative_label), "1"))
        else:
            sizes, target = net.sizes, Target("y")
        names = net.column_names or [f"x{i + 1}" for i in range(sizes[0])]
        inputs = tuple(Column(str(name)) for name in names)
        outputs = tuple(f"y{i + 1}" for i in range(sizes[-1]) if sizes[-1] > 1)
        return cls(net, Schema(inputs, target, multi_target_names=outputs))

    def predict(self, rows: Rows) -> list[Any]:
        """Return a label or a number for each row; or a list, if there are several targets."""
        return self.decode_outputs(self.outputs(rows))

    def outputs(self, rows: Rows) -> list[list[float]]:
        """Return the net's outputs for each row, and warn about any missing values."""
        table = self.create_table(rows)
        values = self.schema.read_values(table)
        for note in describe_missing_values(self.schema.inputs, values):
            warn(note, skip_file_prefixes=(os.path.dirname(__file__),))
        return [*batch for batch in self.stream_outputs(table, values)]

    def stream_outputs(self, table: Table, values: Values) -> Iterator[list[list[float]]]:
        """Yield the outputs in batches of bounded size.

        `values` is `schema.read_values(table)`: each column's unscaled numbers or label indices.
        """
        predict, target = Predictor(self.net, self.net.parameters), self.schema.target
        size = 1 + 100_000 // (self.net.sizes[0] + self.net.sizes[-1])
        for start in range(0, len(table), size):
            rows = encode_rows(self.schema.columns, [xs[start : start + size] for xs in values])
            if self.perceptron:
                batch: list[list[float]] = [[y] for y in self.perceptron.predict(rows)]
            else:  # The net is compiled if that many calls would amortize the compile time.
                batch = predict(rows, expected_call_count=max(1, len(table) // size))
            for row, outputs in enumerate(batch, start):
                if not isfinite(sum(outputs) * target.scale + target.mean):
                    raise ValueError(
                        table.prefix_location(row, None, Message("the net's output overflows"))
                    )
            yield batch

    def decode_outputs(self, batch: list[list[float]]) -> list[Any]:
        """Return the prediction for each row's outputs."""
        if self.schema.multi_target_names:
            return batch
        values, labels = map(self.schema.target.decode, batch), self.schema.target.label_values
        return [labels[int(index)] for index in values] if labels else list(values)

    def create_table(self, rows: Rows) -> Table:
        """Return `rows` as a Table. Cells without names must be in the order of the inputs."""
        if isinstance(rows, Table) or hasattr(rows, "columns"):
            return self.schema.assign_names(convert_to_table(rows))
        return Table([column.name for column in self.schema.inputs], rows)

    @property
    def output_names(self) -> list[str]:
        """The name of each output of the net."""
        return list(self.schema.multi_target_names or self.schema.target.output_names)

    @property
    def numeric_input_names(self) -> list[str]:
        """The names of the input columns if all are numeric, and otherwise an empty list."""
        inputs = self.schema.inputs
        return [] if any(x.labels for x in inputs) else [x.name for x in inputs]

    def encode_inputs(self, rows: Rows) -> list[list[float]]:
        """Return `rows` as the net receives them."""
        return encode_rows(self.schema.columns, self.schema.read_values(self.create_table(rows)))

    def encode_targets(self, targets: Sequence[Any]) -> list[list[float]]:
        """Return the expected outputs of the net for `targets`, which are cells."""
        target = self.schema.target
        rows = [[*t] if isinstance(t, list) or getattr(t, "ndim", False) else [t] for t in targets]
        table = Table([target.name], rows)
        return target.encode_outputs(table.transform_column(0, target))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return False
        a, b = ((x.net, x.schema, x.perceptron and x.perceptron.strict) for x in (self, other))
        return a == b

    def __repr__(self) -> str:
        target, inputs = self.schema.target, format_list([x.name for x in self.schema.inputs])
        return escape_text(f"<Model of {target.name} from {inputs}: {self.perceptron or self.net}>")
