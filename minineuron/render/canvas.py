"""A sparse grid of styled characters, and the layout of text figures side by side."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from .colors import apply_style
from .text import measure_width


class Canvas:
    """Characters and their ANSI styles, by row and column. A row index may be negative."""

    def __init__(self) -> None:
        self.rows: dict[int, dict[int, tuple[str, str]]] = defaultdict(dict)

    def write(self, row: int, column: int, text: str, style: str = "") -> None:
        """Overwrite the cells from (`row`, `column`) rightward with `text`."""
        # A non-ASCII string is stored whole in one cell. Each further column gets an empty cell.
        cells = text if text.isascii() else [text, *[""] * (measure_width(text) - 1)]
        line = self.rows[row]
        for i, cell in enumerate(cells, column):
            line[i] = cell, style

    @property
    def width(self) -> int:
        """The number of columns up to the last that is used."""
        return 1 + max(max(line, default=0) for line in self.rows.values())

    def render(self, color: bool = False) -> str:
        """Return the rows from the first used to the last, with their styles if `color`."""
        lines = []
        for row in range(min(self.rows), max(self.rows) + 1):
            line = self.rows.get(row, {})
            cells = [line.get(i, (" ", "")) for i in range(max(line, default=-1) + 1)]
            runs = groupby(cells, key=lambda cell: cell[1] if color else "")
            texts = (apply_style("".join(text for text, _ in run), style) for style, run in runs)
            lines.append("".join(texts).rstrip())
        return "\n".join(lines)


def join_horizontally(figures: Sequence[str], width: int, spacing: int = 2) -> str:
    """Return `figures` side by side, `spacing` columns apart. Those past `width` continue below."""
    rows: list[dict[int, str]] = []  # the lines of each row of figures, by index
    left = 0
    for figure in figures:
        lines = figure.split("\n")
        figure_width = max(map(_measure_styled_text, lines))
        if not rows or left + figure_width > width:
            rows.append(defaultdict(str))
            left = 0
        for i, line in enumerate(lines):
            rows[-1][i] += " " * (left - _measure_styled_text(rows[-1][i])) + line
        left += figure_width + spacing
    return "\n\n".join("\n".join(line.rstrip() for line in row.values()) for row in rows)


def _measure_styled_text(text: str) -> int:
    return measure_width(re.sub("\x1b.*?m", "", text))
