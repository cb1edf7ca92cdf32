"""The terminal's capabilities, and the commands' output that depends on them."""

import os
import sys
import time
from collections.abc import Mapping
from typing import Self, TextIO
lazy import ctypes
lazy import json
lazy import msvcrt

from ..render.screen import Screen

ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4  # a mode of the Windows console


def detect_screen(stream: TextIO | None = None) -> Screen:
    """Describe `stream`, or standard output. A pipe is 80 by 24, unless COLUMNS sets the width."""
    stream = stream or sys.stdout
    try:  # Importing shutil for its get_terminal_size would slow down every start.
        columns, lines = os.get_terminal_size(stream.fileno())
    except AttributeError, OSError, ValueError:
        columns = lines = 0
    requested = os.environ.get("COLUMNS", "")
    width = int(requested) if requested.isdecimal() else columns or 80
    has_ansi = _enable_ansi(stream)
    color = not os.environ.get("NO_COLOR") and (has_ansi or bool(os.environ.get("FORCE_COLOR")))
    # Jupyter's shell escape, `!command`, supports color but not cursor movement.
    can_redraw = has_ansi and "JPY_PARENT_PID" not in os.environ
    return Screen(min(max(width, 40), 200), lines or 24, color, can_redraw)


def is_terminal(stream: TextIO) -> bool:
    """Return whether `stream` is a terminal. IDLE's `isatty` returns True, but it has no file."""
    try:
        return os.isatty(stream.fileno())
    except AttributeError, OSError, ValueError:
        return False


def _enable_ansi(stream: TextIO) -> bool:
    """Return whether `stream` interprets ANSI escape sequences. Windows needs them enabled."""
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(
            kernel.GetConsoleMode(handle, ctypes.byref(mode))
            and kernel.SetConsoleMode(handle, mode.value | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        )
    return True


def print_json(record: Mapping[str, object]) -> None:
    """Print `format_json(record)`."""
    print(format_json(record))


def format_json(record: Mapping[str, object]) -> str:
    """Return strict JSON, in which a number that is not finite is null."""
    return json.dumps(json.loads(json.dumps(record), parse_constant=lambda _: None))


def print_report(text: str, last_frame: str) -> None:
    """Print `text`, with an animation's `last_frame` above its last paragraph, the status."""
    body, _, status = text.rpartition("\n\n")
    print(f"{body}\n\n{last_frame}\n{status}" if last_frame else text)


class ProgressBar:
    """A bar that is redrawn on one line of standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._is_visible, self._length = is_terminal(sys.stderr), 0
        self._last_draw_time = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._length:
            print("\r" + " " * (self._length + 2), end="\r", file=sys.stderr, flush=True)

    def show(self, fraction: float, text: str) -> None:
        """Draw the bar filled to `fraction`, and then `text`, at most ten times a second."""
        if self._is_visible and (time.monotonic() - self._last_draw_time > 0.1 or not self._length):
            line = f" [{'#' * round(24 * fraction):.<24}] {text}"[: detect_screen().width - 3]
            self._last_draw_time, self._length = time.monotonic(), max(self._length, len(line))
            print("\r" + line.ljust(self._length), end="", file=sys.stderr, flush=True)
