"""The options that describe a textbook's exercise, for `lesson` and `worksheet`."""

from argparse import Namespace

from ..activations import ACTIVATIONS
from ..i18n.messages import gettext
from ..lessons.backpropagation import create_default_example
from ..net import validate_sizes
from .options import Parser, parse_integers, parse_numbers
lazy from ..data.schema import Schema
lazy from .sources import read_lesson_table


def add_textbook_options(parser: Parser) -> None:
    """Add the options that define the net, its example and its learning rate."""
    names = ", ".join(name for name in ACTIVATIONS if name != "softmax")
    parser.add_option("--layers", parse_integers, "2,2,1", "the input count, then the layer sizes")
    parser.add_option("--activation", str, "NAME", f"{names}, or a formula in the weighted sum z")
    parser.add_option("--output", str, "NAME", "the last layer's activation; it may be softmax")
    parser.add_option(
        "--loss", str, "NAME", "squared, cross-entropy, or a formula in output o and target t"
    )
    parser.add_option("--weights", parse_numbers, "W1,W2,...", "initial weights, in diagram order")
    parser.add_option("--biases", parse_numbers, "B1,B2,...", "the initial biases")
    parser.add_option("--input", parse_numbers, "0,1", "the training example's inputs")
    parser.add_option("--target", parse_numbers, "1", "its targets, one for each output")
    parser.add_shared_options("--rate")
    parser.add_switch("--learn-bias", "train the biases too")
    parser.add_switch("--signed", "encode binary inputs and targets as -1 and 1, not 0 and 1")


def read_examples(args: Namespace) -> tuple[list[list[float]], list[list[float]], Schema | None]:
    """Return the rows and targets of --data or of the exercise, and a file's column encoding."""
    validate_sizes(sizes := args.layers or [2, 1])
    input_count, *_, output_count = sizes
    if not args.data:
        row, target = create_default_example(input_count, output_count)
        if args.signed:
            row, target = ([x or -1.0 for x in values] for values in (row, target))
        return [args.input or row], [args.target or target], None
    if args.input or args.target:
        raise ValueError(gettext("--data supplies the rows: omit --input and --target"))
    rows, targets, schema = read_lesson_table(args, input_count, output_count)
    if args.layers and len(rows[0]) != input_count:
        template = "the data has {n} columns, not {inputs} for inputs and {outputs} for targets"
        column_count = len(rows[0]) + output_count
        raise ValueError(
            gettext(template, n=column_count, inputs=input_count, outputs=output_count)
        )
    return rows, targets, schema
