"""Train a net on a table, and report its scores.

Every default is chosen to suit the data, and is printed with its flag.

examples:
  python -m minineuron train flowers --save flowers.json
  python -m minineuron train spiral --watch
  python -m minineuron train xor --hidden 0 --feature "x1*x2"
"""

from argparse import Namespace

from ..data.cells import parse_float
from ..data.preparation import PreparedData
from ..data.table import Table
from ..i18n.messages import gettext
from ..render.text import format_fields
from ..reports.training import (
    SVG_FIGURE_NAMES,
    create_animation,
    create_record,
    format_configuration,
    format_result,
    render_figures,
)
from ..tabular.hyperparameters import choose_hyperparameters
from ..tabular.run import Run
from ..tabular.verdict import StopReason
from . import console
from .data_options import MAX_CELLS, add_data_options, read_data_options, read_training_table
from .options import OptionValueError, Parser, parse_integer, parse_integers, parse_number
from .saving import (
    finish_command,
    prepare_output_files,
    prepare_svg_directory,
    save_model,
    write_figures,
)
from .sources import read_table_file
lazy from .animation import play_animation


def add_options(parser: Parser) -> None:
    """Add the arguments of `train`."""
    add_data_options(parser)
    parser.add_shared_options("--task")
    parser.add_option(
        "--test", str, "FRACTION|FILE", "the fraction to hold out (default: 0.2), or a file"
    )
    parser.add_option("--folds", parse_integer, "N", "also cross-validate on the training rows")
    parser.add_option("--image", _parse_image_size, "8x8", "the inputs are pixels: width x height")
    parser.add_switch("--no-scale", "do not standardize the inputs or a numeric target")
    parser.add_option("--hidden", parse_integers, "8,8", "the hidden layers' sizes; 0 for none")
    parser.add_option("--activation", str, "NAME", "the hidden layers' activation function")
    parser.add_option("--spread", parse_number, "X", "the first layer's initialization scale")
    parser.add_option("--loss", str, "NAME", "cross-entropy or squared")
    parser.add_option("--optimizer", str, "NAME", "adam, momentum or sgd")
    parser.add_shared_options("--rate")
    parser.add_option("--schedule", str, "steady|falling", "a constant or decaying learning rate")
    parser.add_option("--batch", parse_integer, "N", "the batch size")
    parser.add_option("--l2", parse_number, "X", "the strength of L2 regularization")
    parser.add_option("--epochs", parse_integer, "N", "train for N epochs, unless stopped early")
    parser.add_option("--stop-at", parse_number, "LOSS", "stop once the loss is this low")
    parser.add_option("--patience", parse_integer, "N", "stop early after N epochs of no progress")
    parser.add_shared_options("--save", "--svg", "--force")
    parser.add_switch("--full", "also draw every weight, and each hidden neuron's output")


def run_command(args: Namespace) -> int:
    """Print the configuration, train, write the files, and print the result."""
    prepare_output_files(args)
    table = read_training_table(args)
    options = read_data_options(args, table)._replace(
        task=args.task, test=_read_test_set(args, table), scale=not args.no_scale, image=args.image
    )
    data = PreparedData(table, options)
    training_run = Run(data, choose_hyperparameters(data, vars(args)), args.folds)

    prepare_svg_directory(args, SVG_FIGURE_NAMES)
    screen, last_frame = console.detect_screen(), ""
    if not args.json:
        print(format_configuration(training_run, screen), end="\n\n", flush=True)
    if args.watch:
        last_frame = play_animation(create_animation(training_run), on_stderr=args.json)
    else:
        _fit_with_progress_bar(training_run)
    save_error = save_model(training_run.model, args, training_run.status == "diverged")
    if args.svg is not None:
        write_figures(args, render_figures(training_run, screen, full=True))
    if args.json:
        console.print_json(create_record(training_run))
    else:
        console.print_report(format_result(training_run, screen, args.full), last_frame)
        if args.save is not None and not save_error:
            print(format_fields([(gettext("saved"), args.save)], screen.width))
    return finish_command(save_error, training_run.stop_reason == StopReason.INTERRUPTED)


def _parse_image_size(text: str) -> list[int]:
    if text.lower().count("x") != 1:
        raise OptionValueError(f"expected a size such as 8x8, not {text[:40]!r}")
    return parse_integers(text.lower().replace("x", ","))


def _read_test_set(args: Namespace, table: Table) -> float | Table | None:
    """Return --test: the fraction of the rows to hold out, or a table of test rows."""
    if args.test is None:
        return None
    if (fraction := parse_float(args.test)) is not None:
        return fraction
    names = table.names if table.has_header else ()
    return read_table_file(args.test, args, names, None if args.rows else MAX_CELLS // 4)


def _fit_with_progress_bar(training_run: Run) -> None:
    def show_progress(_: Run) -> None:
        # `recipe` has the hyperparameters.
        epoch, total = len(training_run.losses), training_run.recipe.epochs
        template = "epoch {n:,} of {total:,}, loss {loss:.4g}"
        bar.show(
            epoch / total, gettext(template, n=epoch, total=total, loss=training_run.losses[-1])
        )

    with console.ProgressBar() as bar:
        bar.show(0, gettext("starting"))
        training_run.fit(show_progress, is_callback_read_only=True)
