"""Open the table that a command names: a file, a built-in dataset, or a row typed as arguments."""

import os
import re
from argparse import Namespace
from collections.abc import Collection, Sequence

from ..data.cells import normalize_name, parse_float, quote_text
from ..data.columns import Column, Values, encode_rows
from ..data.datasets import DATASET_NAMES, GATES, dataset
from ..data.delimited import split_rows
from ..data.examples import find_summary_start, reject_summary_labels
from ..data.images import parse_ascii_images
from ..data.numbers import DecimalHints, is_number, parse_cell
from ..data.readers import ReadOptions, configure_table, read_table
from ..data.schema import Schema
from ..data.selection import is_identifier
from ..data.table import AmbiguousDataError, Table
from ..data.targets import Target
from ..data.text_files import read_text
from ..i18n.messages import Argument, Message

MAX_LESSON_ROWS = 10_000
MAX_IMAGE_FILE_SIZE = 1_000_000


def read_table_file(
    path: str, args: Namespace, expected_names: Collection[str] = (), max_cells: int | None = None
) -> Table:
    """Read the table at `path` with --encoding, --header, --decimal and --case from `args`."""
    # --case keeps or merges labels that differ only in letter case.
    flags = args.encoding, args.header, args.decimal, args.case
    return read_table(path, ReadOptions(*flags, expected_names, max_cells))


def read_lesson_table(
    args: Namespace, input_count: int, output_count: int
) -> tuple[list[list[float]], list[list[float]], Schema | None]:
    """Return the unscaled rows and targets of --data, and their schema if it is a file.

    A lesson is a worked example. With --signed, its binary columns hold -1 and 1, not 0 and 1.
    """
    if is_gate := args.data.lower() in GATES:
        table = dataset(args.data.lower(), inputs=input_count)
        if args.signed:  # Textbooks list a truth table of -1 and 1 in descending order.
            table = table.select_rows(range(len(table))[::-1])
    elif os.path.exists(args.data):
        table = read_table_file(args.data, args)
    else:
        raise ValueError(f"{args.data!r} is neither a file nor a truth table: {', '.join(GATES)}")
    if len(table) > MAX_LESSON_ROWS:
        raise ValueError(f"a lesson can have at most {MAX_LESSON_ROWS:,} rows: use train")
    if (first_target := len(table.names) - output_count) < 1:
        raise ValueError(f"the data needs an input column, and then {output_count} for the targets")
    columns, values = table.read_all_columns(range(first_target, len(table.names)))
    _require_only_examples(table, first_target, columns, values)
    for index, (column, xs) in enumerate(zip(columns, values)):
        column = Column(column.name) if index >= first_target else column
        column = column.fit(xs, standardize=False)
        is_signed = args.signed and (column.labels or set(xs) <= {0, 1})  # 0 becomes -1.
        columns[index] = column._replace(mean=0.5, scale=0.5) if is_signed else column
    rows = encode_rows(columns[:first_target], values[:first_target])
    targets = encode_rows(columns[first_target:], values[first_target:])
    outputs = tuple(table.names[first_target:]) if output_count > 1 else ()
    inputs, names = tuple(columns[:first_target]), tuple(table.names)
    schema = Schema(inputs, Target(names[-1]), table_columns=names, multi_target_names=outputs)
    return rows, targets, None if is_gate else schema


def _require_only_examples(
    table: Table, input_count: int, columns: Sequence[Column], values: Values
) -> None:
    """Raise an error for an identifier column or a summary row, which `train` would exclude."""
    template = "a lesson uses every cell, and this is {kind}: delete it, or use the train command"
    for index in range(input_count):
        if is_identifier(table, index):
            problem = Message(template, kind=Message("an identifier"))
            raise ValueError(table.prefix_location(None, index, problem))
    numbers = [xs for column, xs in zip(columns, values) if not column.labels]
    if (row := find_summary_start(numbers, len(table))) < len(table):
        problem = Message(template, kind=Message("a summary"))
        raise ValueError(table.prefix_location(row, None, problem))
    reject_summary_labels(table, numbers, {i for i, column in enumerate(columns) if column.labels})


def read_ascii_images(args: Namespace, schema: Schema) -> list[list[float]]:
    """Return the pixels of each image, if DATA is a file of ASCII images."""
    path, *others = args.data
    is_small_file = os.path.isfile(path) and os.path.getsize(path) < MAX_IMAGE_FILE_SIZE
    if others or not (schema.image and is_small_file):
        return []
    text = read_text(path, MAX_IMAGE_FILE_SIZE, args.encoding, "name its encoding with --encoding")
    if "#" in text and re.fullmatch(r"[#.\s]+", text):
        return parse_ascii_images(text, schema.image)
    if not re.search(r"\d", text):
        raise ValueError(Message("type an image with # and . and no other characters"))
    return []


def read_prediction_table(args: Namespace, schema: Schema) -> Table:
    """Return the table that the arguments DATA of `predict` name or contain."""
    names, first = [column.name for column in schema.inputs], args.data[0]
    labels = {*map(normalize_name, column.labels) for column in schema.inputs}
    if len(args.data) == 1 and normalize_name(first) not in labels:
        if first.lower() in DATASET_NAMES:
            return dataset(first.lower())
        has_extension = parse_float(first) is None and re.fullmatch(
            r"[^,;=]+\.[A-Za-z]{3,4}", first
        )
        if has_extension or os.path.exists(first):
            table = read_table_file(first, args, names)
            _reject_split_decimals(table, args, schema)
            return table
    table = _parse_row_arguments(args.data, names)
    configure_table(table, ReadOptions(decimal=args.decimal))
    if not (args.decimal or ";" in first or any("," in x.notation for x in schema.inputs)):
        for (cell,) in table.columns:  # Such as 0,1 in the two rows 0,1 1,1.
            if (number := parse_cell(cell)) and number.separator == ",":
                problem = Message("{cell} could be one number or two cells", cell=quote_text(cell))
                raise AmbiguousDataError(problem, Argument("decimal", "comma"))
    return table


def _reject_split_decimals(table: Table, args: Namespace, schema: Schema) -> None:
    """Raise an error if lines such as 1,5 could be one decimal number or two cells."""
    has_decimal_comma = args.decimal == "comma" or schema.inputs[0].notation.decimal == ","
    # `conventional` is "." if the file's delimiter is a comma.
    has_two_columns = len(table.names) == 2 and table.decimal_hints.conventional == "."
    if len(schema.inputs) == 1 and has_decimal_comma and has_two_columns and not table.has_header:
        problem = Message("each line could be one number or two cells: add a header")
        raise ValueError(table.prefix_location(None, None, problem))


def _parse_row_arguments(arguments: Sequence[str], names: Sequence[str]) -> Table:
    """Return one row, which was typed as 1,2 or as 1 2 or as a=1,b=2."""
    cells = [argument.rstrip(",") for argument in arguments]
    delimiter = ";" if ";" in arguments[0] else ","
    if len(arguments) == 1 and not (len(names) == 1 and is_number(arguments[0].rpartition("=")[2])):
        cells = next((row for _, row in split_rows(arguments[0], delimiter, "the row")), [""])
    pairs = [cell.split("=", 1) for cell in cells]
    named_inputs = {normalize_name(pair[0]) for pair in pairs} & set(map(normalize_name, names))
    if named_inputs and all(len(pair) == 2 for pair in pairs):
        table = Table([name for name, _ in pairs], [[cell for _, cell in pairs]])
    else:
        table = Table(names, [cells])
    # In 1,500 the comma may be the decimal separator, or separate thousands or cells.
    separator = "," if delimiter == ";" else "" if any("," in cell for cell in cells) else "."
    table.decimal_hints = DecimalHints(observed=set(separator))
    return table
