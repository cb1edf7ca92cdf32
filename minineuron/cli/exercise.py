"""Write the starter file of a programming exercise, or list the exercises.

examples:
  python -m minineuron exercise
  python -m minineuron exercise perceptron
  python -m minineuron exercise backprop --lang es --out retropropagacion.py
"""

from argparse import Namespace

from ..exercises import get_module_name, read_starter
from ..reports.exercises import format_exercise_list, format_starter_confirmation
from ..serialization.atomic_write import write_atomically
from . import substitute_program_name
from .options import Parser


def add_options(parser: Parser) -> None:
    """Add the arguments of `exercise`."""
    parser.add_positional_arg("name", "NAME", "the exercise", nargs="?")
    parser.add_option("--out", str, "FILE", "the output file (default: NAME.py)")
    parser.add_shared_options("--force")


def run_command(args: Namespace) -> None:
    """Write the starter file, and print the command that checks it."""
    if args.name is None:
        print(substitute_program_name(format_exercise_list()))
        return
    path = args.out or f"{get_module_name(args.name)}.py"
    write_atomically(path, substitute_program_name(read_starter(args.name, args.lang)), args.force)
    print(substitute_program_name(format_starter_confirmation(args.name, path)))
