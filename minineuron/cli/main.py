"""Dispatch to a command, and report any error as one message.

The imports are lazy, so that --help and --version import no other module.
"""

import io
import os
import sys
from importlib import import_module
lazy import shlex
lazy from collections.abc import Sequence
lazy from typing import NoReturn

from .. import __version__
from . import substitute_program_name
lazy from ..i18n.formatting import escape_text
lazy from ..i18n.messages import LANGUAGES, Message, gettext, use_argument_formatter, use_locale
lazy from ..reports.flags import format_flag
lazy from .options import Parser
lazy from .output import discard_output, strip_unencodable_accents, wrap_streams

COMMANDS = {
    "lesson": "backpropagation on one row of XOR, epoch by epoch (the default)",
    "playground": "change a net's weights and settings, and watch it learn",
    "perceptron": "the perceptron's learning rule, row by row",
    "derive": "the derivatives of a formula",
    "descend": "gradient descent on a formula, step by step",
    "train": "fit a net to a CSV file or a built-in dataset",
    "predict": "use a saved net on new rows",
    "show": "draw a saved net",
    "export": "write a saved net as Python, PyTorch or SVG",
    "worksheet": "an exercise to do by hand, and its key",
    "grade": "score completed worksheets",
    "exercise": "write the starter file of a programming exercise",
    "check": "test solutions to an exercise, or this package's own source",
}
HELP = """usage: python -m minineuron [COMMAND] [OPTIONS]

A neural network small enough to read and clear enough to check by hand.

commands:
{commands}

examples:
  python -m minineuron
  python -m minineuron --explain --epochs 1
  python -m minineuron perceptron and
  python -m minineuron derive "1/(1+exp(-x))" x=0.5
  python -m minineuron descend "x^2" x=1 --rate 0.1,0.9,1.1
  python -m minineuron train spiral --watch
  python -m minineuron train flowers --save flowers.json
  python -m minineuron worksheet --seed 1352 --lang es

COMMAND --help lists a command's options, and --version prints the version.
The manual is in the directory minineuron/docs."""
EXPECTED_ERRORS = KeyboardInterrupt, OSError, ValueError, TypeError, ArithmeticError, MemoryError
# argparse and the operating system write these, so they are translated within the final message.
EXTERNAL_MESSAGES = (
    "unrecognized arguments",
    "the following arguments are required",
    "expected one argument",
    "No such file or directory",
    "Permission denied",
    "Is a directory",
)


def main() -> NoReturn:
    """Run the command line of this process, and exit with its status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Escape what the console cannot encode.
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: str | Sequence[str]) -> int:
    """Run one command line, such as "train xor", and return the exit status."""
    try:
        if isinstance(arguments, str):  # A backslash belongs to a path, and escapes nothing.
            arguments = shlex.split(arguments.replace("\\", "\\\\"))
        if text := _format_help_or_version(arguments):
            print(text, flush=True)
            return 0
        language = _detect_language(arguments)
        # `format_flag` writes a parameter that a message names as its command-line flag.
        with wrap_streams(), use_locale(language), use_argument_formatter(format_flag):
            try:
                return _dispatch_command(list(arguments), language)
            except EXPECTED_ERRORS as error:  # Inside these contexts, its message is translated.
                return _report_error(error)
    except EXPECTED_ERRORS as error:
        return _report_error(error)


def _format_help_or_version(arguments: Sequence[str]) -> str:
    """Return the text of --version or of the program's own --help, or "" for a command."""
    if "--version" in arguments:
        return f"minineuron {__version__}"
    if arguments and arguments[0] in ("--help", "-h", "help"):
        commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
        return substitute_program_name(HELP.format(commands=commands))
    return ""


def _detect_language(arguments: Sequence[str]) -> str:
    """Return the language of --lang or MININEURON_LANG, before parsing can raise an error."""
    language = "es" if os.environ.get("MININEURON_LANG", "").lower().startswith("es") else "en"
    for previous, argument in zip(["", *arguments], arguments):
        if previous == "--lang" or argument.startswith("--lang="):
            language = argument.removeprefix("--lang=").lower()
    return language


def _dispatch_command(arguments: list[str], language: str) -> int:
    """Import only the command's module, and call its `add_options` and its `run_command`."""
    if language == "es":
        strip_unencodable_accents()
    if arguments and arguments[0].partition("=")[0] == "--lang":  # It may precede the command.
        length = 1 if "=" in arguments[0] else 2
        arguments = arguments[length:] + arguments[:length]
    name = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "lesson"
    if name not in COMMANDS:
        template = "unknown command {name!r}: choose from {names}"
        raise ValueError(Message(template, name=name, names=", ".join(COMMANDS)))
    command = import_module(f".{name}", __package__)
    parser = Parser(name, command.__doc__ or "")
    command.add_options(parser)
    parser.add_option("--lang", str.lower, "en|es", "the language: English or Spanish")
    has_non_lang_args = any(  # If False, `lesson` also suggests other commands.
        not word.startswith("--lang") and word not in LANGUAGES for word in arguments
    )
    parser.set_defaults(lang=language, has_non_lang_args=has_non_lang_args)
    try:
        return command.run_command(parser.parse_arguments(arguments)) or 0
    finally:
        sys.stdout.flush()


def _report_error(error: BaseException) -> int:
    """Print the message of `error`, with control characters escaped. Return the exit status."""
    match error:
        case KeyboardInterrupt():
            return 130
        case BrokenPipeError():
            discard_output(sys.stdout)
            return 0
        case OSError():
            text = f"{error.filename or gettext('output')}: {error.strerror or error}"
        case MemoryError():
            text = gettext("there is not enough memory: use fewer rows, or a smaller net")
        case Exception(args=[Message() as message]):
            text = gettext(message)
        case _:
            text = str(error)
    for phrase in EXTERNAL_MESSAGES:
        text = text.replace(phrase, gettext(phrase))
    print("minineuron:", "\n".join(map(escape_text, text.split("\n"))), file=sys.stderr)
    return 2
