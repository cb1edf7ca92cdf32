"""Draw frames over one another on a terminal, for --watch and the command `playground`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from ..i18n.messages import gettext
from ..render.screen import Animation, Frame
from .console import detect_screen
from .keyboard import Keyboard, open_keyboard

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
WRAP_OFF, WRAP_ON, RESET_STYLE = "\x1b[?7l", "\x1b[?7h", "\x1b[m"
CLEAR_RIGHT, CLEAR_BELOW, CURSOR_HOME = "\x1b[K", "\x1b[J", "\x1b[H"
ALTERNATE_SCREEN, NORMAL_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
MAX_FRAME_RATE = 25  # per second, above which skippable frames are dropped


@contextmanager
def use_redraw_mode(stream: TextIO, full_screen: bool = False) -> Iterator[None]:
    """Hide the cursor and disable line wrapping, and restore the terminal afterwards."""
    start, end = (ALTERNATE_SCREEN, NORMAL_SCREEN) if full_screen else ("", "")
    try:
        stream.write(start + HIDE_CURSOR + WRAP_OFF)
        yield
    finally:
        stream.write(f"\r{CLEAR_RIGHT}{RESET_STYLE}{WRAP_ON}{SHOW_CURSOR}{end}")
        stream.flush()


def overwrite_lines(stream: TextIO, cursor_movement: str, lines: list[str]) -> None:
    """Move the cursor, and replace all that follows it with `lines`, in one flicker-free write."""
    # Each line is cleared before its text, because clearing after a full line erases its last cell.
    text = "\n".join(CLEAR_RIGHT + line for line in lines[:-1])
    stream.write(f"\r{cursor_movement}{text}{text and '\n'}{CLEAR_BELOW}{lines[-1]}")
    stream.flush()


def play_animation(animation: Animation, on_stderr: bool) -> str:
    """Draw the frames of --watch: in place on a terminal, and otherwise one after another.

    On a terminal, return the last frame, for `console.print_report`. Otherwise return "".
    """
    stream = sys.stderr if on_stderr else sys.stdout
    screen = detect_screen(stream)
    width = min(screen.width - 1 if screen.can_redraw else screen.width, 132)
    # Leave lines for the run's status, which the report prints below the last frame.
    height = min(max(screen.height, 16) - (4 if screen.can_redraw else 1), 34)
    viewport = screen._replace(width=width, height=height)
    if not screen.can_redraw:
        animation(
            viewport, lambda frame: print(frame.render_text(), end="\n\n", file=stream, flush=True)
        )
        return ""
    with open_keyboard(allow_cbreak=True) as keyboard, use_redraw_mode(stream):
        player = _Player(stream, height, keyboard if keyboard.is_cbreak else None)
        with suppress(_QuitRequest):
            animation(viewport, player.show_frame)
    print(file=stream)
    return "\n".join(player.lines)


class _QuitRequest(KeyboardInterrupt):
    """The key q was pressed. An animation that trains handles it as it handles Ctrl-C."""


class _Player:
    """Draws each frame over the previous one, and handles the keys between frames."""

    def __init__(self, stream: TextIO, height: int, keyboard: Keyboard | None):
        self.lines: list[str] = []  # of the displayed frame
        self._stream, self._height, self._keyboard = stream, height, keyboard
        self._last_draw_time, self._is_paused = 0.0, False

    def show_frame(self, frame: Frame) -> None:
        exceeds_frame_rate = time.monotonic() - self._last_draw_time <= 1 / MAX_FRAME_RATE
        if frame.is_skippable and exceeds_frame_rate and not self._is_paused:
            return
        lines = frame.render_text().split("\n")[: self._height]
        if self._keyboard and self.lines:
            self._handle_keys_until(self._keyboard, self._last_draw_time + frame.delay)
        else:
            time.sleep(max(0, self._last_draw_time + frame.delay - time.monotonic()))
        self._draw(lines)
        self._last_draw_time = time.monotonic()

    def _handle_keys_until(self, keyboard: Keyboard, deadline: float) -> None:
        """Return at `deadline`, or if paused, when the next frame is requested."""
        while keys := keyboard.read_keys(
            None if self._is_paused else max(0, deadline - time.monotonic())
        ):
            if "q" in keys:
                self._keyboard, self._is_paused = None, False
                raise _QuitRequest
            if "n" in keys:
                self._is_paused = True
                return
            self._is_paused ^= keys.count(" ") % 2 == 1
            self._draw(self.lines)

    def _draw(self, lines: list[str]) -> None:
        hint = gettext("Space pause  n next frame  q quit")
        if self._is_paused:
            hint = gettext("paused: Space resume  n next frame  q quit")
        cursor_up = f"\x1b[{len(self.lines)}A" if self.lines else ""
        overwrite_lines(self._stream, cursor_up, [*lines, f" {hint}" if self._keyboard else ""])
        self.lines = lines
