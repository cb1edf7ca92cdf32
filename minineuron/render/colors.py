"""The palette, as ANSI styles for a terminal and as RGB for SVG."""

from typing import NamedTuple


class Color(NamedTuple):
    """One color: the parameters of its ANSI escape sequence, and its hexadecimal RGB value."""

    ansi: str
    rgb: str


# The RGB values of PALETTE are Okabe and Ito's, which color-blind readers can distinguish.
BLUE, ORANGE = Color("38;5;33", "#0072b2"), Color("38;5;208", "#d55e00")
GREEN, PURPLE = Color("32", "#009e73"), Color("35", "#cc79a7")
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, Color("36", "#56b4e9"), Color("31", "#e69f00")]
# ERROR is the color of misclassified points.
FOREGROUND, GRAY, ERROR = Color("1", "#222222"), Color("", "#888888"), Color("1;31", "#222222")
REVERSE_VIDEO = "7"


def get_sign_color(value: float) -> Color:
    """Return blue for a positive `value`, orange for a negative one, and otherwise gray."""
    return BLUE if value > 0 else ORANGE if value < 0 else GRAY


def apply_style(text: str, style: str) -> str:
    """Return `text` between the ANSI escape sequences of `style`, unless `style` is empty."""
    return f"\x1b[{style}m{text}\x1b[0m" if style else text
