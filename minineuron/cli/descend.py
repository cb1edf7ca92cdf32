"""Gradient descent on a formula: the table of steps, and plots of them.

examples:
  python -m minineuron descend "x^2" x=1 --rate 0.1,0.9,1.1
  python -m minineuron descend "x^2 + 5*y^2" x=4 y=1 --watch
  python -m minineuron descend "x^2+5*y^2" x=4 y=1 --optimizer sgd,momentum,adam
"""

from argparse import Namespace

from ..i18n.messages import Argument, gettext
from ..lessons.gradient_descent import run_descent
from ..optimizers import RULES
from ..reports.descent import DescentReport, DescentRun
from ..validation import validate_integer, validate_positive
from . import console
from .derive import add_formula_arguments, read_formula
from .options import Parser, parse_integer, parse_numbers, read_optimizer_rules
from .saving import prepare_svg_directory, write_figures
lazy from .animation import play_animation

MAX_RUNS, MAX_STEPS = 6, 10_000


def add_options(parser: Parser) -> None:
    """Add the arguments of `descend`."""
    add_formula_arguments(parser, "the starting point")
    parser.add_option("--rate", parse_numbers, "0.1,0.9", "one or more learning rates", "0.1")
    parser.add_option("--steps", parse_integer, "N", "the number of steps", default="20")
    parser.add_option("--optimizer", str, "NAME,...", f"any of {', '.join(RULES)} (default: sgd)")
    parser.add_switch("--watch", "animate the steps")
    parser.add_shared_options("--momentum", "--svg", "--force", "--json")


def run_command(args: Namespace) -> None:
    """Run gradient descent with each optimizer at each learning rate, and report the runs."""
    f, point = read_formula(args, requires_point=True)
    start, rules = {name: x.data for name, x in point.items()}, read_optimizer_rules(args)
    if not start:
        raise ValueError(gettext("the formula has no variable to minimize over"))
    if (run_count := len(rules) * len(args.rate)) > MAX_RUNS:
        template = "--optimizer and --rate give {count} runs, but at most {n} can be compared"
        raise ValueError(gettext(template, count=run_count, n=MAX_RUNS))
    validate_integer(Argument("steps"), args.steps, maximum=MAX_STEPS)
    if 0 in args.rate:
        template = "a learning rate of 0 takes no step. Commas separate rates: write 0.5, not 0,5"
        raise ValueError(gettext(template))
    validate_positive(Argument("rate"), min(args.rate))
    prepare_svg_directory(args, ["path", "curve"])  # plots of the trajectory, and of f by step

    runs = [
        DescentRun(name, rate, run_descent(f, start, rate, args.steps, rule))
        for name, rule in rules.items()
        for rate in args.rate
    ]
    report = DescentReport(f, list(start), runs, args.steps)
    if args.svg is not None:
        write_figures(args, report.render_figures(console.detect_screen()))
    last_frame = play_animation(report.create_animation(), args.json) if args.watch else ""
    if args.json:
        console.print_json(report.create_record())
    else:
        console.print_report(report.format_text(console.detect_screen()), last_frame)
