"""Write a saved net as code that runs without minineuron, or as a figure.

examples:
  python -m minineuron train flowers --save flowers.json
  python -m minineuron export flowers.json --to python --out flowers.py
  python -m minineuron export flowers.json --to svg --out flowers.svg
"""

from argparse import Namespace

from ..serialization.exports import export
from ..serialization.json_format import load
from .options import Parser
from .output import check_output_file, write_output


def add_options(parser: Parser) -> None:
    """Add the arguments of `export`."""
    parser.add_positional_arg("file", "FILE", "a saved net")
    parser.add_option("--to", str.lower, "python|torch|svg", "the format", default="python")
    parser.add_shared_options("--out", "--force")


def run_command(args: Namespace) -> None:
    """Write the export."""
    if args.out is not None:
        check_output_file(args.out, [args.file], args.force)
    write_output(export(load(args.file), args.to), args.out, args.force)
