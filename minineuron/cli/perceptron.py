"""The perceptron's learning rule, row by row, on data with two classes.

examples:
  python -m minineuron perceptron --watch
  python -m minineuron perceptron xor
  python -m minineuron perceptron and --weights 0.3,-0.1 --bias -0.2 --rate 0.1 --freeze-bias
"""

from argparse import Namespace
from contextlib import suppress

from ..data.preparation import PreparedData
from ..i18n.messages import Argument
from ..reports.perceptron import PerceptronOptions, PerceptronReport
from ..validation import validate_integer, validate_positive
from . import console
from .data_options import add_data_options, read_data_options, read_training_table
from .options import Parser, collect_options, parse_integer, parse_number, parse_numbers
from .saving import (
    finish_command,
    prepare_output_files,
    prepare_svg_directory,
    save_model,
    write_figures,
)
lazy from ..tabular.model import Model
lazy from .animation import play_animation


def add_options(parser: Parser) -> None:
    """Add the arguments of `perceptron`."""
    add_data_options(parser, default="random")
    text = "the initial weights (default: 0, but random for the dataset 'random')"
    parser.add_option("--weights", parse_numbers, "W1,W2,...", text)
    parser.add_option("--bias", parse_number, "B", "the initial bias, which is minus the threshold")
    parser.add_option("--rate", parse_number, "X", "the learning rate", default="1")
    parser.add_option("--epochs", parse_integer, "N", "the maximum epoch count", default="1000")
    parser.add_switch("--freeze-bias", "do not train the bias")
    parser.add_switch("--strict", "output 1 only for a weighted sum above 0, not for 0")
    parser.add_switch("--update-on-tie", "count a weighted sum of 0 as a mistake for both classes")
    parser.add_switch("--signed", "outputs and targets are -1 and 1")
    parser.add_switch("--all", "print every line of a long table")
    parser.add_option("--save", str, "FILE", "save the best weights as JSON")
    parser.add_shared_options("--svg", "--force")


def run_command(args: Namespace) -> int:
    """Train a perceptron, report each step, and return the exit status."""
    validate_positive(Argument("rate"), args.rate)
    validate_integer(Argument("epochs"), args.epochs)
    prepare_output_files(args)
    table = read_training_table(args)
    options = read_data_options(args, table)._replace(task="classes", test=0, scale=False)
    data = PreparedData(table, options)
    report = PerceptronReport(table, data, collect_options(PerceptronOptions, args))
    # The figures are plots before and after one update and at the end, and the net's diagram.
    prepare_svg_directory(args, ["before", "after", "end", "net"])
    last_frame = ""
    with suppress(KeyboardInterrupt):  # After Ctrl-C, report on the run so far.
        if args.watch:
            last_frame = play_animation(report.create_animation(), on_stderr=args.json)
        else:
            report.train_and_log()
    best, _ = report.best_result  # the perceptron with the highest accuracy
    model = best if report.has_default_names() else Model(best, data.schema)  # defaults: x1, x2
    save_error = save_model(model, args)
    if args.svg is not None:
        write_figures(args, report.render_figures(console.detect_screen()))
    if args.json:
        console.print_json(report.create_record())
    else:
        console.print_report(report.format_text(console.detect_screen()), last_frame)
    return finish_command(save_error, report.status == "interrupted")
