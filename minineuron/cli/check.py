"""Test solutions to an exercise or, with no arguments, this package's core modules
(ops.py, value.py, net.py and so on), after your edits.
A solution is run with your permissions: this is not a sandbox.

examples:
  python -m minineuron exercise perceptron
  python -m minineuron check perceptron perceptron.py
  python -m minineuron check perceptron *.py --json
  python -m minineuron check
"""

import os
from argparse import Namespace
from glob import glob

from ..exercises import get_module_name
from ..exercises.checker import DEFAULT_TIMEOUT, check_core, check_solutions
from ..i18n.messages import Message
from ..reports import exercises as reports
from . import console
from .options import Parser, parse_number

MAX_TIMEOUT = 3600


def add_options(parser: Parser) -> None:
    """Add the arguments of `check`."""
    parser.add_positional_arg("name", "NAME", "the exercise", nargs="?")
    parser.add_positional_arg("files", "FILE...", "the solutions to test", nargs="*")
    default = f"{DEFAULT_TIMEOUT:g}"
    parser.add_option("--timeout", parse_number, "SECONDS", "the time limit for each file", default)
    parser.add_shared_options("--json")


def run_command(args: Namespace) -> int:
    """Print the results, and return 0 if every task passed, or else 1."""
    if not 0 < args.timeout <= MAX_TIMEOUT:
        raise ValueError(Message("--timeout must be above 0 and at most {n}", n=MAX_TIMEOUT))
    width = console.detect_screen().width
    if args.name is None:
        results = check_core(args.timeout)
        record, text = reports.create_record(results), reports.format_core_results(results, width)
    else:
        paths = _expand_solution_patterns(args.name, args.files)
        results_by_path = dict(zip(paths, check_solutions(args.name, paths, args.timeout)))
        record = reports.create_files_record(args.name, results_by_path)
        text = reports.format_solution_results(results_by_path, width)
    if args.json:
        console.print_json(record)
    else:
        print(text)
    return 0 if record["passed"] else 1


def _expand_solution_patterns(exercise: str, patterns: list[str]) -> list[str]:
    """Return each file once. Windows shells leave the expansion of wildcards to the program."""
    example = f"check {exercise} {get_module_name(exercise)}.py"
    if not patterns:
        raise ValueError(Message("name the file to check, as in: {example}", example=example))
    paths = []
    for pattern in patterns:
        matches = [pattern] if os.path.exists(pattern) else sorted(glob(pattern))
        if not matches or not all(map(os.path.isfile, matches)):
            raise ValueError(Message("{path} is not a file", path=pattern))
        paths += matches
    return list(dict.fromkeys(paths))
