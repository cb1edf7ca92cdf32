"""The properties of the terminal that a report needs, and the frames of an animation."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Screen(NamedTuple):
    """The available columns and rows, and whether ANSI colors may be used."""

    width: int = 80
    height: int = 24
    color: bool = False
    can_redraw: bool = False  # The cursor can move, so a frame can overwrite the previous one.

    def limit_width(self, width: int) -> Self:
        """Return a copy whose width is limited to `width`."""
        return self._replace(width=min(self.width, width))


class Frame(NamedTuple):
    """One frame of an animation."""

    render_text: Callable[[], str]  # A function, so that a skipped frame is never rendered.
    delay: float = 0.0  # The minimum time in seconds for which the previous frame is displayed.
    is_skippable: bool = False  # It is skipped if another frame was displayed very recently.


type ShowFrame = Callable[[Frame], None]
type Animation = Callable[[Screen, ShowFrame], None]  # It passes each frame to the callback.
