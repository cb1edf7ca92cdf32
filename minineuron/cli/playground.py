"""An interactive net: change a weight or a setting, train, and see the effect.

Press ? in it for the keys. Without a terminal, each line of standard input is
a sequence of keys. --save writes the net on quitting.

examples:
  python -m minineuron playground
  python -m minineuron playground moons --hidden 8,8 --activation tanh --optimizer adam
  python -m minineuron playground sine --hidden 3 --save sine.json
"""

import sys
import time
from argparse import Namespace
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import TextIO

from ..data.datasets import dataset
from ..data.preparation import PreparedData
from ..i18n.messages import gettext
from ..optimizers import RULES
from ..playground.frame import render_frame
from ..playground.keys import HIDDEN_ACTIVATIONS, commit_pending_input, handle_key
from ..playground.state import Playground, Settings, prepare_data
from ..render.text import format_fields
from ..validation import validate_choice
from . import console
from .animation import CURSOR_HOME, overwrite_lines, use_redraw_mode
from .data_options import add_data_options, read_data_options, read_training_table
from .keyboard import Keyboard, open_keyboard
from .options import Parser, parse_integers
from .saving import finish_command, prepare_output_files, save_model

FRAME_INTERVAL, RESIZE_POLL_INTERVAL = 1 / 20, 1 / 5  # in seconds
# Without a terminal no key can pause training, so it pauses after this many frames.
MAX_NONINTERACTIVE_FRAMES = 100


def add_options(parser: Parser) -> None:
    """Add the arguments of `playground`."""
    add_data_options(parser, default="xor")
    parser.add_shared_options("--task")
    parser.add_option(
        "--hidden", parse_integers, "8,8", "the hidden layers' sizes (default: 2); 0 for none"
    )
    parser.add_option(
        "--activation", str, "NAME", f"{', '.join(HIDDEN_ACTIVATIONS)} (default: sigmoid)"
    )
    parser.add_option("--optimizer", str, "NAME", f"{', '.join(RULES)} (default: sgd)")
    parser.add_shared_options("--rate", "--save", "--force")
    parser.set_defaults(svg=None)


def run_command(args: Namespace) -> int:
    """Handle keys until q, Ctrl-C or the end of the input, and then save the net."""
    prepare_output_files(args)
    playground, stream = _create_playground(args), sys.stderr if args.json else sys.stdout
    playground.is_running, was_interrupted = args.watch, False
    try:
        can_redraw = console.detect_screen(stream).can_redraw
        with open_keyboard(can_redraw) as keyboard, suppress(EOFError):
            interact = _run_full_screen if keyboard.is_cbreak else _run_line_by_line
            interact(playground, keyboard, stream)
    except KeyboardInterrupt:
        was_interrupted = True
    save_error = save_model(playground.model, args)
    if args.json:
        net, loss = playground.net, playground.evaluation.loss
        record = {"epochs": playground.epoch, "loss": loss}
        console.print_json(record | {"weights": net.weights, "biases": net.biases})
    elif args.save is not None:
        print(format_fields([(gettext("saved"), args.save)], console.detect_screen().width))
    return finish_command(save_error, was_interrupted)


def _create_playground(args: Namespace) -> Playground:
    table = read_training_table(args)
    data = prepare_data(table, read_data_options(args, table)._replace(task=args.task))

    @cache
    def load_dataset(name: str) -> PreparedData:
        return data if name == args.data else prepare_data(dataset(name, seed=args.seed))

    defaults = Settings(args.data)
    settings = defaults._replace(
        hidden=() if args.hidden == [0] else tuple(args.hidden or defaults.hidden),
        activation=args.activation or defaults.activation,
        optimizer=args.optimizer or defaults.optimizer,
        rate=args.rate,
        seed=defaults.seed + args.seed,
    )
    validate_choice("activation", settings.activation, HIDDEN_ACTIVATIONS)
    return Playground(settings, load_dataset)


def _run_full_screen(playground: Playground, keyboard: Keyboard, stream: TextIO) -> None:
    """Redraw after each key, each frame of training and each change of the terminal's size."""
    with use_redraw_mode(stream, full_screen=True):
        while True:
            deadline = time.monotonic() + FRAME_INTERVAL
            playground.advance_frame()
            screen = console.detect_screen(stream)
            lines = render_frame(playground, screen).split("\n")[: screen.height]
            overwrite_lines(stream, CURSOR_HOME, lines)
            keys = keyboard.read_keys(max(0, deadline - time.monotonic()))
            while not (keys or playground.is_running or console.detect_screen(stream) != screen):
                keys = keyboard.read_keys(RESIZE_POLL_INTERVAL)
            for key in keys:
                if key == "q":
                    return commit_pending_input(playground)  # a number typed without Enter
                handle_key(playground, key)


def _run_line_by_line(playground: Playground, keyboard: Keyboard, stream: TextIO) -> None:
    """Print a frame at the start, and after the keys of each line."""

    def train_to_frame_limit() -> None:
        for _ in range(MAX_NONINTERACTIVE_FRAMES):
            playground.advance_frame()
        playground.is_running = False

    def print_frame() -> None:
        print(render_frame(playground, console.detect_screen(stream)), file=stream, flush=True)

    train_to_frame_limit()
    print_frame()
    while (keys := keyboard.read_keys())[0] != "q":
        for key in takewhile(lambda key: key != "q", keys[:-1]):  # The last is Enter.
            handle_key(playground, key)
            train_to_frame_limit()
        commit_pending_input(playground)
        print(file=stream)
        print_frame()
        if "q" in keys:
            return
