"""Backpropagation on a small net. Prints the net and its error in each epoch.

examples:
  python -m minineuron --explain --epochs 1
  python -m minineuron --weights 0.2,-0.3,0.4,0.1,-0.5,0.2 --input 1,0 --rate 0.5
  python -m minineuron --data xor --learn-bias --epochs 5000 --surface w5,w6
  python -m minineuron --data xor --signed --activation "2/(1+exp(-z)) - 1" --momentum 0.9
"""

from argparse import Namespace
from functools import partial
from itertools import chain
from math import inf

from ..i18n.messages import Argument, gettext
from ..lessons.backpropagation import Lesson, LessonSettings, create_initial_net
from ..optimizers import RULES
from ..render.diagram import create_backward_diagram, create_diagram
from ..render.screen import Screen
from ..render.text import Figure, format_table, wrap_text
from ..reports.lesson import MAX_REPORTED_EPOCHS, PLOT_NAMES, LessonOptions, LessonReport
from ..validation import validate_integer
from . import console, substitute_program_name
from .options import (
    READER_FLAGS,
    Parser,
    collect_options,
    parse_integer,
    parse_number,
    read_optimizer_rules,
)
from .saving import (
    finish_command,
    prepare_output_files,
    prepare_svg_directory,
    save_model,
    write_figures,
)
from .textbook_options import add_textbook_options, read_examples
lazy from ..lessons.plots import validate_loss_surface_axes
lazy from ..render.svg_net import render_diagram_svg
lazy from ..symbolic.formula_functions import parse_activation, parse_loss
lazy from ..tabular.model import Model
lazy from .pager import paginate_sections

MAX_EPOCHS = 1_000_000


def add_options(parser: Parser) -> None:
    """Add the arguments of `lesson`."""
    add_textbook_options(parser)
    parser.add_option("--data", str, "GATE|FILE", "train on a truth table, such as xor, or a file")
    parser.add_shared_options(*READER_FLAGS)  # how to parse the data file
    parser.add_option("--seed", parse_integer, "N", "start from random weights")
    parser.add_option("--epochs", parse_integer, "N", "the number of epochs", default="10")
    parser.add_option("--stop-at", parse_number, "ERROR", "stop at this mean error")
    parser.set_defaults(stop_at=-inf)
    parser.add_option("--optimizer", str, "NAME", f"{', '.join(RULES)} (default: sgd)")
    parser.add_shared_options("--momentum")
    parser.add_option("--batch", parse_integer, "N", "the batch size", default="1")
    parser.add_switch("--explain", "show each forward pass, backward pass and update in full")
    parser.add_switch("--step", "as --explain, and wait for a key after each pass; q quits")
    text = f"draw every Nth epoch (all, if there are at most {MAX_REPORTED_EPOCHS})"
    parser.add_option("--every", parse_integer, "N", text)
    text = "draw the error surface over two weights"
    parser.add_option("--surface", lambda names: names.split(","), "W5,W6", text)
    parser.add_shared_options("--svg", "--save", "--force", "--json")


def run_command(args: Namespace) -> int:
    """Train and print the report as it goes, and then write the files."""
    rows, targets, schema = read_examples(args)
    lesson, options = _create_lesson(args, rows, targets), _read_report_options(args)
    if args.surface:
        validate_loss_surface_axes(lesson, args.surface)
    prepare_output_files(args)
    reported_epochs = filter(options.is_epoch_reported, range(1, args.epochs + 1))
    names = (name for epoch in reported_epochs for name in _list_diagram_names(args, epoch))
    prepare_svg_directory(args, chain(names, PLOT_NAMES))

    screen = console.detect_screen()
    report = LessonReport(lesson, options, screen, partial(_write_diagrams, args, lesson))
    if args.json:
        console.print_json(report.create_record())
    elif args.step:
        paginate_sections(report.iterate_sections(), screen)
    else:
        for section in report.iterate_sections():
            print(section.format_text())
        if not args.has_non_lang_args:
            print(f"\n{gettext('Try next:')}\n{_format_suggestions(screen)}")
    if args.svg is not None:
        write_figures(args, report.render_plots())
    if args.save is None:
        return 0
    model = Model(lesson.net, schema) if schema else lesson.net
    return finish_command(save_model(model, args, has_diverged=report.status == "diverged"))


def _create_lesson(args: Namespace, rows: list[list[float]], targets: list[list[float]]) -> Lesson:
    sizes = args.layers or [len(rows[0]) if args.data else 2, 2, 1]
    # `output` is the last layer's activation. --signed uses -1 and 1 instead of 0 and 1.
    activation, output, loss = args.activation, args.output, args.loss or "squared"
    if activation or output or args.loss:  # The default lesson does not import the formula parser.
        activation, output = parse_activation(activation), parse_activation(output)
        loss = parse_loss(args.loss)
    activation = activation or ("tanh" if args.signed else "sigmoid")
    net = create_initial_net(sizes, args.weights, args.biases, activation, output, args.seed)
    rule, *other_rules = read_optimizer_rules(args).values()
    if other_rules:
        raise ValueError(gettext("this command takes one --optimizer; descend compares several"))
    settings = LessonSettings(args.rate, loss, rule, args.batch, args.learn_bias)
    return Lesson(net, rows, targets, settings)


def _read_report_options(args: Namespace) -> LessonOptions:
    validate_integer(Argument("epochs"), args.epochs, maximum=MAX_EPOCHS)
    if args.every is None:
        args.every = 1 if args.epochs <= MAX_REPORTED_EPOCHS or args.step else args.epochs // 10
    validate_integer(Argument("every"), args.every)
    return collect_options(LessonOptions, args)


def _list_diagram_names(args: Namespace, epoch: int) -> list[str]:
    name = f"epoch-{epoch:0{len(str(args.epochs))}}"  # With leading zeros, the files sort by epoch.
    return [name, f"{name}-backward"] if args.explain or args.step else [name]


def _write_diagrams(args: Namespace, lesson: Lesson, epoch: int) -> None:
    """Write the --svg diagrams of the first row of `epoch`, before its update."""
    if args.svg is not None:
        net, (row, targets) = lesson.net, lesson.examples[0]
        for name in _list_diagram_names(args, epoch):
            if name.endswith("backward"):
                diagram = create_backward_diagram(net, row, targets, lesson.loss)
            else:
                diagram = create_diagram(net, row, targets)
            write_figures(args, {name: Figure().attach_svg(partial(render_diagram_svg, diagram))})


def _format_suggestions(screen: Screen) -> str:
    suggestions = [
        ("--explain --epochs 1", gettext("see the calculation")),
        ("--data xor --learn-bias --epochs 5000", gettext("learn all of XOR")),
        ("playground", gettext("edit the weights")),
        ("train spiral --watch", gettext("watch a larger net")),
    ]
    rows = [
        (substitute_program_name(f"python -m minineuron {flags}"), text)
        for flags, text in suggestions
    ]
    table = format_table(rows, screen.width, left_columns=2)
    if max(map(len, table.split("\n"))) <= screen.width:
        return table
    return "\n".join(wrap_text(command, screen.width, " ", "   ") for command, _ in rows)
