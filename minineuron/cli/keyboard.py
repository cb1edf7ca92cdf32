"""Read keys: as they are pressed on a terminal, and otherwise from lines of standard input."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple
lazy from select import select

if sys.platform == "win32":
    import msvcrt
else:
    import termios
    import tty

KEY_NAMES = {
    "\t": "Tab",
    "\n": "Enter",
    "\r": "Enter",
    "\r\n": "Enter",
    "\b": "Backspace",
    "\x7f": "Backspace",
    "\x1b": "Escape",
    "\x1b[Z": "Shift-Tab",
    "\x1b[A": "Up",
    "\x1b[B": "Down",
    "\x1b[C": "Right",
    "\x1b[D": "Left",
}
# The Windows console reports each of these keys as a prefix and a scan code.
WINDOWS_SEQUENCES = {"\x0f": "\x1b[Z", "H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}


class Keyboard(NamedTuple):
    """A source of keys. A key is one character, or a value of KEY_NAMES."""

    read_text: Callable[[float | None], str]
    is_cbreak: bool  # Keys arrive without Enter, and reading can time out.

    def read_keys(self, timeout: float | None = None) -> list[str]:
        """Return the pending keys, or [] after `timeout` seconds. Raise EOFError at the end."""
        text = self.read_text(timeout).replace("\x1bO", "\x1b[")  # An arrow key has either prefix.
        keys = re.findall(r"(?s)\x1b\[[0-?]*[@-~]|\r\n|.", text)
        return [KEY_NAMES.get(key, key) for key in keys]


@contextmanager
def open_keyboard(allow_cbreak: bool) -> Iterator[Keyboard]:
    """Yield the keyboard, and restore the terminal's mode afterwards. Ctrl-C still interrupts."""
    descriptor = _get_terminal_descriptor() if allow_cbreak else None
    if descriptor is None:
        yield Keyboard(_read_line, is_cbreak=False)
    elif sys.platform == "win32":
        yield Keyboard(_read_windows_console, is_cbreak=True)
    else:
        original, mode = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
        tty.cfmakecbreak(mode)
        # Ctrl-Z is disabled, because it would leave the shell with this mode and no cursor.
        mode[tty.CC][termios.VSUSP] = os.fpathconf(descriptor, "PC_VDISABLE")
        try:
            termios.tcsetattr(descriptor, termios.TCSANOW, mode)
            yield Keyboard(partial(_read_terminal, descriptor), is_cbreak=True)
        finally:
            with suppress(termios.error):  # The terminal may have been closed.
                termios.tcsetattr(descriptor, termios.TCSAFLUSH, original)


def _get_terminal_descriptor() -> int | None:
    """Return the descriptor of standard input, if it is a terminal that this process may read."""
    try:
        descriptor = sys.stdin.fileno()
    except AttributeError, OSError, ValueError:
        return None
    if sys.platform != "win32":
        with suppress(OSError):
            if os.tcgetpgrp(descriptor) != os.getpgrp():  # A background job would be stopped.
                return None
    return descriptor if os.isatty(descriptor) else None


def _read_line(timeout: float | None) -> str:
    if not (line := sys.stdin and sys.stdin.readline()):
        raise EOFError
    return line.removesuffix("\n") + "\n"


def _read_terminal(descriptor: int, timeout: float | None) -> str:
    if not select([descriptor], [], [], timeout)[0]:
        return ""
    if not (data := os.read(descriptor, 4096)):
        raise EOFError
    return data.decode(errors="replace")


def _read_windows_console(timeout: float | None) -> str:
    text, start = "", time.monotonic()
    if sys.platform == "win32":
        while not msvcrt.kbhit() and (timeout is None or time.monotonic() - start < timeout):
            time.sleep(0.005)
        while msvcrt.kbhit():
            if (key := msvcrt.getwch()) == "\x03":
                raise KeyboardInterrupt
            text += WINDOWS_SEQUENCES.get(msvcrt.getwch(), "") if key in "\x00\xe0" else key
    return text
