"""The options that name a training table and select its columns."""

import os
from argparse import Namespace

from ..data.datasets import DATASET_NAMES, dataset
from ..data.selection import DataOptions
from ..data.table import Table
from ..i18n.messages import Message
from .options import READER_FLAGS, Parser, parse_integer, parse_number
from .sources import read_table_file

MAX_CELLS = 1_500_000  # A larger file is sampled, unless --rows says how many rows to use.


def add_data_options(parser: Parser, default: str | None = None) -> None:
    """Add the argument DATA, and the options that say how to read it."""
    choices = f"a file, or one of {', '.join(DATASET_NAMES)}"
    parser.add_positional_arg("data", "DATA", choices, nargs="?" if default else None)
    parser.set_defaults(data=default)
    parser.add_option("--target", str, "COLUMN", "the target's name or number (default: the last)")
    parser.add_repeatable_option("--ignore", "COLUMN", "exclude a column")
    parser.add_repeatable_option("--keep", "COLUMN", "exempt a column from automatic exclusion")
    parser.add_repeatable_option("--text", "COLUMN", "read a numeric column as categorical")
    parser.add_repeatable_option("--feature", "FORMULA", 'add an input such as "x1*x2"')
    parser.add_shared_options(*READER_FLAGS)  # the file's format, such as --encoding and --header
    parser.add_option("--rows", parse_integer, "N", "the number of rows to generate or to sample")
    parser.add_option("--inputs", parse_integer, "N", "the input count of a generated dataset")
    parser.add_option("--noise", parse_number, "X", "the standard deviation of generated noise")
    parser.add_option("--seed", parse_integer, "N", "the random seed", default="0")
    parser.add_switch("--watch", "animate the training")
    parser.add_shared_options("--json")


def read_training_table(args: Namespace) -> Table:
    """Return the table that the argument DATA names."""
    if args.data.lower() in DATASET_NAMES:
        return dataset(args.data.lower(), args.rows, args.noise, args.inputs, args.seed)
    if not os.path.exists(args.data):
        template = "{name} is neither a file nor a built-in dataset: {names}"
        raise ValueError(Message(template, name=repr(args.data), names=", ".join(DATASET_NAMES)))
    if (args.noise, args.inputs) != (None, None):
        raise ValueError("--noise and --inputs are for built-in datasets, not for files")
    return read_table_file(args.data, args, max_cells=None if args.rows else MAX_CELLS)


def read_data_options(args: Namespace, table: Table) -> DataOptions:
    """Return the options that `add_data_options` added.

    A value is split at commas, unless it is the exact name of a column.
    """
    ignore, keep, text = (
        [*([value] if value in table.names else value.split(",")) for value in values]
        for values in (args.ignore, args.keep, args.text)
    )
    options = DataOptions(args.target, ignore=ignore, keep=keep, text=text, features=args.feature)
    return options._replace(rows=args.rows, seed=args.seed)
