"""Write the files of --save (a model) and --svg (figures). --force allows overwriting."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping

from ..i18n.messages import Message, gettext
from .output import check_output_file, ignore_closed_pipe
lazy from ..net import Net
lazy from ..perceptron import Perceptron
lazy from ..render.text import Figure
lazy from ..serialization.atomic_write import check_writable, write_atomically
lazy from ..serialization.json_format import serialize_model
lazy from ..tabular.model import Model


def prepare_output_files(args: Namespace) -> None:
    """Check that --save is writable. Ignore a closed pipe, so that the files are still written."""
    if args.save is not None:
        check_output_file(args.save, [args.data, getattr(args, "test", None)], args.force)
    if args.save is not None or args.svg is not None:
        ignore_closed_pipe()


def prepare_svg_directory(args: Namespace, names: Iterable[str]) -> None:
    """Create the --svg directory, and raise OSError if one of `names` cannot be written there."""
    if args.svg is not None:
        os.makedirs(args.svg, exist_ok=True)
        for name in names:
            check_writable(os.path.join(args.svg, f"{name}.svg"), args.force)


def write_figures(args: Namespace, figures: Mapping[str, Figure]) -> None:
    """Write each of `figures` that has an SVG to a file of its name."""
    for name, figure in figures.items():
        if svg := figure.svg:
            write_atomically(os.path.join(args.svg, f"{name}.svg"), f"{svg}\n", args.force)


def save_model(model: Net | Model | Perceptron, args: Namespace, has_diverged: bool = False) -> str:
    """Write `model` to --save. Return "", or an error message if training diverged."""
    if args.save is not None:
        if has_diverged:
            return Message("the net was not saved, because training diverged")
        write_atomically(args.save, serialize_model(model), args.force)
    return ""


def finish_command(save_error: str, was_interrupted: bool = False) -> int:
    """Print `save_error`, if any, and return the command's exit status."""
    if save_error:
        print(f"minineuron: {gettext(save_error)}", file=sys.stderr)
    return 130 if was_interrupted else 2 if save_error else 0
