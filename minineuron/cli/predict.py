"""Apply a saved net to new rows. Prints them as CSV, with the prediction in the last column.

examples:
  python -m minineuron train flowers --save flowers.json
  python -m minineuron predict flowers.json flowers --out predictions.csv
  python -m minineuron predict flowers.json 6.1,1.8,50,sand --probabilities
"""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

from ..data.cells import normalize_name
from ..data.columns import describe_missing_values
from ..data.table import Table
from ..i18n.messages import Message, gettext
from ..net import Net
from ..serialization.csv_output import format_csv
from ..serialization.json_format import load
from ..tabular.model import Model
from .options import READER_FLAGS, Parser
from .output import check_output_file, write_output
from .sources import read_ascii_images, read_prediction_table


def add_options(parser: Parser) -> None:
    """Add the arguments of `predict`."""
    parser.add_positional_arg("file", "FILE", "a saved net")
    sources = "a file of rows or of ASCII images, a built-in dataset, or a row: 1,2 or a=1,b=2"
    parser.add_positional_arg("data", "DATA", sources, nargs="+")
    parser.add_switch("--probabilities", "add a column for each class's probability")
    parser.add_shared_options(*READER_FLAGS, "--out", "--force")


def run_command(args: Namespace) -> None:
    """Validate every row, and then stream the predictions."""
    if args.out is not None:
        check_output_file(args.out, [args.file, *args.data], args.force)
    saved = load(args.file)
    model = saved if isinstance(saved, Model) else Model.from_net(saved)
    has_probabilities = bool(model.schema.target.labels and not model.perceptron)
    # A Net without a schema has no labels, and its outputs are printed in any case.
    if args.probabilities and not has_probabilities and not isinstance(saved, Net):
        raise ValueError(Message("this net's outputs are not probabilities"))

    if images := read_ascii_images(args, model.schema):
        table = model.create_table(images)
        # The documented column "figure" has the number of each image.
        printed_table = Table(["figure"], [[i + 1] for i in range(len(images))])
    else:
        table = read_prediction_table(args, model.schema)
        has_names = model is saved or saved.column_names
        table = table if has_names else _match_unnamed_inputs(table, model)
        table = printed_table = model.create_table(table)
    values = model.schema.read_values(table)
    for note in [*table.notes, *describe_missing_values(model.schema.inputs, values)]:
        print(gettext("note: {note}", note=note), file=sys.stderr)
    batches = model.stream_outputs(table, values)
    lines = _format_batches(model, printed_table, batches, args.probabilities and has_probabilities)
    write_output(lines, args.out, args.force)


def _match_unnamed_inputs(table: Table, model: Model) -> Table:
    """Match columns by position for a net without names, unless they are called x1, x2, ..."""
    if table.has_header and "x1" in map(normalize_name, table.names):
        return table
    width, count = len(table.names), len(model.schema.inputs)
    if width != count:
        template = (
            "the rows have {width} cells but the net has {count} inputs: give only those columns, "
            "or call them x1, x2, ... in a header"
        )
        raise ValueError(Message(template, width=width, count=count))
    if table.has_header:
        table.notes.append(Message("this net has no column names, so their order must match"))
    table.has_header = False
    return table


def _format_batches(
    model: Model, table: Table, batches: Iterable[list[list[float]]], with_probabilities: bool
) -> Iterator[str]:
    """Yield CSV for each batch of outputs: the cells of `table`, and then the predictions."""
    names = [f"p({name})" for name in model.output_names if with_probabilities]
    target_count = len(model.schema.multi_target_names)
    names += [f"prediction {i + 1}" for i in range(target_count)] or ["prediction"]
    header, rows = format_csv([[*table.names, *names]]), zip(*table.columns)
    for batch in batches:
        if not model.schema.multi_target_names:
            pairs = zip(batch, model.decode_outputs(batch))
            batch = [[*outputs, y] if with_probabilities else [y] for outputs, y in pairs]
        yield header + format_csv((*cells, *outputs) for outputs, cells in zip(batch, rows))
        header = ""
