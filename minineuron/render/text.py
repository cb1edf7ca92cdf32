"""Text layout: the Figure type, display width, wrapping and tables."""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Self
from unicodedata import category, east_asian_width

from ..i18n.formatting import escape_text


class Figure(str):
    """A string that displays unquoted in the REPL, and as SVG in a notebook if it has one."""

    _render_svg: Callable[[], str] | None = None

    def attach_svg(self, render_svg: Callable[[], str]) -> Self:
        """Attach a function that renders the SVG. It is slow, so it is called only on demand."""
        self._render_svg = render_svg
        return self

    @property
    def svg(self) -> str | None:
        """The SVG document, or None if the figure is text only."""
        return self._render_svg() if self._render_svg else None

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Figure, (str(self),)  # A copy or a pickle keeps only the text.

    def _repr_svg_(self) -> str | None:
        return self.svg


def measure_width(text: str) -> int:
    """Return the width in terminal columns: 0 for a combining accent, 2 for a CJK character."""
    if text.isascii():
        return len(text)
    return sum(
        0 if category(c) in ("Mn", "Me") else 2 if east_asian_width(c) in "WF" else 1 for c in text
    )


def pad_text(text: str, width: int, align_left: bool = True) -> str:
    """Return `text` padded with spaces to `width` terminal columns."""
    padding = " " * (width - measure_width(text))
    return text + padding if align_left else padding + text


def wrap_text(text: str, width: int, prefix: str = "", indent: str | None = None) -> str:
    """Wrap `text` to `width`, with `prefix` before the first line and `indent` before the others.

    `indent` defaults to len(prefix) spaces.
    """
    indent = " " * len(prefix) if indent is None else indent
    return textwrap.fill(
        text, width, initial_indent=prefix, subsequent_indent=indent, break_on_hyphens=False
    )


def wrap_items(items: Iterable[str], width: int, separator: str = "  ") -> str:
    """Join `items` and wrap them, with line breaks only between items."""
    text = separator.join(item.replace(" ", "\xa0") for item in items)  # no-break spaces
    return wrap_text(text, width, " ").replace("\xa0", " ")


def wrap_equation(line: str, width: int) -> str:
    """Break a long equation before an =, or if a side is too long, before a + or a -."""
    if len(line) <= width:
        return line
    lines = [""]
    for side in re.split("(?= = )", line):
        terms = [side] if len(side) + 4 <= width else re.split("(?= [-+] )|(?<=,)(?= )", side)
        for term in terms:
            if lines[-1] and len(lines[-1] + term) > width:
                lines.append("    " if term.startswith(" =") else "      ")
            lines[-1] += term
    return "\n".join(lines)


def format_table(
    rows: Iterable[Sequence[str]], width: int, repeated_columns: int = 1, left_columns: int = 0
) -> str:
    """Return `rows` in aligned columns, of which the first `left_columns` are left-aligned.

    Columns past `width` continue below, where the first `repeated_columns` columns repeat.
    """
    columns = []
    for i, cells in enumerate(zip(*rows)):
        column_width = max(map(measure_width, cells))
        columns.append([pad_text(cell, column_width, i < left_columns) for cell in cells])

    def split_columns(max_count: int) -> list[list[list[str]]]:
        parts = [columns[:repeated_columns]]
        for column in columns[repeated_columns:]:
            part_width = sum(measure_width(cells[0]) + 2 for cells in [*parts[-1], column]) - 1
            count = len(parts[-1]) - repeated_columns
            if count > 0 and (part_width > width or count == max_count):
                parts.append(columns[:repeated_columns])
            parts[-1].append(column)
        return parts

    greedy = split_columns(len(columns))
    # Distribute the columns evenly: 8 of them split into 4 and 4, not into 7 and 1.
    balanced = split_columns(math.ceil((len(columns) - repeated_columns) / len(greedy)))
    parts = balanced if len(balanced) == len(greedy) else greedy
    return "\n\n".join(
        "\n".join(f" {'  '.join(row)}".rstrip() for row in zip(*part)) for part in parts
    )


def format_fields(fields: Iterable[tuple[str, str]], width: int) -> str:
    """Return each (label, text) of `fields` as the label, with the text wrapped beside it."""
    return "\n".join(wrap_text(escape_text(text), width, f" {label:<9} ") for label, text in fields)
