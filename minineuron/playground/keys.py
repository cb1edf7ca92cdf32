"""What each key does. A key is one character, or a name such as "Tab" or "Left"."""

from collections.abc import Iterable
from itertools import accumulate

from ..activations import ACTIVATIONS
from ..data.cells import parse_float
from ..i18n.messages import Message
from ..optimizers import RULES
from .state import MAX_HIDDEN_LAYERS, MAX_LAYER_SIZE, Playground

HIDDEN_ACTIVATIONS = [name for name in ACTIVATIONS if name != "softmax"]
LEARNING_RATES = [float(f"{x}e{exponent}") for exponent in range(-4, 3) for x in (1, 2.5, 5)]
SELECTION_OFFSETS = {"Tab": 1, "Down": 1, "w": 1, "Shift-Tab": -1, "Up": -1, "W": -1}
WEIGHT_INCREMENTS = {"+": 0.1, "-": -0.1, "Right": 1, ">": 1, "Left": -1, "<": -1}
NUMBER_CHARACTERS = frozenset("0123456789+-.,e")
MAX_TYPED_LENGTH = 20

HELP = [
    (Message("Space"), Message("run or pause")),
    ("n", Message("train for one epoch")),
    ("s", Message("step through the next example: forward pass, backward pass, update")),
    ("e E", Message("show the next or the previous example")),
    (Message("Tab Down w"), Message("select the next weight or bias")),
    (Message("Shift-Tab Up W"), Message("select the previous one")),
    ("j J", Message("jump to the next or the previous neuron")),
    ("+ -", Message("change the selected weight by 0.1")),
    (Message("Right Left > <"), Message("change it by 1")),
    ("=", Message("type its value; then Tab for the next weight, or Enter")),
    ("l L", Message("raise or lower the learning rate")),
    ("a A", Message("the next or the previous activation of the hidden layers")),
    ("o O", Message("the next or the previous optimizer, at its default rate")),
    ("d D", Message("the next or the previous dataset")),
    ("h H", Message("add or remove a hidden layer")),
    ("u U", Message("add or remove a neuron in the selected hidden layer")),
    ("r R", Message("reset to the same initial weights, or to new ones")),
    ("?", Message("show or hide this help")),
    ("q", Message("quit")),
]


def handle_key(playground: Playground, key: str) -> None:
    """Apply `key`. If it cannot be applied, `playground.error_message` gives the reason."""
    was_help_shown = playground.shows_help
    playground.shows_help, playground.error_message = False, ""
    try:
        if key == "?":
            playground.shows_help, playground.is_running = not was_help_shown, False
        elif playground.typed_text is not None:
            _edit_number(playground, playground.typed_text, key)
        else:
            _run_command(playground, key)
    except ValueError as error:
        playground.error_message = error.args[0]


def commit_pending_input(playground: Playground) -> None:
    """Apply the number that is being typed, if there is one."""
    if playground.typed_text is not None:
        handle_key(playground, "Enter")


def _edit_number(playground: Playground, text: str, key: str) -> None:
    if key in NUMBER_CHARACTERS:
        playground.typed_text = (text + key)[:MAX_TYPED_LENGTH]
    elif key == "Backspace":
        playground.typed_text = text[:-1]
    else:
        playground.typed_text = None
        if text and key != "Escape":
            if (value := parse_float(text)) is None:
                raise ValueError(Message("{text} is not a number such as -2.5", text=text))
            playground.set_weight(value)
        _run_command(playground, key)
        if key in SELECTION_OFFSETS:  # As in a spreadsheet, typing continues at the next weight.
            playground.typed_text = ""


def _run_command(playground: Playground, key: str) -> None:
    settings = playground.settings
    direction = -1 if key.isupper() else 1
    match key:
        case " ":
            playground.is_running = not playground.is_running
        case "n":
            playground.is_running = False
            playground.train(epochs=1)
        case "s":
            playground.advance_phase()
        case "e" | "E":
            index = (playground.example_index + direction) % len(playground.examples)
            playground.example_index, playground.phase = index, None
        case _ if key in SELECTION_OFFSETS:
            index = playground.parameter_index + SELECTION_OFFSETS[key]
            playground.parameter_index = index % len(playground.parameters)
        case "j" | "J":
            counts = [len(neuron.weights) + 1 for neuron in playground.net.neurons()]
            starts = list(accumulate(counts[:-1], initial=0))
            current = max(start for start in starts if start <= playground.parameter_index)
            playground.parameter_index = _get_adjacent_choice(starts, current, direction)
        case _ if key in WEIGHT_INCREMENTS:
            value = playground.selected_parameter.data + WEIGHT_INCREMENTS[key]
            playground.set_weight(round(value, 12))
        case "=":
            playground.typed_text, playground.is_running = "", False
        case "l" | "L":
            current_rate = playground.optimizer.rate
            rates = (x for x in LEARNING_RATES[::direction] if direction * (x - current_rate) > 0)
            playground.set_learning_rate(next(rates, current_rate))
        case "a" | "A":
            activation = _get_adjacent_choice(HIDDEN_ACTIVATIONS, settings.activation, direction)
            playground.apply_settings(settings._replace(activation=activation))
        case "o" | "O":
            optimizer = _get_adjacent_choice(RULES, settings.optimizer, direction)
            playground.apply_settings(settings._replace(optimizer=optimizer, rate=None))
        case "d" | "D":
            dataset = _get_adjacent_choice(playground.dataset_names, settings.dataset, direction)
            playground.rebuild_net(settings._replace(dataset=dataset))
        case "h" | "H":
            hidden = _add_or_remove_layer(settings.hidden, direction)
            playground.rebuild_net(settings._replace(hidden=hidden))
        case "u" | "U":
            _resize_layer(playground, direction)
        case "r":
            playground.reset_weights()
        case "R":
            playground.settings = settings._replace(seed=settings.seed + 1)
            playground.reset_weights()
        case "Enter" | "Escape":
            pass
        case _:
            raise ValueError(Message("That key does nothing: = types a weight, ? lists the keys."))


def _get_adjacent_choice[T](choices: Iterable[T], current: T, direction: int) -> T:
    """Return the item of `choices` after or before `current`, in cyclic order."""
    items = list(choices)
    return items[(items.index(current) + direction) % len(items)]


def _add_or_remove_layer(hidden: tuple[int, ...], direction: int) -> tuple[int, ...]:
    """Return `hidden` with its last layer repeated or removed."""
    if not 0 <= len(hidden) + direction <= MAX_HIDDEN_LAYERS:
        raise ValueError(Message("The net can have 0 to {n} hidden layers.", n=MAX_HIDDEN_LAYERS))
    return hidden + (hidden[-1:] or (2,)) if direction > 0 else hidden[:-1]


def _resize_layer(playground: Playground, direction: int) -> None:
    """Resize the selected hidden layer, or else the last one, and select its first weight."""
    sizes = list(playground.settings.hidden)
    if not sizes:
        raise ValueError(Message("There is no hidden layer: h adds one."))
    layers = [set(layer.parameters()) for layer in playground.net.layers[: len(sizes) - 1]]
    selected = playground.selected_parameter
    index = next((i for i, layer in enumerate(layers) if selected in layer), len(layers))
    sizes[index] += direction
    if not 1 <= sizes[index] <= MAX_LAYER_SIZE:
        raise ValueError(Message("A layer can have 1 to {n} neurons.", n=MAX_LAYER_SIZE))
    playground.rebuild_net(playground.settings._replace(hidden=tuple(sizes)))
    playground.parameter_index = sum(map(len, layers[:index]))
