"""Format each parameter name in a library message as its command-line flag.

>>> format_flag(Argument("stop_at", 0.01)), format_flag(Argument("scale", False))
('--stop-at 0.01', '--no-scale')
"""

from ..i18n.messages import Argument, gettext, use_argument_formatter, use_locale


def format_flag(argument: Argument) -> str:
    """Return the flag and value that correspond to `argument`."""
    name = "feature" if argument.name == "features" else argument.name.replace("_", "-")
    match argument.value:
        case bool(value) if name == "header":
            return f"--header {'yes' if value else 'no'}"
        case None | True:
            return f"--{name}"
        case False:
            return f"--no-{name}"
        case float(value):
            return f"--{name} {value:g}"
    return f"--{name} {argument.value}"


def format_for_json(message: str) -> str:
    """Return `message` as JSON records contain it: in English, with parameters as flags."""
    with use_locale("en"), use_argument_formatter(format_flag):
        return gettext(message)
