"""--step: print a report one screen at a time, with the net diagram at the top of each screen."""

import sys
from collections.abc import Iterable, Iterator
from itertools import batched
from math import ceil

from ..i18n.messages import gettext
from ..render.screen import Screen
from ..reports.lesson import Section
from .keyboard import Keyboard, open_keyboard

MIN_TEXT_LINES = 5  # A diagram that leaves fewer lines is printed only once.


def paginate_sections(sections: Iterable[Section], screen: Screen) -> None:
    """Wait for a key between screens, and return if it is q. After EOF, print without waiting."""
    height = max(screen.height - 1, MIN_TEXT_LINES)  # The last line is for the prompt.
    with open_keyboard(allow_cbreak=screen.can_redraw) as keyboard:
        has_input = True
        for lines, is_last in _iterate_screens(sections, height):
            print("\n".join(lines))
            if is_last:
                return
            if keyboard.is_cbreak:  # Padding keeps the diagram at the same position.
                print("\n" * (height - len(lines)), end="")
            try:
                if has_input and "q" in _prompt_for_keys(keyboard):
                    return
            except EOFError:
                has_input = False
            if not has_input:
                print()


def _iterate_screens(sections: Iterable[Section], height: int) -> Iterator[tuple[list[str], bool]]:
    """Yield the lines of each screen, and whether it is the last. Sections are requested lazily."""
    diagram_lines, text = list[str](), ""
    for section in sections:
        if section.is_diagram:
            diagram_lines = list(filter(None, section.text.split("\n")))
            if len(diagram_lines) <= height - MIN_TEXT_LINES:
                continue
            diagram_lines = []
        text += f"{section.format_text()}\n"
        if section.waits_for_key:
            for lines in _split_evenly(text, height - len(diagram_lines)):
                separator = [""] if 0 < len(diagram_lines) < height - len(lines) else []
                yield [*diagram_lines, *separator, *lines], False
            text = ""
    parts = _split_evenly(text, height)
    for index, lines in enumerate(parts, 1):
        yield list(lines), index == len(parts)


def _split_evenly(text: str, max_length: int) -> list[tuple[str, ...]]:
    lines = text.strip("\n").split("\n")
    return list(batched(lines, ceil(len(lines) / ceil(len(lines) / max_length))))


def _prompt_for_keys(keyboard: Keyboard) -> list[str]:
    prompt = gettext("Press Enter to continue, or q to quit.")
    sys.stdout.flush()
    print(prompt, end=" ", file=sys.stderr, flush=True)
    try:
        return keyboard.read_keys()
    finally:
        if keyboard.is_cbreak:
            print("\r" + " " * len(prompt), end="\r", file=sys.stderr, flush=True)
