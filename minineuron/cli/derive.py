"""Each partial derivative of a formula, and its value. Use ^ for powers.

examples:
  python -m minineuron derive "1/(1+exp(-x))" x=0.5
  python -m minineuron derive "(x + y) * z" x=-2 y=5 z=-4 --graph --explain
  python -m minineuron derive tanh x=1 --svg figures
"""

from argparse import Namespace

from ..data.cells import parse_float, quote_text
from ..i18n.formatting import format_list
from ..i18n.messages import gettext
from ..reports.derivatives import DerivativeReport
from ..symbolic.parser import Expression, parse
from ..value import Value
from . import console
from .options import Parser
from .saving import prepare_svg_directory, write_figures

MAX_VARIABLES = 100
ACTIVATION_FORMULAS = {
    "sigmoid": "sigmoid(x)",
    "tanh": "tanh(x)",
    "relu": "relu(x)",
    "leaky-relu": "leaky_relu(x)",
    "linear": "x",
    "softmax": "exp(x) / (exp(x) + 1)",  # the probability of the logit x against a logit of 0
}


def add_options(parser: Parser) -> None:
    """Add the arguments of `derive`."""
    add_formula_arguments(parser, "the point at which to evaluate it")
    parser.add_switch("--explain", "show the chain rule, line by line")
    parser.add_switch("--graph", "draw the computation graph, with each node's data and gradient")
    parser.add_shared_options("--svg", "--force", "--json")


def run_command(args: Namespace) -> None:
    """Print the derivatives, and write their figures."""
    report = DerivativeReport(*read_formula(args, requires_point=args.explain or args.graph))
    screen = console.detect_screen()
    if args.svg is not None:
        figures = report.render_figures(screen, args.graph)
        prepare_svg_directory(args, figures)
        write_figures(args, figures)
    if args.json:
        console.print_json(report.create_record())
    else:
        print(report.format_text(screen.width, args.graph, args.explain))


def add_formula_arguments(parser: Parser, point_help: str) -> None:
    """Add the arguments FORMULA and NAME=NUMBER."""
    parser.add_positional_arg("formula", "FORMULA", "a formula in quotes, or an activation's name")
    parser.add_positional_arg("values", "NAME=NUMBER", point_help, nargs="*")


def read_formula(args: Namespace, requires_point: bool) -> tuple[Expression, dict[str, Value]]:
    """Return the formula, and the value of each variable.

    Unless `requires_point`, all the values may be omitted.
    """
    point = _parse_point(args.values)
    text = args.formula
    f = parse(text if text in point else ACTIVATION_FORMULAS.get(text, text), variables=point)
    if len(f.variables) > MAX_VARIABLES:
        raise ValueError(gettext("a formula may have at most {n} variables", n=MAX_VARIABLES))
    if unused := [name for name in point if name not in f.variables]:
        raise ValueError(gettext("the formula has no variable {name}", name=quote_text(unused[0])))
    missing = [name for name in f.variables if name not in point]
    if missing and (point or requires_point):
        template = "give a value for {names}, as in {name}=1"
        raise ValueError(gettext(template, names=format_list(missing), name=missing[0]))
    return f, point


def _parse_point(assignments: list[str]) -> dict[str, Value]:
    point = {}
    for assignment in assignments:
        name, _, text = (part.strip() for part in assignment.partition("="))
        x = parse_float(text)
        if x is None or name in point:
            template = (
                "expected one value for each variable, as in x=0.5, not {text}; is the formula in "
                "quotes?"
            )
            raise ValueError(gettext(template, text=quote_text(assignment)))
        point[name] = Value(x, name)
    return point
