"""The argument parser, and the options that several commands share."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, NoReturn

from ..i18n.messages import gettext
from . import substitute_program_name
from .console import detect_screen
lazy from ..data.cells import parse_float, quote_text
lazy from ..optimizers import RULES, Rule, momentum
lazy from ..validation import validate_choice

ALIASES = {"--rate": ["--learning-rate", "--lr"], "--batch": ["--batch-size"], "--rows": ["--size"]}
READER_FLAGS = "--encoding", "--header", "--decimal", "--case"  # They say how to read a data file.


class OptionValueError(argparse.ArgumentTypeError, ValueError):
    """An option's value is invalid. argparse displays the message after the option's name."""


class Parser(argparse.ArgumentParser):
    """The parser of one command. `docstring` supplies the description and examples of --help."""

    def __init__(self, command: str, docstring: str):
        description, _, examples = substitute_program_name(docstring).partition("\n\nexamples:")
        super().__init__(
            prog=substitute_program_name(f"python -m minineuron {command}"),
            description=description,
            epilog=examples and f"examples:{examples}",
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(
                prog, width=detect_screen().width - 1
            ),
            usage="%(prog)s [OPTIONS]",
            allow_abbrev=False,
        )

    def add_option(
        self,
        name: str,
        convert: Callable[[str], object],
        metavar: str,
        help: str,
        default: str | None = None,
    ) -> None:
        """Add the option `name`, with its ALIASES. `convert` parses its value, or `default`."""
        self.add_argument(
            name,
            *ALIASES.get(name, []),
            type=lambda text: convert(_unescape_argument(text)),
            metavar=metavar,
            help=f"{help} (default: {default})" if default else help,
            default=default,
        )

    def add_repeatable_option(self, name: str, metavar: str, help: str) -> None:
        """Add an option whose values are collected in a list."""
        help += "; repeatable"
        self.add_argument(
            name, type=_unescape_argument, metavar=metavar, help=help, action="append", default=[]
        )

    def add_positional_arg(
        self, name: str, metavar: str, help: str, nargs: Literal["?", "*", "+"] | None = None
    ) -> None:
        """Add a positional argument, and name it in the usage line."""
        self.add_argument(name, type=_unescape_argument, metavar=metavar, help=help, nargs=nargs)
        usage = f"[{metavar}]" if nargs in ("?", "*") else metavar
        self.usage = f"{self.usage}".replace("[OPTIONS]", f"{usage} [OPTIONS]")

    def add_shared_options(self, *names: str) -> None:
        """Add the entries `names` of SHARED_SWITCHES and SHARED_OPTIONS."""
        for name in names:
            if name in SHARED_SWITCHES:
                self.add_switch(name, SHARED_SWITCHES[name])
            else:
                self.add_option(name, *SHARED_OPTIONS[name])

    def add_switch(self, name: str, help: str) -> None:
        """Add an option that takes no value."""
        self.add_argument(name, action="store_true", help=help)

    def parse_arguments(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Parse options and positional arguments, in any order."""
        return self.parse_intermixed_args(list(map(_escape_argument, arguments)))

    def error(self, message: str) -> NoReturn:
        """Raise ValueError, where argparse would print the usage and exit."""
        problem = message.removeprefix("argument ")
        raise ValueError(
            gettext("{problem} (see {command} --help)", problem=problem, command=self.prog)
        )


def _escape_argument(text: str) -> str:
    """Prefix a value such as -0.7,0.3 or -x^2 with a space, so that it is not read as an option."""
    is_value = text.startswith("-") and not text.startswith("--") and text != "-h"
    return f" {text}" if is_value else text


def _unescape_argument(text: str) -> str:
    return text[1:] if text.startswith(" -") else text


def collect_options[T: NamedTuple](options_type: type[T], args: argparse.Namespace) -> T:
    """Return a named tuple, each of whose fields has the value of the flag of the same name."""
    return options_type._make(getattr(args, name) for name in options_type._fields)


def parse_number(text: str) -> float:
    """Parse an option's value as a finite float."""
    number = parse_float(text)
    if number is None:
        template = "expected a number such as 0.25, not {text}"
        raise OptionValueError(gettext(template, text=quote_text(text)))
    return number


def parse_integer(text: str) -> int:
    """Parse an option's value as an int. It may have an exponent, as in 1e3."""
    number = parse_float(text)
    if number is None or number % 1 or abs(number) >= 1e15:
        template = "expected an integer of up to 15 digits, not {text}"
        raise OptionValueError(gettext(template, text=quote_text(text)))
    return int(number)


def parse_numbers(text: str) -> list[float]:
    """Parse floats that are separated by commas."""
    return [parse_number(item) for item in text.split(",")]


def parse_integers(text: str) -> list[int]:
    """Parse integers that are separated by commas."""
    return [parse_integer(item) for item in text.split(",")]


def parse_yes_no(text: str) -> bool:
    """Parse "yes" as True and "no" as False."""
    if text not in ("yes", "no"):
        raise OptionValueError(gettext("expected yes or no, not {text}", text=quote_text(text)))
    return text == "yes"


SHARED_SWITCHES = {
    "--force": "replace an existing file",
    "--json": "print one JSON object instead of the report",
}
# These are the arguments of `Parser.add_option`.
SHARED_OPTIONS: dict[str, tuple[Any, ...]] = {
    "--encoding": (str, "NAME", "the data file's text encoding", "utf-8"),
    "--header": (parse_yes_no, "yes|no", "whether the first row has column names"),
    "--decimal": (str, "point|comma", "the decimal separator, if 1.234 is ambiguous"),
    "--case": (str, "keep|merge", "what to do with labels that differ only in case"),
    "--task": (str, "classes|regression", "classification or regression"),
    "--rate": (parse_number, "X", "the learning rate"),
    "--momentum": (parse_number, "0.9", "the decay factor of momentum's velocity"),
    "--id-column": (str, "NAME", "the roster's ID column (default: the first)"),
    "--out": (str, "FILE", "the output file (default: standard output)"),
    "--save": (str, "FILE", "save the net as JSON"),
    "--svg": (str, "DIRECTORY", "write each figure there as SVG, for slides"),
}


def read_optimizer_rules(args: argparse.Namespace) -> dict[str, Rule]:
    """Return the update rules that --optimizer and --momentum select, by name."""
    names = args.optimizer or ("sgd" if args.momentum is None else "momentum")
    choices = [validate_choice("optimizer", name.strip(), RULES) for name in names.split(",")]
    rules = {name: RULES[name] for name in choices}
    if args.momentum is not None:
        if "momentum" not in rules or not 0 <= args.momentum <= 1:
            raise ValueError(
                gettext("--momentum is from 0 to 1, and requires --optimizer momentum")
            )
        rules["momentum"] = partial(momentum, beta=args.momentum)
    return rules
