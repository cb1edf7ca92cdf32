"""Draw a saved net.

examples:
  python -m minineuron train flowers --save flowers.json
  python -m minineuron show flowers.json
  python -m minineuron show flowers.json --input 6.1,1.8,50,sand
"""

import sys
from argparse import Namespace
from typing import cast
from warnings import catch_warnings

from ..i18n.messages import gettext
from ..render.drawing import draw
from ..reports.model import format_model
from ..serialization.json_format import load
from ..tabular.model import Model
from . import console
from .options import Parser, parse_numbers


def add_options(parser: Parser) -> None:
    """Add the arguments of `show`."""
    parser.add_positional_arg("file", "FILE", "a saved net")
    parser.add_option("--input", str, "A,B,...", "a row for the forward pass")


def run_command(args: Namespace) -> None:
    """Print the net, and how a Model encodes its columns."""
    saved, screen = load(args.file), console.detect_screen()
    if isinstance(saved, Model):
        with catch_warnings(record=True, action="default") as warnings:  # about missing values
            print(format_model(saved, args.input and args.input.split(","), screen))
        for warning in warnings:
            (note,) = cast(Warning, warning.message).args
            print(gettext("note: {note}", note=note), file=sys.stderr)
    else:
        row = args.input and parse_numbers(args.input)
        print(draw(saved, row, width=screen.width, colour=screen.color))
